#include <gmock/gmock.h>

#include <cstddef>
#include <format>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "reports/testing/report_workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class JUnitReport : public ::testing::Test, public ReportWorkspace {
 protected:
  void load_report(const std::string& command) {
    ASSERT_TRUE(document_.load_string(run_shell(command + " --format junit").out.c_str()));
  }

  std::string evaluate_xpath(const std::string& expression) const {
    return pugi::xpath_query(expression.c_str()).evaluate_string(document_);
  }

  /// Returns the suite name, classname and name of each case.
  std::vector<std::string> list_history_keys(const std::string& command) {
    load_report(command);
    std::vector<std::string> keys;
    for (const pugi::xpath_node& match : document_.select_nodes("//testcase"))
      keys.push_back(std::format("{}|{}|{}", match.parent().attribute("name").value(),
                                 match.node().attribute("classname").value(), match.node().attribute("name").value()));
    return keys;
  }

  pugi::xml_document document_;
};

TEST_F(JUnitReport, IsParsedByAThirdPartyParserAndIncludesPassingCases) {
  write_text(
      "j.py",
      "import sys, junitparser\nfor name in sys.argv[1:]:\n  cases = [case for suite in "
      "junitparser.JUnitXml.fromfile(name) for case in suite]\n"
      "  print(any(not case.result for case in cases), *sorted({type(item).__name__ for case in cases for item in "
      "case.result}))");
  EXPECT_THAT(run_shell(std::string(python) + " j.py" + write_all_reports("junit")).out,
              StartsWith("True\nTrue Error Failure\nTrue Failure Skipped\nTrue Failure\n"));
  EXPECT_EQ(run_shell("cp out/1 r.xml; $PROGRAM check r.xml").exit_code, 0);
}

TEST_F(JUnitReport, HistoryKeysIgnoreTimestampsInPaths) {
  run_shell(
      "mkdir in; cp run.json in/TestResults-2026-10-26-091240.json; cp bad.json in/TestResults-2026-10-27-101500.json");
  const std::vector<std::string> keys = list_history_keys("$PROGRAM check in/*-26-*");
  EXPECT_THAT(keys, ::testing::Contains("in/TestResults.json|maester-conform.check.in/TestResults_json|counter"));
  EXPECT_EQ(list_history_keys("$PROGRAM check $PWD/in/*-27-*"), keys);
  EXPECT_EQ(list_history_keys("$PROGRAM check in"), keys);
  EXPECT_EQ(evaluate_xpath("//testcase[failure]/@file"), "in/TestResults-2026-10-27-101500.json");
}

TEST_F(JUnitReport, JenkinsSplitsTheClassnameAfterTheCommand) {
  run_shell("mkdir v2.1; cp run.json v2.1");
  load_report("$PROGRAM check v2.1");
  EXPECT_EQ(evaluate_xpath("//@classname"), "maester-conform.check.v2_1/run_json");
  EXPECT_EQ(evaluate_xpath("count(//testcase[not(@file = 'v2.1/run.json')])"), "0");
}

TEST_F(JUnitReport, WarningsAndSkipReasonsAreInTheMessageAndTheText) {
  load_report("$PROGRAM check bad.json --baseline b.json");
  for (const std::string node : {"@message", "text()"}) {
    EXPECT_EQ(evaluate_xpath("//testcase[@name='counter']/skipped/" + node), "the baseline accepts 1 finding");
    EXPECT_THAT(evaluate_xpath("//testcase[@name='baseline-stale']/skipped/" + node), HasSubstr(": warning: "));
  }
  EXPECT_EQ(evaluate_xpath("/testsuites/@skipped"), "2");
  EXPECT_EQ(evaluate_xpath("/testsuites/@failures"), "0");
}

TEST(JUnitFleet, TenantThatSharesAFindingDoesNotPassItsRule) {
  Report report{.command = "readers",
                .reader_summary = ReaderSummary{.tenants = {{.file = "a.json", .rule_ids = {"gate-drifts"}},
                                                            {.file = "b.json", .rule_ids = {"gate-drifts"}}}}};
  add_findings(report, "gate-drifts", Severity::Error, 1, "a.json");
  EXPECT_THAT(format_report(report, ReportFormat::JUnit),
              HasSubstr(R"(<testsuite name="b.json" tests="1" failures="0" errors="0" skipped="1")"));
}

TEST(JUnitLimits, PassedCasesAreOmittedFirstToStayUnderThirtyMegabytes) {
  Report report{.command = "check"};
  // Long paths reach the limit with few cases.
  for (int i = 0; i < 400; ++i)
    report.inputs.push_back({.file = std::format("{}/{}.json", std::string(2000, 'd'), i),
                             .rule_groups = {"input", "schema", "run", "rows"}});
  add_findings(report, "counter", Severity::Error, 1, "z.json");
  const std::string text = format_report(report, ReportFormat::JUnit);
  EXPECT_LT(text.size(), 30'000'000);
  EXPECT_TRUE(text.contains("<failure message=\"message\""));
  EXPECT_TRUE(text.contains("test cases omitted to keep this file under 30 MB: 0 failed, 0 skipped, "));
}

}  // namespace
}  // namespace conform::testing
