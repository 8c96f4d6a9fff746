#include <cstddef>
#include <cstdint>

#include "validators/model/conventions.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

/// Returns false if the counters of History entry `index` do not add up to its Total.
bool check_history_entry(const Previous& previous, std::size_t index, const OutcomeCounts& result_counts,
                         const FindingReporter& reporter) {
  const Counters& counters = previous.history[index].counters;
  std::int64_t sum = 0;
  bool has_all_counters = true;
  for (const Outcome outcome : counted_outcomes) {
    sum += *counters[outcome];
    has_all_counters = has_all_counters && counters[outcome].is_set();
  }
  if (index > 0 && previous.history[index].executed_at->ticks_since_epoch >
                       previous.history[index - 1].executed_at->ticks_since_epoch) {
    // Maester sorts by file timestamps, which copying can change.
    reporter.report(rule::previous, "ExecutedAt", "Previous.History is not sorted by ExecutedAt, newest first")
        .warn_unless(false);
  }
  // A 2.x run counts its Inconclusive rows only in Total.
  if (sum == *counters.total ||
      (sum < *counters.total && (!has_all_counters || result_counts[Outcome::Inconclusive] > 0)))
    return true;
  reporter
      .report(rule::previous, "Total", "Previous.History[{}].Total is {}, but the other counters add up to {}", index,
              *counters.total, sum)
      .warn_unless(sum > *counters.total);
  return false;
}

/// Previous.Results has one entry per Id, so `result_counts` may be less than `counters` but not greater.
void compare_with_results(const Counters& counters, const OutcomeCounts& result_counts, Findings& findings) {
  for (const Outcome outcome : counted_outcomes) {
    if (!counters[outcome].is_set() || result_counts[outcome] <= *counters[outcome]) continue;
    FindingReporter(findings, "/Previous")
        .report(rule::previous, "Results", "Previous.Results lists {0} as {1}, but Previous.History[0].{1} is {2}",
                format_count(result_counts[outcome], "test"), get_name(outcome), *counters[outcome]);
    return;
  }
}

}  // namespace

void check_previous_member(const Result& result, Findings& findings) {
  if (!result.previous.is_set()) return;
  const Previous& previous = *result.previous;
  const FindingReporter reporter(findings, "/Previous");
  if (result.partitions.is_set()) {
    reporter.report(rule::partitions, "", "a merged result must not have Previous");
    return;
  }
  if (previous.file.is_set() && !matches_wildcard(*previous.file, previous_result_pattern)) {
    reporter.report(rule::previous, "File",
                    "Previous.File does not match {}, the only files that Maester reads as previous results",
                    previous_result_pattern);
  }
  if (previous.executed_at.is_set() && result.executed_at.is_set() &&
      previous.executed_at->ticks_since_epoch > result.executed_at->ticks_since_epoch) {
    reporter.report(rule::previous, "ExecutedAt", "Previous.ExecutedAt is later than the ExecutedAt of this run")
        .warn_unless(false);
  }
  OutcomeCounts result_counts;
  for (const PreviousOutcome& entry : previous.results) ++result_counts[*entry.result];
  for (std::size_t i = 0; i < previous.history.size(); ++i) {
    const HistoryEntry& run = previous.history[i];
    const bool is_valid =
        check_history_entry(previous, i, result_counts, FindingReporter(findings, "/Previous/History", i));
    if (is_valid && i == 0 && previous.executed_at.is_set() &&
        run.executed_at->ticks_since_epoch == previous.executed_at->ticks_since_epoch) {
      compare_with_results(run.counters, result_counts, findings);
    }
  }
}

}  // namespace conform
