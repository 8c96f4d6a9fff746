#include "validators/reference/planner.hpp"

#include <gtest/gtest.h>

#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/reference/simulated_result.hpp"
#include "validators/reference/simulated_run.hpp"

namespace conform::testing {
namespace {

using OutcomesById = std::map<std::string, std::string>;

/// Maps the Id of each row to its ReasonCode, or else to its Result.
OutcomesById simulate_outcomes(const Scenario& scenario) {
  OutcomesById outcomes;
  const SimulatedRun run(scenario);
  for (const SimulatedRow& row : run.get_rows())
    outcomes[row.id] = row.reason ? get_name(*row.reason) : get_name(row.result);
  return outcomes;
}

/// The test T.GOAL names a step that has the prerequisites entra.near and entra.far.
Scenario make_step_scenario() {
  return {.tests = {{.id = "T.GOAL", .steps = {"entra.unlisted", "entra.goal"}}},
          .steps = {{.id = "entra.goal", .required_one_of = {{"entra.near"}}, .conflicts = {"entra.rival"}},
                    {.id = "entra.near", .recommended_first = {"entra.far"}},
                    {.id = "entra.far"},
                    {.id = "entra.rival"}}};
}

TEST(Planner, ExcludeProductMatchesRelatedProductsAndOverridesTestId) {
  Scenario scenario{.tests = {{.id = "T.1", .product = "teams"},
                              {.id = "T.2", .product = "entra", .related_products = {"teams"}},
                              {.id = "T.3"}}};
  scenario.config.selectors(SelectorName::ExcludeProduct) = {"*s"};
  scenario.command.selectors(SelectorName::TestId) = {"T.1", "T.3"};
  EXPECT_EQ(simulate_outcomes(scenario),
            (OutcomesById{{"T.1", "ExcludedByProduct"}, {"T.2", "ExcludedByProduct"}, {"T.3", "Passed"}}));
}

TEST(Planner, StepSelectsOnlyNativeTestsThatNameIt) {
  Scenario scenario = make_step_scenario();
  scenario.tests.push_back({.id = "T.NEAR", .steps = {"entra.near"}});
  scenario.tests.push_back({.id = "T.PESTER", .format = RowFormat::Pester, .steps = {"entra.goal"}});
  scenario.config.selectors(SelectorName::Step) = {"entra.near"};
  scenario.command.selectors(SelectorName::Step) = {"ENTRA.G*"};
  EXPECT_EQ(simulate_outcomes(scenario),
            (OutcomesById{{"T.GOAL", "Passed"}, {"T.NEAR", "NotSelected"}, {"T.PESTER", "NotSelected"}}));
}

TEST(Planner, PrerequisitesSkipTheSelectorsButNotTheExclusions) {
  Scenario scenario = make_step_scenario();
  scenario.tests.append_range(std::vector<TestSpec>{
      {.id = "T.PREVIEW", .lifecycle = Lifecycle::Preview, .long_running = true, .steps = {"entra.far"}},
      {.id = "T.FAMILY", .steps = {"entra.near"}, .is_family = true, .instances = {{"a"}}},
      {.id = "T.LONG", .long_running = true, .steps = {"entra.near"}, .is_family = true},
      {.id = "T.EXCLUDED", .product = "teams", .steps = {"entra.near"}},
      {.id = "T.RIVAL", .steps = {"entra.rival"}},
      {.id = "T.SIBLING", .steps = {"entra.goal"}}});
  scenario.command = {.include_prerequisites = true};
  scenario.command.selectors(SelectorName::TestId) = {"T.GOAL"};
  scenario.command.selectors(SelectorName::ExcludeProduct) = {"teams"};
  EXPECT_EQ(simulate_outcomes(scenario), (OutcomesById{{"T.GOAL", "Passed"},
                                                       {"T.PREVIEW", "Passed"},
                                                       {"T.FAMILY.a", "Passed"},
                                                       {"T.LONG", "LongRunning"},
                                                       {"T.EXCLUDED", "ExcludedByProduct"},
                                                       {"T.RIVAL", "NotSelected"},
                                                       {"T.SIBLING", "NotSelected"}}));
}

TEST(Planner, SkippedTestsAddPrerequisitesAndExcludedTestsDoNot) {
  Scenario scenario = make_step_scenario();
  scenario.tests.push_back({.id = "T.NEAR", .steps = {"entra.near"}});
  scenario.config.include_prerequisites = true;
  scenario.config.selectors(SelectorName::TestId) = {"T.GOAL"};
  scenario.tests[0].services = {"Teams"};
  EXPECT_EQ(simulate_outcomes(scenario), (OutcomesById{{"T.GOAL", "ServiceNotConnected"}, {"T.NEAR", "Passed"}}));
  scenario.config.selectors(SelectorName::ExcludeTestId) = {"T.GOAL"};
  EXPECT_EQ(simulate_outcomes(scenario), (OutcomesById{{"T.GOAL", "ExcludedById"}, {"T.NEAR", "NotSelected"}}));
}

TEST(Planner, SelectedPackRunsItsPreviewTestsAndTurnsOtherPacksOff) {
  const Scenario scenario{
      .tests = {{.id = "MP.A.1", .suite = "Alpha", .pack = "example.a", .lifecycle = Lifecycle::Preview},
                {.id = "MP.B.1", .pack = "example.b"}},
      .packs = {{"example.a", "A"}, {"example.b", "B"}}};
  const auto select = [&](SelectorName name, const std::string& value, bool is_configured = false) {
    Scenario selected = scenario;
    (is_configured ? selected.config.selectors : selected.command.selectors)(name) = {value};
    return simulate_outcomes(selected);
  };
  using enum SelectorName;
  EXPECT_EQ(select(Pack, "example.a"), (OutcomesById{{"MP.A.1", "Passed"}}));
  EXPECT_EQ(select(TestId, "MP.A.*"), (OutcomesById{{"MP.A.1", "Passed"}}));
  EXPECT_EQ(select(TestId, "MP.A.*", true), (OutcomesById{{"MP.A.1", "Preview"}, {"MP.B.1", "NotSelected"}}));
  EXPECT_EQ(select(Suite, "Alpha"), (OutcomesById{{"MP.A.1", "Passed"}, {"MP.B.1", "NotSelected"}}));
  EXPECT_EQ(select(Suite, "Al*"), (OutcomesById{{"MP.A.1", "Preview"}, {"MP.B.1", "NotSelected"}}));
}

TEST(Planner, ParameterComesFromTheInstanceThenTheFamilyThenTheGlobalSetting) {
  Scenario scenario{
      .tests = {{.id = "T.1",
                 .parameters = {{.name = "A", .setting = "Days"}, {"B"}, {.name = "C", .setting = "Days"}, {"D"}},
                 .is_family = true,
                 .instances = {{"x"}}}},
      .config = {.settings = {{.id = "T.1", .parameters = {{"A", 1}, {"B", 2}}},
                              {.id = "T.1.x", .parameters = {{"a", 3}}}},
                 .global_settings = {{"Days", 4}}},
      .is_late_build = true};
  std::string parameters;
  const nlohmann::json result = nlohmann::json::parse(serialize_result(scenario));
  for (const nlohmann::json& item : result["Tests"][0]["Parameters"])
    parameters += std::format("{} {} {}; ", item["Value"].dump(), item["Source"].dump(), item["Setting"].dump());
  EXPECT_EQ(parameters, R"(3 "Config" "Days"; 2 "Config" null; 4 "Setting" "Days"; 0 "Default" null; )");

  scenario.config.global_settings["Days"] = 366;
  EXPECT_EQ(simulate_outcomes(scenario), (OutcomesById{{"T.1", "InvalidConfiguration"}}));
}

}  // namespace
}  // namespace conform::testing
