#pragma once

#include "validators/model/result.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// Selects the rules for a schema version, from the two tables in passes.cpp.
namespace conform {

using RowChecker = void (*)(Row& row, const FindingReporter& reporter);

/// Returns a function that runs the row rules of `version`. They are selected at compile time.
RowChecker get_row_checker(SchemaVersion version);

/// Runs the passes of `result.version`. The row rules must have run first.
void run_passes(Result& result, Findings& findings);

}  // namespace conform
