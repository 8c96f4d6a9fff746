#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "runner/testing/readers_fixture.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

// Changed results, the mapping of tags and blocks, renamed ids and the forecast.
namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class ReadersUpgrade : public Readers {
 protected:
  Json run_forecast(std::vector<std::string> arguments) const {
    workspace_.write_text("old.json", old_result_.dump());
    arguments.insert(arguments.begin(), {"old.json", "--legacy-tables", tables_});
    return run_readers_json(workspace_, arguments);
  }

  Json compare_results(const std::vector<std::string>& arguments) const {
    workspace_.write_text("old.json", old_result_.dump());
    workspace_.write_text("new.json", new_result_.dump());
    return run_comparison(arguments);
  }

  Json old_result_ = Json::parse(read_example("maester-2.2.json"));
  Json new_result_ = Json::parse(read_example("run.json"));
  std::string tables_ = (get_source_directory() / "fixtures/legacy-tables").string();
};

TEST_F(ReadersUpgrade, ChangesAreGroupedByTransitionAndReasonCodeWithLostVerdictsFirst) {
  old_result_["Tests"][0]["Result"] = "Failed";
  old_result_["Tests"][3]["Result"] = "Passed";
  old_result_["Tests"][4]["Result"] = "Passed";
  EXPECT_EQ(compare_results({})["transitions"], Json::parse(R"([
    {"before": "Passed", "now": "Skipped", "reasonCode": "ServiceNotConnected", "verdictLost": true, "count": 1,
     "ids": ["MT.1050"]},
    {"before": "Passed", "now": "NotRun", "reasonCode": "Preview", "verdictLost": true, "count": 1, "ids": ["MT.1020"]},
    {"before": "Failed", "now": "Passed", "reasonCode": null, "verdictLost": false, "count": 1, "ids": ["MT.1001"]},
    {"before": "Error", "now": "Passed", "reasonCode": null, "verdictLost": false, "count": 1, "ids": ["SITE.1"]}])"));
}

TEST_F(ReadersUpgrade, FailureThatBecomesAnErrorIsTheCauseOfAPassingBuild) {
  new_result_["Tests"][2].update({{"Result", "Error"}, {"ReasonCode", "TestError"}});
  new_result_.update({{"Result", "Passed"}, {"FailedCount", 0}});
  const Json report = compare_results({"--reader", "github-action"});
  EXPECT_THAT(collect_messages(report), ElementsAre("1 test lost its verdict: Failed to Error (TestError)"));
  EXPECT_THAT(report["findings"][0]["details"]["builds"], HasSubstr("gated on Result changes from failing to passing"));
  EXPECT_EQ(report["builds"][0]["drifts"], true);
}

TEST_F(ReadersUpgrade, FilterCountsAreThoseOfTheWholeFile) {
  EXPECT_THAT(
      compare_results({"--filter", "Result=Passed"})["remarks"].dump(),
      HasSubstr("Result=Passed selected 1 test (0 failed) in the --before result, and now selects 4 (0 failed)"));
}

TEST_F(ReadersUpgrade, SummaryOfASurveyStartsWithTheDrift) {
  const Json report = compare_results({});
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_THAT(report["summary"], StartsWith("3 readers drift; "));
}

TEST_F(ReadersUpgrade, MappingHasEveryTagAndBlock) {
  for (int i = 0; i < 200; ++i) old_result_["Tests"][4]["Tag"].push_back(std::format("Topic{}", i));
  const Json mappings = compare_results({"--key", "Id"})["mappings"];
  // 2 blocks, 3 shared tags, 6 tags that are ids, and the added tags.
  EXPECT_EQ(mappings.size(), 211);
  EXPECT_EQ(mappings[0], Json::parse(R"({"field": "Block", "old": "Maester/Entra", "new": "Entra ID",
                                         "replacement": "Product=entra", "exact": true, "count": 4})"));
  EXPECT_EQ(find_first_by_member(mappings, "old", "Topic199")["replacement"], "Product=teams");
  EXPECT_EQ(find_first_by_member(mappings, "old", "MT.1001")["replacement"], "Id=MT.1001");
}

TEST_F(ReadersUpgrade, ReplacementCanHaveTwoConditions) {
  for (Json& row : new_result_["Tests"])
    row.update({{"Feature", nullptr},
                {"Area", nullptr},
                {"Severity", row["Id"] == "MT.1003" || row["Id"] == "MT.1020" ? "Low" : "High"}});
  for (const int row_index : {0, 1}) old_result_["Tests"][row_index]["Tag"].push_back("Core");
  EXPECT_THAT(collect_messages(compare_results({"--filter", "Tag=Core"})),
              ElementsAre(HasSubstr("use Product=entra && Severity=High, which selects the same tests")));
}

TEST_F(ReadersUpgrade, Schema22ResultHasTheSameFindings) {
  const std::vector<std::string> expected_messages = collect_messages(compare_results({"--reader", "maester-csv"}));
  new_result_["SchemaVersion"] = "2.2";
  for (Json& row : new_result_["Tests"]) row["Step"] = Json::array({"entra.mfa"});
  const Json report = compare_results({"--reader", "maester-csv"});
  EXPECT_EQ(report["judged"][0]["form"], "schema 2.2 result");
  EXPECT_EQ(collect_messages(report), expected_messages);
  EXPECT_EQ(compare_results({"--filter", "Id=*", "--now", "step=entra.*"})["verdict"], "pass");
}

TEST_F(ReadersUpgrade, RenamedIdIsPairedAndListed) {
  old_result_["Tests"][0]["Id"] = "old.1";
  const Json report = compare_results({"--key", "Id", "--legacy-tables", tables_});
  EXPECT_THAT(collect_messages(report), ElementsAre(HasSubstr("renamed old.1 to MT.1001")));
  EXPECT_EQ(report["readers"][0]["historyKeys"], Json::parse(R"([
    {"testId": "MT.1001", "key": "Id", "old": ["old.1"], "new": ["MT.1001"], "renamedFrom": "old.1"}])"));
  EXPECT_EQ(report["ids"]["renamed"], Json::parse(R"([{"old": "old.1", "new": "MT.1001"}])"));
  EXPECT_EQ(report["ids"]["lost"], Json::array());
}

TEST_F(ReadersUpgrade, IdThatWasMergedIntoAnExistingTestIsLost) {
  old_result_["Tests"][1]["Id"] = "OLD.1";
  for (const Json& report :
       {compare_results({"--key", "Id", "--legacy-tables", tables_}), run_forecast({"--key", "Id"})}) {
    EXPECT_EQ(report["ids"]["lost"], Json::array({"OLD.1"}));
    EXPECT_THAT(report["findings"][0]["details"]["changes"], HasSubstr("renamed OLD.1 to MT.1001"));
  }
}

TEST_F(ReadersUpgrade, ForecastReplacesEachTagOfAFilter) {
  const Json report = run_forecast({"--filter", "Tag=entra && Result=Failed"});
  EXPECT_EQ(report["forecast"], true);
  EXPECT_THAT(report["summary"], StartsWith("1 reader is forecast to drift"));
  EXPECT_THAT(collect_messages(report),
              ElementsAre(AllOf(HasSubstr("is forecast to select 0"), HasSubstr("Product=entra && Result=Failed"))));
}

TEST_F(ReadersUpgrade, ForecastKeepsTheTagsOfCustomTestsAndInstances) {
  old_result_["Tests"][0].update({{"Id", "MT.1010.alpha"}, {"Tag", {"MT.1010", "Recommendation", "alpha"}}});
  for (const char* filter : {"Tag=Site", "Tag=alpha", "Block=Site", "Severity=High"})
    EXPECT_EQ(run_forecast({"--filter", filter})["verdict"], "pass") << filter;
  for (const char* filter : {"Tag=MT.1010", "Tag=Recommendation", "Block=Maester/*"})
    EXPECT_EQ(run_forecast({"--filter", filter})["verdict"], "fail") << filter;
}

TEST_F(ReadersUpgrade, ForecastListsRenamedAndRetiredIds) {
  EXPECT_EQ(run_forecast({"--key", "Id"})["verdict"], "pass");
  old_result_["Tests"][0]["Id"] = "OLD.1";
  old_result_["Tests"][1]["Id"] = "OLD.2";
  const Json report = run_forecast({"--key", "Id"});
  EXPECT_EQ(report["readers"][0]["historyKeys"][0]["new"], Json::array({"MT.1001"}));
  EXPECT_THAT(find_first_by_member(report["findings"], "rule", "id-lost")["details"]["changes"],
              HasSubstr("retired OLD.2"));
}

TEST_F(ReadersUpgrade, ForecastPredictsThatAThrownErrorOfABuiltInTestStopsFailingTheBuild) {
  old_result_["Tests"][1]["Result"] = "Error";
  old_result_["FailedCount"] = 0;
  EXPECT_THAT(collect_messages(run_forecast({"--reader", "github-action"})),
              ElementsAre(StartsWith("forecast: a build gated on Result changes from failing to passing")));
  old_result_["Tests"][1]["Id"] = "SITE.2";
  EXPECT_EQ(run_forecast({"--reader", "github-action"})["verdict"], "pass");
}

TEST_F(ReadersUpgrade, ForecastPredictsTheNamesOfXmlCases) {
  workspace_.write_text("old.xml", read_example("maester-2.2.nunit.xml"));
  const Json keys = run_forecast({"--xml", "old.xml", "--reader", "azure-devops"})["readers"][0]["historyKeys"];
  EXPECT_EQ(find_first_by_member(keys, "testId", "MT.1001")["new"], Json::array({"(unknown)"}));
}

TEST_F(ReadersUpgrade, ForecastDoesNotRunACommand) {
  EXPECT_EQ(run_forecast({"--", "cat", "{}"})["verdict"], "unjudged");
}

}  // namespace
}  // namespace conform::testing
