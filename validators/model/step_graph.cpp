#include "validators/model/step_graph.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/text/collation.hpp"

namespace conform {
namespace {

bool has_valid_relations(const Step& step) {
  return step.required.is_set() && step.recommended_first.is_set() && step.conflicts.is_set() &&
         step.required_one_of.is_set() && std::ranges::all_of(step.required_one_of, &StringListField::is_set);
}

bool is_unconfirmed(StepStatus status) { return status == StepStatus::Unknown || status == StepStatus::NotChecked; }
bool needs_action(StepStatus status) { return status != StepStatus::Done && status != StepStatus::NotApplicable; }

/// Returns the steps that `ids` name, each with a valid Status.
std::optional<std::vector<const Step*>> resolve_steps(const StringListField& ids, const StepGraph& graph) {
  if (!ids.is_set()) return std::nullopt;
  std::vector<const Step*> steps;
  for (const std::string_view id : ids) {
    if (const auto index = graph.find_index(id)) {
      steps.push_back(&graph.get_steps()[*index]);
      if (!steps.back()->status.is_set()) return std::nullopt;
    } else if (!graph.has_all_ids()) {
      return std::nullopt;
    }
  }
  return steps;
}

/// Returns the priority of each step plus those of the NotDone steps that transitively depend on it.
std::vector<double> compute_rank_values(const StepGraph& graph, std::span<const double> priorities) {
  std::vector<double> values(priorities.begin(), priorities.end());
  if (std::ranges::all_of(values, [](double value) { return value == 0; })) return values;
  // The sums are accumulated breadth first, as Maester does, because their rounding can decide a tie.
  std::vector<std::size_t> last_visitor(values.size(), values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    double dependent_sum = 0;
    std::vector<std::size_t> queue(std::from_range, graph.get_dependents(index));
    for (std::size_t position = 0; position < queue.size(); ++position) {
      const std::size_t dependent = queue[position];
      if (std::exchange(last_visitor[dependent], index) == index) continue;
      if (graph.get_steps()[dependent].status.equals(StepStatus::NotDone)) dependent_sum += priorities[dependent];
      queue.append_range(graph.get_dependents(dependent));
    }
    values[index] += dependent_sum;
  }
  return values;
}

}  // namespace

StepGraph::StepGraph(std::span<const Step> steps)
    : steps_(steps), prerequisites_(steps.size()), dependents_(steps.size()) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (steps[index].id.is_set()) indexes_.try_emplace(*steps[index].id, index);
    has_all_ids_ = has_all_ids_ && steps[index].id.is_set();
    has_all_relations_ = has_all_relations_ && has_all_ids_ && has_valid_relations(steps[index]);
  }
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto add_prerequisites = [&](const StringListField& ids) {
      for (const std::string_view id : ids) {
        const auto other = find_index(id);
        if (!other || (!dependents_[*other].empty() && dependents_[*other].back() == index)) continue;
        prerequisites_[index].push_back(*other);
        dependents_[*other].push_back(index);
      }
    };
    add_prerequisites(steps[index].required);
    std::ranges::for_each(steps[index].required_one_of, add_prerequisites);
    add_prerequisites(steps[index].recommended_first);
  }
}

std::optional<std::size_t> StepGraph::find_index(std::string_view id) const {
  const auto found = indexes_.find(id);
  return found == indexes_.end() ? std::nullopt : std::optional(found->second);
}

void remove_repeated_ids(std::vector<std::string_view>& ids) {
  CaseInsensitiveSet seen_ids;
  std::erase_if(ids, [&](std::string_view id) { return !seen_ids.insert(id).second; });
}

StepSet find_transitive_prerequisites(const StepGraph& graph, const StepSet& steps) {
  StepSet prerequisites(steps.size());
  std::vector<std::size_t> pending;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (steps[index]) pending.append_range(graph.get_prerequisites(index));
  }
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (prerequisites[index]) continue;
    prerequisites[index] = true;
    pending.append_range(graph.get_prerequisites(index));
  }
  return prerequisites;
}

StepSet compute_step_scope(const StepGraph& graph, const StepSet& named_steps) {
  const StepSet prerequisites = find_transitive_prerequisites(graph, named_steps);
  StepSet scope(named_steps.size());
  for (std::size_t index = 0; index < scope.size(); ++index) {
    if (!named_steps[index] && !prerequisites[index]) continue;
    scope[index] = true;
    for (const std::string_view id : graph.get_steps()[index].conflicts) {
      if (const auto conflict = graph.find_index(id)) scope[*conflict] = true;
    }
  }
  return scope;
}

std::optional<StepObstacles> compute_obstacles(const Step& step, const StepGraph& graph) {
  const auto required = resolve_steps(step.required, graph);
  const auto conflicts = resolve_steps(step.conflicts, graph);
  if (!required || !conflicts || !step.required_one_of.is_set()) return std::nullopt;
  StepObstacles obstacles;
  const auto add_obstacles = [&](std::span<const Step* const> others, std::optional<StepStatus> blocking_status) {
    for (const Step* other : others) {
      if (*other->status == blocking_status) obstacles.blocked_by.push_back(*other->id);
      if (is_unconfirmed(*other->status)) obstacles.unconfirmed.push_back(*other->id);
    }
  };
  const auto get_status = [](const Step* other) { return *other->status; };
  add_obstacles(*required, StepStatus::NotDone);
  for (const StringListField& group : step.required_one_of) {
    const auto members = resolve_steps(group, graph);
    if (!members) return std::nullopt;
    if (std::ranges::contains(*members, StepStatus::Done, get_status)) continue;
    const bool may_be_met = std::ranges::any_of(*members, is_unconfirmed, get_status);
    add_obstacles(*members, may_be_met ? std::nullopt : std::optional(StepStatus::NotDone));
  }
  add_obstacles(*conflicts, StepStatus::Done);
  remove_repeated_ids(obstacles.blocked_by);
  remove_repeated_ids(obstacles.unconfirmed);
  return obstacles;
}

Field<Readiness> compute_readiness(StepStatus status, const StepObstacles& obstacles) {
  if (!needs_action(status)) return Presence::Null;
  if (!obstacles.blocked_by.empty()) return Readiness::Blocked;
  return obstacles.unconfirmed.empty() ? Readiness::Ready : Readiness::Unconfirmed;
}

std::optional<int> get_rank_group(const Step& step) {
  if (!step.status.is_set()) return std::nullopt;
  if (!needs_action(*step.status)) return *step.status == StepStatus::Done ? 3 : 4;
  return step.readiness.is_set() ? std::optional<int>(std::to_underlying(*step.readiness)) : std::nullopt;
}

std::vector<std::size_t> compute_rank_order(const StepGraph& graph, std::span<const double> priorities) {
  const std::span<const Step> steps = graph.get_steps();
  const std::vector<double> values = compute_rank_values(graph, priorities);
  const auto get_group = [&](std::size_t index) { return get_rank_group(steps[index]); };
  // The number of unranked prerequisites in the step's own group.
  std::vector<std::ptrdiff_t> pending_counts(steps.size());
  const auto ranks_before = [&](std::size_t left, std::size_t right) {
    if (get_group(left) != get_group(right)) return get_group(left) < get_group(right);
    // Only a cycle leaves a group without an available step. Its best step is then next.
    if ((pending_counts[left] == 0) != (pending_counts[right] == 0)) return pending_counts[left] == 0;
    if (values[left] != values[right]) return values[left] > values[right];
    const std::weak_ordering id_order = compare_collated(*steps[left].id, *steps[right].id);
    return std::is_eq(id_order) ? left < right : std::is_lt(id_order);
  };
  std::set<std::size_t, decltype(ranks_before)> unranked(ranks_before);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    pending_counts[index] = std::ranges::count(graph.get_prerequisites(index), get_group(index), get_group);
    unranked.insert(index);
  }
  std::vector<std::size_t> order;
  while (!unranked.empty()) {
    order.push_back(unranked.extract(unranked.begin()).value());
    for (const std::size_t dependent : graph.get_dependents(order.back())) {
      if (get_group(dependent) != get_group(order.back()) || unranked.erase(dependent) == 0) continue;
      --pending_counts[dependent];
      unranked.insert(dependent);
    }
  }
  return order;
}

std::optional<std::vector<std::string_view>> compute_unlocks(const StepGraph& graph, std::size_t index) {
  if (!graph.has_all_relations()) return std::nullopt;
  std::vector<std::string_view> ids;
  for (const std::size_t dependent_index : graph.get_dependents(index)) {
    const Step& dependent = graph.get_steps()[dependent_index];
    if (!dependent.status.is_set()) return std::nullopt;
    if (needs_action(*dependent.status)) ids.push_back(*dependent.id);
  }
  return ids;
}

std::optional<Goal> compute_goal_progress(Goal goal, const StepGraph& graph) {
  const auto steps = resolve_steps(goal.steps, graph);
  if (!steps || steps->size() != goal.steps.size()) return std::nullopt;
  const auto count_steps = [&](StepStatus status) -> std::int64_t {
    return std::ranges::count(*steps, status, [](const Step* step) { return *step->status; });
  };
  goal.done = count_steps(StepStatus::Done);
  goal.applicable = std::ssize(*steps) - count_steps(StepStatus::NotApplicable);
  goal.unknown = count_steps(StepStatus::Unknown);
  goal.not_checked = count_steps(StepStatus::NotChecked);
  if (*goal.applicable == 0) {
    goal.status = GoalStatus::NotApplicable;
  } else if (*goal.done == *goal.applicable) {
    goal.status = GoalStatus::Done;
  } else {
    goal.status = *goal.done == 0 ? GoalStatus::NotStarted : GoalStatus::InProgress;
  }
  return goal;
}

std::optional<std::vector<std::vector<std::string_view>>> compute_step_goals(const StepGraph& graph,
                                                                             std::span<const Goal> goals) {
  std::vector<std::vector<std::string_view>> goal_ids(graph.get_steps().size());
  for (const Goal& goal : goals) {
    if (!goal.id.is_set() || !goal.steps.is_set()) return std::nullopt;
    for (const std::string_view step_id : goal.steps) {
      if (const auto index = graph.find_index(step_id)) goal_ids[*index].push_back(*goal.id);
    }
  }
  return goal_ids;
}

}  // namespace conform
