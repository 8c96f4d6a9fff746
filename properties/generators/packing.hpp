#pragma once

#include <optional>
#include <span>
#include <vector>

#include "properties/generators/mutation.hpp"

// A request to a real producer takes seconds, so the systematic cases put many independent tests into one scenario.
namespace conform {

/// One test, and the configuration that gives it its purpose.
struct Probe {
  /// The checks under test. The probe shares a scenario only with probes that agree on the inputs of these checks.
  std::vector<ApplicabilityCheck> checks;
  /// Applied in order to a default test in the base scenario.
  std::vector<ScenarioEdit> edits;
  /// If set, the required value of ConfigSpec::omits_defaults.
  std::optional<bool> omits_defaults;
};

/// Returns the results of the checks for the test of `probe` in a scenario of its own.
CheckResults evaluate_probe(const Probe& probe);

/// Returns few scenarios that together have one test per probe. Each check has the same result for that test as in
/// `evaluate_probe`.
std::vector<Scenario> pack_probes(std::span<const Probe> probes);

}  // namespace conform
