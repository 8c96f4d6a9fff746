#include <format>
#include <string>
#include <vector>

#include "properties/testing/run_generators.hpp"
#include "validators/check/validate_file.hpp"
#include "validators/reference/sample_steps.hpp"
#include "validators/reference/simulated_result.hpp"
#include "validators/testing/generators.hpp"

namespace conform::testing {
namespace {

RC_GTEST_PROP(SimulatedResult, HasNoError, ()) {
  Scenario scenario = build_scenario(*generate_run().as("run"));
  scenario.command.dry_run = *generate_flag(20).as("-DryRun");
  scenario.config.errors_as_failures = *generate_flag().as("ErrorsAsFailures");
  scenario.pester_installed = !*generate_flag(20).as("Pester is missing");
  scenario.has_previous = *generate_flag(20).as("has Previous");
  scenario.is_late_build = *generate_flag().as("late build");
  if (*generate_flag().as("schema 2.2")) {
    add_sample_steps(scenario);
    scenario.command.include_prerequisites = *generate_flag().as("-IncludePrerequisites");
    if (*generate_flag(30).as("-Step")) scenario.command.selectors(SelectorName::Step) = {"entra.example-en*"};
    scenario.config.measures_enabled = !*generate_flag(20).as("measures are disabled");
  }

  const ValidatedFile file = validate_source(Source::from_bytes("result.json", serialize_result(scenario)), {});
  std::vector<std::string> errors;
  for (const Finding& finding : file.findings.get_items()) {
    if (finding.severity == Severity::Error)
      errors.push_back(std::format("{} at {}: {}", finding.rule->id, finding.pointer, finding.message));
  }
  RC_ASSERT(errors == std::vector<std::string>());
  RC_ASSERT(file.results.size() == 1U);
}

}  // namespace
}  // namespace conform::testing
