#pragma once

#include <deque>

#include "validators/findings/finding.hpp"
#include "validators/parsers/read_result.hpp"

namespace conform {

/// Checks that the results of an HTML report have the test IDs, outcomes and counters of the results of its JSON file,
/// which must not be empty. Adds at most one finding per tenant to `html_findings`.
void check_html_report(const std::deque<LoadedResult>& html_results, const std::deque<LoadedResult>& json_results,
                       const Findings& json_findings, Findings& html_findings);

}  // namespace conform
