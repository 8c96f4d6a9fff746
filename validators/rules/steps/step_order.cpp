#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/rules/steps/step_rules.hpp"

namespace conform {
namespace {

/// Returns false if `ids`, the member `key` of a step, differs from `expected_ids`.
bool check_obstacle_list(std::string_view key, const StringListField& ids, StringSpan expected_ids,
                         const StepReporter& reporter) {
  if (!ids.is_set() || have_same_ids(*ids, expected_ids)) return true;
  reporter.report(rule::step_readiness, key,
                  "has {} {}; expected {}, based on the Status of its required and conflicting steps", key,
                  format_step_ids(*ids), format_step_ids(expected_ids));
  return false;
}

bool has_prerequisite_cycle(const StepGraph& graph) {
  std::vector<std::size_t> pending_counts;
  std::vector<std::size_t> sorted_indexes;
  for (std::size_t i = 0; i < graph.get_steps().size(); ++i) {
    pending_counts.push_back(graph.get_prerequisites(i).size());
    if (pending_counts.back() == 0) sorted_indexes.push_back(i);
  }
  for (std::size_t position = 0; position < sorted_indexes.size(); ++position) {
    for (const std::size_t dependent : graph.get_dependents(sorted_indexes[position])) {
      if (--pending_counts[dependent] == 0) sorted_indexes.push_back(dependent);
    }
  }
  return sorted_indexes.size() < pending_counts.size();
}

/// Precondition: `step` has a rank group.
std::string_view get_rank_group_name(const Step& step) {
  const bool is_finished = *step.status == StepStatus::Done || *step.status == StepStatus::NotApplicable;
  return is_finished ? get_name(*step.status) : get_name(*step.readiness);
}

// A moved step also displaces others, so each of the following functions reports only its first finding, and then
// returns false.

bool check_rank_numbers(const StepContext& context) {
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const Field<std::int64_t>& rank = context.steps[i].rank;
    if (!rank.is_set() || std::cmp_equal(*rank, i + 1)) continue;
    StepReporter(context, i)
        .report(rule::step_rank, "Rank", "has Rank {}; expected {}, its position in Steps", *rank, i + 1);
    return false;
  }
  return true;
}

bool check_group_order(const StepContext& context) {
  const Step* previous_step = nullptr;
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const Step& step = context.steps[i];
    if (!get_rank_group(step)) continue;
    if (previous_step != nullptr && get_rank_group(step) < get_rank_group(*previous_step)) {
      StepReporter(context, i)
          .report(rule::step_rank, "Rank",
                  "is {}, but follows the {} step {}; expected the order Ready, Unconfirmed, Blocked, Done, "
                  "NotApplicable",
                  get_rank_group_name(step), get_rank_group_name(*previous_step), format_step_id(*previous_step->id));
      return false;
    }
    previous_step = &step;
  }
  return true;
}

bool check_prerequisite_order(const StepContext& context) {
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const std::optional<int> group = get_rank_group(context.steps[i]);
    for (const std::size_t prerequisite : context.graph.get_prerequisites(i)) {
      if (prerequisite <= i || !group || group != get_rank_group(context.steps[prerequisite])) continue;
      if (has_prerequisite_cycle(context.graph)) return true;
      StepReporter(context, i)
          .report(rule::step_rank, "Rank", "precedes its prerequisite {}, although both are {}",
                  format_step_id(*context.steps[prerequisite].id), get_rank_group_name(context.steps[i]));
      return false;
    }
  }
  return true;
}

}  // namespace

bool check_readiness(StepContext& context) {
  bool are_lists_valid = true;
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    Step& step = context.steps[i];
    const std::optional<StepObstacles> obstacles = compute_obstacles(step, context.graph);
    if (!obstacles) continue;
    const StepReporter reporter(context, i);
    if (!check_obstacle_list("BlockedBy", step.blocked_by, obstacles->blocked_by, reporter) ||
        !check_obstacle_list("Unconfirmed", step.unconfirmed, obstacles->unconfirmed, reporter)) {
      are_lists_valid = false;
      continue;
    }
    if (!step.status.is_set() || !step.readiness.is_known()) continue;
    const Field<Readiness> expected = compute_readiness(*step.status, *obstacles);
    if (step.readiness.to_optional() == expected.to_optional()) continue;
    reporter.report(rule::step_readiness, "Readiness",
                    "has Readiness {}; expected {} for Status {}, BlockedBy {} and Unconfirmed {}",
                    format_nullable(step.readiness), format_nullable(expected), get_name(*step.status),
                    format_step_ids(obstacles->blocked_by), format_step_ids(obstacles->unconfirmed));
    step.readiness.mark_invalid();
  }
  return are_lists_valid;
}

bool check_ranks(const StepContext& context) {
  return check_rank_numbers(context) && check_group_order(context) && check_prerequisite_order(context);
}

void check_unlocks(const StepContext& context) {
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const StringListField& unlocks = context.steps[i].unlocks;
    const auto expected = compute_unlocks(context.graph, i);
    if (!unlocks.is_set() || !expected || std::ranges::equal(unlocks, *expected)) continue;
    StepReporter(context, i)
        .report(rule::step_unlocks, "Unlocks",
                "has Unlocks {}; expected {}, the steps that depend on it and are neither Done nor NotApplicable, by "
                "Rank",
                format_step_ids(*unlocks), format_step_ids(*expected));
  }
}

}  // namespace conform
