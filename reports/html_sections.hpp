#pragma once

#include <ostream>
#include <vector>

#include "reports/input_result.hpp"
#include "validators/findings/report.hpp"

// The sections of the HTML report. A section that would be empty writes nothing, except the findings.
namespace conform {

void write_html_findings(std::ostream& out, const Report& report);

/// Writes the grid of results by status, if `check` was given more than one.
void write_html_result_grid(std::ostream& out, const std::vector<InputResult>& results);
void write_html_inputs(std::ostream& out, const Report& report, const std::vector<InputResult>& results);

void write_html_laws(std::ostream& out, const Certification& certification);
void write_html_check_pairs(std::ostream& out, const OrderCoverage& order);

/// Writes the readers, the tenants and the transitions.
void write_html_upgrade(std::ostream& out, const ReaderSummary& summary);
/// Writes the renamed ids and the mapping of tags and blocks.
void write_html_mappings(std::ostream& out, const ReaderSummary& summary);

}  // namespace conform
