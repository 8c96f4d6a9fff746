#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/step.hpp"
#include "validators/text/case_insensitive_map.hpp"

// The members of steps and goals that depend on other steps. A function that returns std::optional returns std::nullopt
// if a field that it needs is absent or invalid.
namespace conform {

/// The relations between the steps of a catalog or of a result, by index. Ids that name no step are ignored.
class StepGraph {
 public:
  /// Reads the Ids and relations now, and the other members of `steps` when a function needs them.
  explicit StepGraph(std::span<const Step> steps);

  std::span<const Step> get_steps() const { return steps_; }
  /// Returns the index of the first step with `id`, ignoring case.
  std::optional<std::size_t> find_index(std::string_view id) const;
  /// Returns the distinct steps of Requires, RequiresOneOf and RecommendedFirst.
  std::span<const std::size_t> get_prerequisites(std::size_t index) const { return prerequisites_[index]; }
  /// Returns the steps that have the step as a direct prerequisite, in ascending order.
  std::span<const std::size_t> get_dependents(std::size_t index) const { return dependents_[index]; }
  /// Returns false if a step has no valid Id, so that an Id that is not found may still name a step.
  bool has_all_ids() const { return has_all_ids_; }
  /// Returns false if an Id or a list of prerequisites or conflicts is not valid.
  bool has_all_relations() const { return has_all_relations_; }

 private:
  std::span<const Step> steps_;
  CaseInsensitiveMap<std::size_t> indexes_;
  std::vector<std::vector<std::size_t>> prerequisites_, dependents_;
  bool has_all_ids_ = true;
  bool has_all_relations_ = true;
};

/// Keeps the first occurrence of each Id, ignoring case.
void remove_repeated_ids(std::vector<std::string_view>& ids);

/// One flag per step of a StepGraph.
using StepSet = std::vector<bool>;

/// Returns the transitive prerequisites of `steps`. A member of `steps` is included only if it is one.
StepSet find_transitive_prerequisites(const StepGraph& graph, const StepSet& steps);
/// Returns the steps that a result lists, given the `named_steps` of the rows that ran.
StepSet compute_step_scope(const StepGraph& graph, const StepSet& named_steps);

struct StepObstacles {
  std::vector<std::string_view> blocked_by, unconfirmed;
};

/// Computes BlockedBy and Unconfirmed from the relations of `step` and the Status of the related steps.
std::optional<StepObstacles> compute_obstacles(const Step& step, const StepGraph& graph);
/// Returns Readiness, which is null for a step that is Done or NotApplicable.
Field<Readiness> compute_readiness(StepStatus status, const StepObstacles& obstacles);

/// Returns 0 to 4 for Ready, Unconfirmed, Blocked, Done and NotApplicable. Steps are ranked by this first.
std::optional<int> get_rank_group(const Step& step);
/// Returns the indexes of the steps in order of Rank. `priorities` has the highest priority of each step's Failed rows,
/// or 0. Precondition: every step has a rank group.
std::vector<std::size_t> compute_rank_order(const StepGraph& graph, std::span<const double> priorities);
/// Computes Unlocks of the step at `index`. Precondition: the steps of `graph` are in order of Rank.
std::optional<std::vector<std::string_view>> compute_unlocks(const StepGraph& graph, std::size_t index);

/// Returns `goal` with the counts and the Status that follow from the Status of its Steps. Returns std::nullopt also if
/// `graph` lacks one of them.
std::optional<Goal> compute_goal_progress(Goal goal, const StepGraph& graph);
/// Computes Goals of each step of `graph`: the Ids of the `goals` that list it.
std::optional<std::vector<std::vector<std::string_view>>> compute_step_goals(const StepGraph& graph,
                                                                             std::span<const Goal> goals);

}  // namespace conform
