#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/step_computation.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/simulated_result.hpp"

namespace conform::testing {
namespace {

using MergedJson = nlohmann::ordered_json;

/// Two parts with one step, which has the tests T.1 and T.2 and a measure. Part N runs only T.N.
class MergedSteps : public ::testing::Test {
 protected:
  MergedSteps() {
    const Scenario run{.tests = {{.id = "T.1", .steps = {"entra.a"}}, {.id = "T.2", .steps = {"entra.a"}}},
                       .steps = {{.id = "entra.a", .measure = MeasureSpec{"share", 50, 1, 2}}},
                       .version = SchemaVersion::V2_2};
    first = second = run;
    first.command.selectors(SelectorName::TestId) = {"T.1"};
    second.command.selectors(SelectorName::TestId) = {"T.2"};
  }

  static MergedJson merge_texts(const std::vector<std::string>& texts) {
    const InMemoryParts loaded(texts);
    return MergedJson::parse(to_json_line([&](JsonWriter& out) { write_merged_result(out, loaded.parts); }));
  }

  MergedJson merge_parts() const { return merge_texts({serialize_result(first), serialize_result(second)}); }

  Scenario first, second;
};

TEST_F(MergedSteps, StatusFollowsTheRowsOfAllParts) {
  second.tests[1].behavior = TestBehavior::Fails;
  const MergedJson step = merge_parts()["Steps"][0];
  EXPECT_EQ(step["Status"], "NotDone");
  EXPECT_EQ(step["Tests"].dump(),
            R"([{"Id":"T.1","Result":"Passed","ReasonCode":null},{"Id":"T.2","Result":"Failed","ReasonCode":null}])");
}

TEST_F(MergedSteps, MeasureIsFromTheFirstPartThatReadIt) {
  second.steps[0].measure->count = 0;
  EXPECT_EQ(merge_parts()["Steps"][0]["Measure"]["Count"], 1);
  first.steps[0].measure->error = MeasureCode::PermissionNotGranted;
  EXPECT_EQ(merge_parts()["Steps"][0]["Measure"]["Objects"].size(), 2);
  second.steps[0].measure->error = MeasureCode::MeasureError;
  EXPECT_EQ(merge_parts()["Steps"][0]["Reason"], "PermissionNotGranted");
}

TEST_F(MergedSteps, MeasureConfigurationIsThatOfTheFirstPart) {
  first.steps[0].measure->error = MeasureCode::MeasureError;
  second.config.minimum_shares = {{"share", 60}};
  EXPECT_EQ(merge_parts()["Steps"][0]["Measure"]["Met"], true);
  first.config.minimum_shares = {{"share", 51}};
  EXPECT_EQ(merge_parts()["Steps"][0]["Measure"]["Met"], false);
  first.config.measures_enabled = false;
  EXPECT_EQ(merge_parts()["Steps"][0]["Measure"].dump(),
            R"({"Key":"share","Count":null,"Total":null,"Share":null,"MinimumShare":51,"Met":null,"ReadAt":null,)"
            R"("Caveat":null,"ObjectCount":null,"Objects":[],"ReasonCode":"MeasureOff"})");
}

TEST_F(MergedSteps, ConditionIsEvaluatedForTheFirstPartEvenIfItLacksTheStep) {
  first.command.selectors(SelectorName::TestId) = {"NONE.*"};
  first.context.hybrid_identity = false;
  second.context.hybrid_identity = true;
  second.steps[0].only_when = {"hybrid-identity"};
  EXPECT_EQ(merge_parts()["Steps"][0]["Reason"], "ConditionNotMet");
}

TEST_F(MergedSteps, EarlierIsKeptOnlyForAStepThatNoPartChecked) {
  for (Scenario* part : {&first, &second}) {
    part->steps = {{.id = "entra.a", .required = {"entra.b"}}, {.id = "entra.b"}};
    part->tests.push_back({.id = "T.3", .steps = {"entra.b"}});
  }
  second.has_previous = true;
  EXPECT_EQ(merge_parts()["Steps"][0]["Earlier"]["File"], "TestResults-earlier.json");
  first.command.selectors(SelectorName::TestId) = {"T.3"};
  EXPECT_EQ(merge_parts()["Steps"][0]["Id"], "entra.b");
  EXPECT_EQ(merge_parts()["Steps"][0]["Earlier"], nullptr);
}

TEST_F(MergedSteps, KnownTestWithoutARowStaysListedUntilAPartHasIt) {
  MergedJson partial = MergedJson::parse(serialize_result(first));
  partial["Tests"].erase(1);
  partial["Steps"][0]["Tests"][1]["ReasonCode"] = "NotInRun";
  EXPECT_EQ(merge_texts({partial.dump()})["Steps"][0]["Tests"], partial["Steps"][0]["Tests"]);
  EXPECT_EQ(merge_texts({partial.dump(), serialize_result(second)})["Steps"], merge_parts()["Steps"]);
}

TEST(TestPriority, WeighsSeverityEaseTechniquesAndRequirements) {
  const std::vector<std::string_view> techniques{"T1", "None", "T2", "T3", "T4"};
  EXPECT_DOUBLE_EQ(compute_test_priority({"Critical", "Low", "High", techniques, 2}), 16 + 3 + 0 + 0.9 + 0.4);
  EXPECT_DOUBLE_EQ(compute_test_priority({}), 8 + 1.5 + 1.5);
}

}  // namespace
}  // namespace conform::testing
