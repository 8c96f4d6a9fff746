#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "runner/testing/readers_fixture.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

// Tests `readers` with a user's reader command.
namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;
using ::testing::Not;

TEST_F(Readers, InputModifiedWhileTheCommandRunsDoesNotAffectTheReport) {
  for (const char* name : {"new.json", "old.json"})
    workspace_.write_text(name, workspace_.read_text(name) + std::string(1 << 20, ' '));
  EXPECT_EQ(run_script_reader(R"(echo "$1" >path; : >new.json; : >old.json; jq .TotalCount "$1")")["verdict"], "pass");
  EXPECT_FALSE(std::filesystem::exists(trim(workspace_.read_text("path"))));
}

TEST_F(Readers, BisectionReportsExactlyTheResponsibleFields) {
  EXPECT_THAT(
      collect_messages(run_script_reader(R"(jq -c '.Tests[] | [.Block, .Suite, .Name]' "$1")")),
      ::testing::UnorderedElementsAre(HasSubstr("because of Tests[].Block,"), HasSubstr("because of Tests[].Suite,")));
  // This reader falls back from a new field to the old one, and both select the same tests.
  const std::string fallback_filter = R"(.Tests[] | select(.Product == "teams" or (.Tag | index("Teams"))) | .Id)";
  EXPECT_EQ(get_reader_verdict(run_script_reader("jq '" + fallback_filter + "' \"$1\""), "command sh"), "fine");
  EXPECT_THAT(collect_messages(run_script_reader("jq '(" + fallback_filter + "), .Blocks[].Name' \"$1\"")),
              ::testing::ElementsAre(HasSubstr("Tests[].Block,")));
}

TEST_F(Readers, OnlyGeneratedCasesShowABreakOnANullTitle) {
  const std::string script = R"(jq '.Tests[].Title | ascii_downcase' "$1")";
  EXPECT_EQ(run_script_reader(script)["verdict"], "pass");
  EXPECT_THAT(
      collect_messages(run_script_reader(script, {"--generated"})),
      ::testing::ElementsAre(::testing::AllOf(HasSubstr("could not be read"), HasSubstr("because of Tests[].Title"))));
}

TEST_F(Readers, GeneratedCasesHaveEveryReasonCode) {
  run_script_reader(R"(jq -r '.Tests[].ReasonCode, if .Partitions then "merged" else "" end' "$1" | tee -a output)",
                    {"--generated"});
  const std::string output = workspace_.read_text("output");
  const Json schema = Json::parse(read_file(get_source_directory() / "schemas/result-2.1.schema.json"));
  for (const Json& code : schema["definitions"]["row"]["properties"]["ReasonCode"]["enum"]) {
    if (code.is_null()) continue;
    EXPECT_TRUE(contains(split(output, '\n'), code.get<std::string>())) << code;
  }
  EXPECT_THAT(output, HasSubstr("merged"));
}

TEST_F(Readers, TemporaryCopiesAreOwnerOnlyAndRemoved) {
  EXPECT_EQ(run_script_reader(R"sh(echo "$1" >path; stat -c %a "$1" "$(dirname "$1")" | tee modes)sh")["verdict"],
            "pass");
  EXPECT_EQ(workspace_.read_text("modes"), "600\n700\n");
  EXPECT_FALSE(std::filesystem::exists(std::filesystem::path(trim(workspace_.read_text("path"))).parent_path()));
}

TEST_F(Readers, TimedOutOrMissingCommandIsReported) {
  const Json report = run_script_reader(R"(! grep -q '"SchemaVersion"' "$1" || sleep 30)", {"--timeout", "0.5"});
  EXPECT_THAT(collect_messages(report),
              ::testing::ElementsAre(HasSubstr("(timed out; increase --timeout) because of SchemaVersion")));
  EXPECT_THAT(collect_messages(run_comparison({"--", "./absent", "{}"})),
              ::testing::ElementsAre(HasSubstr("could not be run")));
}

class ReaderCommand : public Readers {
 protected:
  /// Rewrites the file `name` with the jq filter `filter`.
  void edit_result(const std::string& name, const std::string& filter) const {
    ASSERT_EQ(workspace_.run_shell(std::format("jq '{1}' {0} >edited && mv edited {0}", name, filter)).exit_code, 0);
  }

  /// Returns "RULE POINTER" for each finding that fails.
  static std::vector<std::string> list_failures(const Json& report) {
    std::vector<std::string> failures;
    for (const Json& finding : report["findings"]) {
      if (finding["fails"])
        failures.push_back(finding["rule"].get<std::string>() + ' ' + finding["pointer"].get<std::string>());
    }
    return failures;
  }

  std::vector<std::string> list_jq_failures(const std::string& filter) const {
    return list_failures(run_comparison({"--", "jq", "-c", filter, "{input}"}));
  }
};

TEST_F(ReaderCommand, ControlEqualsTheEarlierResultIfBothHaveTheSameTests) {
  edit_result("new.json", R"(.Tests |= map(select(.Id | IN("MT.1001", "MT.1002"))) | del(.TenantLogos))");
  edit_result("old.json", R"(.Tests |= map(select(.Id | IN("MT.1001", "MT.1002"))))");
  run_script_reader(R"(test -e control || cp "$1" control; echo)");
  const auto read_without_counters = [&](const std::string& name) {
    return workspace_.run_shell("jq -S 'del(.[keys[] | select(endswith(\"Count\"))], .Blocks)' " + name).out;
  };
  EXPECT_THAT(read_without_counters("control"), HasSubstr("TenantLogos"));
  EXPECT_EQ(read_without_counters("control"), read_without_counters("old.json"));
}

TEST_F(ReaderCommand, ValuesThatDifferBetweenAnyTwoRunsFailOnlyIfTheirFormChangesOrTheReaderBreaks) {
  edit_result("new.json", R"(.TotalDuration = "00:07:00")");
  const Json report = run_script_reader(R"(jq '.ExecutedAt, .TotalDuration' "$1")");
  EXPECT_THAT(list_failures(report), IsEmpty());
  EXPECT_THAT(report["remarks"].dump(), HasSubstr("depends on ExecutedAt and TotalDuration"));
  EXPECT_THAT(list_jq_failures(R"(if .CurrentVersion < "3" then 1 else error end)"),
              ElementsAre("command-breaks /CurrentVersion"));
  EXPECT_THAT(list_jq_failures(R"(if .ExecutedAt > "2026-10-27" then 1 else error("stale") end)"), IsEmpty());
  edit_result("new.json", R"(.TotalDuration = "00:07:00.500")");
  EXPECT_THAT(list_jq_failures(".TotalDuration"), ElementsAre("command-drifts /TotalDuration"));
}

TEST_F(ReaderCommand, LostVerdictIsDriftButAChangedVerdictIsNot) {
  const std::string failed_ids = R"([.Tests[] | select(.Result == "Failed").Id])";
  const std::string failed_row = R"((.Tests[] | select(.Id == "MT.1002")))";
  edit_result("new.json", failed_row + R"(.Result = "Passed" | .FailedCount = 0 | .Result = "Passed")");
  EXPECT_THAT(list_jq_failures(failed_ids + ", .FailedCount, .Result"), IsEmpty());
  edit_result("new.json", failed_row + R"(.Result = "Error")");
  for (const std::string& filter : {failed_ids, std::string(".FailedCount")})
    EXPECT_THAT(list_jq_failures(filter), ElementsAre(MatchesRegex("command-drifts /Tests/[0-9]+/Result")));
  EXPECT_THAT(list_jq_failures(".Result"), ElementsAre("command-drifts /Result"));
  edit_result("new.json", "del" + failed_row);
  EXPECT_THAT(list_jq_failures(failed_ids), Contains("command-drifts /Tests"));
}

TEST_F(ReaderCommand, StderrIsComparedAndShownOnlyWithReveal) {
  const std::string script = R"(echo done; ! grep -q '"Product"' "$1" || printf 'secret\377' >&2)";
  const Json report = run_script_reader(script);
  EXPECT_THAT(collect_messages(report), Contains(HasSubstr("different text to stderr because of Tests[].Product")));
  EXPECT_THAT(report["findings"].dump(), Not(HasSubstr("secret")));
  EXPECT_THAT(run_script_reader(script, {"--reveal"})["findings"].dump(), HasSubstr("secret"));
}

TEST_F(ReaderCommand, VaryingStderrIsComparedByItsNumberOfLines) {
  EXPECT_THAT(list_failures(run_script_reader("echo $$ >&2")), IsEmpty());
  EXPECT_THAT(list_failures(run_script_reader(R"(echo $$ >&2; grep '"SchemaVersion"' "$1" >&2; true)")),
              ElementsAre("command-drifts /SchemaVersion"));
}

TEST_F(ReaderCommand, OutputFileIsComparedAndRequired) {
  const auto run_writer = [&](const std::string& script, const std::string& output_argument) {
    return list_failures(run_comparison({"--", "sh", "-c", script, "reader", "{input}", output_argument}));
  };
  EXPECT_THAT(run_writer(R"(jq .TotalCount "$1" >>"$2")", "{out}"), IsEmpty());
  EXPECT_THAT(run_writer(R"(jq .SchemaVersion "$1" >"${2#*=}")", "--csv={out}.csv"),
              ElementsAre("command-drifts /SchemaVersion"));
  EXPECT_THAT(run_writer("echo done", "{out}"), ElementsAre("command-unusable "));
  EXPECT_THAT(run_writer(R"(: >"$2")", "{out}"), ElementsAre("command-silent "));
}

TEST_F(ReaderCommand, BracesOfAnInlineScriptAreNotPlaceholders) {
  EXPECT_THAT(list_failures(run_script_reader(R"(test "{out}{input}" = "{o""ut}{in""put}" && echo same)")), IsEmpty());
  EXPECT_THAT(list_failures(run_comparison({"--", "sh", "-c", "out={input}; jq .TotalCount ${out} >{out}"})),
              IsEmpty());
}

TEST_F(ReaderCommand, PlaceholderThatPowerShellEncodedIsRecognized) {
  for (const char* encoded : {"", "aQBuAHAAdQB0AA=="}) {
    const ProgramRun run =
        workspace_.run({"readers", "new.json", "--", "jq", ".", "-encodedCommand", encoded, "-inputFormat", "xml"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr("quote it, as in '{input}'"));
  }
}

TEST_F(ReaderCommand, BeforeCommandGivesTheExpectedOutput) {
  const auto run_adapted = [&](const std::string& product) {
    return list_failures(
        run_comparison({"--before-command", "jq", "--before-argument=-c", "--before-argument",
                        R"(.ExecutedAt, (.Tests[] | select(.Tag | index("Teams")).Id))", "--", "jq",
                        std::format(R"(.ExecutedAt, (.Tests[] | select(.Product == "{}").Id))", product), "{input}"}));
  };
  EXPECT_THAT(run_adapted("teams"), IsEmpty());
  EXPECT_THAT(run_adapted("entra"), ElementsAre("command-drifts "));
  EXPECT_THAT(collect_messages(run_script_reader("echo", {"--before-command", "./absent"})),
              Contains(HasSubstr("absent could not be run")));
}

}  // namespace
}  // namespace conform::testing
