#pragma once

#include <cstdint>

#include "validators/parsers/loaded_parts.hpp"

namespace conform {

/// Checks `merged` against `parts`, which may be in any order. On entry, `findings` contains the single-file findings
/// of `merged`, which are not reported again.
void check_merge(const LoadedResult& merged, LoadedParts parts, Findings& findings);

/// Like `check_merge`, for generated `parts` that were passed to a producer in this order.
void check_merge_in_order(const LoadedResult& merged, LoadedParts parts, Findings& findings);
/// Checks that a failure of a part that no row shows also fails `merged`.
void check_merged_verdict(const LoadedResult& merged, LoadedParts parts, Findings& findings);
/// Checks only the rows of `merged`. `parts` must be in merge order.
void check_merged_rows(const LoadedResult& merged, LoadedParts parts, Findings& findings);
/// Checks the members of Steps and Goals that come from `parts`, which must be in merge order. If `has_external_parts`,
/// the merging producer did not write them.
void check_merged_steps(const LoadedResult& merged, LoadedParts parts, bool has_external_parts, Findings& findings);

/// Returns the digest of `row` without its Index member.
std::uint64_t compute_row_digest(JsonValue row);

}  // namespace conform
