#include <algorithm>

#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/check_merge.hpp"

namespace conform {
namespace {

/// Returns true if only Pester's run result can have failed `part`. Otherwise a row failed it, and a merge that
/// recomputes Result as specified passes if it drops that row or has another Output.ErrorsAsFailures.
bool is_failed_by_pester_run(const LoadedResult* part) {
  const Result& result = part->result;
  const bool errors_as_failures = result.config->errors_as_failures != Tribool::False;
  const auto may_fail_run = [&](const Row& row) {
    return !row.result.is_set() || row.reason.is_invalid() ||
           fails_run(*row.result, row.reason.to_optional(), errors_as_failures);
  };
  return result.result.equals(Outcome::Failed) && result.pester_config.is_set() && !result.is_merged() &&
         std::ranges::none_of(result.rows, may_fail_run);
}

}  // namespace

void check_merged_verdict(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  if (!merged.result.result.equals(Outcome::Passed) || findings.has_error_under("/Result") ||
      findings.has_error_under("/Partitions"))
    return;
  const auto failed_part = std::ranges::find_if(parts, is_failed_by_pester_run);
  if (failed_part == parts.end()) return;
  // Replaces the warning that is based on Partitions alone.
  findings.remove_if([](const Finding& finding) { return finding.rule == &rule::run_result; });
  FindingReporter(findings).report(rule::run_result, "Result",
                                   "Result is Passed, but the Pester run of {} failed, and the merge hides that "
                                   "failure; expected Failed",
                                   (*failed_part)->get_file_name());
}

}  // namespace conform
