#include "validators/model/step_computation.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/step_graph.hpp"
#include "validators/model/step_status.hpp"
#include "validators/support/copy_to_arena.hpp"

namespace conform {
namespace {

/// Returns the index of `level` in `levels`, or `default_weight` if it is not there.
double get_level_weight(std::string_view level, StringSpan levels, double default_weight) {
  const auto found = std::ranges::find(levels, level);
  return found == levels.end() ? default_weight : static_cast<double>(found - levels.begin());
}

/// What the rows contribute to each step of a catalog.
struct StepEvidence {
  StepSet is_named;
  std::vector<std::vector<StepTest>> tests;
  std::vector<double> priorities;
};

StepEvidence collect_step_evidence(const StepGraph& graph, std::span<const StepRow> rows) {
  const std::size_t step_count = graph.get_steps().size();
  StepEvidence evidence{StepSet(step_count), std::vector<std::vector<StepTest>>(step_count),
                        std::vector<double>(step_count)};
  for (const StepRow& row : rows) {
    for (const std::string_view id : row.steps) {
      const std::optional<std::size_t> index = graph.find_index(id);
      if (!index) continue;
      evidence.tests[*index].push_back(row.test);
      if (!row.test.result.equals(Outcome::NotRun)) evidence.is_named[*index] = true;
      if (row.test.result.equals(Outcome::Failed))
        evidence.priorities[*index] = std::max(evidence.priorities[*index], row.priority);
    }
  }
  return evidence;
}

void set_measure_verdict(Measure& measure) {
  const bool is_read = measure.reason.is_null();
  measure.share = is_read ? compute_share(*measure.count, *measure.total) : Presence::Null;
  measure.met =
      is_read ? Field(is_measure_met(*measure.count, *measure.total, *measure.minimum_share)) : Presence::Null;
}

void set_step_status(Step& step, Tribool condition) {
  if (step.measure.is_set()) set_measure_verdict(*step.measure);
  const auto [status, reason] = compute_step_status(step, condition).value_or({StepStatus::Unknown, {}});
  step.status = status;
  step.reason = reason.empty() ? StringField(Presence::Null) : reason;
  step.earlier = Presence::Null;
}

/// Sets the readiness of `steps`, and returns them in order of Rank.
std::vector<Step> rank_steps(std::vector<Step> steps, std::span<const double> priorities, Arena& arena) {
  const StepGraph graph(steps);
  for (Step& step : steps) {
    const StepObstacles obstacles = compute_obstacles(step, graph).value_or({});
    step.blocked_by = copy_to_arena(obstacles.blocked_by, arena);
    step.unconfirmed = copy_to_arena(obstacles.unconfirmed, arena);
    step.readiness = compute_readiness(*step.status, obstacles);
  }
  std::vector<Step> ranked;
  for (const std::size_t index : compute_rank_order(graph, priorities)) {
    steps[index].rank = std::ssize(ranked) + 1;
    ranked.push_back(steps[index]);
  }
  return ranked;
}

std::vector<Goal> compute_goals(std::span<const Goal> catalog_goals, const StepGraph& graph, Arena& arena) {
  std::vector<Goal> goals;
  for (Goal goal : catalog_goals) {
    std::vector<std::string_view> ids;
    std::ranges::copy_if(goal.steps, std::back_inserter(ids),
                         [&](std::string_view id) { return graph.find_index(id).has_value(); });
    goal.steps = copy_to_arena(ids, arena);
    if (!ids.empty()) goals.push_back(compute_goal_progress(goal, graph).value_or(goal));
  }
  return goals;
}

}  // namespace

double compute_test_priority(const PriorityAttributes& attributes) {
  constexpr static auto severities = std::to_array<std::string_view>({"Info", "Low", "Medium", "High", "Critical"});
  constexpr static auto efforts = std::to_array<std::string_view>({"High", "Medium", "Low"});
  const auto technique_count =
      std::ranges::count_if(attributes.mitre, [](std::string_view id) { return !id.empty() && id != "None"; });
  return get_level_weight(attributes.severity, severities, 2) * 4 +
         get_level_weight(attributes.user_impact, efforts, 1) * 1.5 +
         get_level_weight(attributes.implementation_cost, efforts, 1) * 1.5 +
         std::min(static_cast<double>(technique_count), 3.0) * 0.3 +
         static_cast<double>(attributes.requirement_count) * 0.2;
}

ComputedSteps compute_steps(const StepCatalog& catalog, std::span<const StepRow> rows, Arena& arena) {
  const StepGraph catalog_graph(catalog.steps);
  StepEvidence evidence = collect_step_evidence(catalog_graph, rows);
  const StepSet scope = compute_step_scope(catalog_graph, evidence.is_named);
  std::vector<Step> steps;
  std::vector<double> priorities;
  for (std::size_t index = 0; index < scope.size(); ++index) {
    if (!scope[index]) continue;
    Step& step = steps.emplace_back(catalog.steps[index]);
    normalize_step_tests(evidence.tests[index]);
    step.tests = copy_to_arena(evidence.tests[index], arena);
    set_step_status(step, catalog.conditions[index]);
    priorities.push_back(evidence.priorities[index]);
  }

  ComputedSteps computed{rank_steps(steps, priorities, arena)};
  const StepGraph graph(computed.steps);
  computed.goals = compute_goals(catalog.goals, graph, arena);
  const auto goal_ids = compute_step_goals(graph, computed.goals);
  for (std::size_t index = 0; index < computed.steps.size(); ++index) {
    computed.steps[index].unlocks = copy_to_arena(compute_unlocks(graph, index).value_or({}), arena);
    computed.steps[index].goals = goal_ids ? copy_to_arena((*goal_ids)[index], arena) : StringSpan();
  }
  return computed;
}

}  // namespace conform
