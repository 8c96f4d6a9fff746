#pragma once

#include <cstddef>
#include <vector>

#include "properties/generators/random_source.hpp"
#include "validators/reference/scenario.hpp"

namespace conform {

/// Returns plans that together have a test for each mutation, for each pair of checks failing together, and for each
/// failing check combined with each toggle mutation.
std::vector<Scenario> make_systematic_plans(RandomSource& random);
/// Returns the number of tests of a random case, from 1 to 24.
std::size_t draw_test_count(RandomSource& random);
/// Returns a plan of `test_count` native tests with up to three mutations each.
Scenario make_random_plan(RandomSource& random, std::size_t test_count);

/// Returns schema 2.2 plans for the selector Step, and for IncludePrerequisites with each relation and each check.
std::vector<Scenario> make_step_plans();
/// Makes `plan` a schema 2.2 plan with random steps, which it may select with Step and IncludePrerequisites.
void add_random_steps(Scenario& plan, RandomSource& random);

/// Returns a scenario whose tests also execute. It may contain families, Pester tests, packs, and text that needs
/// escaping.
Scenario make_random_run(RandomSource& random);
/// Returns scenarios that together cover every reason code of a non-dry run and every test return value. Unless
/// `is_packed`, each has a single test.
std::vector<Scenario> make_systematic_runs(bool is_packed = true);

/// Each of these returns two scenarios whose sizes exceed those of published results: one with long texts and lists,
/// and one with at least 1,000 tests.
std::vector<Scenario> make_large_runs();
std::vector<Scenario> make_large_plans();

}  // namespace conform
