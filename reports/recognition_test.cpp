#include "reports/recognition.hpp"

#include <gtest/gtest.h>

#include <format>
#include <sstream>
#include <string>

#include "reports/report_format.hpp"
#include "validators/findings/report.hpp"

namespace conform::testing {
namespace {

TEST(ReportRecognition, AcceptsRemarksOfAnyWording) {
  const Report report{.command = "readers", .remarks = {"any text", "two\nlines", "ends like a finding [counter]"}};
  for (const ReportFormat format : get_enum_values<ReportFormat>()) {
    std::ostringstream out;
    write_report(out, report, format);
    EXPECT_TRUE(is_report(out.str(), format)) << out.str();
  }
}

TEST(ReportRecognition, RejectsLogLinesAroundRemarks) {
  const std::string remark = "remark: any text\n";
  const std::string summary = "pass: checked 1 file; 0 errors, 0 warnings\n";
  ASSERT_TRUE(is_report(remark + summary, ReportFormat::Text));
  for (const std::string log_line : {"Building\n", "info: building\n", "note: building\n", "\n"}) {
    EXPECT_FALSE(is_report(std::format("{}{}{}", log_line, remark, summary), ReportFormat::Text)) << log_line;
    EXPECT_FALSE(is_report(std::format("{}{}{}", remark, log_line, summary), ReportFormat::Text)) << log_line;
  }
}

TEST(ReportRecognition, AcceptsSarifAndAnnotationsOfTheFirstRelease) {
  EXPECT_TRUE(is_report(R"({
  "version": "2.1.0",
  "runs": [
    {
      "tool": {
        "driver": {
          "name": "maester-conform",
          "rules": []
        }
      },
      "results": []
    }
  ]
}
)",
                        ReportFormat::Sarif));
  const std::string summary = "fail: judged 1 file; 1 error, 0 warnings\n";
  EXPECT_TRUE(is_report("::error file=a.json,line=2,col=38,title=counter::FailedCount is 2 [counter]\n" + summary,
                        ReportFormat::GitHub));
  EXPECT_TRUE(
      is_report("##vso[task.logissue type=error;sourcepath=a.json;code=counter]FailedCount is 2 [counter]\n" + summary,
                ReportFormat::Azure));
}

TEST(ReportRecognition, AcceptsReportsOfTheFirstRelease) {
  for (const char* report : {
           "a.json: error: cannot read the file [unreadable]\n"
           "unjudged: judged 0 files; 1 error, 0 warnings\n",
           "ids: 6 shared, 0 lost, 0 new; 1 changed verdict left aside\n"
           "build on Result: stays red\n"
           "already broken: gitlab\n"
           "note: 3 notes; --format json lists them\n"
           "pass: judged 1 reader (already broken 1) on 6 shared tests; 0 errors, 0 warnings\n",
           "plan: 761 cases; 24 of 24 reason codes reached\n"
           "plan: 189 of the 189 pairs of checks that can fail together did; 4 of 4 Enforce switches went both ways\n"
           "pass: judged Maester 3.0.0 on 761 cases with seed 1; 8 laws kept, 0 broken; 0 errors, 0 warnings\n",
       })
    EXPECT_TRUE(is_report(report, ReportFormat::Text)) << report;
  EXPECT_TRUE(
      is_report("## ❌ maester-conform check: fail\n\njudged 1 file; 9 errors, 0 warnings\n\n"
                "| Rules | State | Findings |\n|---|---|---|\n\n"
                "There is no room here for 9 more findings; the JSON and HTML reports list all.\n\n",
                ReportFormat::Markdown));
}

}  // namespace
}  // namespace conform::testing
