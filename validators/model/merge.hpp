#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/result.hpp"

// The reference implementation of Merge-MtMaesterResult -SameRun. It selects rows from the parsed parts;
// `write_merged_result` serializes them.
namespace conform {

using MergeParts = std::span<const Result* const>;

/// A top-level member of a part that the merge copies to its entry of Partitions.
struct PartitionKey {
  std::string_view name;
  /// If several members of an entry differ from the part, the one with the lowest rank is reported.
  int report_rank;
};

/// In the order in which the merge writes them.
inline constexpr auto partition_keys = std::to_array<PartitionKey>({
    {.name = "TenantId", .report_rank = 2},
    {.name = "TenantContext", .report_rank = 3},
    {.name = "ExecutedAt", .report_rank = 1},
    {.name = "TotalDuration", .report_rank = 4},
    {.name = "Result", .report_rank = 5},
    {.name = "TotalCount", .report_rank = 6},
    {.name = "InvokeCommand", .report_rank = 0},
});

/// Identifies a row by the index of its part and its index in that part's Tests.
struct RowReference {
  std::size_t part;
  std::size_t row;

  const Row& resolve(MergeParts parts) const { return parts[part]->rows[row]; }
  auto operator<=>(const RowReference&) const = default;
};

/// Two parts that cannot be merged because they differ in `member`.
struct MergeConflict {
  /// "CatalogVersion" or "RunId".
  std::string_view member;
  std::size_t first_part;
  std::size_t other_part;
};

/// Returns the first conflict between `parts`, or std::nullopt if they can be merged.
std::optional<MergeConflict> find_merge_conflict(MergeParts parts);

inline bool has_run(const Row& row) { return !row.result.equals(Outcome::NotRun); }

/// All rows of the parts that share an Id. A row without an Id forms a group of one.
struct MergeCandidates {
  std::vector<RowReference> rows;
  /// The first row that ran, or the first row if none ran.
  RowReference selected;
  /// True if `selected` is the NotRun row of a family whose instances ran. The merge omits such a row.
  bool is_dropped = false;
};

/// Returns one group per Id, in order of first occurrence in `parts`.
std::vector<MergeCandidates> group_rows_by_id(MergeParts parts);
/// Returns the rows of the merged Tests array, in order.
std::vector<RowReference> select_merged_rows(MergeParts parts);
/// Returns Failed if the Result of any of `parts` or `rows` is Failed, and Passed otherwise.
Outcome compute_merged_outcome(MergeParts parts, std::span<const RowReference> rows);

}  // namespace conform
