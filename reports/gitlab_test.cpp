#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "reports/recognition.hpp"
#include "reports/testing/report_workspace.hpp"

namespace conform::testing {
namespace {

class CodeQuality : public ::testing::Test, public ReportWorkspace {
 protected:
  nlohmann::json run_check(const std::string& arguments) const {
    return nlohmann::json::parse(run_shell("$PROGRAM check --format gitlab " + arguments).out);
  }
};

TEST_F(CodeQuality, HasTheMembersThatGitLabRequires) {
  EXPECT_TRUE(run({"check", "bad.json", "--format", "gitlab"}).out.starts_with('['));
  nlohmann::json findings = run_check("absent.json");
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0]["severity"], "blocker");
  EXPECT_EQ(findings[0]["location"]["lines"]["begin"], 1);
  findings = run_check("./bad.json");
  EXPECT_EQ(findings[0].erase("fingerprint"), 1);
  EXPECT_EQ(findings, R"([{
    "engine_name": "maester-conform", "check_name": "counter", "severity": "major",
    "description": "FailedCount is 2, but 1 row of Tests has Result \"Failed\"",
    "location": {"path": "bad.json", "lines": {"begin": 2}}}])"_json);
}

TEST_F(CodeQuality, OmitsNotesAndAcceptedFindings) {
  EXPECT_EQ(run_check("merged.json bad.json --write-baseline n.json"), nlohmann::json::array());
}

TEST_F(CodeQuality, FingerprintIgnoresTimestampsAndLines) {
  run_shell("cp bad.json TestResults-2026-10-26-091240.json; jq . bad.json >TestResults-2026-10-27-101500.json");
  EXPECT_EQ(run_check("*-26-*").at(0)["fingerprint"], run_check("*-27-*").at(0)["fingerprint"]);
}

TEST(CodeQualityFingerprints, AreUniqueAcrossFilesAndCommands) {
  std::set<std::string> fingerprints;
  for (const char* command : {"check", "readers"}) {
    Report report{.command = command};
    for (const char* file : {"a.json", "a-2026-10-26-091240.json", "b.json"})
      add_findings(report, "counter", Severity::Error, 2, file);
    for (const nlohmann::json& finding : nlohmann::json::parse(format_report(report, ReportFormat::GitLab)))
      fingerprints.insert(finding["fingerprint"].get<std::string>());
  }
  EXPECT_EQ(fingerprints.size(), 12);
}

TEST_F(CodeQuality, DirectorySearchSkipsTheReport) {
  run_shell(
      "mkdir in; cp run.json in; $PROGRAM check bad.json --report gitlab=in/full.json; "
      "$PROGRAM check run.json --report gitlab=in/empty.json");
  const nlohmann::json report = nlohmann::json::parse(run({"check", "in", "--strict", "--format", "json"}).out);
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_EQ(report["skipped"].size(), 2);
  EXPECT_THAT(report["skipped"], ::testing::Contains(R"({"file": "in/full.json", "reason": "report"})"_json));
}

TEST_F(CodeQuality, ReportWithFindingsOfAnotherToolIsNotReplaced) {
  const std::string own = run({"check", "bad.json", "--format", "gitlab"}).out;
  ASSERT_TRUE(is_report(own, ReportFormat::GitLab));
  EXPECT_FALSE(
      is_report(replace_first(own, "\n]", ",\n  {\n    \"engine_name\": \"other\"\n  }\n]"), ReportFormat::GitLab));
}

}  // namespace
}  // namespace conform::testing
