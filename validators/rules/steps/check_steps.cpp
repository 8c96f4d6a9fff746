#include "validators/rules/steps/check_steps.hpp"

#include "validators/rules/steps/step_rules.hpp"

namespace conform {
namespace {

void check_steps_and_goals_present(const Result& result, Findings& findings) {
  if (result.steps.is_absent() == result.goals.is_absent()) return;
  const bool has_steps = !result.steps.is_absent();
  if (has_steps ? result.steps.is_invalid() : result.goals.is_invalid()) return;
  FindingReporter(findings).report(rule::step_scope, has_steps ? "Steps" : "Goals",
                                   "the result has {} but no {}; expected both or neither",
                                   has_steps ? "Steps" : "Goals", has_steps ? "Goals" : "Steps");
}

}  // namespace

void check_steps(const Result& result, bool are_rows_intact, Findings& findings) {
  check_steps_and_goals_present(result, findings);
  if (!result.steps.is_set() && !(result.steps.is_absent() && result.goals.is_absent())) return;
  StepContext context(result, findings);
  if (!check_step_ids(context)) return;
  if (are_rows_intact) {
    const StepRows rows = index_step_rows(context);
    if (!check_step_scope(context, rows)) return;
    check_step_tests(context, rows);
  }
  check_measures(context);
  check_step_statuses(context);
  if (check_last_known(context)) check_earlier_statuses(context);
  const bool are_obstacles_valid = check_readiness(context);
  if (check_ranks(context) && are_obstacles_valid) check_unlocks(context);
  check_goals(context);
}

}  // namespace conform
