#include "validators/schema/serialization_causes.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <utility>

#include "validators/findings/test_id.hpp"
#include "validators/text/time.hpp"

namespace conform {

Finding& SerializationCause::report(const Rule& rule, std::string pointer, std::string_view subject,
                                    Findings& findings) const {
  Finding& finding = findings.add(rule, std::move(pointer), std::format("{} {}", subject, explanation));
  finding.cause = id;
  return finding;
}

bool is_flattened_object(std::string_view text) {
  return text.starts_with("@{") || text.starts_with("System.") || text.starts_with("Pester.");
}

bool is_flattened_blank(std::string_view text) { return text.find_first_not_of(' ') == std::string_view::npos; }

SerializationCause explain_flattened_value(std::string_view expected) {
  return {flattened_cause,
          std::format("is a string instead of {}, because ConvertTo-Json -Depth was too small; use -Depth "
                      "5, or -Depth 7 for a multi-tenant result",
                      expected)};
}

std::optional<SerializationCause> explain_wrapped_array(JsonValue value) {
  if (!find_member(value, "value") || !find_member(value, "Count")) return std::nullopt;
  return SerializationCause{
      "wrapped-array",
      "is an object with the members value and Count instead of an array, as Windows PowerShell 5.1 serializes an "
      "array "
      "that is wrapped in a PSObject; use PowerShell 7, or run Remove-TypeData System.Array before ConvertTo-Json"};
}

std::optional<SerializationCause> explain_quoted_integer(JsonValue value) {
  if (!value.is_string() || as_string(value).empty() || !std::ranges::all_of(as_string(value), is_ascii_digit))
    return std::nullopt;
  return SerializationCause{"quoted-integer",
                            "is a string of digits; expected an integer, so remove the quotation marks, or cast the "
                            "value with [int] before ConvertTo-Json"};
}

std::optional<SerializationCause> explain_timestamp(std::string_view pointer, JsonValue value) {
  constexpr std::string_view fix = "use PowerShell 7.2 or later, or convert the date with .ToString('o') first";
  if (find_member(value, "value") && find_member(value, "DateTime")) {
    return SerializationCause{"date-object",
                              std::format("is an object with the members value and DateTime instead of an ISO 8601 "
                                          "string, as Windows PowerShell 5.1 serializes the output of Get-Date; {}",
                                          fix)};
  }
  if (!value.is_string()) return std::nullopt;
  const std::string_view text = as_string(value);
  if (text.starts_with("/Date(") || text.starts_with("\\/Date(")) {
    return SerializationCause{"epoch-date", std::format("has the form /Date(n)/ instead of ISO 8601, as Windows "
                                                        "PowerShell 5.1 serializes a DateTime; {}",
                                                        fix)};
  }
  if (constexpr std::size_t date_size = 10; text.size() > date_size && text[date_size] == ' ' &&
                                            parse_instant(std::string(text).replace(date_size, 1, "T"))) {
    return SerializationCause{"date-separator",
                              "has a space instead of T between the date and the time; format it with .ToString('o')"};
  }
  if (!parse_instant(std::string(text) + 'Z')) return std::nullopt;
  return SerializationCause{
      "missing-offset",
      std::format("is {}, which lacks a UTC offset, as PowerShell serializes a DateTime whose Kind is Unspecified; "
                  "append Z or the offset, or convert the date with ([DateTimeOffset]$date).ToString('o')",
                  describe_json_value(pointer, value))};
}

}  // namespace conform
