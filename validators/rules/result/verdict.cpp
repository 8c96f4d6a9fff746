#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "validators/rules/result/result_rules.hpp"

namespace conform {
namespace {

bool has_failed_partition(const Result& result) {
  return std::ranges::any_of(result.partitions,
                             [](const Partition& partition) { return !partition.result.equals(Outcome::Passed); });
}

/// Returns true if `row` shows that the test threw. Such a test failed in Pester and was then relabeled as Error.
bool has_thrown(const Row& row) {
  return row.is_unreported_error() && row.has_error_record.equals(true) &&
         (row.detail.is_null() || row.detail->skip_code.is_known());
}

Tribool causes_run_failure(const Result& result, const Row& row, Tribool errors_as_failures) {
  if (!row.result.is_set()) return Tribool::Unknown;
  if (!result.get_version_info().has_reason_codes) return to_tribool(*row.result == Outcome::Failed || has_thrown(row));
  if (*row.result == Outcome::Error && row.reason.is_invalid()) return Tribool::Unknown;
  if (fails_run(*row.result, row.reason.to_optional(), false)) return Tribool::True;
  return to_tribool(fails_run(*row.result, row.reason.to_optional(), true)) & errors_as_failures;
}

void report_unexplained_failure(const Result& result, const FindingReporter& reporter) {
  if (result.is_merged() && has_failed_partition(result)) {
    reporter.report_deviation(rule::departure_merged_result, "Result",
                              "Result is Failed because a part failed, although no merged row fails the run; the "
                              "specification says that Result is recomputed");
  } else if (result.is_merged() || result.pester_config.is_null()) {
    reporter.report(rule::run_result, "Result", "Result is Failed, but no row fails the run and {}; expected Passed",
                    result.is_merged() ? "every part passed" : "Pester did not run");
  } else if (std::ranges::any_of(result.rows, [](const Row& row) { return !row.is_native() && has_thrown(row); })) {
    reporter.report_deviation(rule::departure_pester_throw, "Result",
                              "Result is Failed because a Pester-format test threw an exception; the specification "
                              "says that this does not fail the run");
  } else {
    reporter.report(rule::not_checked, "Result",
                    "Result could not be checked: it is Failed and no row fails the run, but Pester's run result, "
                    "which can also fail it, is not in the file");
  }
}

/// Checks a merged `result` that is Passed and has no row that fails the run.
void check_partitions_passed(const Result& result, const RuleContext& context, const FindingReporter& reporter) {
  const auto* failed_partition = std::ranges::find_if(
      result.partitions, [](const Partition& partition) { return partition.result.equals(Outcome::Failed); });
  if (failed_partition == result.partitions.end()) return;
  std::int64_t partition_row_count = 0;
  for (const Partition& partition : result.partitions) partition_row_count += *partition.total_count;
  // A merge that recomputes Result as specified passes if it dropped the failing row, or if only another partition's
  // configuration sets Output.ErrorsAsFailures.
  const bool is_proven = std::cmp_equal(partition_row_count, result.rows.size()) &&
                         (result.partitions.size() == 1 || context.outcome_counts[Outcome::Error] == 0);
  reporter
      .report(
          rule::run_result, "Result",
          "Result is Passed, but Partitions[{}].Result is Failed, and the merge hides that failure; expected Failed",
          failed_partition - result.partitions.begin())
      .warn_unless(is_proven);
}

}  // namespace

void check_verdict(const Result& result, const RuleContext& context, Findings& findings) {
  if (!result.result.is_set() || context.counter_differences || result.partitions.is_invalid()) return;
  const FindingReporter reporter(findings);
  Tribool errors_as_failures = result.config.is_set() ? result.config->errors_as_failures : Tribool::Unknown;
  // A merged result has the configuration of one partition, and the row may come from another.
  if (result.is_merged() && !has_failed_partition(result)) errors_as_failures = Tribool::False;

  Tribool must_fail = Tribool::False;
  for (std::size_t i = 0; i < result.rows.size() && must_fail != Tribool::True; ++i) {
    const Row& row = result.rows[i];
    must_fail = must_fail | causes_run_failure(result, row, errors_as_failures);
    if (must_fail != Tribool::True || *result.result == Outcome::Failed) continue;
    const bool fails_by_setting = causes_run_failure(result, row, Tribool::False) == Tribool::False;
    reporter.report(rule::run_result, "Result", "Result is Passed, but {} is {}{}; expected Failed",
                    format_row_label(row, i), format_outcome(row),
                    fails_by_setting ? " and Output.ErrorsAsFailures is set" : "");
  }
  if (must_fail == Tribool::False && *result.result == Outcome::Failed) report_unexplained_failure(result, reporter);
  if (must_fail == Tribool::False && *result.result == Outcome::Passed)
    check_partitions_passed(result, context, reporter);
  if (must_fail == Tribool::True && *result.result == Outcome::Failed && result.partitions.is_non_empty() &&
      !has_failed_partition(result)) {
    reporter.report(rule::partitions, "Partitions",
                    "every entry of Partitions has Result Passed, but a merged row fails the run");
  }
}

}  // namespace conform
