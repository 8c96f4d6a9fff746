#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>

#include "reports/testing/report_workspace.hpp"
#include "validators/testing/corpus.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Sarif : public ::testing::Test, public ReportWorkspace {
 protected:
  nlohmann::json read_sarif_run(const std::string& command) const {
    return nlohmann::json::parse(run_shell(command).out)["runs"][0];
  }

  static std::string get_first_uri(const nlohmann::json& sarif_run) {
    return sarif_run.at("/results/0/locations/0/physicalLocation/artifactLocation/uri"_json_pointer);
  }
};

TEST_F(Corpus, SarifIsValidAgainstTheOfficialSchema) {
  const ReportWorkspace workspace;
  workspace.write_text(
      "v.py",
      "import json, sys, jsonschema\nschema, *logs = (json.load(open(name)) for name in sys.argv[1:])\nfor "
      "log in logs: jsonschema.validate(log, schema)\nprint(len(logs))");
  const ProgramRun validated =
      workspace.run_shell(std::string(python) + " v.py " + find_files("json-schema/sarif/*.json")[0] +
                          workspace.write_all_reports("sarif"));
  EXPECT_EQ(validated.out, std::format("{}\n", ReportWorkspace::invocations.size())) << validated.err;
}

TEST_F(Sarif, FingerprintsAreIndependentOfLinesAndFileNames) {
  const auto compute_fingerprint = [&](const std::string& command) {
    return run_shell(command + " --format sarif | jq '.runs[0].results[0].partialFingerprints'").out;
  };
  EXPECT_THAT(compute_fingerprint("$PROGRAM check bad.json"), HasSubstr("maesterConform/v1"));
  EXPECT_EQ(compute_fingerprint("$PROGRAM check bad.json"),
            compute_fingerprint("jq '.FailedCount = 7' run.json | $PROGRAM check -"));
}

TEST_F(Sarif, DeclaresItsSchemaAndLeavesTheLineHashToTheUploadAction) {
  const std::string text = run({"check", "bad.json", "--format", "sarif"}).out;
  EXPECT_EQ(nlohmann::json::parse(text)["$schema"], "https://json.schemastore.org/sarif-2.1.0.json");
  EXPECT_THAT(text, Not(HasSubstr("primaryLocationLineHash")));
}

TEST_F(Sarif, EachCommandHasItsOwnCategory) {
  EXPECT_EQ(read_sarif_run("$PROGRAM check bad.json --format sarif")["automationDetails"]["id"],
            "maester-conform/check/");
  EXPECT_EQ(read_sarif_run("$PROGRAM schema-diff old.json new.json --format sarif")["automationDetails"]["id"],
            "maester-conform/schema-diff/");
}

TEST_F(Sarif, NotesAndAcceptedFindingsAreCountedButOpenNoAlert) {
  const nlohmann::json merged = read_sarif_run("$PROGRAM check merged.json --format sarif");
  EXPECT_TRUE(merged["results"].empty());
  EXPECT_GT(merged["properties"]["notes"], 0);
  const nlohmann::json accepted = read_sarif_run("$PROGRAM check bad.json --write-baseline n.json --format sarif");
  EXPECT_TRUE(accepted["results"].empty());
  EXPECT_EQ(accepted["properties"]["acceptedFindings"], 1);
}

TEST_F(Sarif, DeviationThatFailsTheRunIsAnError) {
  const nlohmann::json sarif_run = read_sarif_run("$PROGRAM generate | $PROGRAM check - --pedantic --format sarif");
  ASSERT_FALSE(sarif_run["results"].empty());
  for (const nlohmann::json& result : sarif_run["results"]) EXPECT_EQ(result["level"], "error");
}

TEST_F(Sarif, LocationIsRelativeToTheRepositoryRoot) {
  run_shell("mkdir -p repo/.git 'repo/a b' repo/sub; cp bad.json 'repo/a b'; ln -s repo link");
  const auto get_uri = [&](const std::string& path) {
    return get_first_uri(read_sarif_run("cd repo/sub; $PROGRAM check --format sarif " + path));
  };
  EXPECT_EQ(get_uri("'./../a b/bad.json'"), "a%20b/bad.json");
  EXPECT_EQ(get_uri("\"$PWD/../a b/bad.json\""), "a%20b/bad.json");
  EXPECT_EQ(get_uri("'../../link/a b/bad.json'"), "a%20b/bad.json");
  EXPECT_EQ(get_uri("../../bad.json"), "external/bad.json");
  EXPECT_EQ(get_uri("- <../../bad.json"), "external/stdin");
}

TEST_F(Sarif, FindingWithoutAFileHasALocation) {
  const nlohmann::json sarif_run = read_sarif_run("$PROGRAM certify --format sarif -- /bin/false");
  EXPECT_EQ(get_first_uri(sarif_run), "external/adapter");
  EXPECT_EQ(sarif_run.at("/results/0/locations/0/physicalLocation/region/startLine"_json_pointer), 1);
}

TEST(SarifLimits, KeepsErrorsAndEveryRuleAndStatesTheOmittedCount) {
  Report report{.command = "check"};
  add_findings(report, "counter", Severity::Warning, 10);
  add_findings(report, "schema-type", Severity::Error, 6000);
  add_findings(report, "row-name", Severity::Error, 1);
  const nlohmann::json sarif_run = nlohmann::json::parse(format_report(report, ReportFormat::Sarif))["runs"][0];
  EXPECT_EQ(sarif_run["results"].size(), 5000);
  EXPECT_EQ(sarif_run["results"].front()["ruleId"], "schema-type");
  EXPECT_EQ(sarif_run["results"].back()["ruleId"], "row-name");
  EXPECT_EQ(sarif_run["properties"]["omittedResults"], 1011);
  EXPECT_THAT(sarif_run["invocations"][0]["toolExecutionNotifications"].dump(), HasSubstr("1011 findings omitted"));
}

TEST(SarifLimits, LongMessagesStayUnderTenMegabytes) {
  Report report{.command = "check"};
  add_findings(report, "schema-type", Severity::Error, 1000, "a.json", std::string(20'000, 'x'));
  const std::string text = format_report(report, ReportFormat::Sarif);
  EXPECT_LT(text.size(), 10'000'000);
  EXPECT_TRUE(text.contains("findings omitted"));
}

}  // namespace
}  // namespace conform::testing
