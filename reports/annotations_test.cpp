#include <gmock/gmock.h>

#include <string>

#include "reports/recognition.hpp"
#include "reports/testing/report_workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Annotations : public ::testing::Test, public ReportWorkspace {};

TEST_F(Annotations, IncludeFileLineAndColumn) {
  write_text("a,b;c%.json", read_text("bad.json"));
  EXPECT_THAT(
      run({"check", "--format", "github", "a,b;c%.json"}).out,
      StartsWith("::error file=a%2Cb;c%25.json,line=2,col=38,title=counter::a,b;c%25.json:2:38: FailedCount is 2"));
  EXPECT_THAT(
      run({"check", "--format", "azure", "a,b;c%.json"}).out,
      StartsWith(
          "##vso[task.logissue "
          "type=error;sourcepath=a,b%3Bc%AZP25.json;linenumber=2;columnnumber=38;code=counter]FailedCount is 2"));
}

TEST_F(Annotations, FileIsRelativeToTheRepositoryRoot) {
  EXPECT_THAT(run_shell("mkdir .git; cd examples; $PROGRAM check ../bad.json --format github").out,
              StartsWith("::error file=bad.json,line=2,col=38,title=counter::../bad.json:2:38: "));
}

TEST(AnnotationLimits, TenFindingsOfALevelAreAllAnnotated) {
  Report report{.command = "check"};
  add_findings(report, "counter", Severity::Error, 10);
  const std::string text = format_report(report, ReportFormat::GitHub);
  EXPECT_EQ(count_occurrences(text, "title=counter::"), 10);
  EXPECT_EQ(count_occurrences(text, "\n"), 11);
}

TEST(AnnotationLimits, EachRuleIsAnnotatedBeforeAnyIsRepeated) {
  Report report{.command = "check"};
  for (const char* file : {"a.json", "b.json"}) add_findings(report, "schema-type", Severity::Error, 30, file);
  add_findings(report, "counter", Severity::Warning, 30);
  add_findings(report, "row-name", Severity::Error, 1, "y.json");
  add_findings(report, "unreadable", Severity::Error, 1, "z.json");

  const std::string github = format_report(report, ReportFormat::GitHub);
  EXPECT_EQ(count_occurrences(github, "::error "), 10);
  EXPECT_EQ(count_occurrences(github, "::warning "), 10);
  EXPECT_THAT(github, AllOf(StartsWith("::error file=z.json,"), HasSubstr("title=row-name::"),
                            HasSubstr("::error file=b.json,line=1,"),
                            HasSubstr("::error title=maester-conform::53 more errors have no annotation"),
                            HasSubstr("\na.json:5:1: error: message [schema-type]\n"),
                            HasSubstr("a.json: error: and 21 more findings of this rule (30 in total)")));
  EXPECT_TRUE(is_report(github, ReportFormat::GitHub));

  const std::string azure = format_report(report, ReportFormat::Azure);
  EXPECT_EQ(count_occurrences(azure, "logissue type=error;"), 10);
  EXPECT_EQ(count_occurrences(azure, "logissue type=warning;"), 10);
  EXPECT_THAT(azure, HasSubstr("code=row-name]message"));
  EXPECT_TRUE(is_report(azure, ReportFormat::Azure));
}

TEST(AnnotationLimits, LongMessageKeepsItsRuleAndIsLoggedInFull) {
  Report report{.command = "check"};
  const std::string message(5000, 'x');
  add_findings(report, "counter", Severity::Error, 1, "a.json", message);
  const std::string text = format_report(report, ReportFormat::GitHub);
  const std::size_t start = text.find("::a.json") + 2;
  const std::string annotation = text.substr(start, text.find('\n') - start);
  EXPECT_LE(replace_first(annotation, "%0A", "\n").size(), 4096);
  EXPECT_THAT(annotation, HasSubstr("x... [counter]"));
  EXPECT_THAT(text, HasSubstr("\na.json:1:1: error: " + message + " [counter]\n"));
}

TEST(AnnotationEscapes, DetailsStayInsideTheCommand) {
  Report report{.command = "check"};
  add_findings(report, "counter", Severity::Error, 1, "a:b].json", "50%\r\n");
  report.findings[0].details.push_back({"why", "first\nsecond"});
  EXPECT_THAT(format_report(report, ReportFormat::GitHub),
              AllOf(StartsWith("::error file=a%3Ab].json,"), HasSubstr("50%25\\u000d\\u000a [counter]%0Awhy:"),
                    Not(HasSubstr("first\n"))));
  EXPECT_THAT(format_report(report, ReportFormat::Azure),
              AllOf(HasSubstr("sourcepath=a:b%5D.json;"), HasSubstr("]50%AZP25\\u000d\\u000a [counter]%0Awhy:")));
}

}  // namespace
}  // namespace conform::testing
