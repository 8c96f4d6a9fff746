#include "validators/shape_diff/value_kind.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "validators/findings/test_id.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/time.hpp"

namespace conform::shape_diff {
namespace {

constexpr auto kind_descriptions =
    std::to_array<std::string_view>({"an object",
                                     "an empty object",
                                     "an array",
                                     "an empty array",
                                     "plain text",
                                     "an empty string",
                                     "a URL",
                                     "lower case",
                                     "upper case",
                                     "hh:mm:ss",
                                     "hh:mm:ss.fff",
                                     "hh:mm:ss.fffffff",
                                     "hh:mm:ss with a fraction of neither 3 nor 7 digits",
                                     "an ISO 8601 time with an offset",
                                     "a time that is not ISO 8601 with an offset",
                                     "yyyy-MM-dd",
                                     "an integer",
                                     "a number with a fraction",
                                     "a boolean",
                                     "null",
                                     "unknown",
                                     "absent"});
static_assert(kind_descriptions.size() == enum_names<ValueKind>.size());

constexpr std::array non_null_types{JsonType::Object, JsonType::Array, JsonType::String, JsonType::Number,
                                    JsonType::Boolean};

/// In `layout`, 0 matches any digit and ? any character.
bool starts_with_layout(std::string_view text, std::string_view layout) {
  return std::ranges::equal(text.substr(0, layout.size()), layout, [](char actual, char expected) {
    return expected == '0' ? is_ascii_digit(actual) : expected == '?' || actual == expected;
  });
}

ValueKind classify_time(std::string_view text) {
  if (const std::optional<Duration> duration = parse_duration(text)) {
    if (duration->fraction_digits == 0) return ValueKind::Seconds;
    if (duration->fraction_digits == 3) return ValueKind::Milliseconds;
    return duration->fraction_digits == 7 ? ValueKind::Ticks : ValueKind::OtherDuration;
  }
  // .NET omits trailing zeros of a time's fraction, so its length is not part of the format.
  if (parse_instant(text)) return ValueKind::Timestamp;
  if (starts_with_layout(text, "0000-00-00?00:00")) return ValueKind::OtherTimestamp;
  constexpr std::string_view date_layout = "0000-00-00";
  return text.size() == date_layout.size() && starts_with_layout(text, date_layout) ? ValueKind::Date : ValueKind::Text;
}

ValueKind classify_text(std::string_view text, TextSyntax syntax) {
  if (text.empty()) return ValueKind::EmptyString;
  if (text.starts_with("https://") || text.starts_with("http://")) return ValueKind::Url;
  if (syntax == TextSyntax::Formatted && is_ascii_digit(text[0])) return classify_time(text);
  if (syntax != TextSyntax::Identifier || !is_ascii_letter(text[0])) return ValueKind::Text;
  const auto is_lower_case = [](char character) { return character >= 'a' && character <= 'z'; };
  if (is_lower_case(text[0])) return ValueKind::LowerCase;
  return std::ranges::any_of(text, is_lower_case) ? ValueKind::Text : ValueKind::UpperCase;
}

}  // namespace

ValueKind classify_kind(JsonValue value, TextSyntax syntax) {
  switch (get_json_type(value)) {
    case JsonType::Object:
      return as_object(value).size() == 0 ? ValueKind::EmptyObject : ValueKind::Object;
    case JsonType::Array:
      return as_array(value).size() == 0 ? ValueKind::EmptyArray : ValueKind::Array;
    case JsonType::String:
      return classify_text(as_string(value), syntax);
    case JsonType::Integer:
      return ValueKind::Integer;
    case JsonType::Number:
      return ValueKind::Fraction;
    case JsonType::Boolean:
      return ValueKind::Boolean;
    case JsonType::Null:
      return ValueKind::Null;
  }
  std::unreachable();
}

KindSet get_type_kinds(JsonType type) {
  constexpr std::array kinds_by_type{object_kinds,
                                     array_kinds,
                                     string_kinds,
                                     KindSet{ValueKind::Integer},
                                     number_kinds,
                                     KindSet{ValueKind::Boolean},
                                     KindSet{ValueKind::Null}};
  return kinds_by_type[get_index(type)];
}

KindSet expand_to_types(KindSet kinds) {
  KindSet expanded;
  for (const JsonType type : non_null_types) {
    if (kinds.intersects(get_type_kinds(type))) expanded |= get_type_kinds(type);
  }
  return expanded;
}

std::string describe_types(KindSet kinds) {
  std::vector<std::string> descriptions;
  for (const JsonType type : non_null_types) {
    if (!kinds.intersects(get_type_kinds(type))) continue;
    const bool is_integer = type == JsonType::Number && !kinds.contains(ValueKind::Fraction);
    descriptions.push_back(format_json_type(is_integer ? JsonType::Integer : type));
  }
  if (kinds.contains(ValueKind::Null)) descriptions.emplace_back("null");
  return format_list(descriptions, "or");
}

std::string describe_kinds(KindSet kinds) {
  std::vector<std::string> descriptions;
  for (const ValueKind kind : get_enum_values<ValueKind>()) {
    if (kinds.contains(kind)) descriptions.emplace_back(kind_descriptions[get_index(kind)]);
  }
  return format_list(descriptions, "or");
}

}  // namespace conform::shape_diff
