#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "validators/findings/finding.hpp"
#include "validators/json/json_value.hpp"

// Recognizes the values that PowerShell's ConvertTo-Json writes instead of the expected ones.
namespace conform {

/// The Finding::cause of every value that too small a -Depth converted to a string.
inline constexpr std::string_view flattened_cause = "flattened";

struct SerializationCause {
  /// The value for Finding::cause.
  std::string_view id;
  /// The rest of a sentence whose subject is the value: what it is, why, and the fix.
  std::string explanation;

  /// Adds a finding of `rule` for the value at `pointer`, which the message calls `subject`.
  Finding& report(const Rule& rule, std::string pointer, std::string_view subject, Findings& findings) const;
};

/// True if `text` is an object below -Depth, or an array of such objects: "@{a=b}" or a .NET type name.
bool is_flattened_object(std::string_view text);
/// True if `text` is empty or only spaces, as an array of PSCustomObjects below -Depth is.
bool is_flattened_blank(std::string_view text);
/// `expected` is, for example, "an array".
SerializationCause explain_flattened_value(std::string_view expected);

/// Recognizes {"value": [...], "Count": n} where an array is expected.
std::optional<SerializationCause> explain_wrapped_array(JsonValue value);

/// Recognizes a string of digits where an integer is expected.
std::optional<SerializationCause> explain_quoted_integer(JsonValue value);

/// Recognizes "/Date(n)/", {"value": ..., "DateTime": ...}, a space instead of T and a missing UTC offset where a
/// timestamp is expected. `pointer` locates `value`.
std::optional<SerializationCause> explain_timestamp(std::string_view pointer, JsonValue value);

}  // namespace conform
