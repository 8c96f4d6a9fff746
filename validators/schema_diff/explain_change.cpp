#include "validators/schema_diff/explain_change.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema_diff/schema_locations.hpp"
#include "validators/text/strings.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;
using Step = FailedKeyword::EvaluationStep;

std::string format_value(const Json& value) { return truncate_text(value.dump()); }

/// Formats the values of `list` that are not in `other`. Returns an empty string if there are none.
std::string format_set_difference(const Json& list, const Json& other) {
  constexpr std::size_t max_listed_values = 5;
  const std::set<Json> excluded(std::from_range, other);
  std::vector<const Json*> difference;
  for (const Json& value : list) {
    if (!excluded.contains(value)) difference.push_back(&value);
  }
  const auto format_item = [](const Json* value) { return format_value(*value); };
  return format_truncated_list(difference | std::views::transform(format_item), max_listed_values);
}

/// `old_argument` or `new_argument` is nullptr if that schema lacks the keyword.
std::string describe_keyword_edit(const std::string& keyword, KeywordArgumentKind kind, const Json* old_argument,
                                  const Json* new_argument) {
  if (old_argument == nullptr || new_argument == nullptr) {
    const Json& argument = old_argument == nullptr ? *new_argument : *old_argument;
    return std::format("{}{} is {}", keyword,
                       kind <= KeywordArgumentKind::Dependencies ? "" : ' ' + format_value(argument),
                       old_argument == nullptr ? "added" : "removed");
  }
  if (kind == KeywordArgumentKind::SchemaList && old_argument->size() != new_argument->size()) {
    return std::format("{} changes from {} to {} branches", keyword, old_argument->size(), new_argument->size());
  }
  if (kind <= KeywordArgumentKind::Dependencies) return std::format("{} accepts different values", keyword);
  if (*old_argument == *new_argument) {
    return std::format("{} {} applies under different conditions", keyword, format_value(*new_argument));
  }
  if (kind != KeywordArgumentKind::Values) {
    return std::format("{} changes from {} to {}", keyword, format_value(*old_argument), format_value(*new_argument));
  }
  const std::string added_values = format_set_difference(*new_argument, *old_argument);
  const std::string removed_values = format_set_difference(*old_argument, *new_argument);
  return std::format("enum {}{}{}", added_values.empty() ? "" : "gains " + added_values,
                     added_values.empty() || removed_values.empty() ? "" : ", and ",
                     removed_values.empty() ? "" : "loses " + removed_values);
}

/// Returns the one of `source_locations` that most likely corresponds to the subschema of `step`.
const SchemaLocation& find_counterpart(const SchemaLocations& source_locations, const Step& step) {
  if (source_locations.size() == 1) return source_locations[0];
  const auto compute_similarity = [&](const SchemaLocation& location) {
    const bool has_keyword = location.has_key(step.keyword) && step.location.has_key(step.keyword);
    const bool has_same_pointer = location.pointer == step.location.pointer;
    // The type of a branch is not an edit of the type that its union replaces.
    return std::tuple(has_same_pointer && (has_keyword || step.keyword == "type"), has_keyword,
                      has_keyword && location.schema->at(step.keyword) != step.location.schema->at(step.keyword),
                      has_same_pointer);
  };
  return *std::ranges::max_element(source_locations, {}, compute_similarity);
}

bool is_union_step(const Step& step) { return step.keyword == "anyOf" || step.keyword == "oneOf"; }

/// Returns whether a branch or a condition was added, removed or changed; failures inside it are then only symptoms.
bool has_structural_change(const SchemaLocations& source_locations, const Step& step) {
  if (step.keyword != "if" && !is_union_step(step)) return false;
  const SchemaLocation& source_location = find_counterpart(source_locations, step);
  if (!source_location.has_key(step.keyword)) return step.keyword == "if";
  const Json& source_argument = source_location.schema->at(step.keyword);
  const Json& target_argument = step.location.schema->at(step.keyword);
  return step.keyword == "if" ? source_argument != target_argument : source_argument.size() != target_argument.size();
}

std::string format_missing_dependencies(const Json& dependencies, const Json& object) {
  Json present_names = Json::array();
  for (const auto& [key, member] : object.items()) present_names.push_back(key);
  return format_set_difference(dependencies, present_names);
}

}  // namespace

std::string format_value_path(const std::string& pointer) {
  return pointer.empty() ? "the document" : truncate_text(to_dotted_path(pointer));
}

SchemaChange ChangeExplainer::explain_failure(const SchemaLocations& source_entries,
                                              const std::vector<FailedKeyword>& failures, const Json& root_value) {
  const FailedKeyword& failure = failures[0];
  const Json* value = &root_value;
  SchemaLocations source_locations = collect_applicable_schemas(source_entries, *value);
  bool is_in_target_union = false;
  for (std::size_t i = 0;; ++i) {
    const Step& step = failure.steps[i];
    if (i > 0 && step.value_pointer != failure.steps[i - 1].value_pointer) {
      const std::string token = split_pointer(step.value_pointer).back();
      const SchemaLocations entries = value->is_array() ? collect_item_schemas(source_locations, std::stoul(token))
                                                        : collect_member_schemas(source_locations, token);
      if (entries.empty()) return explain_unconstrained_child(source_locations, failure.steps[i - 1], step);
      value = value->is_array() ? &value->at(std::stoul(token)) : &value->at(token);
      source_locations = collect_applicable_schemas(entries, *value);
      is_in_target_union = false;
    }
    is_in_target_union = is_in_target_union || is_union_step(step);
    if (auto change = is_in_target_union ? std::nullopt : find_source_only_branch(source_locations, step, *value)) {
      if (value == &root_value) return *change;
      // The search can exclude a branch only for its own value, not for a descendant.
      change->source_branch = nullptr;
      ignored_.add(step.location.schema, step.keyword);
      return *change;
    }
    // A subschema that changed from or to empty is one edit, regardless of its keyword count.
    if (std::ranges::all_of(source_locations,
                            [](const SchemaLocation& location) { return has_no_assertions(*location.schema); })) {
      ignored_.add(step.entry.schema);
    }
    if (step.keyword == "required") return explain_required_member(source_locations, step, failure.member_name);
    if (&step == &failure.get_last_step()) break;
    if (has_structural_change(source_locations, step)) {
      ignored_.add(step.location.schema, step.keyword);
      return describe_edited_keyword(source_locations, step, "", *value);
    }
  }
  const Step& last_step = failure.get_last_step();
  // Sibling keywords that fail on the same value, such as `type` and `enum`, count as one edit.
  for (const FailedKeyword& other_failure : failures) {
    const Step& step = other_failure.get_last_step();
    if (step.location.schema == last_step.location.schema && step.value_pointer == last_step.value_pointer &&
        other_failure.member_name.empty()) {
      ignored_.add(step.location.schema, step.keyword);
    }
  }
  if (last_step.keyword.empty()) return explain_forbidden_value(source_locations, last_step);
  ignored_.add(last_step.location.schema, last_step.keyword, failure.member_name);
  return describe_edited_keyword(source_locations, last_step, failure.member_name, *value);
}

/// Returns `entries` and those of their in-place subschemas that apply to `value`.
SchemaLocations ChangeExplainer::collect_applicable_schemas(const SchemaLocations& entries, const Json& value) {
  return collect_in_place_schemas(
      entries, source_, [&](const SchemaLocation& parent, std::string_view keyword, const SchemaLocation& subschema) {
        if (keyword == "not" || keyword == "if") return false;
        if (keyword == "dependencies") return value.contains(split_pointer(subschema.pointer).back());
        if (keyword != "then" && keyword != "else") return source_finder_.accepts(*subschema.schema, value);
        return parent.has_key("if") && source_finder_.accepts(parent.schema->at("if"), value) == (keyword == "then");
      });
}

/// Detects that the source has a union in which one branch is the target's subschema, and `value` matches another.
std::optional<SchemaChange> ChangeExplainer::find_source_only_branch(const SchemaLocations& source_locations,
                                                                     const Step& step, const Json& value) {
  if (!step.location.has_key(step.keyword)) return std::nullopt;
  const auto has_target_argument = [&](const SchemaLocation& branch) {
    const auto is_all_of = [](auto&&, std::string_view keyword, auto&&) { return keyword == "allOf"; };
    return std::ranges::any_of(collect_in_place_schemas({branch}, source_, is_all_of), [&](const auto& location) {
      return location.has_key(step.keyword) &&
             location.schema->at(step.keyword) == step.location.schema->at(step.keyword);
    });
  };
  for (const SchemaLocation& location : source_locations) {
    for (const char* keyword : {"anyOf", "oneOf"}) {
      if (!location.has_key(keyword) || step.location.has_key(keyword)) continue;
      const SchemaLocations branches = get_subschemas(location, *find_keyword(keyword));
      const auto branch = std::ranges::find_if(
          branches, [&](const SchemaLocation& candidate) { return source_finder_.accepts(*candidate.schema, value); });
      if (branch == branches.end() || has_target_argument(*branch) ||
          std::ranges::none_of(branches, has_target_argument))
        continue;
      SchemaChange change = value.is_structured() ? SchemaChange{branch->pointer, step.location.pointer, "", "branch"}
                                                  : describe_edited_keyword(source_locations, step, "", value);
      change.message = format_edit(
          step, describe_branch_edit(keyword, branches.size() - std::ranges::count_if(branches, has_target_argument)),
          value);
      change.deduplication_key = (location / keyword).pointer + " branch";
      change.source_branch = branch->schema;
      return change;
    }
  }
  return std::nullopt;
}

SchemaChange ChangeExplainer::explain_unconstrained_child(const SchemaLocations& source_locations, const Step& parent,
                                                          const Step& step) {
  ignored_.add(step.entry.schema);
  const std::vector<std::string> tokens = split_pointer(step.entry.pointer.substr(parent.location.pointer.size()));
  const std::string& keyword = tokens[0];
  const std::string message =
      keyword == "properties"
          ? std::format("{} is {} defined in properties", format_value_path(step.value_pointer), get_change_adverb())
          : std::format("in {}, {} {} restricts {}", format_value_path(parent.value_pointer),
                        target_.get_source_keyword(parent.location.pointer, keyword), get_change_adverb(),
                        format_value_path(step.value_pointer));
  const SchemaLocation& source_location = find_counterpart(source_locations, parent);
  if (keyword == "items" && !source_location.has_key("items")) ignored_.add(parent.location.schema, "items");
  return {source_location.pointer, step.entry.pointer, message,
          keyword == "properties" ? "properties " + tokens.back() : keyword, step.entry.pointer};
}

SchemaChange ChangeExplainer::explain_required_member(const SchemaLocations& source_locations, const Step& step,
                                                      const std::string& name) {
  ignored_.add(step.location.schema, "required", name);
  const SchemaLocation& source_location = find_counterpart(source_locations, step);
  const bool is_absent_from_source = collect_member_schemas(source_locations, name).empty();
  return {source_location.pointer + (source_location.has_key("required") ? "/required" : ""),
          step.location.pointer + "/required",
          std::format("{} is {} required", format_value_path(step.value_pointer + to_pointer_segment(name)),
                      get_change_adverb()),
          "required " + name,
          // A member that is added or removed together with its schema is one edit.
          is_absent_from_source ? step.location.pointer + "/properties" + to_pointer_segment(name)
                                : source_location.pointer + " required " + name,
          true};
}

SchemaChange ChangeExplainer::explain_declared_member(const SchemaLocation& source_entry,
                                                      const SchemaLocation& target_entry,
                                                      const std::string& value_pointer) const {
  return {source_entry.pointer, target_entry.pointer,
          std::format("{} is {} forbidden", format_value_path(value_pointer), get_change_adverb()), "false",
          source_entry.pointer + " false"};
}

SchemaChange ChangeExplainer::explain_forbidden_value(const SchemaLocations& source_locations, const Step& step) {
  ignored_.add(step.entry.schema);
  return {source_locations[0].pointer, step.entry.pointer,
          std::format("{} is {} {}", format_value_path(step.value_pointer), get_change_adverb(),
                      step.location.schema->is_boolean() ? "forbidden" : "validated against this subschema"),
          "false", step.entry.pointer};
}

/// Describes `branch_count` branches that only the source has.
std::string ChangeExplainer::describe_branch_edit(std::string_view keyword, std::size_t branch_count) const {
  return std::format("{} {} {}", branch_count == 1 ? "a branch is" : std::format("{} branches are", branch_count),
                     source_is_new_ ? "added to" : "removed from", keyword);
}

std::string ChangeExplainer::format_edit(const Step& step, const std::string& edit, const Json& value) const {
  const std::string example = value.is_structured() ? ""
                                                    : std::format(", so {} is {} allowed", format_value(value),
                                                                  source_is_new_ ? "now" : "no longer");
  return std::format("in {}, {}{}", format_value_path(step.value_pointer), edit, example);
}

/// A non-empty `name` selects an entry of `dependencies`.
SchemaChange ChangeExplainer::describe_edited_keyword(const SchemaLocations& source_locations, const Step& step,
                                                      const std::string& name, const Json& value) const {
  const SchemaLocation& source_location = find_counterpart(source_locations, step);
  const SchemaLocation target_argument = step.location / step.keyword;
  const SchemaLocation source_argument = source_location.has_key(step.keyword)
                                             ? source_location / step.keyword
                                             : SchemaLocation{nullptr, source_location.pointer};
  const std::string keyword = target_.get_source_keyword(step.location.pointer, step.keyword);
  const KeywordArgumentKind kind = find_keyword(step.keyword)->argument_kind;
  std::string edit = source_is_new_
                         ? describe_keyword_edit(keyword, kind, target_argument.schema, source_argument.schema)
                         : describe_keyword_edit(keyword, kind, source_argument.schema, target_argument.schema);
  for (const char* union_keyword : {"anyOf", "oneOf"}) {
    if (source_argument.schema != nullptr || !source_location.has_key(union_keyword) ||
        step.location.has_key(union_keyword)) {
      continue;
    }
    edit = source_is_new_ ? std::format("{} is replaced by {}", keyword, union_keyword)
                          : std::format("{} is replaced by {}", union_keyword, keyword);
  }
  if (is_union_step(step) && source_argument.schema != nullptr &&
      source_argument.schema->size() > target_argument.schema->size()) {
    edit = describe_branch_edit(keyword, source_argument.schema->size() - target_argument.schema->size());
  }
  if (!name.empty()) {
    edit = std::format("{} {} requires {}", truncate_text(name), get_change_adverb(),
                       format_missing_dependencies(target_argument.schema->at(name), value));
  }
  const std::string discriminator = name.empty() ? step.keyword : step.keyword + ' ' + name;
  const std::string arguments =
      target_argument.schema->dump() + (source_argument.schema == nullptr ? "" : source_argument.schema->dump());
  return {source_argument.pointer,
          target_argument.pointer,
          format_edit(step, edit, value),
          std::format("{} {:08x}", discriminator, compute_stable_hash(arguments) & 0xFFFFFFFF),
          std::format("{} {} {}", source_argument.pointer, discriminator, target_argument.schema->dump()),
          !name.empty()};
}

}  // namespace conform::schema_diff
