#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/support/index_range.hpp"

namespace conform {

/// The Tests array of one result, or another top-level array whose items are parsed one at a time.
struct RowArray {
  /// The JSON Pointer of the result: "" or "/Tenants/N".
  std::string result_pointer;
  std::string_view key;
  IndexRange range;
  std::vector<IndexRange> rows;
};

enum class RowSplitMode : std::uint8_t {
  None,
  Exact,
  /// Uses an indentation heuristic, which is several times faster. If a row then fails to parse, split again with
  /// Exact. Always using Exact takes 11% more processor time for a result of 7,500 rows.
  ByIndentation,
};

struct RowSplit {
  std::vector<RowArray> arrays;
  /// False for malformed text; `arrays` then contains the rows before the error.
  bool is_complete = true;
  /// The key of a row array, or Tenants, occurs twice in one object, so a pointer through it is ambiguous.
  bool has_duplicate_keys = false;
};

/// Finds the rows of a result, or of each tenant of a multi-tenant result, so that they can be parsed one at a time.
/// The top-level arrays named by `other_keys`, which must outlive the result, are split too.
RowSplit split_rows(std::string_view text, RowSplitMode split_mode, std::span<const std::string_view> other_keys = {});

/// Returns `text` without `ranges`, which must be in ascending order.
std::string remove_ranges(std::string_view text, const std::vector<IndexRange>& ranges);

}  // namespace conform
