#pragma once

#include "validators/model/result.hpp"
#include "validators/model/step_graph.hpp"

namespace conform {

/// Infers which tests -IncludePrerequisites adds to a run, which no row records. It adds those that name a transitive
/// prerequisite of a step of a selected test.
class PrerequisiteSteps {
 public:
  explicit PrerequisiteSteps(const Result& result);

  /// Returns whether the test of `row`, or its family, names such a prerequisite.
  Tribool is_named_by(const Row& row) const;

 private:
  StepGraph graph_;
  StepSet certain_steps_, possible_steps_;
  /// True if Steps has the steps of every selected test, so that no prerequisite is outside `possible_steps_`.
  bool is_complete_;
};

}  // namespace conform
