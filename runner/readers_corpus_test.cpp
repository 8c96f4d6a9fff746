#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "runner/testing/readers_fixture.hpp"
#include "validators/testing/corpus.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using StringList = std::vector<std::string>;
using ::testing::HasSubstr;

/// A jq program that converts a 2.x result to what Maester 3.0 would write according to the specification. $model is a
/// schema 2.1 result that supplies the added members.
constexpr std::string_view upgrade_program = R"(
  def tagged($names): first(.Tag[] | select(IN($names[]))) // null;
  . as $old | $model[0] + {Result, Tests: [.Tests[] | $model[0].Tests[1] + . + {
      Source: (tagged(["CISA", "CIS", "EIDSCA", "ORCA"]) // "Maester"),
      Benchmark: (tagged(["L1", "L2"]) | if . then $model[0].Tests[0].Benchmark + {Level: .} else null end),
      Block: (if tagged(["EXO", "MS.EXO"]) then "Exchange Online" else "Entra ID" end),
      ReasonCode: ({Error: "TestError", Skipped: "TestSkipped", NotRun: "NotSelected"}[.Result] // ""),
      ErrorRecord: (if .Result == "Error" then .ErrorRecord else [] end),
      ResultDetail: ($model[0].Tests[1].ResultDetail + .ResultDetail), Tag: [], ScriptBlock: ""}]}
  | .FailedCount = $old.FailedCount | .Result = (if .FailedCount > 0 then "Failed" else "Passed" end))";

class UpgradedCorpus : public Corpus {
 protected:
  void write_result_pair(const std::string& name, const std::string& edit = ".") {
    workspace_.write_text("published.json", read_file(get_path("v2.0/published/" + name)));
    workspace_.write_text("model.json", read_example("run.json"));
    workspace_.write_text("upgrade.jq", upgrade_program);
    workspace_.write_text("edit.jq", edit);
    const ProgramRun run = workspace_.run_shell(
        "jq -f edit.jq published.json >old.json && jq --slurpfile model model.json -f upgrade.jq old.json >new.json");
    ASSERT_EQ(run.exit_code, 0) << run.err;
  }

  /// Returns the number of rows of the 2.x result that satisfy the jq expression `condition`, and expects at least one.
  std::string count_rows(const std::string& condition) const {
    workspace_.write_text("count.jq", "[.Tests[] | select(" + condition + ")] | length");
    const std::string number(trim(workspace_.run_shell("jq -f count.jq old.json").out));
    EXPECT_GT(std::stoi(number), 0) << condition;
    return number;
  }

  Json find_finding(const std::string& rule, StringList arguments) const {
    arguments.insert(arguments.begin(), {"new.json", "--before", "old.json"});
    return find_first_by_member(run_readers_json(workspace_, arguments)["findings"], "rule", rule);
  }

  Workspace workspace_;
};

TEST_F(UpgradedCorpus, FilterGroupAndKeyCountsMatchJq) {
  write_result_pair("maester-aitools.json");
  const std::string cisa = R"(any(.Tag[]; . == "CISA"))";
  const std::string test_count = count_rows(cisa);
  EXPECT_EQ(find_finding("filter-drifts", {"--filter", "Tag=cisa"})["message"],
            "Tag=cisa selected " + test_count + " tests (" + count_rows(cisa + R"( and .Result == "Failed")") +
                " failed) in the --before result, and now selects 0 (0 failed); " + test_count +
                " shared tests differ; use Source=CISA, which selects the same tests");
  EXPECT_THAT(find_finding("filter-drifts", {"--filter", "Tag=L1"})["message"], HasSubstr("use Benchmark.Level=L1"));
  EXPECT_EQ(find_finding("filter-drifts", {"--filter", "Tag=MS.*"})["count"].dump(),
            count_rows(R"(any(.Tag[]; startswith("MS.")))"));
  EXPECT_EQ(find_finding("content-lost", {"--reader", "maester-csv"})["count"].dump(),
            count_rows(R"(any(.ErrorRecord[]; .Exception.Message? // "" | length > 0))"));
  const Json history = find_finding("history-restarts", {"--key", "Block,Name"});
  EXPECT_EQ(history["count"].dump(), count_rows("true"));
  EXPECT_THAT(history["details"]["changes"],
              HasSubstr(R"("CISA" is now "Exchange Online" ()" +
                        count_rows(R"(.Block == "CISA" and any(.Tag[]; . == "MS.EXO"))")));
  const Json updated_filter_report = run_readers_json(
      workspace_, {"new.json", "--before", "old.json", "--filter", "Tag=CISA", "--now", "Source=CISA"});
  EXPECT_EQ(updated_filter_report["verdict"], "pass");
  EXPECT_EQ(updated_filter_report["ids"]["shared"].dump(),
            trim(workspace_.run_shell("jq '[.Tests[].Id | ascii_downcase] | unique | length' old.json").out));
}

TEST_F(UpgradedCorpus, ThrownErrorsStopFailingTheBuild) {
  write_result_pair("maester-ad-230529.json", R"(del(.Tests[] | select(.Result == "Failed")) | .FailedCount = 0)");
  const Json gate = find_finding("thrown-error-gate", {"--reader", "github-action"});
  EXPECT_EQ(gate["count"].dump(), count_rows(R"(.Result == "Error" and .ResultDetail.TestSkipped != "Error")"));
  EXPECT_THAT(gate["message"], HasSubstr("a build gated on Result changes from failing to passing:"));
}

}  // namespace
}  // namespace conform::testing
