#include "validators/rules/result/counter_mismatch.hpp"

#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/text/strings.hpp"

namespace conform {

std::vector<CounterMismatch> find_counter_mismatches(const Counters& counters, const RowCounts& row_counts) {
  std::vector<CounterMismatch> mismatches;
  for (const Outcome outcome : counted_outcomes) {
    const Field<std::int64_t>& counter = counters[outcome];
    const std::int64_t row_count = row_counts.outcomes[outcome];
    if (!counter.is_set() || (*counter >= row_count &&
                              *counter <= row_count + row_counts.invalid_outcome_count + row_counts.unassigned_count))
      continue;
    const std::string key = get_counter_key(outcome);
    mismatches.push_back(
        {key, std::format("{} is {}, but {} of Tests {} Result \"{}\"", key, *counter, format_count(row_count, "row"),
                          row_count == 1 ? "has" : "have", get_name(outcome))});
  }
  if (counters.total.is_set() && (*counters.total < row_counts.get_total() ||
                                  *counters.total > row_counts.get_total() + row_counts.unassigned_count)) {
    mismatches.push_back({"TotalCount", std::format("TotalCount is {}, but there {} {}", *counters.total,
                                                    row_counts.get_total() == 1 ? "is" : "are",
                                                    format_count(row_counts.get_total(), "row"))});
  }
  return mismatches;
}

std::string format_counter_mismatches(const std::vector<CounterMismatch>& mismatches) {
  std::string message;
  for (const CounterMismatch& mismatch : mismatches) message += (message.empty() ? "" : "; ") + mismatch.message;
  return message;
}

OutcomeCounts compute_counter_differences(const Counters& counters, const RowCounts& row_counts) {
  OutcomeCounts differences;
  for (const Outcome outcome : counted_outcomes) {
    if (counters[outcome].is_set()) differences[outcome] = *counters[outcome] - row_counts.outcomes[outcome];
  }
  return differences;
}

}  // namespace conform
