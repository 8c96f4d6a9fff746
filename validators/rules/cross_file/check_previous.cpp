#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "generated/across_rules.hpp"
#include "validators/input/paths.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/merge.hpp"
#include "validators/model/step_status.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/cross_run_checks.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

void check_previous_results(const Previous& previous, const LoadedResult& earlier, const FindingReporter& reporter) {
  // For rows that share an Id, Maester records the first outcome, but the specification allows any of them.
  struct EarlierTest {
    OutcomeCounts outcomes;
    const Row* first_row;
    bool has_invalid_result = false;
    bool is_listed = false;
  };
  CaseInsensitiveMap<EarlierTest> tests;
  for (const Row& row : earlier.result.rows) {
    if (row.id.is_invalid()) return;
    if (!row.id.is_non_empty()) continue;
    EarlierTest& test = tests.try_emplace(*row.id, EarlierTest{{}, &row}).first.value();
    if (row.result.is_set()) {
      ++test.outcomes[*row.result];
    } else {
      test.has_invalid_result = true;
    }
  }
  for (const PreviousOutcome& entry : previous.results) {
    const std::string member = "Results" + to_pointer_segment(entry.id);
    auto test = tests.find(entry.id);
    if (test == tests.end()) {
      reporter
          .report(rule::previous_differs, member, "Previous.Results lists {}, which has no row in {}",
                  format_test_id(entry.id), earlier.get_file_name())
          .test_id = entry.id;
      continue;
    }
    test.value().is_listed = true;
    if (test->second.has_invalid_result || test->second.outcomes[*entry.result] > 0) continue;
    reporter
        .report(rule::previous_differs, member, "Previous.Results lists {} as {}, but it is {} in {}",
                format_test_id(entry.id), get_name(*entry.result), get_name(*test->second.first_row->result),
                earlier.get_file_name())
        .test_id = entry.id;
  }
  for (const Row& row : earlier.result.rows) {
    const auto test = tests.find(*row.id);
    // The specification allows Results to omit a test that did not exist or did not run in the earlier run.
    if (test == tests.end() || test->second.is_listed || test->second.first_row != &row ||
        row.result.equals(Outcome::NotRun))
      continue;
    reporter
        .report(rule::previous_differs, "Results", "Previous.Results lacks {}, which is {} in {}",
                format_row_label(row, &row - earlier.result.rows.data()), format_outcome(row), earlier.get_file_name())
        .test_id = row.display_id;
  }
}

void check_previous_history(const Previous& previous, const LoadedResult& earlier, const FindingReporter& reporter) {
  const Counters& counters = earlier.result.counters;
  const auto is_different = [](const Field<std::int64_t>& left, const Field<std::int64_t>& right) {
    return left.is_set() && right.is_set() && *left != *right;
  };
  for (const auto& [index, run] : std::views::enumerate(previous.history)) {
    if (run.executed_at->ticks_since_epoch != earlier.result.executed_at->ticks_since_epoch) continue;
    std::string_view key = is_different(run.counters.total, counters.total) ? "Total" : "";
    for (const Outcome outcome : counted_outcomes) {
      if (is_different(run.counters[outcome], counters[outcome])) key = get_name(outcome);
    }
    if (key.empty()) continue;
    reporter.report(rule::previous_differs, std::format("History/{}/{}", index, key),
                    "Previous.History[{0}].{1} differs from {1}Count in {2}", index, key, earlier.get_file_name());
  }
}

/// Maps each Id to the first row of `earlier` that ran the test. Returns std::nullopt if an invalid row may be one.
std::optional<CaseInsensitiveMap<const Row*>> index_executed_rows(const Result& earlier) {
  CaseInsensitiveMap<const Row*> rows;
  for (const Row& row : earlier.rows) {
    if (row.id.is_invalid() || !row.result.is_set()) return std::nullopt;
    if (row.id.is_non_empty() && has_run(row)) rows.try_emplace(*row.id, &row);
  }
  return rows;
}

/// `row` is the row of `earlier` that ran the test of `entry`, or nullptr.
void check_last_known_entry(const LastKnownResult& entry, const Row* row, const LoadedResult& earlier,
                            const FindingReporter& reporter) {
  const std::string_view id = *entry.test.id;
  const auto report = [&](std::string_view key, const std::string& problem) {
    reporter
        .report(rule::previous_differs, std::format("LastKnown{}/{}", to_pointer_segment(id), key),
                "Previous.LastKnown has {} {}", format_test_id(id), problem)
        .test_id = id;
  };
  const std::string& file = earlier.get_file_name();
  const bool is_from_earlier = entry.executed_at->ticks_since_epoch == earlier.result.executed_at->ticks_since_epoch;
  if (row == nullptr) {
    if (is_from_earlier) report("ExecutedAt", std::format("from the run in {}, which did not run that test", file));
  } else if (!is_from_earlier) {
    report("ExecutedAt", std::format("from another run, but the previous run, in {}, ran that test", file));
  } else if (*entry.test.result != *row->result) {
    report("Result",
           std::format("as {}, but it is {} in {}", get_name(*entry.test.result), format_outcome(*row), file));
  } else if (!row->reason.is_invalid() && *entry.test.reason != *make_step_test(*row).reason) {
    report("ReasonCode", std::format("with another ReasonCode than in {}, where it is {}", file, format_outcome(*row)));
  }
}

void check_last_known(const Result& current, const LoadedResult& earlier, const FindingReporter& reporter) {
  const ListField<LastKnownResult>& last_known = current.previous->last_known;
  if (current.version < SchemaVersion::V2_2 || last_known.is_invalid() || !earlier.result.executed_at.is_set()) return;
  const auto executed_rows = index_executed_rows(earlier.result);
  if (!executed_rows) return;
  CaseInsensitiveSet seen_ids;
  for (const LastKnownResult& entry : last_known) {
    seen_ids.insert(*entry.test.id);
    const auto row = executed_rows->find(*entry.test.id);
    check_last_known_entry(entry, row == executed_rows->end() ? nullptr : row->second, earlier, reporter);
  }
  for (const Step& step : current.steps) {
    if (!step.status.equals(StepStatus::NotChecked)) continue;
    for (const StepTest& test : step.tests) {
      const auto row = executed_rows->find(*test.id);
      if (row == executed_rows->end() || !seen_ids.insert(*test.id).second) continue;
      reporter
          .report(rule::previous_differs, last_known.is_set() ? "LastKnown" : "",
                  "Previous.LastKnown lacks {}, which belongs to a NotChecked step and is {} in {}",
                  format_test_id(*test.id), format_outcome(*row->second), earlier.get_file_name())
          .test_id = *test.id;
    }
  }
}

}  // namespace

void check_previous(const LoadedResult& current, const LoadedResult& earlier, Findings& findings) {
  const FindingReporter reporter(findings, "/Previous");
  const Field<Previous>& previous = current.result.previous;
  if (previous.is_absent())
    FindingReporter(findings).report(rule::previous_differs, "", "the result has no Previous member to compare with {}",
                                     earlier.get_file_name());
  if (!previous.is_set() || !earlier.result.tests.is_set()) return;
  const Result& earlier_result = earlier.result;
  if (earlier_result.tenant_id.is_set() && current.result.tenant_id.is_set() &&
      !equals_ignore_case(*earlier_result.tenant_id, *current.result.tenant_id)) {
    reporter.report(rule::previous_differs, "",
                    "{} has a different TenantId, but Previous must describe a run on the same tenant",
                    earlier.get_file_name());
    return;
  }
  if (previous->executed_at.is_set() && earlier_result.executed_at.is_set() &&
      previous->executed_at->ticks_since_epoch != earlier_result.executed_at->ticks_since_epoch) {
    reporter.report(rule::previous_differs, "ExecutedAt",
                    "Previous.ExecutedAt differs from ExecutedAt in {}, so Previous describes a different run",
                    earlier.get_file_name());
    return;
  }
  const std::string file_name = std::filesystem::path(earlier.get_file_name()).filename().string();
  if (previous->file.is_set() && !equals_ignore_case(*previous->file, file_name) && has_result_name(file_name)) {
    reporter
        .report(rule::previous_differs, "File", "Previous.File differs from the name of the --previous file, {}",
                file_name)
        .warn_unless(false);
  }
  const bool has_history_error = findings.has_error_under("/Previous/History");
  const bool has_last_known_error = findings.has_error_under("/Previous/LastKnown");
  if (previous->results.is_set()) check_previous_results(*previous, earlier, reporter);
  if (!has_history_error) check_previous_history(*previous, earlier, reporter);
  if (!has_last_known_error) check_last_known(current.result, earlier, reporter);
}

}  // namespace conform
