#include "validators/check/serialization_depth.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "generated/result_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema/serialization_causes.hpp"

namespace conform {
namespace {

/// `value` itself is at level 0.
bool has_container_at(JsonValue value, std::size_t level) {
  if (level == 0) return value.is_object() || value.is_array();
  if (value.is_object()) {
    for (const auto [key, member] : as_object(value)) {
      if (has_container_at(member, level - 1)) return true;
    }
  } else if (value.is_array()) {
    for (const JsonValue item : as_array(value)) {
      if (has_container_at(item, level - 1)) return true;
    }
  }
  return false;
}

bool has_container_in_rows(const LoadedResult& loaded, std::size_t level) {
  constexpr std::size_t row_level = 2;
  const RowArray* row_array = loaded.document->find_row_array(loaded.pointer);
  if (row_array == nullptr || level < row_level) return false;
  FragmentParser parser;
  return std::ranges::any_of(row_array->rows, [&](IndexRange row) {
    return has_container_at(loaded.document->parse_row(parser, row), level - row_level);
  });
}

std::size_t get_pointer_level(const Finding& finding) { return std::ranges::count(finding.pointer, '/'); }

/// Stricter than `is_flattened_object`, because a parameter may be any string, such as "System.Admin".
bool is_flattened_parameter_value(JsonValue value) {
  if (!value.is_string()) return false;
  const std::string_view text = as_string(value);
  return (text.starts_with("@{") && text.ends_with('}') && text.contains('=')) ||
         (text.starts_with("System.") && text.ends_with("[]")) || text.starts_with("System.Collections.") ||
         text.starts_with("System.Management.Automation.");
}

bool contains_flattened_value(JsonValue value) {
  if (value.is_object()) {
    for (const auto [key, member] : as_object(value)) {
      if (contains_flattened_value(member)) return true;
    }
  } else if (value.is_array()) {
    for (const JsonValue item : as_array(value)) {
      if (contains_flattened_value(item)) return true;
    }
  }
  return is_flattened_parameter_value(value);
}

}  // namespace

bool DepthProbe::has_only_scalars_at(std::size_t level) const {
  const std::scoped_lock lock(mutex_);
  if (const auto cached = results_by_level_.find(level); cached != results_by_level_.end()) return cached->second;
  return results_by_level_[level] =
             !has_container_at(loaded_.envelope, level) && !has_container_in_rows(loaded_, level);
}

void remove_flattening_effects(const DepthProbe& probe, Findings& findings) {
  std::vector<Finding>& items = findings.get_items();
  const auto is_flattened = [](const Finding& finding) {
    return finding.rule == &rule::flattened && finding.severity == Severity::Error;
  };
  const auto first = std::ranges::find_if(items, is_flattened);
  if (first == items.end()) return;
  const std::size_t level = get_pointer_level(*first);
  // A flattened array of strings is its items joined by spaces, which looks like an unwrapped single item.
  const std::size_t joined_count = std::erase_if(items, [&](const Finding& finding) {
    return finding.rule == &rule::bare_list && get_pointer_level(finding) == level;
  });
  std::ranges::find_if(items, is_flattened)->count += joined_count;
  if (!probe.has_only_scalars_at(level)) return;
  // Where the schema also allows a string, the rules have read joined items as one item. Counters do not depend on
  // them.
  std::erase_if(
      items, [](const Finding& finding) { return finding.rule->group != "schema" && finding.rule != &rule::counter; });
}

void check_flattened_parameters(JsonValue row, std::size_t row_index, Findings& findings) {
  std::size_t index = 0;
  for (const JsonValue parameter : get_array_items(row, "/Parameters")) {
    // Maester itself flattens a setting that is a list of objects. GlobalSettings has the whole value.
    if (const std::optional<JsonValue> value = find_member(parameter, "Value");
        value && contains_flattened_value(*value) &&
        get_string_member(parameter, "Source") != get_name(ParameterSource::Setting)) {
      const std::string pointer = std::format("/Tests/{}/Parameters/{}/Value", row_index, index);
      const SerializationCause cause{
          flattened_cause,
          "has the text that ConvertTo-Json writes for an object or array below its -Depth, so the parameter's value "
          "is lost; serialize the result with a larger -Depth, or give the parameter a value with less nesting"};
      cause.report(rule::flattened, pointer, to_dotted_path(pointer), findings).warn_unless(false).test_id =
          get_string_member(row, "Id");
    }
    ++index;
  }
}

}  // namespace conform
