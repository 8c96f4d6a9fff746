#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "properties/testing/reference_results.hpp"
#include "properties/testing/run_generators.hpp"
#include "validators/testing/generators.hpp"

// The invariants of Merge-MtMaesterResult -SameRun ("Result schema", section "Splitting a run across processes").
namespace conform::testing {
namespace {

using Parts = std::vector<ResultFile>;
using Rows = std::vector<ResultRow>;

/// Draws the parts of a merge. The title of each row names its part, so no two parts have an equal row.
Parts draw_parts() {
  Parts parts;
  for (const RunDescription& run : *generate_overlapping_runs().as("parts"))
    parts.push_back(simulate_run(build_scenario(run, std::format("part {}", parts.size() + 1))));
  return parts;
}

ResultFile merge_parts(const Parts& parts) { return merge_results(parts).value(); }

Rows concatenate_rows(const Parts& parts) {
  Rows rows;
  for (const ResultFile& part : parts) rows.append_range(part.rows);
  return rows;
}

Rows filter_rows(const Rows& rows, auto predicate) {
  return rows | std::views::filter(predicate) | std::ranges::to<Rows>();
}

Rows find_rows(const Rows& rows, const std::string& id) {
  return filter_rows(rows, [&](const ResultRow& row) { return row.id == id; });
}

Rows find_executed_rows(const Rows& rows) { return filter_rows(rows, &ResultRow::has_run); }

bool has_executed_instance(const Rows& rows, const std::string& family_id) {
  return std::ranges::contains(find_executed_rows(rows), family_id, &ResultRow::parent_id);
}

RC_GTEST_PROP(MergeInvariants, EachIdOccursOnceExceptTheNotRunRowOfAnExecutedFamily, ()) {
  const Parts parts = draw_parts();
  const Rows input = concatenate_rows(parts);
  std::multiset<std::string> expected_ids;
  for (const ResultRow& row : input) {
    const bool is_dropped = !row.has_run() && has_executed_instance(input, row.id);
    if (!is_dropped && !expected_ids.contains(row.id)) expected_ids.insert(row.id);
  }
  std::multiset<std::string> merged_ids;
  for (const ResultRow& row : merge_parts(parts).rows) merged_ids.insert(row.id);
  RC_ASSERT(merged_ids == expected_ids);
}

RC_GTEST_PROP(MergeInvariants, EachRowIsAnUnchangedRowOfAPart, ()) {
  const Parts parts = draw_parts();
  const Rows input = concatenate_rows(parts);
  for (const ResultRow& row : merge_parts(parts).rows) RC_ASSERT(std::ranges::contains(input, row));
}

RC_GTEST_PROP(MergeInvariants, ARowThatRanReplacesNotRun, ()) {
  const Parts parts = draw_parts();
  const Rows executed = find_executed_rows(concatenate_rows(parts));
  for (const ResultRow& row : merge_parts(parts).rows) {
    if (!row.has_run()) RC_ASSERT(find_rows(executed, row.id) == Rows());
  }
}

RC_GTEST_PROP(MergeInvariants, TheFirstRowThatRanIsKept, ()) {
  const Parts parts = draw_parts();
  const Rows executed = find_executed_rows(concatenate_rows(parts));
  const Rows merged = merge_parts(parts).rows;
  for (const ResultRow& row : executed) RC_ASSERT(find_rows(merged, row.id) == Rows{find_rows(executed, row.id)[0]});
}

RC_GTEST_PROP(MergeInvariants, CountersEqualTheRows, ()) {
  const ResultFile merged = merge_parts(draw_parts());
  std::map<std::string, std::size_t> expected{{"TotalCount", merged.rows.size()}};
  for (const std::string result : {"Passed", "Failed", "Error", "Investigate", "Skipped", "NotRun"})
    expected[result + "Count"] = std::ranges::count(merged.rows, result, &ResultRow::result);
  RC_ASSERT(merged.counters == expected);
  if (expected["FailedCount"] > 0) RC_ASSERT(merged.result == "Failed");
}

RC_GTEST_PROP(MergeInvariants, PassedAndFailedRowsComeFirstAndEachGroupIsSortedByName, ()) {
  const ResultFile merged = merge_parts(draw_parts());
  Rows sorted = merged.rows;
  // A Name starts with the Id, and the generated IDs have the same order in every collation.
  std::ranges::sort(sorted, {}, [](const ResultRow& row) {
    return std::pair(row.result != "Passed" && row.result != "Failed", row.id);
  });
  RC_ASSERT(merged.rows == sorted);
  for (std::size_t i = 0; i < merged.rows.size(); ++i) RC_ASSERT(merged.indexes[i] == i + 1);
}

RC_GTEST_PROP(MergeInvariants, MergingOnePartKeepsItsRows, ()) {
  const ResultFile part = simulate_run(build_scenario(*generate_run().as("part")));
  RC_ASSERT(merge_parts({part}).rows == part.rows);
}

RC_GTEST_PROP(MergeInvariants, IsIdempotent, ()) {
  Parts parts = draw_parts();
  const ResultFile merged = merge_parts(parts);
  RC_ASSERT(merge_parts({merged, merged}).rows == merged.rows);
  parts.push_back(parts[*generate_index(parts.size()).as("index of the repeated part")]);
  RC_ASSERT(merge_parts(parts).rows == merged.rows);
}

RC_GTEST_PROP(MergeInvariants, IsAssociative, ()) {
  const Parts parts = draw_parts();
  const std::size_t first = *generate_index(parts.size()).as("index of the first part of the group");
  const std::size_t last = *generate_integer(first, parts.size() - 1).as("index of the last part of the group");
  Parts grouped(std::from_range, parts | std::views::take(first));
  grouped.push_back(merge_parts(Parts(std::from_range, parts | std::views::take(last + 1) | std::views::drop(first))));
  grouped.append_range(parts | std::views::drop(last + 1));
  RC_ASSERT(merge_parts(grouped).rows == merge_parts(parts).rows);
}

RC_GTEST_PROP(MergeInvariants, PartOrderMattersOnlyForATestThatRanTwice, ()) {
  Parts parts = draw_parts();
  const Rows executed = find_executed_rows(concatenate_rows(parts));
  const auto ran_once = [&](const ResultRow& row) { return find_rows(executed, row.id).size() == 1; };
  const Rows before_swap = merge_parts(parts).rows;
  std::swap(parts[0], parts[*generate_index(parts.size()).as("index of the part to swap with the first")]);
  const Rows after_swap = merge_parts(parts).rows;
  RC_ASSERT(after_swap.size() == before_swap.size());
  RC_ASSERT(filter_rows(after_swap, ran_once) == filter_rows(before_swap, ran_once));
}

RC_GTEST_PROP(MergeInvariants, MergingASplitRunGivesTheWholeRun, ()) {
  Scenario whole = build_scenario(*generate_run().as("run"));
  // Each part selects its tests by exact ID. That replaces Selection.TestId, and includes preview and long-running
  // tests.
  whole.config.selectors(SelectorName::TestId).clear();
  whole.config.include_preview = whole.config.include_long_running = true;
  std::vector<Scenario> scenarios(*generate_integer<std::size_t>(1, 3).as("part count"), whole);
  for (Scenario& scenario : scenarios) scenario.command.selectors(SelectorName::TestId) = {"NONE.*"};
  for (const TestSpec& test : whole.tests) {
    const std::size_t part_index = *generate_index(scenarios.size()).as("index of the part that selects " + test.id);
    scenarios[part_index].command.selectors(SelectorName::TestId).push_back(test.id);
  }

  const Rows merged = merge_parts(Parts(std::from_range, scenarios | std::views::transform(simulate_run))).rows;
  const Rows expected = simulate_run(whole).rows;
  RC_ASSERT(find_executed_rows(merged) == find_executed_rows(expected));
  // A test that ran in no part may have the NotRun row of any part.
  for (const ResultRow& row : expected) RC_ASSERT(find_rows(merged, row.id).size() == 1U);
}

RC_GTEST_PROP(MergeInvariants, RejectsExactlyThePartsThatDifferInCatalogVersionOrRunId, ()) {
  const auto version = generate_choice<std::string>({"3.0.0", "3.0.0", "3.0.0", "3.0.1"});
  const auto run_id = generate_choice<std::string>({"", "nightly-7", "nightly-8"});
  const auto identities = rc::gen::nonEmpty(generate_list(4, rc::gen::pair(version, run_id)));
  Parts parts;
  std::set<std::string> versions;
  std::set<std::string> run_ids;
  for (const auto& [part_version, part_run_id] : *identities.as("CatalogVersion and RunId of each part")) {
    parts.push_back(simulate_run({.config = {.run_id = part_run_id}, .catalog_version = part_version}));
    versions.insert(part_version);
    if (!part_run_id.empty()) run_ids.insert(part_run_id);
  }
  const bool is_compatible = versions.size() == 1 && run_ids.size() <= 1;
  RC_ASSERT(merge_results(parts).has_value() == is_compatible);
}

}  // namespace
}  // namespace conform::testing
