#pragma once

#include "validators/findings/finding.hpp"
#include "validators/model/result.hpp"
#include "validators/parsers/pester/pester_run.hpp"

// Reports a run without any test. If a counter or a list shows that tests were lost, that error is reported instead.
namespace conform {

void check_result_has_tests(const Result& result, Findings& findings);
void check_pester_run_has_tests(const PesterRun& run, Findings& findings);

}  // namespace conform
