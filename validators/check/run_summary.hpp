#pragma once

#include <string>
#include <vector>

#include "validators/text/time.hpp"

namespace conform {

/// The members of a result that --latest selects by.
struct RunSummary {
  /// Case-folded. Runs without a Graph connection share one placeholder.
  std::string tenant_id;
  Ticks executed_at = 0;
  /// The latest ExecutedAt of the result and its Partitions.
  Ticks last_part_executed_at = 0;
  /// True for a -SameRun merge, and for each tenant of a multi-tenant file.
  bool is_merge = false;
  bool is_dry_run = false;
  /// The file is truncated or malformed, so `is_merge` and `is_dry_run` may be wrong.
  bool is_incomplete = false;
};

/// Returns one summary per tenant without parsing any row, or none unless each tenant has a readable TenantId and
/// ExecutedAt. Does not throw: validating the file reports the error.
std::vector<RunSummary> read_run_summaries(const std::string& path);

}  // namespace conform
