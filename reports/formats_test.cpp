#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "reports/recognition.hpp"
#include "reports/report_format.hpp"
#include "reports/testing/report_workspace.hpp"
#include "validators/schema/schema_validator.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Json = nlohmann::json;

class Formats : public ::testing::Test, public ReportWorkspace {};

TEST_F(Formats, JsonIsValidAgainstItsSchema) {
  const SchemaValidator schema(Json::parse(get_embedded_text("schemas/report.schema.json")));
  const std::string names = write_all_reports("json");
  for (const std::string_view name : split(std::string_view(names).substr(1), ' '))
    EXPECT_TRUE(schema.accepts(Json::parse(read_text(std::string(name))))) << name;
  EXPECT_FALSE(schema.accepts(
      Json::parse(replace_first(read_text("out/1"), "\"severity\": \"error\"", "\"severity\": \"bad\""))));
}

/// Forbids the members that `schema` does not declare, except under allOf, whose branches each declare only some.
void forbid_undeclared_members(Json& schema) {
  if (schema.contains("items")) forbid_undeclared_members(schema["items"]);
  if (!schema.contains("properties")) return;
  schema["additionalProperties"] = false;
  for (Json& member : schema["properties"]) forbid_undeclared_members(member);
}

TEST_F(Formats, JsonSchemaDeclaresEveryMember) {
  Json document = Json::parse(get_embedded_text("schemas/report.schema.json"));
  forbid_undeclared_members(document);
  document["definitions"]["finding"]["properties"]["reason"] = Json::object();
  forbid_undeclared_members(document["definitions"]["finding"]);
  const SchemaValidator schema(document);
  const std::string names = write_all_reports("json");
  for (const std::string_view name : split(std::string_view(names).substr(1), ' '))
    EXPECT_TRUE(schema.accepts(Json::parse(read_text(std::string(name))))) << name;
}

TEST_F(Formats, InputTextIsEscapedAndTenantDataIsOmitted) {
  const std::string name = "x\n::stop-commands::y <img src=x>.json";
  write_text(
      name,
      replace_first(
          read_example("run.json"), R"("Id": "MT.1002", "Title": "Legacy sign-in is blocked", "Name")",
          R"("Id": "\u001b[2J\n::set-output x ##vso[task.x] <img src=x> [a](b) ]]> \uffff", "Title": "", "Name")"));
  for (const ReportFormat format : get_enum_values<ReportFormat>()) {
    const std::string text = run({"check", "--pedantic", "--format", std::string(get_name(format)), name}).out;
    EXPECT_THAT(text, AllOf(HasSubstr("row-name"), Not(HasSubstr("\x1b")), Not(HasSubstr("\n::s")),
                            Not(HasSubstr("##vso[task.x")), Not(HasSubstr("\xEF\xBF\xBF")), Not(HasSubstr("auditor@")),
                            Not(HasSubstr("00000000-"))))
        << get_name(format);
    if (format == ReportFormat::Html || format == ReportFormat::Markdown || format == ReportFormat::JUnit) {
      EXPECT_THAT(text, Not(HasSubstr("<img")));
    }
    if (format == ReportFormat::Markdown || format == ReportFormat::Sarif) {
      EXPECT_THAT(run_shell("$PROGRAM check x* --format " + std::string(get_name(format)) + " | grep -v testId").out,
                  Not(HasSubstr("[a](b)")));
    }
  }
}

TEST(Markdown, StaysUnderTheStepSummarySizeLimit) {
  Report report;
  for (int i = 0; i < 20'000; ++i)
    report.findings.emplace_back(*get_all_rules()[1], "", std::string(300, '&'), std::to_string(i)).severity =
        Severity::Error;
  std::ostringstream text;
  write_markdown(text, report);
  EXPECT_LT(text.str().size(), 1 << 20);
  EXPECT_THAT(text.str(), HasSubstr("more findings not shown"));
}

TEST_F(Formats, ReportNeverOverwritesAnInputAndFailedWriteExitsWithTwo) {
  write_text("in/a.json", read_example("run.json"));
  run_shell("ln -s run.json link.json");
  for (const char* arguments :
       {"run.json --report json=./run.json", "run.json --report text=link.json", "in --report json=in/a.json",
        "- --report json=run.json <run.json", "part-1.json --xml run.json --report html=run.json",
        "run.json --report json=x --report html=./x", "run.json --report json=/dev/full", "run.json --report json=in",
        "run.json --report json", "run.json --write-baseline run.json"}) {
    EXPECT_EQ(run_shell(std::string("$PROGRAM check ") + arguments).exit_code, 2) << arguments;
  }
  EXPECT_EQ(read_text("run.json") + read_text("in/a.json"), read_example("run.json") + read_example("run.json"));
  run_shell("$PROGRAM check bad.json --report html=old.html");
  const std::string earlier = read_text("old.html");
  EXPECT_EQ(run_shell("ulimit -f 1; $PROGRAM check run.json --report html=old.html").exit_code, 2);
  EXPECT_EQ(run_shell("cat old.html; ls -A | grep tmp").out, earlier);
}

TEST_F(Formats, EachReportOfEachCommandIsRecognizedOnlyAsItsOwnFormat) {
  for (const auto& [command, exit_code] : invocations) {
    std::string options;
    for (const std::string_view name : enum_names<ReportFormat>)
      options += std::format(" --report {0}=report.{0}", name);
    ASSERT_EQ(run_shell("$PROGRAM " + replace_first(command, "FORMAT", options)).exit_code, exit_code) << command;
    for (const ReportFormat format : get_enum_values<ReportFormat>()) {
      const std::string report = read_text(std::format("report.{}", get_name(format)));
      SCOPED_TRACE(std::format("{} as {}", command, get_name(format)));
      // Without findings, the three log formats are identical.
      for (const ReportFormat other : get_enum_values<ReportFormat>())
        EXPECT_EQ(is_report(report, other), report == read_text(std::format("report.{}", get_name(other))))
            << get_name(other);
      EXPECT_FALSE(is_report("Building\n" + report, format));
      EXPECT_FALSE(is_report(report + "Done\n", format));
      EXPECT_FALSE(is_report(report + report, format));
    }
  }
}

TEST_F(Formats, ReportNeverOverwritesAResultThatLatestSkips) {
  const std::string older = replace_first(read_example("run.json"), "2026-10-27", "2026-10-20");
  write_text("in/new.json", read_example("run.json"));
  write_text("in/old.json", older);
  for (const char* input : {"in", "in/*.json"})
    EXPECT_EQ(run({"check", "--latest", input, "--report", "json=in/old.json"}).exit_code, 2) << input;
  EXPECT_EQ(read_text("in/old.json"), older);
}

TEST_F(Formats, ReportsInTheSearchedDirectoryAreNotTreatedAsResults) {
  write_text("in/a.json", read_text("bad.json"));
  for (int iteration = 0; iteration < 2; ++iteration) {
    const ProgramRun check_run = run_shell(
        "$PROGRAM check in --report junit=in/a.xml --report json=in/c.json --report sarif=in/s.json --write-baseline "
        "in/b.json --report gitlab=in/q.json --strict");
    EXPECT_EQ(check_run.exit_code, 0) << check_run.out << check_run.err;
  }
}

}  // namespace

}  // namespace conform::testing
