#pragma once

#include <vector>

#include "validators/findings/report.hpp"

namespace conform {

/// Returns the errors and warnings of `report` by descending importance, for a format that can hold only some of them.
/// The findings that fail the run come first. Within a level, each rule is represented before any is repeated, and
/// each file of a rule before any is repeated; an input that could not be checked wins a tie.
std::vector<const Finding*> rank_findings(const Report& report);

}  // namespace conform
