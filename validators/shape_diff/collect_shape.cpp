#include "validators/shape_diff/collect_shape.hpp"

#include <algorithm>
#include <format>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>

#include "generated/input_rules.hpp"
#include "validators/findings/test_id.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/schema/html_omissions.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/short_string.hpp"

namespace conform::shape_diff {
namespace {

/// One result of a file. Its envelope has the index `first_unit`, and its rows follow.
struct ResultUnits {
  std::string pointer;
  JsonValue envelope;
  const RowArray* row_array = nullptr;
  std::size_t first_unit = 0;
};

void enforce_member_limit(std::size_t count) {
  if (count > max_members_per_file) {
    throw InputError(rule::limit, std::format("the number of distinct members in the file exceeds the limit of {}",
                                              max_members_per_file));
  }
}

bool is_identifier(std::string_view name) {
  return !name.empty() && is_ascii_letter(name[0]) && std::ranges::all_of(name, [](char character) {
    return is_ascii_letter(character) || is_ascii_digit(character) || character == '_';
  });
}

/// Adds envelopes and rows to a shape, on one thread.
class ShapeCollector {
 public:
  ShapeCollector(const std::shared_ptr<const JsonDocument>& document, const CollectOptions& options, Shape& shape)
      : document_(document),
        options_(options),
        shape_(shape),
        serialization_(detect_serialization(document->get_source())) {}

  void add_wrapper() { visit_value(shape_.wrapper, document_->get_root()); }

  void add_unit(const ResultUnits& result, std::size_t unit_index, FragmentParser& parser) {
    result_pointer_ = result.pointer;
    unit_index_ = unit_index;
    is_in_row_ = unit_index != result.first_unit;
    is_merged_ = !is_in_row_ && find_member(result.envelope, "Partitions");
    if (!is_in_row_) {
      path_.clear();
      has_rows_ = result.row_array != nullptr && !result.row_array->rows.empty();
      visit_value(shape_.result, result.envelope);
      return;
    }
    const std::size_t row_index = unit_index - result.first_unit - 1;
    path_ = {std::string_view("Tests"), row_index};
    add_row(document_->parse_row(parser, result.row_array->rows[row_index]));
  }

 private:
  using PathSegment = std::variant<std::string_view, std::size_t>;

  struct CachedMember {
    std::string key;
    ShapeNode* node = nullptr;
  };

  void add_row(JsonValue row) {
    row_shape_.clear();
    visit_value(shape_.result.add_child("Tests").add_child(items_segment), row);
    const std::optional<TestKey> test = TestKey::from_row(row);
    if (!test) return;
    normalize_row_shape(row_shape_);
    const auto outcome = RowOutcome::parse(view_string_member(row, "Result"), view_string_member(row, "ReasonCode"),
                                           test->source_hash != 0);
    add_outcome_shape(shape_.tests[*test], {outcome, row_shape_});
  }

  std::string format_pointer() const {
    std::string pointer(result_pointer_);
    for (const PathSegment& segment : path_) {
      const auto* const name = std::get_if<std::string_view>(&segment);
      pointer += to_pointer_segment(name != nullptr ? std::string(*name) : std::to_string(std::get<1>(segment)));
    }
    return pointer;
  }

  void record_kind(ShapeNode& node, ValueKind kind) {
    if (is_in_row_ && kind != ValueKind::Absent && !node.traits->depends_on_options)
      row_shape_.push_back(make_row_member(node, {node.traits->is_volatile ? ValueKind::Unknown : kind}));
    if (node.kinds.contains(kind)) return;
    node.kinds |= {kind};
    if (options_.records_locations)
      node.locations[kind] = {{options_.file_index, unit_index_}, document_, format_pointer()};
  }

  ValueKind classify_member(const MemberTraits& traits, JsonValue value) const {
    if (traits.is_declared && traits.allowed_kinds.empty()) return ValueKind::Unknown;
    const ValueKind kind = classify_kind(value, traits.text_syntax);
    // The envelope has an empty array in place of the rows.
    if (has_rows_ && kind == ValueKind::EmptyArray && &traits == &row_array_traits_) return ValueKind::Array;
    if (is_merged_ && traits.is_rewritten_by_merge) return ValueKind::Unknown;
    // The HTML report of Maester 2.0 and earlier has a string for each array and object at this depth.
    constexpr std::size_t flattened_depth = 4;
    if (serialization_ == Serialization::IndentedHtml && path_.size() == flattened_depth && value.is_string() &&
        !traits.allowed_kinds.contains(kind))
      return ValueKind::Unknown;
    return kind;
  }

  void visit_value(ShapeNode& node, JsonValue value) {
    const ValueKind kind = classify_member(*node.traits, value);
    record_kind(node, kind);
    if (node.traits->is_opaque() || path_.size() >= max_shape_depth) return;
    if (kind == ValueKind::Object) visit_members(node, value);
    if (kind != ValueKind::Array) return;
    ShapeNode& items = node.add_child(items_segment);
    std::size_t index = 0;
    for (const JsonValue item : as_array(value)) visit_child(items, index++, item);
  }

  void visit_child(ShapeNode& child, PathSegment segment, JsonValue value) {
    path_.push_back(segment);
    visit_value(child, value);
    path_.pop_back();
  }

  /// Returns nullptr if `key` is data, which is not recorded.
  ShapeNode* find_member_node(ShapeNode& object, std::string_view key) {
    if (const auto child = object.children.find(key); child != object.children.end() && is_member_segment(key))
      return &child->second;
    const MemberTraits& traits = *object.traits;
    if (traits.children.contains(key) && is_member_segment(key)) return &object.add_child(key);
    if (traits.is_user_data) return nullptr;
    if (!traits.is_declared && !is_identifier(key)) {
      record_kind(object.add_child(map_values_segment), ValueKind::Unknown);
      return nullptr;
    }
    const std::size_t old_size = object.children.size();
    ShapeNode& child = object.add_child(is_public_name(key) ? std::string(key) : compute_text_digest(key));
    enforce_member_limit(undeclared_count_ += object.children.size() - old_size);
    return &child;
  }

  void visit_members(ShapeNode& node, JsonValue object) {
    if (node.traits->is_map()) {
      ShapeNode& values = node.add_child(map_values_segment);
      for (const auto member : as_object(object)) visit_child(values, member.key, member.value);
      return;
    }
    ++node.object_count;
    std::size_t always_written_count = 0;
    std::vector<CachedMember>& cached_members = member_cache_[&node];
    std::size_t index = 0;
    for (const auto member : as_object(object)) {
      if (index == cached_members.size()) cached_members.emplace_back();
      CachedMember& cached = cached_members[index++];
      if (cached.node == nullptr || !equals_fast(cached.key, member.key)) {
        cached.key = member.key;
        cached.node = find_member_node(node, member.key);
      }
      ShapeNode* const child = cached.node;
      if (child == nullptr) continue;
      // A repeated key counts once.
      if (std::exchange(child->last_object_number, node.object_count) != node.object_count) {
        ++child->occurrence_count;
        always_written_count += child->traits->is_always_written ? 1 : 0;
      }
      visit_child(*child, member.key, member.value);
    }
    if (always_written_count < node.traits->always_written_count) record_missing_members(node);
  }

  void record_missing_members(ShapeNode& node) {
    for (const auto& [name, traits] : node.traits->children) {
      if (!traits.is_always_written) continue;
      ShapeNode& child = node.add_child(name);
      if (child.last_object_number == node.object_count) continue;
      const bool is_omitted_by_html = serialization_ != Serialization::JsonFile && name == "ErrorRecord";
      child.occurrence_count += is_omitted_by_html ? 1 : 0;
      path_.emplace_back(name);
      record_kind(child, is_omitted_by_html ? ValueKind::Unknown : ValueKind::Absent);
      path_.pop_back();
    }
  }

  const std::shared_ptr<const JsonDocument>& document_;
  const CollectOptions& options_;
  Shape& shape_;
  Serialization serialization_;
  const MemberTraits& row_array_traits_ = get_result_traits().find_child("Tests");
  std::size_t undeclared_count_ = 0;
  /// The members of the previous object of each node, in their order, which the next object usually has too.
  std::unordered_map<const ShapeNode*, std::vector<CachedMember>> member_cache_;

  std::string_view result_pointer_;
  std::size_t unit_index_ = 0;
  bool is_in_row_ = false;
  bool is_merged_ = false;
  bool has_rows_ = false;
  /// From the result to the current value.
  std::vector<PathSegment> path_;
  RowShape row_shape_;
};

std::vector<ResultUnits> find_tenants(const JsonDocument& document) {
  const std::vector<JsonValue> tenants = get_array_items(document.get_root(), "/Tenants");
  enforce_tenant_limit(tenants.size());
  if (tenants.empty()) throw InputError(rule::unsupported_form, "Tenants has no result; expected a non-empty array");
  std::vector<ResultUnits> results;
  for (const JsonValue tenant : tenants) {
    const std::optional<JsonValue> rows = find_member(tenant, "Tests");
    if (is_partial_result(tenant) || (rows && rows->is_string())) {
      throw InputError(
          rule::unsupported_form,
          std::format("Tenants[{}] is not a whole result; save the file with ConvertTo-Json -Depth 7", results.size()));
    }
    results.push_back({std::format("/Tenants/{}", results.size()), tenant});
  }
  return results;
}

/// A new major version is compared like any other change.
SchemaVersion detect_nearest_version(JsonValue result) try {
  return detect_version(result).version;
} catch (const InputError&) {
  return latest_version;
}

}  // namespace

FileShape collect_shape(const std::shared_ptr<const JsonDocument>& document, const CollectOptions& options) {
  FileShape file;
  std::vector<ResultUnits> results{{"", document->get_root()}};
  if (detect_document_kind(document->get_root()) == DocumentKind::MultiTenant) {
    results = find_tenants(*document);
    ShapeCollector(document, options, file.shape).add_wrapper();
  }
  std::size_t unit_count = 0;
  for (ResultUnits& result : results) {
    result.row_array = document->find_row_array(result.pointer);
    const std::size_t row_count = result.row_array == nullptr ? 0 : result.row_array->rows.size();
    result.first_unit = std::exchange(unit_count, unit_count + 1 + row_count);
    file.shape.version = std::max(file.shape.version, detect_nearest_version(result.envelope));
    file.inputs.push_back(
        {.file = document->get_source().get_name(),
         .pointer = result.pointer,
         .form = "result",
         .row_count = row_count,
         .schema_version = show_or_redact("/SchemaVersion", view_string_member(result.envelope, "SchemaVersion"))});
  }

  constexpr std::size_t batch_size = 512;
  std::mutex mutex;
  std::size_t member_count = 0;
  parallel_for_batches(unit_count, batch_size, [&](IndexRange batch) {
    thread_local FragmentParser parser;
    Shape batch_shape;
    ShapeCollector collector(document, options, batch_shape);
    for (std::size_t i = batch.begin; i < batch.end; ++i)
      collector.add_unit(*(std::ranges::upper_bound(results, i, {}, &ResultUnits::first_unit) - 1), i, parser);
    const std::scoped_lock lock(mutex);
    enforce_member_limit(member_count += file.shape.merge(std::move(batch_shape)));
  });
  return file;
}

}  // namespace conform::shape_diff
