#include <cstdint>
#include <vector>

#include "validators/rules/result/counter_mismatch.hpp"
#include "validators/rules/result/result_rules.hpp"

namespace conform {

void check_counters(const Result& result, RuleContext& context, Findings& findings) {
  const FindingReporter reporter(findings);
  const RowCounts row_counts{context.outcome_counts, context.invalid_outcome_count};
  const std::vector<CounterMismatch> mismatches = find_counter_mismatches(result.counters, row_counts);
  const OutcomeCounts differences = compute_counter_differences(result.counters, row_counts);
  const std::int64_t missing_row_count =
      result.counters.total.is_set() ? *result.counters.total - row_counts.get_total() : 0;
  // Some 1.x and 2.x rows are counted only in TotalCount. If such a row is missing, the last Index still equals
  // TotalCount.
  const bool last_index_matches_total = missing_row_count != 0 && differences == OutcomeCounts() &&
                                        row_counts.get_total() > 0 &&
                                        result.rows.back().index.equals(*result.counters.total);
  if ((mismatches.size() > 1 && differences.compute_total() == missing_row_count) || last_index_matches_total) {
    // The counters are consistent with each other, so the rows were modified: report a single finding.
    reporter.report(rule::counter, mismatches.front().key, "{}", format_counter_mismatches(mismatches));
    context.counter_differences = differences;
    context.has_row_count_changed = missing_row_count != 0;
    return;
  }
  for (const CounterMismatch& mismatch : mismatches)
    reporter.report(rule::counter, mismatch.key, "{}", mismatch.message);
}

}  // namespace conform
