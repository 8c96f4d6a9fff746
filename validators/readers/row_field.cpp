#include "validators/readers/row_field.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/required_schema.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/wildcard.hpp"

namespace conform::readers {
namespace {

/// Returns the JSON Pointer of the field's values, with * for the index of the row or case.
std::string get_value_pointer(std::string_view field) {
  if (field == case_outcome_field) return "/case/*/result";
  std::string pointer = is_xml_field(field) ? "/case/*" : "/Tests/*";
  for (const std::string_view key : split(is_xml_field(field) ? field.substr(field.find('.') + 1) : field, '.'))
    pointer += to_pointer_segment(key);
  return pointer;
}

/// A pattern is shown if a value with its literal text would be.
bool can_display_pattern(const Selector& selector) {
  std::string literal_text = selector.get_pattern();
  std::erase(literal_text, '*');
  return can_show(classify_field_value(selector.get_field(), literal_text));
}

std::string join_conditions(const Filter& filter, auto format_condition) {
  return join_strings(filter.conditions | std::views::transform(format_condition), " && ");
}

}  // namespace

std::string canonicalize_field(std::string_view input) {
  input = trim(input);
  if (starts_with_ignore_case(input, "xml.")) {
    for (const std::string_view field : xml_fields) {
      if (equals_ignore_case(field, input)) return std::string(field);
    }
    throw std::invalid_argument(
        std::format("unknown XML field {}; expected one of {}", truncate_text(input), join_strings(xml_fields, ", ")));
  }
  const auto make_invalid_field_error = [&] {
    return std::invalid_argument(
        std::format("invalid field \"{}\"; expected a member name or a dotted path, such as Tag or Benchmark.Level",
                    truncate_text(input)));
  };
  if (input.empty() || input.ends_with('.')) throw make_invalid_field_error();
  std::string field;
  const SchemaNode* node = find_row_schema(get_current_result_schema());
  for (std::string_view segment : split(input, '.')) {
    if (segment.empty()) throw make_invalid_field_error();
    if (node != nullptr && node->items != nullptr) node = node->items;
    for (const std::string_view schema_name : node == nullptr ? StringSpan() : node->member_names.get_keys()) {
      if (equals_ignore_case(schema_name, segment)) segment = schema_name;
    }
    node = node == nullptr ? nullptr : node->find_member_schema(segment);
    field.append(field.empty() ? "" : ".").append(segment);
  }
  return field;
}

bool is_likely_typo(std::string_view field) {
  if (is_xml_field(field)) return false;
  const SchemaNode* const row_schema = find_row_schema(get_current_result_schema());
  const SchemaNode* node = row_schema;
  for (const std::string_view segment : split(field, '.')) {
    if (node->items != nullptr) node = node->items;
    if (node->member_names.find(segment) == KeyTable::not_found)
      return node == row_schema || find_closest_match(segment, node->member_names.get_keys());
    node = node->find_member_schema(segment);
    if (node == nullptr) break;
  }
  return false;
}

bool depends_on_outcome(std::string_view field) {
  constexpr auto outcome_dependent_members = std::to_array<std::string_view>(
      {"Result", "ErrorRecord", "ResultDetail", "Duration", "Index", "ReasonCode", "ReasonDetail", "Diagnostics"});
  return field == case_outcome_field || contains(outcome_dependent_members, get_first_segment(field));
}

std::string quote_field_value(std::string_view field, std::string_view value) {
  return quote_or_redact(get_value_pointer(field), value);
}

Sensitivity classify_field_value(std::string_view field, std::string_view value) {
  return classify_value(get_value_pointer(field), value);
}

bool can_display_value(std::string_view field, std::string_view value) {
  return can_show(get_value_pointer(field), value);
}

std::string redact_field_value(std::string_view field, std::string_view value) {
  return std::string(can_display_value(field, value) ? value : withheld_text);
}

std::vector<std::string_view> find_missing_values(StringSpan values, StringSpan others) {
  // Arrays are almost always short, so a hash set is built only for a long one.
  constexpr std::size_t max_linear_search_size = 16;
  const CaseInsensitiveSet other_set =
      others.size() > max_linear_search_size ? CaseInsensitiveSet(others.begin(), others.end()) : CaseInsensitiveSet();
  std::vector<std::string_view> missing;
  std::ranges::copy_if(values, std::back_inserter(missing), [&](std::string_view value) {
    return other_set.empty() ? !contains_ignore_case(others, value) : !other_set.contains(value);
  });
  return missing;
}

Selector::Selector(std::string_view field, std::string pattern)
    : field_(canonicalize_field(field)), pattern_(std::move(pattern)) {
  if (!pattern_.contains('*')) return;
  for (const char character : pattern_) {
    if (std::string_view("?[]`").contains(character)) wildcard_ += '`';
    wildcard_ += character;
  }
}

Selector Selector::parse(std::string_view text) {
  const std::size_t separator_index = text.find('=');
  if (separator_index == std::string_view::npos)
    throw std::invalid_argument(
        std::format("invalid filter \"{}\"; expected FIELD=VALUE, such as Tag=CISA", truncate_text(text)));
  return {text.substr(0, separator_index), std::string(text.substr(separator_index + 1))};
}

bool Selector::matches(std::string_view value) const {
  return wildcard_.empty() ? equals_ignore_case(value, pattern_) : matches_wildcard(value, wildcard_);
}

bool Selector::matches_cell(StringSpan values) const {
  if (values.empty()) return pattern_.empty();
  return std::ranges::any_of(values, [&](std::string_view value) { return matches(value); });
}

Filter Filter::parse(std::string_view text) {
  if (!text.contains("&&")) return {{Selector::parse(text)}};
  Filter filter;
  for (const auto condition : std::views::split(text, std::string_view("&&")))
    filter.conditions.push_back(Selector::parse(trim(std::string_view(condition))));
  return filter;
}

std::vector<std::string> Filter::get_fields() const {
  return conditions | std::views::transform(&Selector::get_field) | std::ranges::to<std::vector>();
}

std::string Filter::to_string() const { return join_conditions(*this, &Selector::to_string); }

std::string Filter::to_redacted_string() const {
  return join_conditions(*this, [](const Selector& selector) {
    return can_display_pattern(selector) ? selector.to_string()
                                         : selector.get_field() + '=' + compute_text_digest(selector.get_pattern());
  });
}

}  // namespace conform::readers
