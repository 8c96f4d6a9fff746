#pragma once

#include "validators/findings/finding.hpp"
#include "validators/parsers/pester/pester_run.hpp"

namespace conform {

/// Checks that the counters, results, lists and durations of `run` are consistent.
void check_pester_run(const PesterRun& run, Findings& findings);

}  // namespace conform
