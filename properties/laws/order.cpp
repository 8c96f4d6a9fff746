#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/departure_rules.hpp"
#include "properties/generators/mutation.hpp"
#include "properties/laws/allowed_codes.hpp"
#include "properties/laws/law_checker.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string format_plan_row(const PlanRow& row) {
  return std::format("{} with {}", row.result.empty() ? "no Result" : truncate_text(row.result),
                     row.reason_code.empty() ? "no ReasonCode" : truncate_text(row.reason_code));
}

std::string format_reason_code(ReasonCode code) {
  return std::format("{} with {}", get_name(get_reason_info(code).result), get_name(code));
}

std::string format_check(ApplicabilityCheck check) {
  return std::format("the {} check (step {})", get_display_name(check), get_check_number(check));
}

/// Returns the reason code of `row`, or std::nullopt if it is unknown or inconsistent with the row's Result.
std::optional<ReasonCode> parse_consistent_code(const PlanRow& row) {
  const std::optional<ReasonCode> code = parse_enum<ReasonCode>(row.reason_code);
  return code && row.result == get_name(get_reason_info(*code).result) ? code : std::nullopt;
}

/// The first row of a test in a reply.
struct FoundRow {
  /// Empty if the reply has no row for the test.
  PlanRow row;
  std::string pointer = "/rows";
};

/// Returns one element per test of `scenario`.
std::vector<FoundRow> find_plan_rows(const Scenario& scenario, const Reply& reply) {
  std::map<std::string_view, std::size_t> indexes;
  for (std::size_t i = 0; i < reply.rows.size(); ++i) indexes.emplace(reply.rows[i].id, i);
  std::vector<FoundRow> rows;
  for (const TestSpec& test : scenario.tests) {
    const auto entry = indexes.find(test.id);
    rows.push_back(entry == indexes.end()
                       ? FoundRow()
                       : FoundRow{reply.rows[entry->second], std::format("/rows/{}", entry->second)});
  }
  return rows;
}

/// Returns the first check that fails for each test after `edit` has changed `scenario`.
std::vector<ApplicabilityCheck> find_deciding_checks(Scenario scenario, void (*edit)(Scenario&)) {
  edit(scenario);
  std::vector<ApplicabilityCheck> checks;
  for (const CheckResults& results : evaluate_checks(scenario)) checks.push_back(*results.find_first_failure());
  return checks;
}

/// Enforces every check, and makes unknown context values match nothing.
void enforce_all_checks(Scenario& scenario) {
  scenario.config.enforce = {Tribool::True, Tribool::True, Tribool::True, Tribool::True};
  for (std::string* context_value : {&scenario.context.tenant_type, &scenario.context.cloud}) {
    if (*context_value == "Unknown") *context_value = "Other";
  }
  if (!scenario.context.licenses) scenario.context.licenses.emplace();
}

void clear_test_ids(Scenario& scenario) { scenario.config.selectors(SelectorName::TestId).clear(); }
void exclude_prerequisites(Scenario& scenario) { scenario.config.include_prerequisites = false; }

class OrderLawChecker {
 public:
  OrderLawChecker(const Scenario& scenario, LawChecker& checker) : scenario_(scenario), checker_(checker) {}

  void run() {
    const std::optional<Reply> reply = checker_.send_request(scenario_);
    if (!reply || !check_one_row_per_test(*reply)) return;
    const std::vector<FoundRow> rows = find_plan_rows(scenario_, *reply);
    std::optional<std::size_t> first_failing_index;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      SignalGuard::throw_if_interrupted();
      if (!check_row(i, rows[i]) && !first_failing_index) first_failing_index = i;
    }
    // With IncludePrerequisites, a row does depend on the other tests.
    if (rows.size() > 1 && !scenario_.config.include_prerequisites) {
      const std::span<const FoundRow> all_rows = rows;
      const std::size_t first_index = first_failing_index.value_or(rows.size() / 2);
      check_independence(first_index, all_rows.subspan(first_index, first_failing_index ? 1 : std::dynamic_extent));
    }
    if (first_failing_index) return;
    std::vector<std::size_t> rejected_indexes;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (allowed_[i].is_unambiguous() && allowed_[i].deciding_check != ApplicabilityCheck::DryRun)
        rejected_indexes.push_back(i);
    }
    if (rejected_indexes.empty()) return;
    if (checker_.needs_follow_up(rule::law_order_later)) check_later_failures(rejected_indexes);
    if (checker_.needs_follow_up(rule::law_order_repair)) check_repairs(rejected_indexes);
  }

 private:
  bool check_one_row_per_test(const Reply& reply) {
    checker_.mark_exercised(rule::law_order_rows);
    std::map<std::string_view, std::vector<const PlanRow*>> rows;
    for (const PlanRow& row : reply.rows) rows[row.id].push_back(&row);
    for (const TestSpec& test : scenario_.tests) {
      const std::vector<const PlanRow*> test_rows = std::move(rows[test.id]);
      rows.erase(test.id);
      // An adapter can stage a duplicate ID only by writing the test twice.
      if (test_rows.size() == 1 ||
          (test_rows.size() == 2 && test.file_error == ReasonCode::DuplicateId && *test_rows[0] == *test_rows[1]))
        continue;
      checker_.report_violation(rule::law_order_rows,
                                std::format("{} has {} in the dry run; expected 1", format_test_id(test.id),
                                            format_count(test_rows.size(), "row")),
                                "/rows");
      return false;
    }
    if (rows.empty()) return true;
    checker_.report_violation(rule::law_order_rows,
                              std::format("the dry run has a row for {}, which is not a test of the request",
                                          quote_or_redact(test_id_pointer, rows.begin()->first)),
                              "/rows");
    return false;
  }

  /// Returns true if the run selects the test by TestId, and the test is a preview or long-running one, which only an
  /// exact ID includes.
  bool depends_on_exact_id(std::size_t index) const {
    return !scenario_.config.selectors(SelectorName::TestId).empty() &&
           allowed_[index].deciding_check >= ApplicabilityCheck::Preview &&
           (checks_without_ids_[index] == ApplicabilityCheck::Preview ||
            checks_without_ids_[index] == ApplicabilityCheck::LongRunning);
  }

  /// Returns false if the row of the test at `index` violates a law.
  bool check_row(std::size_t index, const FoundRow& found) {
    const TestSpec& test = scenario_.tests[index];
    const AllowedCodes& allowed = allowed_[index];
    const ApplicabilityCheck strictest_check = strictest_checks_[index];
    const bool is_prerequisite = checks_without_prerequisites_[index] != allowed.deciding_check;
    const bool is_id_sensitive = depends_on_exact_id(index);
    checker_.mark_exercised(rule::law_order_first);
    if (strictest_check != allowed.deciding_check) checker_.mark_exercised(rule::law_order_unknown);
    if (is_id_sensitive) checker_.mark_exercised(rule::law_order_exact_id);
    if (is_prerequisite) checker_.mark_exercised(rule::law_order_prerequisites);
    if (checker_.get_coverage() != nullptr)
      checker_.get_coverage()->add_planned_test(scenario_, test, allowed, strictest_check);

    const std::optional<ReasonCode> code = parse_consistent_code(found.row);
    const std::string actual = std::format("{} is {}", format_test_id(test.id), format_plan_row(found.row));
    if (code == allowed.maester_code) {
      if (allowed.deviation != nullptr)
        checker_.report_violation(*allowed.deviation,
                                  actual + ", which the specification does not define for this case", found.pointer);
      return true;
    }
    if (code && std::ranges::contains(allowed.codes, *code)) {
      if (code == ReasonCode::TenantTypeMismatch && scenario_.config.enforce.tenant_type != Tribool::True) {
        checker_.report_violation(rule::departure_tenant_type, actual + ", although Enforce.TenantType is off",
                                  found.pointer);
        return true;
      }
      checker_.report_violation(rule::open_choice, std::format("{}, which the specification allows; Maester reports {}",
                                                               actual, get_name(allowed.maester_code)));
      return true;
    }
    const auto is_default_exclusion = [](std::optional<ReasonCode> candidate) {
      return candidate == ReasonCode::Preview || candidate == ReasonCode::LongRunning;
    };
    const Rule* law = &rule::law_order_first;
    std::string explanation = format_check(allowed.deciding_check) + " is the first that fails";
    if (is_prerequisite && code == get_failure_code(checks_without_prerequisites_[index], {})) {
      law = &rule::law_order_prerequisites;
      explanation = "IncludePrerequisites is on, and the test has a step that a selected test's step depends on";
    } else if (strictest_check != allowed.deciding_check && code == get_failure_code(strictest_check, {})) {
      law = &rule::law_order_unknown;
      explanation = format_check(strictest_check) + " is not enforced, or its TenantContext value is unknown";
    } else if (is_id_sensitive && is_default_exclusion(code) != is_default_exclusion(allowed.maester_code) && code &&
               get_reason_info(*code).check > 4) {
      law = &rule::law_order_exact_id;
      explanation =
          is_default_exclusion(code) ? "TestId contains its exact ID" : "TestId selects it only by a wildcard";
    }
    checker_.report_violation(
        *law, std::format("{}, but {}; expected {}", actual, explanation, format_reason_code(allowed.maester_code)),
        found.pointer);
    return false;
  }

  /// Returns the row of each test of `scenario`, or no rows if the request is not needed, is skipped or fails.
  std::vector<FoundRow> request_rows(const Scenario& scenario, const Rule& law) {
    const std::optional<Reply> reply = checker_.send_follow_up(law, scenario);
    if (!reply) return {};
    checker_.mark_exercised(law);
    return find_plan_rows(scenario, *reply);
  }

  /// Plans only the tests from `first_index` on whose rows are `rows`.
  void check_independence(std::size_t first_index, std::span<const FoundRow> rows) {
    Scenario reduced = scenario_;
    reduced.tests.assign_range(std::span(scenario_.tests).subspan(first_index, rows.size()));
    for (const auto& [test, original, found] :
         std::views::zip(reduced.tests, rows, request_rows(reduced, rule::law_order_neighbours))) {
      if (found.row == original.row) continue;
      checker_.report_violation(
          rule::law_order_neighbours,
          std::format("{} is {} in a run with the other tests, but {} in a run {}", format_test_id(test.id),
                      format_plan_row(original.row), format_plan_row(found.row),
                      rows.size() == 1 ? "by itself" : "with fewer tests"),
          found.pointer);
    }
  }

  /// Makes the later checks fail for each test at `indexes`.
  void check_later_failures(std::vector<std::size_t> indexes) {
    const auto get_deciding_check = [&](std::size_t index) { return allowed_[index].deciding_check; };
    const ApplicabilityCheck last_check = std::ranges::max(indexes | std::views::transform(get_deciding_check));
    Scenario mutated = scenario_;
    for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
      const std::vector<const Mutation*> mutations = get_failing_mutations(check);
      if (mutations.empty() || (check <= last_check && std::ranges::contains(selecting_checks, check))) continue;
      for (const std::size_t i : indexes) {
        if (check > get_deciding_check(i)) mutations[0]->apply(mutated, mutated.tests[i]);
      }
    }
    const std::vector<AllowedCodes> mutated_allowed = compute_allowed_codes(mutated);
    std::erase_if(indexes, [&](std::size_t i) {
      return !mutated_allowed[i].is_unambiguous() || mutated_allowed[i].deciding_check != get_deciding_check(i);
    });
    if (indexes.empty()) return;
    const std::vector<FoundRow> rows = request_rows(mutated, rule::law_order_later);
    for (const std::size_t i : indexes) {
      if (rows.empty() || parse_consistent_code(rows[i].row) == allowed_[i].maester_code) continue;
      checker_.report_violation(
          rule::law_order_later,
          std::format("{} is {} because of {}, but becomes {} when later checks also fail; expected no change",
                      format_test_id(scenario_.tests[i].id), format_reason_code(allowed_[i].maester_code),
                      format_check(get_deciding_check(i)), format_plan_row(rows[i].row)),
          rows[i].pointer);
    }
  }

  /// Makes the deciding check pass for each test at `indexes`.
  void check_repairs(std::vector<std::size_t> indexes) {
    Scenario repaired = scenario_;
    for (const std::size_t i : indexes) repair_check(allowed_[i].deciding_check, repaired, repaired.tests[i]);
    const std::vector<AllowedCodes> repaired_allowed = compute_allowed_codes(repaired);
    std::erase_if(indexes, [&](std::size_t i) {
      return repaired_allowed[i].deciding_check <= allowed_[i].deciding_check ||
             std::ranges::contains(repaired_allowed[i].codes, allowed_[i].maester_code);
    });
    if (indexes.empty()) return;
    const std::vector<FoundRow> rows = request_rows(repaired, rule::law_order_repair);
    if (rows.empty()) return;
    for (const std::size_t i : indexes) {
      const std::optional<ReasonCode> code = parse_consistent_code(rows[i].row);
      if (code && (*code > allowed_[i].maester_code || std::ranges::contains(repaired_allowed[i].codes, *code)))
        continue;
      checker_.report_violation(
          rule::law_order_repair,
          std::format("{} is {} because of {}, and {} when that check passes; expected {}",
                      format_test_id(scenario_.tests[i].id), format_reason_code(allowed_[i].maester_code),
                      format_check(allowed_[i].deciding_check), format_plan_row(rows[i].row),
                      format_reason_code(repaired_allowed[i].maester_code)),
          rows[i].pointer);
    }
  }

  const Scenario& scenario_;
  LawChecker& checker_;
  /// Each of these has one element per test.
  const std::vector<AllowedCodes> allowed_ = compute_allowed_codes(scenario_);
  const std::vector<ApplicabilityCheck> strictest_checks_ = find_deciding_checks(scenario_, enforce_all_checks);
  const std::vector<ApplicabilityCheck> checks_without_ids_ = find_deciding_checks(scenario_, clear_test_ids);
  const std::vector<ApplicabilityCheck> checks_without_prerequisites_ =
      find_deciding_checks(scenario_, exclude_prerequisites);
};

}  // namespace

void check_order_laws(const Scenario& scenario, LawChecker& checker) { OrderLawChecker(scenario, checker).run(); }

}  // namespace conform
