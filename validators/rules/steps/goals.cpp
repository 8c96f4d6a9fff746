#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <string_view>
#include <utility>

#include "validators/rules/steps/step_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// Reports the first defect in the Steps of `goal`, and then returns false.
bool check_goal_steps(const Goal& goal, const StepGraph& graph, const StepReporter& reporter) {
  CaseInsensitiveSet ids;
  for (std::size_t i = 0; i < goal.steps.size(); ++i) {
    const bool is_listed = graph.find_index(goal.steps[i]).has_value();
    if (is_listed && ids.insert(goal.steps[i]).second) continue;
    reporter.report(rule::goal_steps, std::format("Steps/{}", i), "lists {}{}", format_step_id(goal.steps[i]),
                    is_listed ? " twice" : ", which is missing from the result's Steps");
    return false;
  }
  if (!goal.steps.is_set() || !graph.find_index(*goal.step) || ids.contains(*goal.step)) return true;
  reporter.report(rule::goal_steps, "Steps", "lacks its own Step {} in Steps, although the result has that step",
                  format_step_id(*goal.step));
  return false;
}

/// Checks the member Goals of each step. A renamed or removed goal affects all its steps, so only the first is
/// reported, and false is returned.
bool check_goals_of_steps(const StepContext& context) {
  const auto expected_ids = compute_step_goals(context.graph, *context.result.goals);
  for (std::size_t i = 0; expected_ids && i < context.steps.size(); ++i) {
    const StringListField& ids = context.steps[i].goals;
    if (!ids.is_set() || have_same_ids(*ids, (*expected_ids)[i])) continue;
    StepReporter(context, i)
        .report(rule::goal_steps, "Goals", "has Goals {}; expected {}, the goals that list it", format_step_ids(*ids),
                format_step_ids((*expected_ids)[i]));
    return false;
  }
  return true;
}

void check_goal_progress(const Goal& goal, const StepGraph& graph, const StepReporter& reporter) {
  const std::optional<Goal> expected = compute_goal_progress(goal, graph);
  if (!expected) return;
  constexpr auto counts =
      std::to_array<std::pair<std::string_view, Field<std::int64_t> Goal::*>>({{"Done", &Goal::done},
                                                                               {"Applicable", &Goal::applicable},
                                                                               {"Unknown", &Goal::unknown},
                                                                               {"NotChecked", &Goal::not_checked}});
  for (const auto& [key, count] : counts) {
    const std::int64_t expected_count = *((*expected).*count);
    if (!(goal.*count).is_set() || *(goal.*count) == expected_count) continue;
    reporter.report(rule::goal_progress, key, "has {} {}; expected {}, based on the Status of its steps", key,
                    *(goal.*count), expected_count);
    return;
  }
  if (!goal.status.is_set() || *goal.status == *expected->status) return;
  reporter.report(rule::goal_progress, "Status", "has Status {}; expected {} for Done {} and Applicable {}",
                  get_name(*goal.status), get_name(*expected->status), *expected->done, *expected->applicable);
}

}  // namespace

void check_goals(const StepContext& context) {
  const ListField<Goal>& goals = context.result.goals;
  if (!goals.is_set()) return;
  bool are_lists_valid = true;
  CaseInsensitiveSet ids;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const StepReporter reporter(context.findings, goals[i], i);
    const bool is_duplicate = goals[i].id.is_set() && !ids.insert(*goals[i].id).second;
    if (is_duplicate) reporter.report(rule::goal_steps, "Id", "is in Goals twice");
    if (is_duplicate || !check_goal_steps(goals[i], context.graph, reporter)) are_lists_valid = false;
  }
  if (!are_lists_valid || !check_goals_of_steps(context)) return;
  for (std::size_t i = 0; i < goals.size(); ++i)
    check_goal_progress(goals[i], context.graph, StepReporter(context.findings, goals[i], i));
}

}  // namespace conform
