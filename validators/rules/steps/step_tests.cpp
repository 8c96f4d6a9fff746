#include <algorithm>
#include <compare>
#include <cstddef>
#include <format>
#include <mutex>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/for_each_batch.hpp"
#include "validators/findings/test_id.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/identity_redaction.hpp"
#include "validators/model/step_status.hpp"
#include "validators/rules/steps/step_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// Returns true if `left` and `right` differ only in their runs of digits, which every culture sorts alike.
bool differ_only_in_digits(std::string_view left, std::string_view right) {
  const auto remove_digits = std::views::filter([](char character) { return !is_ascii_digit(character); });
  return std::ranges::equal(left | remove_digits, right | remove_digits);
}

/// Compares the Tests of steps with the rows. Each function reports at most one finding, and then returns false.
class StepTestValidator {
 public:
  StepTestValidator(const Result& result, const StepRows& rows) : result_(result), rows_(rows) {}

  bool validate(const ListField<StepTest>& tests, std::size_t step_index, const StepReporter& reporter) const {
    CaseInsensitiveMap<std::size_t> test_indexes;
    test_indexes.reserve(tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
      if (test_indexes.try_emplace(*tests[i].id, i).second) continue;
      reporter.report(rule::step_tests, std::format("Tests/{}/Id", i), "lists {} twice in Tests",
                      format_test_id(*tests[i].id));
      return false;
    }
    std::vector<bool> has_row(tests.size());
    for (const std::size_t row_index : rows_.indexes_by_step[step_index]) {
      const Row& row = result_.rows[row_index];
      if (!row.id.is_non_empty()) continue;
      const auto entry = test_indexes.find(*row.id);
      if (entry == test_indexes.end()) {
        if (rows_.has_error[row_index]) continue;
        reporter.report(rule::step_tests, "Tests", "lacks {} in Tests, although that row names the step",
                        format_row_label(row, row_index));
        return false;
      }
      // Of several rows with one Id, the first counts.
      if (!has_row[entry->second] && !compare_with_row(tests, entry->second, row_index, reporter)) return false;
      has_row[entry->second] = true;
    }
    for (std::size_t i = 0; i < tests.size(); ++i) {
      if (!has_row[i] && !validate_unmatched_test(tests, i, reporter)) return false;
    }
    return validate_order(tests, reporter);
  }

 private:
  bool compare_with_row(const ListField<StepTest>& tests, std::size_t index, std::size_t row_index,
                        const StepReporter& reporter) const {
    if (rows_.has_error[row_index]) return true;
    return compare_outcomes(tests[index], index, make_step_test(result_.rows[row_index]), "as in its row", reporter);
  }

  static bool compare_outcomes(const StepTest& test, std::size_t index, const StepTest& expected,
                               std::string_view cause, const StepReporter& reporter) {
    constexpr std::string_view reason_pointer = "/Steps/*/Tests/*/ReasonCode";
    if (expected.result.is_set() && test.result.is_set() && *test.result != *expected.result) {
      reporter.report(rule::step_tests, std::format("Tests/{}/Result", index), "lists {} as {}; expected {}, {}",
                      format_test_id(*test.id), get_name(*test.result), get_name(*expected.result), cause);
    } else if (expected.reason.is_known() && test.reason.is_known() && *test.reason != *expected.reason) {
      reporter.report(rule::step_tests, std::format("Tests/{}/ReasonCode", index),
                      "lists {} with ReasonCode {}; expected {}, {}", format_test_id(*test.id),
                      quote_field(reason_pointer, test.reason), quote_field(reason_pointer, expected.reason), cause);
    } else {
      return true;
    }
    return false;
  }

  /// Validates an entry for which no row names the step.
  bool validate_unmatched_test(const ListField<StepTest>& tests, std::size_t index,
                               const StepReporter& reporter) const {
    if (!rows_.is_complete) return true;
    std::call_once(row_index_flag_, [&] {
      for (std::size_t i = 0; i < result_.rows.size(); ++i) row_index_by_id_.try_emplace(*result_.rows[i].id, i);
    });
    const auto entry = row_index_by_id_.find(*tests[index].id);
    if (entry == row_index_by_id_.end()) {
      return compare_outcomes(tests[index], index, {.result = Outcome::NotRun, .reason = not_in_run_code},
                              "because no row has that Id", reporter);
    }
    // Maester also lists the tests that name the step in its catalog, which a rejected or a merged row may not match.
    if (rows_.has_error[entry->second] || result_.rows[entry->second].may_be_rejected() || result_.is_merged())
      return compare_with_row(tests, index, entry->second, reporter);
    reporter.report(rule::step_tests, std::format("Tests/{}/Id", index),
                    "lists {} in Tests, but the Step of that row does not name it", format_test_id(*tests[index].id));
    return false;
  }

  static bool validate_order(const ListField<StepTest>& tests, const StepReporter& reporter) {
    for (std::size_t i = 1; i < tests.size(); ++i) {
      const std::string_view previous_id = *tests[i - 1].id;
      const std::string_view id = *tests[i].id;
      if (std::is_lteq(compare_step_test_ids(previous_id, id)) || has_identity_token(previous_id) ||
          has_identity_token(id))
        continue;
      reporter
          .report(rule::step_tests, std::format("Tests/{}/Id", i),
                  "lists {} after {} in Tests; expected the order of the Ids, with runs of digits compared as numbers",
                  format_test_id(id), format_test_id(previous_id))
          .warn_unless(differ_only_in_digits(previous_id, id));
      return false;
    }
    return true;
  }

  const Result& result_;
  const StepRows& rows_;
  mutable std::once_flag row_index_flag_;
  /// Built on first use, since most results have a row for every entry.
  mutable CaseInsensitiveMap<std::size_t> row_index_by_id_;
};

}  // namespace

void check_step_tests(StepContext& context, const StepRows& rows) {
  constexpr std::size_t rows_per_batch = 2000;
  const std::size_t batch_count = (context.result.rows.size() / rows_per_batch) + 1;
  const StepTestValidator validator(context.result, rows);
  for_each_batch(context.steps.size(), (context.steps.size() / batch_count) + 1, context.findings,
                 [&](IndexRange batch, Findings& batch_findings) {
                   for (std::size_t i = batch.begin; i < batch.end; ++i) {
                     Step& step = context.steps[i];
                     if (step.tests.is_set() && !validator.validate(step.tests, i, {batch_findings, step, i}))
                       step.tests.mark_invalid();
                   }
                 });
}

}  // namespace conform
