#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "validators/check/validate_file.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class CheckCommand : public ::testing::Test, public Workspace {
 protected:
  const std::string valid_result = read_example("run.json");
  const std::string invalid_result = replace_first(valid_result, "\"FailedCount\": 1", "\"FailedCount\": 2");

  std::string check_bytes(std::string_view bytes) const {
    write_text("r.json", bytes);
    return run({"check", "r.json"}).out;
  }
};

std::string convert_to_crlf(std::string_view text) {
  std::string result;
  for (const char character : text) result += character == '\n' ? std::string("\r\n") : std::string(1, character);
  return result;
}

TEST_F(CheckCommand, ReportsPositionAndCause) {
  const std::string text = replace_first(replace_first(valid_result, "\"ServiceNotConnected\"", "\"LicenseNotFound\""),
                                         "NotConnectedTeams", "Custom");
  const std::size_t offset = text.find("\"LicenseNotFound\"");
  const std::string position = std::to_string(std::ranges::count(text.substr(0, offset), '\n') + 1) + ':' +
                               std::to_string(offset - text.rfind('\n', offset));
  EXPECT_THAT(check_bytes(text), HasSubstr("r.json:" + position +
                                           ": error: MT.1050 is Skipped with ReasonCode LicenseNotFound, but its "
                                           "service Teams is not connected, and the "
                                           "service check (step 9) precedes the license check (step 10); expected "
                                           "ReasonCode ServiceNotConnected [reason-order]\n"));
}

TEST_F(CheckCommand, ExplainsWhyWithheldStringIsRejected) {
  EXPECT_THAT(
      check_bytes(replace_first(valid_result, R"("ExecutedAt": ")", R"("ExecutedAt": "on )")),
      HasSubstr("ExecutedAt is a string that does not match the required format (--reveal shows it); expected"));
  EXPECT_THAT(run({"check", "--reveal", "r.json"}).out, HasSubstr("ExecutedAt is \"on "));
  EXPECT_THAT(check_bytes(replace_first(valid_result, R"("Result": ")", R"("Result": "not )")),
              HasSubstr("Result is a string that is none of the allowed values (--reveal shows it); expected"));
  EXPECT_THAT(
      check_bytes(replace_first(valid_result, R"("Diagnostics": [])", R"("Diagnostics": ["a b"])")),
      HasSubstr("is a string that does not match the required format (withheld, even with --reveal); expected"));
}

TEST_F(CheckCommand, NamesVersionThatIntroducedMissingMember) {
  EXPECT_THAT(check_bytes(replace_first(read_example("maester-2.2.json"), "\"NotRunCount\"", "\"Other\"")),
              HasSubstr("the result lacks NotRunCount, which Maester has written since 1.3.41 [legacy-member]"));
}

TEST_F(CheckCommand, CountsColumnsInCodePointsAfterBom) {
  EXPECT_THAT(check_bytes("\xEF\xBB\xBF{\"é€😀\": 1, x}"), HasSubstr("r.json:1:12: error"));
}

TEST_F(CheckCommand, LocatesSyntaxErrorAfterValidRows) {
  const std::string text = replace_first(valid_result, "\"Index\": 9,", "\"Index\": 9 x,");
  const auto line = std::ranges::count(text.substr(0, text.find("9 x")), '\n') + 1;
  EXPECT_THAT(check_bytes(text),
              HasSubstr("r.json:" + std::to_string(line) + ":18: error: the file is not well-formed"));
}

TEST_F(CheckCommand, FindingsAreIndependentOfEncodingAndLineEndings) {
  const std::string text = replace_first(invalid_result, "agent-1", "agent-é😀");
  const std::string expected = check_bytes(text);
  ASSERT_THAT(expected,
              HasSubstr("r.json:2:38: error: FailedCount is 2, but 1 row of Tests has Result \"Failed\" [counter]"));
  EXPECT_EQ(check_bytes("\xEF\xBB\xBF" + text), expected);
  EXPECT_EQ(check_bytes(convert_to_crlf(text)), expected);
  write_text("utf8", "\xEF\xBB\xBF" + convert_to_crlf(text));
  for (const std::string encoding : {"UTF-16LE", "UTF-16BE"}) {
    EXPECT_EQ(run_shell("iconv -f UTF-8 -t " + encoding + " utf8 >r.json; $PROGRAM check r.json").out, expected);
  }
}

TEST_F(CheckCommand, ReportsWindowsCodePage) {
  EXPECT_THAT(check_bytes(replace_first(valid_result, "Badges", "Badg\xE9s")), HasSubstr("[text-encoding]"));
}

TEST_F(CheckCommand, ReportsUnsupportedEncodingsAndInvalidUtf16) {
  write_text("utf8", "\xEF\xBB\xBF" + replace_first(valid_result, "{", "{\n \"é😀\": 1,"));
  const auto check_converted = [&](const std::string& pipeline) {
    return run_shell("iconv -f UTF-8 -t " + pipeline + " | $PROGRAM check -").out;
  };
  EXPECT_THAT(check_converted("UTF-32LE utf8"),
              HasSubstr("the file has the unsupported encoding UTF-32LE; save it as UTF-8 [text-encoding]"));
  EXPECT_THAT(check_converted("UTF-7 utf8"), HasSubstr("[text-encoding]"));
  EXPECT_THAT(check_converted("UTF-16LE utf8 | head -c 901"), HasSubstr("the file is truncated"));
  std::string utf16 = run_shell("iconv -f UTF-8 -t UTF-16LE utf8").out;
  EXPECT_THAT(check_bytes(utf16 + '\n'), HasSubstr("[json-malformed]"));
  EXPECT_THAT(check_bytes(utf16.erase(utf16.find("\x3D\xD8") + 2, 2)),
              AllOf(HasSubstr("r.json:2:4: error"), HasSubstr("[text-encoding]")));
}

TEST_F(CheckCommand, TextReportIsTheSameWhetherOrNotEveryFindingIsLocated) {
  // The schema findings of one row are not in file order, and those of the passes follow all others.
  run_shell(R"sh($PROGRAM generate --rows 300 | sed 's/"Index": /&-/; s/"ShimOf": null/"ShimOf": 1/; /"Duration":/d
    s/"Block": "/&x/; s/"Tag": \[\]/"Tag": 1/; s/"TotalCount": /&-/' >r.json
    printf '{"Tenants": [%s, %s], "EndOfJson": "EndOfJson"}' "$(cat r.json)" "$(cat r.json)" >tenants.json)sh");
  for (const std::string name : {"r.json", "tenants.json"}) {
    const std::string text = run({"check", name}).out;
    EXPECT_THAT(text, HasSubstr("more findings of this rule"));
    EXPECT_EQ(text, run({"check", name, "--report", "json=report.json"}).out);
  }
}

TEST_F(CheckCommand, ParsesEveryItemOfEachPesterList) {
  const std::string pester = read_example("pester.json");
  for (const std::string key : {"Containers", "Tests", "Passed", "Failed", "Skipped", "NotRun", "FailedBlocks"}) {
    const auto check_with_member = [&](const std::string& text, const std::string& value) {
      return check_bytes(concatenate({text.substr(0, text.rfind('}')), ", \"", key, "\": ", value, "}"}));
    };
    const std::string without_list = pester.substr(0, pester.find(",\n  \"Containers\"")) + '}';
    EXPECT_THAT(check_with_member(without_list, "[{}, {nul}]"), HasSubstr("[json-malformed]")) << key;
    EXPECT_THAT(check_with_member(without_list, R"([{"Data": {"Password": "hunter2-9"}}])"),
                HasSubstr(key + "[0].Data.Password contains"));
    EXPECT_THAT(check_with_member(pester, "[{}, {nul}]"), HasSubstr("[json-malformed]")) << key;
    EXPECT_THAT(check_with_member(pester, "[]"), HasSubstr("[repeated-key]")) << key;
    EXPECT_THAT(check_with_member(valid_result, "[{}, {nul}]"), HasSubstr("[json-malformed]")) << key;
  }
}

TEST_F(CheckCommand, LocatesManyFindingsInTheirRows) {
  const std::string text =
      run_shell("$PROGRAM generate --rows 900 | sed 's/\"ShimOf\": null/\"ShimOf\": 1/; s/\"Index\": /&-/'").out;
  const std::vector<std::string_view> lines = split(text, '\n');
  Report report;
  append_to_report(validate_source(Source::from_bytes("r.json", text), {}), report);
  std::erase_if(report.findings, [](const Finding& finding) { return finding.severity != Severity::Error; });
  ASSERT_EQ(report.findings.size(), 1800);
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    ASSERT_EQ(finding.pointer, "/Tests/" + std::to_string(i / 2) + (i % 2 == 0 ? "/Index" : "/ShimOf"));
    ASSERT_EQ(lines[finding.position.line - 1].substr(finding.position.column - 1),
              i % 2 == 0 ? '-' + std::to_string(i / 2 + 1) + ',' : "1,");
  }
}

TEST_F(CheckCommand, AcceptsIrregularIndentation) {
  const std::string text = replace_first(valid_result, "\"ErrorRecord\": []", "\"ErrorRecord\": [{\n    }]");
  EXPECT_THAT(check_bytes(text), HasSubstr("pass: checked 1 file (1 schema 2.1 result), 12 rows"));
}

TEST_F(CheckCommand, ReadsStandardInput) {
  write_text("r.json", invalid_result);
  const ProgramRun piped = run_shell("cat r.json | $PROGRAM check -");
  EXPECT_EQ(piped.exit_code, 1);
  EXPECT_THAT(piped.out, HasSubstr("<stdin>:2:38: error"));
}

TEST_F(CheckCommand, StrictFailsOnWarningsAndPedanticOnDeviations) {
  write_text("warns.json", replace_first(read_example("steps.json"), "\"2.2\"", "\"2.3\""));
  write_text("departs.json", replace_first(valid_result, "\"ReasonCode\": \"\"", "\"ReasonCode\": null"));
  EXPECT_EQ(run({"check", "warns.json", "departs.json"}).exit_code, 0);
  EXPECT_EQ(run({"check", "--strict", "warns.json"}).exit_code, 1);
  EXPECT_EQ(run({"check", "--strict", "departs.json"}).exit_code, 0);
  EXPECT_EQ(run({"check", "--pedantic", "warns.json"}).exit_code, 0);
  const ProgramRun pedantic = run({"check", "--pedantic", "departs.json"});
  EXPECT_EQ(pedantic.exit_code, 1);
  EXPECT_THAT(pedantic.out, HasSubstr("[departure-null-reason-code]"));
}

TEST_F(CheckCommand, SkipsUnrelatedMaesterOutputFiles) {
  write_text("out/deep/TestResults-1.json", valid_result);
  write_text("out/TestResults-1.html", "<html>");
  write_text("out/TestResults-1.md", "# Results");
  write_text("out/TestResults-1-affected-objects.json", "[]");
  write_text("out/maester-config.json", "{ // a comment\n}");
  const ProgramRun checked = run({"check", "out"});
  EXPECT_EQ(checked.exit_code, 0);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("checked 1 file"), HasSubstr("skipped 4 unrelated files")));

  for (const std::string name : {"TestResults-2.json", "nightly.json"}) {
    write_text("out/" + name, valid_result.substr(0, 900));
    EXPECT_THAT(run({"check", "out"}).out, HasSubstr(name + ":"));
  }
  EXPECT_EQ(run({"check", "out"}).exit_code, 1);
}

TEST_F(CheckCommand, ContinuesAfterUnreadableFile) {
  write_text("bad.json", invalid_result);
  const ProgramRun checked = run({"check", "absent.json", "bad.json"});
  EXPECT_EQ(checked.exit_code, 2);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("[unreadable]"), HasSubstr("[counter]")));
}

TEST_F(CheckCommand, LatestComparesTimestampsNotFileNames) {
  write_text("a/TestResults-9.json", invalid_result);
  write_text("a/TestResults-1.json",
             replace_first(valid_result, "2026-10-27T09:00:00.1234567+11:00", "2026-10-27T01:00:00Z"));
  write_text("b/TestResults-1.json", valid_result);
  const ProgramRun latest = run({"check", "--latest", "."});
  EXPECT_EQ(latest.exit_code, 0);
  EXPECT_THAT(latest.out, HasSubstr("checked 2 files"));
}

TEST_F(CheckCommand, ReportIsIndependentOfThreadCountAndGroupsRepeats) {
  write_text("big.json", run_shell("$PROGRAM generate --rows 3000 | sed 's/\"Graph\": true/\"Graph\": false/'").out);
  write_text("bad.json", invalid_result);
  const auto get_report = [&](const char* jobs) {
    return run({"check", "--format", "json", "--pedantic", "--jobs", jobs, "."}).out;
  };
  EXPECT_EQ(get_report("1"), get_report("5"));
  const std::string text = run({"check", "big.json"}).out;
  EXPECT_THAT(text, HasSubstr("more findings of this rule"));
  EXPECT_LT(std::ranges::count(text, '\n'), 30);
}

TEST_F(CheckCommand, EscapesControlSequencesFromInput) {
  write_text(
      "r.json",
      replace_first(valid_result, "\"Id\": \"MT.1002\", \"Title\": \"Legacy sign-in is blocked\", \"Name\"",
                    "\"Id\": \"\\u001b[2J\\n::error::x ##vso[task.complete]\\u009b\", \"Title\": \"\", \"Name\""));
  for (const char* format : {"text", "json"}) {
    EXPECT_THAT(run({"check", "--format", format, "r.json"}).out,
                AllOf(HasSubstr("row-name"), Not(HasSubstr("\x1b")), Not(HasSubstr("::error")), Not(HasSubstr("##vso")),
                      Not(HasSubstr("\xC2\x9B"))));
  }
}

TEST_F(CheckCommand, UsesColorOnTerminalUnlessNoColorIsSet) {
  write_text("r.json", invalid_result);
  const auto run_on_terminal = [&](const std::string& variables) {
    return run_shell("TERM=xterm " + variables + " script -qc '$PROGRAM check r.json' /dev/null").out;
  };
  EXPECT_THAT(run_on_terminal("NO_COLOR="), HasSubstr("\x1b[1;31merror"));
  EXPECT_THAT(run_on_terminal("NO_COLOR=1"), AllOf(HasSubstr("error"), Not(HasSubstr("\x1b"))));
}

TEST_F(CheckCommand, UsageErrorsExitWithTwo) {
  for (const char* arguments :
       {"", "check", "chekc x", "check --format yaml x", "check --nope x", "generate --rows -1", "rules nope"}) {
    const ProgramRun usage = run_shell(std::string("$PROGRAM ") + arguments);
    EXPECT_EQ(usage.exit_code, 2) << arguments;
    EXPECT_THAT(usage.err, HasSubstr("maester-conform: ")) << arguments;
  }
  EXPECT_THAT(run({"chekc"}).err, HasSubstr("did you mean check?"));
  EXPECT_THAT(run({"rules", "reason-ordre"}).err, HasSubstr("did you mean reason-order?"));
}

TEST_F(CheckCommand, RulesAreListedAndExplained) {
  EXPECT_THAT(run({"rules"}).out, HasSubstr("reason-order"));
  EXPECT_THAT(run({"rules", "reason-order"}).out,
              AllOf(HasSubstr("Severity: error"), HasSubstr("The order of the checks")));
}

TEST_F(CheckCommand, GeneratedResultConformsAndHasRequestedRowCount) {
  for (const std::string rows : {"0", "1", "7", "900"}) {
    for (const std::string options : {" --seed 1", " --seed 2", " --seed 3 --parts 1", " --seed 4 --parts 3"}) {
      const ProgramRun checked =
          run_shell("$PROGRAM generate --rows " + (rows + options) + " | $PROGRAM check --strict -");
      // The only finding that fails is the warning on a result without tests.
      EXPECT_THAT(checked.out, HasSubstr(rows == "0" ? "0 errors, 1 warning" : "0 errors, 0 warnings")) << options;
      EXPECT_EQ(checked.out.contains("[no-tests]"), rows == "0") << rows << options;
      EXPECT_EQ(checked.exit_code, rows == "0" ? 1 : 0) << rows << options << checked.out;
      EXPECT_THAT(checked.out, HasSubstr("), " + rows + " row"));
    }
  }
  const std::string text = run({"generate", "--rows", "200"}).out;
  EXPECT_EQ(text, run({"generate", "--rows", "200"}).out);
  EXPECT_NEAR(static_cast<double>(text.size()) / 200, 3000, 400);
}

}  // namespace
}  // namespace conform::testing
