#include <algorithm>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/invocation.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/cross_run_checks.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

/// Returns true for a Pester test whose final name, and therefore Id, is known only at run time.
bool is_named_at_run_time(const Row& row) {
  return row.is_pester() && (row.may_be_retitled || row.detail->has_title.equals(true) ||
                             row.parent_id.is_non_empty() || (*row.name).find_first_of("<$") != std::string_view::npos);
}

/// Returns true if `row` has the reason with which one part of a split run leaves a test to another.
bool is_deselected_by_part(const Row& row) {
  return row.reason.equals(ReasonCode::NotSelected) || row.reason.equals(ReasonCode::ExcludedById) ||
         row.reason.equals(ReasonCode::ExcludedByProduct);
}

/// Returns true if `row` reached a stage that a dry run does not execute.
bool is_past_planning(const Row& row) {
  return row.get_failed_check_number() < 0 || row.reason.equals(ReasonCode::LoadFailed) ||
         row.reason.equals(ReasonCode::InvalidConfiguration);
}

/// Returns the key of the first attribute in which `actual` and `planned` differ, or an empty string.
std::string_view find_differing_attribute(const Row& actual, const Row& planned) {
  const auto is_different = [](const StringField& left, const StringField& right) {
    return left.is_known() && right.is_known() && *left != *right;
  };
  if (is_different(actual.name, planned.name)) return "Name";
  if (is_different(actual.block, planned.block)) return "Block";
  return actual.get_failed_check_number() >= 0 && is_different(actual.severity, planned.severity) ? "Severity" : "";
}

class PlanRules {
 public:
  PlanRules(const LoadedResult& actual, const LoadedResult& plan, Findings& findings)
      : actual_(actual.result),
        plan_(plan),
        findings_(findings),
        row_has_error_(find_rows_with_errors(findings, actual_.rows.size())) {
    for (std::size_t i = 0; i < actual_.rows.size(); ++i) {
      const Row& row = actual_.rows[i];
      all_ids_known_ = all_ids_known_ && !row.id.is_invalid();
      rows_by_test_[row.is_instance() ? *row.parent_id : *row.id].push_back(i);
    }
    for (const Partition& part : actual_.partitions) {
      const std::optional<Invocation> command = parse_invocation(*part.invoke_command);
      // Without -TestId, the ids may have come from the part's configuration, which the merge discards.
      selected_ids_known_ = selected_ids_known_ && command && !command->selectors(SelectorName::TestId).empty();
      if (!command) continue;
      includes_prerequisites_ = includes_prerequisites_ || command->include_prerequisites;
      for (const std::string& id : command->selectors(SelectorName::TestId)) selected_ids_.add(id);
    }
  }

  void run() {
    CaseInsensitiveSet planned_ids;
    bool any_named_at_run_time = false;
    for (std::size_t i = 0; i < plan_.result.rows.size(); ++i) {
      const Row& row = plan_.result.rows[i];
      any_named_at_run_time = any_named_at_run_time || is_named_at_run_time(row) || !row.id.is_set();
      // Check only the first row with each Id: duplicates are indistinguishable, and a merge keeps only one.
      if (row.id.is_set() && planned_ids.insert(*row.id).second && row.result.is_set() && row.reason.is_known())
        check_planned_row(row, i);
    }
    for (std::size_t i = 0; i < actual_.rows.size(); ++i) {
      const Row& row = actual_.rows[i];
      if (row_has_error_[i] || planned_ids.contains(*row.id) || planned_ids.contains(*row.parent_id)) continue;
      if (row.is_pester() && (any_named_at_run_time || is_named_at_run_time(row))) continue;
      FindingReporter(findings_, row, i)
          .report(rule::plan_differs, "Id", "has no row in the dry run {}", plan_.get_file_name());
    }
  }

 private:
  /// Returns true if a part's selection may have overridden the default exclusion that stopped `planned`.
  bool may_override_exclusion(const Row& planned) const {
    if (!planned.reason.equals(ReasonCode::Preview) && !planned.reason.equals(ReasonCode::LongRunning)) return false;
    if (planned.package.is_set() || (includes_prerequisites_ && planned.steps.is_non_empty())) return true;
    // Selecting one Pester test by literal id disables the Preview and LongRunning exclusions for all Pester tests.
    return !selected_ids_known_ || planned.is_pester() || selected_ids_.has_literal(*planned.id) ||
           selected_ids_.has_literal_with_prefix(std::string(*planned.id) + '.');
  }

  bool matches_plan(const Row& planned, const Row& row) const {
    if (planned.reason.equals(ReasonCode::DryRun)) {
      return is_past_planning(row) ||
             (row.is_instance() && !(actual_.is_merged() && row.reason.equals(ReasonCode::NotSelected)));
    }
    if (row.result.equals(*planned.result) && row.reason.to_optional() == planned.reason.to_optional()) return true;
    return actual_.is_merged() && planned.result.equals(Outcome::NotRun) &&
           (is_deselected_by_part(row) || may_override_exclusion(planned));
  }

  void check_planned_row(const Row& planned, std::size_t index) {
    const std::string plan_location = std::format("row {} of the dry run {}", index + 1, plan_.get_file_name());
    const bool is_planned_to_run = !planned.result.equals(Outcome::NotRun) || planned.reason.equals(ReasonCode::DryRun);
    const auto entry = rows_by_test_.find(*planned.id);
    if (entry == rows_by_test_.end()) {
      if (!all_ids_known_ || (is_named_at_run_time(planned) && planned.reason.equals(ReasonCode::DryRun))) return;
      findings_
          .add(actual_.is_merged() && is_planned_to_run ? rule::plan_not_run : rule::plan_differs, "/Tests",
               std::format("{} has no row, but is {} in {}", format_test_id(planned.display_id),
                           format_outcome(planned), plan_location))
          .test_id = planned.display_id;
      return;
    }
    const std::vector<std::size_t>& row_indexes = entry->second;
    if (std::ranges::any_of(row_indexes,
                            [&](std::size_t i) { return row_has_error_[i] || !actual_.rows[i].reason.is_known(); }))
      return;
    const Row& first_row = actual_.rows[row_indexes[0]];
    const FindingReporter reporter(findings_, first_row, row_indexes[0]);
    if (std::ranges::any_of(row_indexes, [&](std::size_t i) { return matches_plan(planned, actual_.rows[i]); })) {
      const bool is_comparable =
          row_indexes.size() == 1 && first_row.is_native() && !first_row.is_instance() && !first_row.may_be_rejected();
      const std::string_view key = is_comparable ? find_differing_attribute(first_row, planned) : "";
      if (!key.empty()) reporter.report(rule::plan_differs, key, "differs in {} from {}", key, plan_location);
    } else if (actual_.is_merged() && is_planned_to_run && is_deselected_by_part(first_row)) {
      reporter.report(rule::plan_not_run, "Result",
                      "is {} in {}, but no part ran it; a part may be missing from the merge", format_outcome(planned),
                      plan_location);
    } else {
      reporter.report(rule::plan_differs, "Result", "is {}, but {} in {}", format_outcome(first_row),
                      format_outcome(planned), plan_location);
    }
  }

  const Result& actual_;
  const LoadedResult& plan_;
  Findings& findings_;
  std::vector<bool> row_has_error_;
  /// The row indexes of each test id. The rows of a family are its instances.
  CaseInsensitiveMap<std::vector<std::size_t>> rows_by_test_;
  PatternSet selected_ids_{PatternSet::PatternSyntax::Id};
  bool selected_ids_known_ = true;
  bool includes_prerequisites_ = actual_.config->include_prerequisites != Tribool::False;
  bool all_ids_known_ = true;
};

}  // namespace

void check_plan(const LoadedResult& actual, const LoadedResult& plan, Findings& findings) {
  if (!actual.result.tests.is_set() || !plan.result.tests.is_set()) return;
  for (const std::string_view pointer : {"/CatalogVersion", "/MaesterConfig/Environment", "/MaesterConfig/Selection"}) {
    // Each part of a split run may select its tests through its configuration.
    if (actual.result.is_merged() && pointer.ends_with("Selection")) continue;
    if (compute_digest_at(actual.envelope, pointer) == compute_digest_at(plan.envelope, pointer)) continue;
    findings.add(
        rule::plan_configuration, compute_digest_at(actual.envelope, pointer) ? std::string(pointer) : "/MaesterConfig",
        std::format("{} differs from the value in the dry run {}, which may therefore belong to a different run",
                    pointer.substr(pointer.rfind('/') + 1), plan.get_file_name()));
  }
  PlanRules(actual, plan, findings).run();
}

}  // namespace conform
