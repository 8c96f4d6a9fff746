#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/reader_summary.hpp"
#include "validators/readers/run_file.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {

class LegacyTables;

/// True if the test assessed the tenant, which an Error, Skipped or NotRun test did not.
constexpr bool is_verdict(std::optional<Outcome> result) {
  return result == Outcome::Passed || result == Outcome::Failed || result == Outcome::Investigate;
}

/// The rows of one test in the earlier result and in the new result.
struct TestPair {
  const ProjectedRow* before;
  const ProjectedRow* after;

  /// True if both rows have the same Result, in which case any other difference is attributed to the upgrade.
  bool has_same_result() const { return before->result == after->result; }
  /// True if the test had a verdict and now has none, which is attributed to the upgrade.
  bool has_lost_verdict() const { return is_verdict(before->result) && !is_verdict(after->result); }
  bool is_renamed() const { return !equals_ignore_case(before->id, after->id); }
};

/// A tenant's new result and its earlier result. `before` is null if there is no earlier result.
struct RunPair {
  const Run* before;
  const Run* after;
  /// The indexes of this run's tests in Comparison::test_pairs.
  IndexRange pair_range;
  /// The rows of `before` that have no partner.
  std::vector<const ProjectedRow*> lost_rows;
};

/// The new file paired with the earlier file. `before` is null if there is no earlier file.
struct Comparison {
  const Columns& columns;
  const RunFile& after;
  const RunFile* before;
  /// Null without --legacy-tables.
  const LegacyTables* legacy_tables = nullptr;
  /// True if `after` is not a real result, but was predicted from `before`.
  bool is_forecast = false;
  std::vector<RunPair> run_pairs;
  /// In the order of the new file.
  std::vector<TestPair> test_pairs;
  /// One row per id that is only in the earlier file, or only in the new file, respectively.
  std::vector<const ProjectedRow*> lost_tests, added_tests;
  std::size_t shared_id_count = 0;
  /// The tenants of the earlier file that are missing from the new file.
  std::vector<const Run*> lost_runs;

  bool has_both_xml() const { return before != nullptr && before->xml && after.xml; }
  /// Returns how a message refers to the earlier file.
  std::string_view get_before_label() const { return is_forecast ? "this 2.x result" : "the --before result"; }
  /// Returns the wording for an observed change or, in a forecast, for a predicted one.
  std::string_view select_tense(std::string_view observed, std::string_view predicted) const {
    return is_forecast ? predicted : observed;
  }
  /// Returns the tests of the new file that satisfy `predicate`.
  std::vector<const ProjectedRow*> find_tests(const std::function<bool(const ProjectedRow&)>& predicate) const;
};

/// Pairs tenants by TenantId and tests by Id. With `legacy_tables`, it also pairs the ids that Maester renamed.
Comparison compare_files(const Columns& columns, const RunFile& after, const RunFile* before,
                         const LegacyTables* legacy_tables = nullptr);

/// A Filter whose fields are resolved to columns. It must not outlive the Filter.
class RowPredicate {
 public:
  RowPredicate(const Filter& filter, const Columns& columns);
  bool operator()(const ProjectedRow& test) const;

 private:
  std::vector<std::pair<const Selector*, std::size_t>> conditions_;
};

/// Formats the first few ids of `tests`, as in "MT.1, MT.2 and 7 more".
std::string format_test_ids(std::span<const ProjectedRow* const> tests);
/// Returns one finding for all of `tests`, which are rows of the new file. It points to `field` of the first row.
Finding make_finding_for_tests(const Rule& rule, std::span<const ProjectedRow* const> tests, std::string_view field,
                               std::string message);

}  // namespace conform::readers
