#pragma once

#include <functional>
#include <optional>

#include "validators/model/result.hpp"
#include "validators/parsers/pester/pester_run.hpp"
#include "validators/parsers/xml/xml_file.hpp"

// Checks of a result against the XML file of the same run. The findings refer to the XML file.
namespace conform {

/// Facts that the JSON result does not record, for callers that know them.
struct XmlFacts {
  std::optional<bool> errors_as_failures;
  std::function<std::optional<ReturnValue>(const Row&)> get_return_value;
};

void check_xml(const XmlFile& xml, const Result& result, Findings& findings, const XmlFacts& facts = {});
void check_xml(const XmlFile& xml, const PesterRun& run, Findings& findings);

}  // namespace conform
