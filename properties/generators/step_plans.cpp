#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "properties/generators/scenarios.hpp"

namespace conform {
namespace {

/// The request carries the catalog. Its Ids are not in Maester's own, so that no built-in test names them.
std::string make_step_id(std::string_view name) { return std::format("entra.sample-{}", name); }

/// The step "target" has each kind of relation. Each step that ends in "-base" is required only by the step before it.
std::vector<StepSpec> make_plan_catalog() {
  const auto id = make_step_id;
  std::vector<StepSpec> steps{{.id = id("target"),
                               .required = {id("required")},
                               .required_one_of = {{id("either"), id("or")}},
                               .recommended_first = {id("recommended")},
                               .conflicts = {id("conflict")}},
                              {.id = id("dependent"), .required = {id("target")}},
                              {id("either")},
                              {id("or")},
                              {id("recommended")}};
  for (const std::string_view name : {"required", "conflict", "target-2", "skipped", "invalid", "excluded"}) {
    const std::string base_id = id(name) + "-base";
    steps.push_back({.id = id(name), .required = {base_id}});
    steps.push_back({base_id});
  }
  return steps;
}

void add_step_catalog(Scenario& plan) {
  plan.version = SchemaVersion::V2_2;
  plan.steps = make_plan_catalog();
}

TestSpec& add_step_test(Scenario& plan, const Strings& steps) {
  return plan.tests.emplace_back(
      TestSpec{.id = std::format("ORG.{}.12", 100 + plan.tests.size()), .title = "A check", .steps = steps});
}

void fail_check(ApplicabilityCheck check, Scenario& plan, TestSpec& test) {
  get_failing_mutations(check)[0]->apply(plan, test);
}

/// Makes `selector` match `test`.
void select_test(SelectorName selector, Scenario& plan, TestSpec& test) {
  if (selector == SelectorName::Tag) test.tags.push_back(test.id + "-tag");
  if (selector == SelectorName::Feature) test.feature = test.id + "-feature";
  plan.config.selectors(selector).push_back(selector == SelectorName::Tag       ? test.tags.back()
                                            : selector == SelectorName::Feature ? test.feature
                                            : selector == SelectorName::Step    ? test.steps.back()
                                                                                : test.id);
}

Scenario make_step_plan(SelectorName selector, bool includes_prerequisites) {
  using enum ApplicabilityCheck;
  Scenario plan = make_base_scenario();
  add_step_catalog(plan);
  plan.config.include_prerequisites = includes_prerequisites;
  add_step_test(plan, {});
  for (const StepSpec& step : plan.steps) add_step_test(plan, {step.id});
  // Only the last step matches, and the catalog lacks the others.
  select_test(selector, plan, add_step_test(plan, {make_step_id("x"), make_step_id("y"), make_step_id("target")}));
  add_step_test(plan, {make_step_id("x"), make_step_id("required")});
  // A selected test adds its prerequisites if it is skipped or invalid, but not if a tag excludes it.
  for (const auto& [name, check] : {std::pair("skipped", Platform), {"invalid", File}, {"excluded", ExcludedTag}}) {
    TestSpec& test = add_step_test(plan, {make_step_id(name)});
    fail_check(check, plan, test);
    select_test(selector, plan, test);
  }
  for (const ApplicabilityCheck check : {Disabled, ExcludedId, ExcludedProduct, OptIn, Preview, LongRunning,
                                         ExcludedTag, Platform, Service, License, Parameters})
    fail_check(check, plan, add_step_test(plan, {make_step_id("required")}));
  TestSpec& family = add_step_test(plan, {make_step_id("required")});
  family.is_family = family.long_running = true;
  return plan;
}

}  // namespace

std::vector<Scenario> make_step_plans() {
  using enum SelectorName;
  std::vector<Scenario> plans{make_step_plan(Step, false), make_step_plan(Step, false), make_step_plan(TestId, false)};
  plans[1].config.selectors(Step) = {"intune.*", make_step_id("target?2"), make_step_id("requ*")};
  for (const SelectorName selector : {Step, TestId, Feature, Tag}) plans.push_back(make_step_plan(selector, true));
  return plans;
}

void add_random_steps(Scenario& plan, RandomSource& random) {
  add_step_catalog(plan);
  plan.config.include_prerequisites = random.draw_chance(60);
  Strings& selected_steps = plan.config.selectors(SelectorName::Step);
  const bool selects_steps = random.draw_chance(60);
  for (TestSpec& test : plan.tests) {
    // Maester cannot read the steps of a test whose file or pack does not load.
    if (test.file_error == ReasonCode::LoadFailed || !test.pack.empty() || random.draw_chance(15)) continue;
    test.steps = {random.pick_one(plan.steps).id};
    if (selects_steps && random.draw_chance(40)) selected_steps.push_back(test.steps[0]);
  }
}

}  // namespace conform
