#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "validators/model/result.hpp"

namespace conform {

/// The actual row counts that a set of counters is compared with.
struct RowCounts {
  OutcomeCounts outcomes;
  /// Number of rows whose Result is invalid.
  std::int64_t invalid_outcome_count = 0;
  /// Number of rows whose membership in the counted set is unknown.
  std::int64_t unassigned_count = 0;

  std::int64_t get_total() const { return outcomes.compute_total() + invalid_outcome_count; }
};

struct CounterMismatch {
  std::string key;
  /// For example, `FailedCount is 3, but 4 rows of Tests have Result "Failed"`.
  std::string message;
};

/// Returns one mismatch for each counter that is outside the range that `row_counts` allows.
std::vector<CounterMismatch> find_counter_mismatches(const Counters& counters, const RowCounts& row_counts);
/// Joins the messages of `mismatches` with semicolons.
std::string format_counter_mismatches(const std::vector<CounterMismatch>& mismatches);
/// Returns, for each outcome, its counter minus its row count; 0 if the counter is not set.
OutcomeCounts compute_counter_differences(const Counters& counters, const RowCounts& row_counts);

}  // namespace conform
