#include "validators/rules/common/no_tests.hpp"

#include <algorithm>
#include <string_view>

#include "validators/rules/common/finding_reporter.hpp"

namespace conform {
namespace {

constexpr std::string_view no_tests_advice =
    "so the run tested nothing; check that the test path is correct and that the test files load";

bool are_counters_zero(const Counters& counters) {
  return *counters.total == 0 &&
         std::ranges::all_of(counted_outcomes, [&](Outcome outcome) { return *counters[outcome] == 0; });
}

}  // namespace

void check_result_has_tests(const Result& result, Findings& findings) {
  if (result.rows.empty() && are_counters_zero(result.counters))
    FindingReporter(findings).report(rule::no_tests, "Tests", "Tests is empty, {}", no_tests_advice);
}

void check_pester_run_has_tests(const PesterRun& run, Findings& findings) {
  const PesterGroup& root = run.root;
  if (!are_counters_zero(root.counts) || !root.tests.items.empty() || findings.has_error_under("")) return;
  if (root.counts.total.is_set()) {
    FindingReporter(findings).report(rule::no_tests, "TotalCount", "TotalCount is 0, {}", no_tests_advice);
  } else if (root.tests.is_complete) {
    FindingReporter(findings).report(rule::no_tests, "Tests", "Tests is empty, {}", no_tests_advice);
  }
}

}  // namespace conform
