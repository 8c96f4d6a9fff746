#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/step.hpp"
#include "validators/support/arena.hpp"
#include "validators/support/tribool.hpp"

// Builds Steps and Goals, as a run and a merge do, from the functions in step_status.hpp and step_graph.hpp.
namespace conform {

/// The attributes of a row that determine how urgent its failure is.
struct PriorityAttributes {
  std::string_view severity, user_impact, implementation_cost;
  StringSpan mitre;
  /// The number of Control entries, plus 1 if the row has a Benchmark.
  std::size_t requirement_count = 0;
};

double compute_test_priority(const PriorityAttributes& attributes);

/// A row, or a known test without one.
struct StepRow {
  StepTest test;
  StringSpan steps;
  /// Read only if the row is Failed.
  double priority = 0;
  /// The Id of the family, if the row belongs to one.
  std::string_view parent_id;
};

struct StepCatalog {
  /// Each has its Id, its relations and its measure, except for Share and Met.
  std::vector<Step> steps;
  /// The value of each step's OnlyWhen.
  std::vector<Tribool> conditions;
  /// Each has its Id, its Step and all its Steps.
  std::vector<Goal> goals;
};

struct ComputedSteps {
  /// The steps in scope, in order of Rank. Earlier is null.
  std::vector<Step> steps;
  std::vector<Goal> goals;
};

/// The result points into all three arguments. A step with an invalid input is Unknown.
ComputedSteps compute_steps(const StepCatalog& catalog, std::span<const StepRow> rows, Arena& arena);

}  // namespace conform
