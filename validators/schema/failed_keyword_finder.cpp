#include "validators/schema/failed_keyword_finder.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_pointer.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_failures = 500;
constexpr std::size_t max_descents = 1000;
/// These keywords are checked with the value's members and items, or with `if`.
constexpr auto indirectly_checked_keywords = std::to_array<std::string_view>(
    {"properties", "patternProperties", "additionalProperties", "items", "additionalItems", "then", "else"});

/// Returns the distance between the value at `pointer` and a branch that it fails. A wrong type or constant has more
/// weight, because it indicates that another branch is intended.
std::size_t compute_branch_distance(const std::vector<FailedKeyword>& failures, const std::string& pointer) {
  std::size_t sum = 0;
  for (const FailedKeyword& failure : failures) {
    const FailedKeyword::EvaluationStep& step = failure.get_last_step();
    if (step.value_pointer == pointer && (step.keyword == "type" || step.keyword.empty())) return SIZE_MAX;
    sum += step.keyword == "const" || (step.keyword == "enum" && step.location.schema->at("enum").size() == 1) ? 3 : 1;
  }
  return sum;
}

}  // namespace

bool FailedKeywordFinder::accepts(const Json& schema, const Json& value) {
  return validator_.accepts(resolve_references(schema, document_), value);
}

bool FailedKeywordFinder::accepts_keyword(const Json& schema, const std::string& keyword, const Json& value) {
  std::shared_ptr<const Json>& isolated = isolated_keywords_[{&schema, keyword}];
  if (!isolated) isolated = std::make_shared<const Json>(isolate_keyword(schema, keyword));
  return validator_.accepts(*isolated, value);
}

std::vector<FailedKeyword> FailedKeywordFinder::find_failures(const SchemaLocation& schema, const Json& value,
                                                              const std::string& pointer,
                                                              std::size_t extra_failure_count) {
  max_failure_count_ = max_failures + extra_failure_count;
  remaining_descents_ = max_descents + extra_failure_count;
  std::vector<FailedKeyword> failures;
  check_subschema(schema, value, pointer, {}, failures);
  return failures;
}

void FailedKeywordFinder::check_subschema(const SchemaLocation& entry, const Json& value, const std::string& pointer,
                                          EvaluationPath steps, std::vector<FailedKeyword>& failures) {
  if (failures.size() >= max_failure_count_ || accepts(*entry.schema, value)) return;
  const SchemaLocation location = resolve_references(entry, document_);
  steps.push_back({entry, location, pointer});
  if (location.schema->is_boolean() || remaining_descents_ == 0) {
    failures.push_back({steps});
    return;
  }
  --remaining_descents_;
  // `type` is checked first, because a wrong type explains the other failures.
  if (location.has_key("type")) {
    steps.back().keyword = "type";
    check_keyword(value, steps, failures);
  }
  for (const auto& [keyword, argument] : location.schema->items()) {
    if (keyword == "type" || find_keyword(keyword) == nullptr ||
        std::ranges::contains(indirectly_checked_keywords, keyword)) {
      continue;
    }
    steps.back().keyword = keyword;
    check_keyword(value, steps, failures);
  }
  check_children(value, steps, failures);
}

void FailedKeywordFinder::check_keyword(const Json& value, const EvaluationPath& steps,
                                        std::vector<FailedKeyword>& failures) {
  const auto& [entry, location, pointer, keyword] = steps.back();
  const SchemaLocation argument = location / keyword;
  const auto has_member = [&](const Json& name) { return value.contains(name.get_ref<const std::string&>()); };
  if (keyword == "allOf") {
    for (std::size_t i = 0; i < argument.schema->size(); ++i) {
      check_subschema(argument / i, value, pointer, steps, failures);
    }
  } else if (keyword == "if") {
    const char* branch = accepts(*argument.schema, value) ? "then" : "else";
    if (location.has_key(branch)) check_subschema(location / branch, value, pointer, steps, failures);
  } else if (keyword == "required") {
    for (const Json& name : *argument.schema) {
      if (value.is_object() && !has_member(name)) failures.push_back({steps, name});
    }
  } else if (keyword == "dependencies") {
    for (const auto& [name, dependency] : argument.schema->items()) {
      if (!value.contains(name)) continue;
      if (!dependency.is_array()) check_subschema(argument / name, value, pointer, steps, failures);
      if (dependency.is_array() && !std::ranges::all_of(dependency, has_member)) failures.push_back({steps, name});
    }
  } else if (!accepts_keyword(*location.schema, keyword, value)) {
    if (keyword == "anyOf" || keyword == "oneOf") {
      check_branches(value, steps, failures);
    } else {
      failures.push_back({steps});
    }
  }
}

void FailedKeywordFinder::check_branches(const Json& value, const EvaluationPath& steps,
                                         std::vector<FailedKeyword>& failures) {
  const FailedKeyword::EvaluationStep& step = steps.back();
  const SchemaLocation branches = step.location / step.keyword;
  const auto accepts_value = [&](const Json& branch) { return accepts(branch, value); };
  if (branch_hint_ && std::ranges::none_of(*branches.schema, accepts_value)) {
    if (const auto branch_index = branch_hint_(branches, value)) {
      check_subschema(branches / *branch_index, value, step.value_pointer, steps, failures);
      return;
    }
  }
  std::vector<FailedKeyword> closest_failures{{steps}};
  std::size_t min_distance = SIZE_MAX;
  for (const SchemaLocation& branch : get_subschemas(step.location, *find_keyword(step.keyword))) {
    std::vector<FailedKeyword> branch_failures;
    check_subschema(branch, value, step.value_pointer, steps, branch_failures);
    const std::size_t branch_distance = compute_branch_distance(branch_failures, step.value_pointer);
    // If two branches are equally close, or one passes, report the `anyOf` or `oneOf` itself.
    if (branch_distance < min_distance && !branch_failures.empty()) {
      closest_failures = std::move(branch_failures);
    } else if (branch_distance <= min_distance) {
      closest_failures = {{steps}};
    }
    min_distance = std::min(min_distance, branch_distance);
  }
  failures.append_range(closest_failures);
}

void FailedKeywordFinder::check_children(const Json& value, EvaluationPath steps,
                                         std::vector<FailedKeyword>& failures) {
  FailedKeyword::EvaluationStep& step = steps.back();
  step.keyword = value.is_object() ? "properties" : "items";
  if (value.is_object()) {
    for (const auto& [name, member] : value.items()) {
      for (const SchemaLocation& subschema : get_member_schemas(step.location, name)) {
        check_subschema(subschema, member, step.value_pointer + to_pointer_segment(name), steps, failures);
      }
    }
  }
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
    if (const auto subschema = get_item_schema(step.location, i)) {
      check_subschema(*subschema, value[i], step.value_pointer + '/' + std::to_string(i), steps, failures);
    }
  }
}

}  // namespace conform
