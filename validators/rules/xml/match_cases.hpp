#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "validators/parsers/xml/xml_file.hpp"
#include "validators/rules/xml/case_name_index.hpp"

namespace conform {

/// The test case that an XML file must, may or must not contain for one test.
struct ExpectedCase {
  std::string name;
  /// The allowed outcomes. If they include Absent, the case may be omitted.
  CaseOutcomeSet outcomes;
  /// A substring that the case's message must contain; empty if the message is unspecified.
  std::string_view message;
  std::string_view test_id;
  /// The test's location: its index in a Maester result, or its pointer in a Pester result.
  std::size_t row_index = 0;
  std::string_view pester_pointer;
  /// The test's outcome as findings describe it, such as "Error with TestError".
  std::string outcome_description;
  /// The test's name without the block prefix. It identifies a case that has the wrong prefix.
  std::string_view unqualified_name;
  /// Whether the test changed its name at run time, so that its case has a different name.
  Tribool renamed = Tribool::False;
};

/// Matches the cases of `file` against `expected` in linear time. Returns true if there is no mismatch other than in
/// names and messages.
bool match_cases(const XmlFile& file, const std::vector<ExpectedCase>& expected, CaseNaming naming, Findings& findings);

}  // namespace conform
