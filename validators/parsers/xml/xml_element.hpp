#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "validators/parsers/xml/xml_file.hpp"

// Code shared by the readers of the three XML dialects.
namespace conform {

/// The number of test cases under an element, by outcome.
struct CaseCounts {
  std::array<std::int64_t, enum_names<CaseOutcome>.size()> by_outcome{};
  /// The number of cases with an invalid outcome. Each may count toward any outcome.
  std::int64_t invalid_count = 0;
  /// The number of NUnit suites that stand for a test file that failed during discovery. They contain no case.
  std::int64_t discovery_failure_count = 0;
  /// True if a counter of this element or of a descendant has been reported. The same error affects every ancestor.
  bool has_counter_error = false;

  std::int64_t operator[](CaseOutcome outcome) const { return by_outcome[get_index(outcome)]; }
  /// Returns the number of cases, excluding those that are listed but were not run.
  std::int64_t get_total() const;
  bool has_error() const { return has_counter_error || invalid_count > 0; }
  void add(std::optional<CaseOutcome> outcome) { ++(outcome ? by_outcome[get_index(*outcome)] : invalid_count); }
  CaseCounts& operator+=(const CaseCounts& other);
};

/// A counter attribute, with its declared value and the actual number of cases.
struct XmlCounter {
  std::string_view attribute;
  std::optional<std::int64_t> declared;
  std::int64_t actual;
  /// Describes the counted cases in messages, such as "failed". Empty for the total.
  std::string_view case_description;
};

enum class XmlElementKind : std::uint8_t { Root, Suite, Case };

/// The root, a suite or a case. Reads the element's attributes and reports findings about it.
class XmlElement {
 public:
  /// Registers the element in `file`.
  XmlElement(pugi::xml_node node, XmlElementKind kind, XmlFile& file, Findings& findings);

  pugi::xml_node get_node() const { return node_; }
  XmlCase& as_case() const { return file_.cases[index_]; }
  std::string_view get_attribute(const char* attribute) const { return node_.attribute(attribute).value(); }
  bool has_attribute(const char* attribute) const { return !node_.attribute(attribute).empty(); }

  /// Each of these reports a missing required attribute or an invalid value, and then returns false or std::nullopt.
  bool require_attribute(const char* attribute) const;
  std::optional<std::int64_t> read_count(const char* attribute, bool required = false) const;
  std::optional<bool> read_boolean(const char* attribute) const;
  void check_seconds(const char* attribute) const;
  /// Reports a test case whose name is missing, empty or only white space.
  void check_case_name() const;
  /// Records in the file that `attribute`, whose value must be valid, reports a failure.
  void record_declared_failure(const char* attribute) const;

  /// Reports all mismatched `counters` in one finding, unless `counts.has_counter_error` is already set.
  void check_counters(std::initializer_list<XmlCounter> counters, CaseCounts& counts) const;
  void report(const Rule& rule, std::string_view attribute, const std::string& message) const;
  /// Reports `child`, which the dialect does not allow under this element, if it is or contains a test case. Only the
  /// first such child of a file is reported.
  void check_unexpected_child(pugi::xml_node child, CaseCounts& counts) const;

 private:
  std::string format_pointer(std::string_view attribute) const;

  pugi::xml_node node_;
  XmlElementKind kind_;
  std::size_t index_ = 0;
  XmlFile& file_;
  Findings& findings_;
};

void read_nunit(const XmlElement& root, XmlFile& file, Findings& findings);
void read_nunit3(const XmlElement& root, XmlFile& file, Findings& findings);
void read_junit(const XmlElement& root, XmlFile& file, Findings& findings);

/// Returns the offset of the '<' that starts `element`.
std::size_t get_element_offset(pugi::xml_node element);

/// Returns all text in `element`. pugixml returns only the text before the first CDATA section or comment.
const char* get_full_text(pugi::xml_node element);

}  // namespace conform
