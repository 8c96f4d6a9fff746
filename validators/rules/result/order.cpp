#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/model/identity_redaction.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/collation.hpp"

namespace conform {
namespace {

bool is_index_permutation(std::span<const Row> rows) {
  std::vector<bool> seen(rows.size());
  for (const Row& row : rows) {
    const auto position = static_cast<std::size_t>(*row.index - 1);
    if (!row.index.is_set() || position >= rows.size() || seen[position]) return false;
    seen[position] = true;
  }
  return true;
}

/// Returns whether `row` belongs in the first sort group (Passed and Failed). Pester rows are sorted before Maester
/// relabels some of them, so the group of a relabeled row is unknown.
Tribool is_in_first_group(const Row& row, bool sorted_by_pester) {
  if (!row.result.is_set()) return Tribool::Unknown;
  const bool is_relabeled = *row.result == Outcome::Error || *row.result == Outcome::Investigate ||
                            row.reason.equals(ReasonCode::DeselectedAtRuntime) || row.reason.is_invalid();
  return sorted_by_pester && is_relabeled ? Tribool::Unknown : to_tribool(sorts_first(*row.result));
}

/// Returns the start index of the second sort group that minimizes the number of rows in the wrong group.
std::size_t find_group_boundary(std::span<const Row> rows, bool sorted_by_pester) {
  std::size_t boundary = 0;
  std::ptrdiff_t score = 0;
  std::ptrdiff_t best_score = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Tribool in_first_group = is_in_first_group(rows[i], sorted_by_pester);
    score += in_first_group == Tribool::True ? 1 : in_first_group == Tribool::False ? -1 : 0;
    if (score > best_score) {
      best_score = score;
      boundary = i + 1;
    }
  }
  return boundary;
}

}  // namespace

void check_index(const Result& result, RuleContext& context, Findings& findings) {
  std::int64_t previous_offset = 0;
  bool has_reported = false;
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    const Row& row = result.rows[i];
    if (!row.index.is_set()) continue;
    const std::int64_t offset = *row.index - static_cast<std::int64_t>(i + 1);
    // Consecutive rows with the same offset have one cause, so only the first is reported.
    if (std::exchange(previous_offset, offset) == offset || offset == 0 || context.has_row_count_changed) continue;
    FindingReporter(findings, row, i)
        .report(rule::row_index, "Index", "has Index {}; expected {}, its position in Tests", *row.index, i + 1);
    if (!std::exchange(has_reported, true)) context.are_rows_reordered = is_index_permutation(result.rows);
    if (context.are_rows_reordered) return;
  }
}

void check_order(const Result& result, const RuleContext& context, Findings& findings) {
  if (context.are_rows_reordered || context.has_row_count_changed) return;
  const bool sorted_by_pester = !result.is_merged() && context.has_engine_rows != Tribool::True;
  const std::size_t boundary = find_group_boundary(result.rows, sorted_by_pester);
  const Row* previous_row = nullptr;
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    prefetch_row(result.rows, i, &Row::name);
    const Row& row = result.rows[i];
    const FindingReporter reporter(findings, row, i);
    const Tribool in_first_group = is_in_first_group(row, sorted_by_pester);
    if (i == boundary) previous_row = nullptr;
    if (in_first_group == to_tribool(i >= boundary)) {
      // A Result that was modified after sorting has already been reported by the counter rule.
      if (context.counter_differences) continue;
      reporter.report(rule::row_group, "Result", "is {}, but is listed {}", get_name(*row.result),
                      i < boundary ? "among the Passed and Failed rows, which must come first in Tests"
                                   : "after rows with other results; Passed and Failed rows must come first in Tests");
    } else if (sorted_by_pester) {
      if (in_first_group == Tribool::Unknown && i < boundary && row.result.is_set()) {
        reporter.report_deviation(rule::departure_pester_order, "Result",
                                  "is {}, but is listed among the Passed and Failed rows, because Maester sorted it by "
                                  "its original Pester result",
                                  get_name(*row.result));
      }
    } else if (in_first_group != Tribool::Unknown && row.name.is_set() && !has_identity_token(*row.name)) {
      if (previous_row != nullptr && std::is_gt(compare_collated(*previous_row->name, *row.name))) {
        reporter.report(rule::row_name_order, "Name", "is listed after {}, but sorts before it by Name",
                        format_row_label(*previous_row, previous_row - result.rows.data()));
      }
      previous_row = &row;
    }
  }
}

}  // namespace conform
