#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "validators/model/row.hpp"
#include "validators/support/tribool.hpp"

// The outcome table of schemas/xml-outcomes.json, which maps a row to its test case in the XML file.
namespace conform {

enum class CaseOutcome : std::uint8_t { Success, Failure, Ignored, Inconclusive, Error, Absent };
constexpr auto get_enum_names(CaseOutcome) {
  return std::to_array<std::string_view>({"Success", "Failure", "Ignored", "Inconclusive", "Error", "Absent"});
}

class CaseOutcomeSet {
 public:
  CaseOutcomeSet(std::initializer_list<CaseOutcome> outcomes = {}) {
    for (const CaseOutcome outcome : outcomes) add(outcome);
  }

  void add(CaseOutcome outcome) { bits_.set(get_index(outcome)); }
  bool contains(CaseOutcome outcome) const { return bits_.test(get_index(outcome)); }
  std::size_t size() const { return bits_.count(); }
  /// Returns the first outcome in enumerator order. The set must not be empty.
  CaseOutcome get_first() const;
  /// Formats the outcomes other than Absent, such as "Success or Failure".
  std::string format_names() const;

 private:
  std::bitset<enum_names<CaseOutcome>.size()> bits_;
};

/// The value that the body of a native test returned. The JSON result does not record it.
enum class ReturnValue : std::uint8_t { True, False, Other };
constexpr auto get_enum_names(ReturnValue) { return std::to_array<std::string_view>({"true", "false", "other"}); }

struct CaseRule {
  CaseOutcomeSet outcomes;
  bool requires_message = true;
};

/// Returns every outcome that the table allows for `row`. An unknown argument matches all entries.
CaseRule get_case_rule(const Row& row, Tribool errors_as_failures,
                       std::optional<ReturnValue> return_value = std::nullopt);

/// Returns `text` without the characters that XML 1.0 forbids.
std::string sanitize_xml_text(std::string_view text);
/// Returns the name of the test case for `row`: <Block>.<Name>.
std::string format_case_name(const Row& row);

enum class XmlDialect : std::uint8_t { NUnit, JUnit, NUnit3 };
/// The names that a configuration file uses.
constexpr auto get_enum_names(XmlDialect) {
  return std::to_array<std::string_view>({"NUnitXml", "JUnitXml", "NUnit3"});
}
/// Parses `name`, ignoring case and accepting the same aliases as Maester and Pester. An empty `name` selects the
/// default, NUnit.
std::optional<XmlDialect> parse_xml_dialect(std::string_view name);

}  // namespace conform
