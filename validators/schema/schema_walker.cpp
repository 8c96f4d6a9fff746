#include "validators/schema/schema_walker.hpp"

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/input/limits.hpp"
#include "validators/input/text_problems.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform {

namespace {

constexpr std::size_t item_batch_size = 1024;

const SchemaNode& get_node_or_unconstrained(const SchemaNode* schema) {
  if (schema != nullptr) return *schema;
  static const SchemaNode unconstrained_node;
  return unconstrained_node;
}

}  // namespace

[[gnu::always_inline]] inline void SchemaWalker::check_leaf(const SchemaNode* schema, JsonValue value, JsonType type,
                                                            const PathNode* path) {
  if (schema != nullptr && schema->leaf_schema != nullptr && !schema->leaf_schema->accepts(value, type))
    add_invalid_value(*schema, value, path);
}

[[gnu::always_inline]] inline void SchemaWalker::visit_value(const SchemaNode* schema, JsonValue value,
                                                             const PathNode* path) {
  const JsonType type = get_json_type(value);
  check_leaf(schema, value, type, path);
  if (type == JsonType::Object) {
    visit_object(schema, value, path);
  } else if (type == JsonType::Array && as_array(value).size() > 0) {
    visit_items(schema == nullptr ? nullptr : schema->items, value, path);
  }
}

[[gnu::always_inline]] inline void SchemaWalker::visit_members(const SchemaNode& schema, JsonValue object,
                                                               const PathNode* path, auto find_index) {
  // A known key sets its own bit and an unknown key sets a hashed bit, so the exact duplicate check is needed only if a
  // bit is set twice.
  std::uint64_t known_bits = 0;
  std::uint64_t repeated_bits = 0;
  std::bitset<256> unknown_bits;
  std::size_t required_count = 0;
  for (const auto [key, value] : as_object(object)) {
    const std::size_t index = find_index(PaddedString{key}, value);
    const SchemaNode* member_schema = schema.additional_members;
    if (index != KeyTable::not_found) {
      const SchemaNode::MemberSchema& member = schema.members[index];
      const std::uint64_t bit = std::uint64_t{1} << index % 64;
      repeated_bits |= known_bits & bit;
      known_bits |= bit;
      required_count += member.is_required ? 1 : 0;
      if (member.accepted_scalar_types[get_index(get_json_type(value))]) continue;
      member_schema = member.schema;
    } else {
      auto bit = unknown_bits[compute_key_hash(StringEnds(PaddedString{key})) % unknown_bits.size()];
      repeated_bits |= bit ? 1 : 0;
      bit = true;
      if (!schema.members.empty()) check_spelling(schema, object, key, path);
    }
    const PathNode step{path, {key.data(), key.size()}};
    visit_value(member_schema, value, &step);
  }
  if (repeated_bits != 0) check_duplicate_keys(object, path);
  if (repeated_bits != 0 || required_count != schema.required_count) check_required_members(schema, object, path);
}

void SchemaWalker::visit_object(const SchemaNode* schema, JsonValue object, const PathNode* path) {
  const SchemaNode& node = get_node_or_unconstrained(schema);
  visit_members(node, object, path, [&](PaddedString key, JsonValue) { return node.member_names.find(key); });
}

const std::vector<SchemaViolation>& SchemaWalker::find_violations(const SchemaNode* schema, JsonValue value) {
  violations_.clear();
  visit_value(schema, value, nullptr);
  return violations_;
}

const std::vector<SchemaViolation>& SchemaWalker::find_violations(const SchemaNode* schema, JsonValue value,
                                                                  MemberValues& members) {
  members.clear();
  if (!value.is_object()) return find_violations(schema, value);
  const SchemaNode& node = get_node_or_unconstrained(schema);
  if (root_members_.empty()) {
    root_members_.reserve(node.members.size() + 1);
    for (const std::string_view name : node.member_names.get_keys()) root_members_.push_back({members.find_slot(name)});
    root_members_.push_back({MemberValues::discarded_slot});
  }
  violations_.clear();
  check_leaf(schema, value, JsonType::Object, nullptr);
  RootMember* previous = &root_members_.back();
  visit_members(node, value, nullptr, [&](PaddedString key, JsonValue member) {
    const std::size_t index = node.member_names.find(key, previous->next_index);
    if (index == KeyTable::not_found) {
      members.set_value(members.find_slot(key.text), member);
    } else {
      previous->next_index = index;
      previous = &root_members_[index];
      members.set_value(previous->slot, member);
    }
    return index;
  });
  return violations_;
}

void SchemaWalker::add_invalid_value(const SchemaNode& schema, JsonValue value, const PathNode* path) {
  const PathNode* member_path = path;
  while (member_path != nullptr && member_path->index != KeyTable::not_found) member_path = member_path->parent;
  SchemaViolation& violation =
      add_violation(SchemaViolationKind::InvalidValue, path, member_path == nullptr ? "" : member_path->key);
  violation.value = value;
  violation.leaf_schema = schema.leaf_schema;
}

void SchemaWalker::visit_items(const SchemaNode* schema, JsonValue array, const PathNode* path) {
  if (as_array(array).size() >= 2 * item_batch_size) {
    visit_items_in_parallel(schema, as_array(array), path);
    return;
  }
  for (PathNode step{path, {}, 0}; const JsonValue item : as_array(array)) {
    visit_value(schema, item, &step);
    ++step.index;
  }
}

void SchemaWalker::visit_items_in_parallel(const SchemaNode* schema, simdjson::dom::array items, const PathNode* path) {
  std::vector<simdjson::dom::array::iterator> batch_starts;
  std::size_t index = 0;
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (index++ % item_batch_size == 0) batch_starts.push_back(item);
  }
  std::vector<SchemaWalker> walkers(batch_starts.size());
  batch_starts.push_back(items.end());
  std::atomic<std::size_t> violation_count = violations_.size();
  parallel_for(walkers.size(), [&](std::size_t i) {
    PathNode step{path, {}, i * item_batch_size};
    for (auto item = batch_starts[i]; item != batch_starts[i + 1]; ++item, ++step.index)
      walkers[i].visit_value(schema, *item, &step);
    enforce_finding_limit(violation_count += walkers[i].violations_.size());
  });
  for (SchemaWalker& walker : walkers) violations_.append_range(walker.violations_ | std::views::as_rvalue);
}

void SchemaWalker::check_spelling(const SchemaNode& schema, JsonValue object, std::string_view key,
                                  const PathNode* path) {
  const std::optional<std::string_view> intended_key = find_intended_key(schema, key);
  if (!intended_key) return;
  SchemaViolation& violation = add_violation(SchemaViolationKind::MisspelledKey, path, *intended_key);
  violation.actual_key = key;
  violation.has_member = find_member(object, *intended_key).has_value();
}

void SchemaWalker::check_required_members(const SchemaNode& schema, JsonValue object, const PathNode* path) {
  std::vector<bool> is_present(schema.members.size());
  for (const auto [key, value] : as_object(object)) {
    if (const std::size_t index = schema.member_names.find(key); index != KeyTable::not_found) is_present[index] = true;
  }
  for (std::size_t index = 0; index < is_present.size(); ++index) {
    if (is_present[index] || !schema.members[index].is_required) continue;
    SchemaViolation missing =
        std::move(add_violation(SchemaViolationKind::MissingMember, path, schema.member_names.get_keys()[index]));
    violations_.pop_back();
    // A misspelled key is one violation, not an unknown key plus a missing member.
    const auto is_inside_object = [&](const SchemaViolation& violation) {
      return violation.pointer.starts_with(missing.pointer);
    };
    const auto first = std::ranges::find_if_not(violations_ | std::views::reverse, is_inside_object).base();
    const auto typo = std::ranges::find_if(first, violations_.end(), [&](const SchemaViolation& violation) {
      return violation.kind == SchemaViolationKind::MisspelledKey && violation.member == missing.member &&
             violation.pointer == missing.pointer;
    });
    if (typo == violations_.end()) {
      violations_.push_back(std::move(missing));
    } else {
      typo->kind = SchemaViolationKind::MissingMember;
    }
  }
}

void SchemaWalker::check_duplicate_keys(JsonValue object, const PathNode* path) {
  key_hashes_.clear();
  for (const auto [key, value] : as_object(object)) key_hashes_.push_back(hash_ignore_case(key));
  std::ranges::sort(key_hashes_);
  if (std::ranges::adjacent_find(key_hashes_) == key_hashes_.end()) return;
  std::map<std::string_view, std::size_t> counts;
  for (const auto [key, value] : as_object(object)) ++counts[key];
  for (const auto& [key, count] : counts) {
    if (count > 1) add_violation(SchemaViolationKind::DuplicateKey, path, key);
  }
}

std::optional<std::string_view> SchemaWalker::find_intended_key(const SchemaNode& schema, std::string_view key) {
  auto& cache = intended_keys_[&schema];
  auto entry = cache.find(key);
  if (entry == cache.end()) {
    const std::optional<VisibleText> visible = remove_invisible_characters(key);
    const std::size_t index = visible ? schema.member_names.find(visible->text) : KeyTable::not_found;
    const auto& names = schema.member_names.get_keys();
    entry = cache.emplace(key, index == KeyTable::not_found ? find_closest_match(key, names) : names[index]).first;
  }
  return entry->second;
}

SchemaViolation& SchemaWalker::add_violation(SchemaViolationKind kind, const PathNode* path, std::string_view member) {
  enforce_finding_limit(violations_.size() + 1);
  std::string pointer;
  for (; path != nullptr; path = path->parent) {
    pointer.insert(
        0, path->index == KeyTable::not_found ? to_pointer_segment(path->key) : '/' + std::to_string(path->index));
  }
  return violations_.emplace_back(SchemaViolation{kind, std::move(pointer), member});
}

}  // namespace conform
