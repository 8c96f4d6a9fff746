#pragma once

#include <span>
#include <vector>

#include "validators/json/json_writer.hpp"
#include "validators/model/step_computation.hpp"
#include "validators/reference/simulated_run.hpp"

namespace conform {

/// The Steps and Goals of a simulated run, which must outlive this object. There are none before schema 2.2.
class SimulatedSteps {
 public:
  /// `previous_results` has the outcome of each test in the previous run.
  SimulatedSteps(const SimulatedRun& run, std::span<const LastKnownResult> previous_results);

  /// Writes the member LastKnown of Previous, if a step is NotChecked.
  void write_last_known(JsonWriter& out) const;
  /// Writes the members Steps and Goals, if a step is in scope.
  void write_steps_and_goals(JsonWriter& out) const;

 private:
  Arena arena_;
  ComputedSteps computed_;
  std::vector<LastKnownResult> last_known_;
};

/// Writes an object with the Steps and Goals of `scenario` in the format of Maester's catalog files.
void write_step_catalog(JsonWriter& out, const Scenario& scenario);

}  // namespace conform
