#pragma once

#include <rapidcheck.h>

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "validators/reference/scenario.hpp"

// Generators of runs for the properties of the reference model. They produce short descriptions, which RapidCheck
// shrinks and prints, and from which `build_scenario` builds the input of the model.
namespace conform::testing {

struct TestDescription {
  /// The test's ID is ORG.`number`.
  int number = 1;
  /// If true, -ExcludeTestId names the test.
  bool is_excluded = false;
  bool is_pester = false;
  bool is_family = false;
  TestBehavior behavior = TestBehavior::Passes;
  /// The behavior of each instance of a family.
  std::vector<TestBehavior> instances;
  /// Indexes into `get_all_mutations()`. A Pester-format test has none.
  std::vector<std::size_t> mutation_indexes;
};

struct RunDescription {
  /// No two tests have the same number.
  std::vector<TestDescription> tests;
};

std::ostream& operator<<(std::ostream& out, const RunDescription& run);

/// Generates a run of native and Pester-format tests and families, with any configuration that `certify` can produce.
rc::Gen<RunDescription> generate_run();
/// Generates one to four runs that draw their tests from the same five IDs, so that their rows often collide.
rc::Gen<std::vector<RunDescription>> generate_overlapping_runs();

/// Every test of the scenario has the title `title`.
Scenario build_scenario(const RunDescription& run, const std::string& title = "A check");

}  // namespace conform::testing
