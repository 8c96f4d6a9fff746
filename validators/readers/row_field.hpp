#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/support/field.hpp"

// A field is a dotted path into a row, or an attribute of the row's test case in the XML file.
namespace conform::readers {

inline constexpr std::string_view case_name_field = "xml.name";
inline constexpr std::string_view case_class_field = "xml.classname";
inline constexpr std::string_view case_outcome_field = "xml.outcome";
inline constexpr std::string_view case_suite_field = "xml.suite";
inline constexpr std::string_view case_full_name_field = "xml.fullname";
inline constexpr std::array xml_fields{case_name_field, case_class_field, case_outcome_field, case_suite_field,
                                       case_full_name_field};

/// The value of a field in a forecast if Maester 3.0 changes it to a value that the legacy tables do not give.
inline constexpr std::string_view unknown_value = "(unknown)";

inline std::string_view get_first_segment(std::string_view field) { return field.substr(0, field.find('.')); }

/// Returns `input` with each segment that the schema defines in the schema's letter case. Throws std::invalid_argument
/// if `input` is not a valid field.
std::string canonicalize_field(std::string_view input);

/// True if the row schema lacks the first segment of `field`, or a later segment is a near match of a schema member. A
/// result may still contain the field.
bool is_likely_typo(std::string_view field);

inline bool is_xml_field(std::string_view field) { return field.starts_with("xml."); }
/// True if a different Result is sufficient to explain a different value of `field`.
bool depends_on_outcome(std::string_view field);

/// Returns `value` quoted for a message, or redacted if `field` may contain tenant data.
std::string quote_field_value(std::string_view field, std::string_view value);
/// Returns whether `value` of `field` is shown always, only with --reveal, or never.
Sensitivity classify_field_value(std::string_view field, std::string_view value);
/// False if `quote_field_value` redacts `value`.
bool can_display_value(std::string_view field, std::string_view value);

/// Returns `value`, or `withheld_text` if `field` may contain tenant data.
std::string redact_field_value(std::string_view field, std::string_view value);

/// Returns the elements of `values` that are not in `others`, ignoring case.
std::vector<std::string_view> find_missing_values(StringSpan values, StringSpan others);

/// Selects the rows in which any value of a field matches a pattern, ignoring case. `*` is the only wildcard.
class Selector {
 public:
  Selector() = default;
  Selector(std::string_view field, std::string pattern);
  /// Parses FIELD=VALUE. Throws std::invalid_argument if `text` is malformed.
  static Selector parse(std::string_view text);

  const std::string& get_field() const { return field_; }
  const std::string& get_pattern() const { return pattern_; }
  std::string to_string() const { return field_ + '=' + pattern_; }
  bool matches(std::string_view value) const;
  /// True if any of `values` matches. The empty pattern matches the rows that have no value.
  bool matches_cell(StringSpan values) const;

  auto operator<=>(const Selector&) const = default;

 private:
  std::string field_, pattern_;
  /// `pattern_` in the syntax of `matches_wildcard`. Empty if `pattern_` has no `*`.
  std::string wildcard_;
};

/// Selects the rows that all of `conditions` select.
struct Filter {
  std::vector<Selector> conditions;

  /// Parses FIELD=VALUE conditions that are joined by &&. Throws std::invalid_argument if `text` is malformed.
  static Filter parse(std::string_view text);

  std::vector<std::string> get_fields() const;
  std::string to_string() const;
  /// Like `to_string`, but a pattern that may be tenant data is replaced by its digest.
  std::string to_redacted_string() const;

  auto operator<=>(const Filter&) const = default;
};

}  // namespace conform::readers
