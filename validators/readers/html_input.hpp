#pragma once

#include <optional>
#include <string>

#include "validators/readers/comparison.hpp"
#include "validators/readers/profile.hpp"
#include "validators/readers/run_file.hpp"

// What cannot be concluded about readers of the JSON file when only the HTML report is given.
namespace conform::readers {

/// True if `file` is an HTML report that omits ErrorRecord and RelatedObjects, or has them flattened to strings.
bool is_reduced_html_report(const RunFile& file);
/// True if either compared file is such a report.
bool has_reduced_input(const Comparison& comparison);

/// Returns the first field of `query` whose values one of the compared files lacks because it is an HTML report.
std::optional<std::string> find_omitted_field(const Comparison& comparison, const Query& query);

/// Describes the checks that need a JSON file instead of an HTML report. Returns std::nullopt if there are none.
std::optional<std::string> describe_checks_needing_json(const Comparison& comparison);

}  // namespace conform::readers
