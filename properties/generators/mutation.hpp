#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "validators/model/applicability_check.hpp"
#include "validators/reference/scenario.hpp"

// The small edits from which cases for the applicability checks are built. Each edit targets one test. Edits can cancel
// each other, so callers must evaluate the resulting scenario with the reference model.
namespace conform {

using ScenarioEdit = std::function<void(Scenario&, TestSpec&)>;

enum class MutationKind : std::uint8_t {
  Failing,      ///< The check fails.
  Passing,      ///< The check has relevant input, and passes.
  Unspecified,  ///< The specification does not define the outcome of the check.
  Toggle,       ///< Overrides, enables or disables one check, and must not affect the others.
};

struct Mutation {
  ApplicabilityCheck check;
  MutationKind kind;
  ScenarioEdit apply;
};

/// Returns all mutations in check order. The first failing mutation of a check is its simplest.
const std::vector<Mutation>& get_all_mutations();
std::vector<const Mutation*> get_failing_mutations(ApplicabilityCheck check);

/// Returns a scenario without tests, with the tenant context that the mutations assume.
Scenario make_base_scenario();

/// The checks that reject every test that the configuration does not select. A mutation that makes one of them fail for
/// one test also makes it fail for the other tests of the scenario.
inline constexpr std::array selecting_checks{ApplicabilityCheck::Unlisted, ApplicabilityCheck::TestId,
                                             ApplicabilityCheck::Attributes, ApplicabilityCheck::IncludeTag};

/// Returns the results of the checks for each test in a dry run of `scenario`.
std::vector<CheckResults> evaluate_checks(const Scenario& scenario);

/// Removes the Product of `test` from its RelatedProduct. Maester rejects a test that repeats it as InvalidMetadata.
void remove_repeated_product(TestSpec& test);
/// Removes the tests for which `predicate` is true, and the packs that have no test left.
void remove_tests(Scenario& scenario, const std::function<bool(const TestSpec&)>& predicate);

/// Edits `scenario` and `test` so that `check` passes for `test`.
void repair_check(ApplicabilityCheck check, Scenario& scenario, TestSpec& test);

}  // namespace conform
