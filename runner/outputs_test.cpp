#include <gmock/gmock.h>

#include <format>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "reports/report_format.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Outputs : public ::testing::Test, public Workspace {
 protected:
  Outputs() {
    write_text("good.json", read_example("run.json"));
    write_text("bad.json", replace_first(read_example("run.json"), "\"FailedCount\": 1", "\"FailedCount\": 2"));
  }

  ProgramRun run_check(const std::string& arguments) const { return run_shell("$PROGRAM check " + arguments); }

  ProgramRun run_generate(const std::string& arguments) const {
    return run_shell("$PROGRAM generate --rows 9 --save-parts parts " + arguments);
  }

  /// Expects that `command` exits with 2, prints `message` and changes no file.
  ProgramRun expect_rejection(const std::string& command, const std::string& message) const {
    const std::string list_files = "find . -type f -exec cksum {} + | sort";
    const std::string files_before = run_shell(list_files).out;
    ProgramRun result = run_shell("$PROGRAM " + command);
    EXPECT_EQ(result.exit_code, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(message)) << command;
    EXPECT_EQ(run_shell(list_files).out, files_before) << command;
    return result;
  }
};

TEST_F(Outputs, ReportReplacesEmptyFileOrEarlierReport) {
  for (const std::string_view format : enum_names<ReportFormat>) {
    write_text("report", "");
    EXPECT_EQ(run_check(std::format("bad.json --report {}=report", format)).exit_code, 1) << format;
    const ProgramRun result = run_check(std::format("good.json --format {0} --report {0}=report", format));
    EXPECT_EQ(result.exit_code, 0) << format;
    EXPECT_EQ(read_text("report"), result.out) << format;
  }
}

TEST_F(Outputs, RejectsUnrelatedFileBeforeValidation) {
  const std::string text_report = run_check("bad.json").out;
  for (const auto& [format, content] : std::initializer_list<std::pair<std::string, std::string>>{
           {"json", "{\n  \"verdict\": \"pass\"\n}\n"},
           {"junit", read_example("run.nunit.xml")},
           {"junit", "<?xml version=\"1.0\"?>\n<testsuites name=\"unit\" tests=\"0\">\n</testsuites>\n"},
           {"sarif", run_check("good.json --format json").out},
           {"markdown", "## Notes on maester-conform check: pass\n\n"},
           {"html", "<!DOCTYPE html><html lang=\"en\"><head></head><body>maester-conform</body></html>\n"},
           {"text", "main.c:1:1: warning: unused [-Wunused]\n" + text_report},
           {"text", "pass: all tests\n"},
           {"github", text_report},
           {"azure", "\n"}}) {
    write_text("existing", content);
    const std::string command = "check good.json --report html=new.html --report " + format + "=existing";
    EXPECT_EQ(expect_rejection(command, "existing exists and is not a maester-conform report").out, "");
  }
}

TEST_F(Outputs, PreservesFileCreatedDuringTheRun) {
  for (const char* option : {"--report json=late", "--write-baseline late"}) {
    // Opening the pipe blocks until the program reads its input, which is after it has validated the outputs.
    const ProgramRun result = run_shell(std::format(
        "rm -f pipe late; mkfifo pipe; $PROGRAM check pipe {} & {{ echo notes >late; cat good.json; }} >pipe; wait $!",
        option));
    EXPECT_EQ(result.exit_code, 2) << option;
    EXPECT_EQ(read_text("late"), "notes\n") << option;
  }
}

TEST_F(Outputs, RejectsReadOnlyFileOrDirectory) {
  run_check("good.json --report json=report --write-baseline baseline");
  run_generate("--parts 2");
  run_shell("$PROGRAM export adapters adapters; chmod a-w report baseline parts/part-2.json adapters/*");
  for (const char* command : {"check bad.json --report json=report", "check bad.json --write-baseline baseline",
                              "generate --rows 3 --parts 2 --save-parts parts", "export adapters adapters --force"})
    expect_rejection(command, "is read-only");
  expect_rejection("check good.json --report json=parts", "parts is a directory");
}

TEST_F(Outputs, PreservesInputEvenIfEmptyOrAnEarlierReport) {
  run_check("good.json --report junit=report.xml");
  write_text("results/TestResults-1.json", "");
  expect_rejection("check report.xml --report junit=report.xml", "report.xml is an input");
  expect_rejection("check results --report json=results/TestResults-1.json", "TestResults-1.json is an input");
}

TEST_F(Outputs, SymbolicLinksAreFollowedAndHardLinksKeepTheOldContent) {
  run_shell("mkdir links; ln -s ../out/report links/dangling; ln -s bad.json foreign; ln -s loop loop");
  run_check("bad.json --report text=links/dangling");
  run_shell("ln out/report archived");
  run_check("good.json --report text=links/dangling");
  EXPECT_EQ(run_shell("test -L links/dangling").exit_code, 0);
  EXPECT_THAT(read_text("out/report"), HasSubstr("pass: "));
  EXPECT_THAT(read_text("archived"), HasSubstr("fail: "));
  expect_rejection("check good.json --report text=foreign", "foreign exists");
  expect_rejection("check good.json --report text=loop", "cannot write loop");
  expect_rejection("check good.json --report text=links/dangling --report text=out/report", "two outputs");
}

TEST_F(Outputs, WritesStreamThroughItsDescriptor) {
  const std::string report = run_check("good.json --format junit").out;
  run_shell("ln -s /dev/stdout link");
  for (const char* target : {"- >>log", "/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/5 5>>log",
                             "/proc/self/fd/5 5>>log", "link >>log", "log >>log", "log 2>>log"}) {
    write_text("log", "first\n");
    EXPECT_EQ(run_check(std::format("good.json --report junit={}", target)).exit_code, 0) << target;
    EXPECT_EQ(read_text("log"), "first\n" + report) << target;
  }
  run_shell("{ echo first; $PROGRAM check good.json --report junit=/dev/stdout; echo last; } >log");
  EXPECT_EQ(read_text("log"), "first\n" + report + "last\n");
  run_shell("mkfifo pipe; cat pipe >log & $PROGRAM check good.json --report junit=pipe; wait");
  EXPECT_EQ(read_text("log"), report);
  EXPECT_NE(run_shell("test -e ./-").exit_code, 0);
}

TEST_F(Outputs, OutputOnStdoutMovesDefaultReportToStderr) {
  const ProgramRun report = run_check("bad.json --report json=- | jq -r .verdict");
  EXPECT_EQ(report.out, "fail\n");
  EXPECT_THAT(report.err, HasSubstr("fail: "));
  const ProgramRun baseline = run_check("bad.json --write-baseline - | jq -r '.entries[].rule'");
  EXPECT_EQ(baseline.out, "counter\n");
  EXPECT_THAT(baseline.err, HasSubstr("1 accepted by the baseline"));
  EXPECT_EQ(run_check("bad.json --report json=/dev/null >/dev/null").err, "");
}

TEST_F(Outputs, FileModeFollowsUmaskOrReplacedFile) {
  const std::string command = "$PROGRAM check good.json --report json=report >/dev/null; stat -c %a report";
  EXPECT_EQ(run_shell("umask 027; " + command).out, "640\n");
  EXPECT_EQ(run_shell("chmod 604 report; umask 077; " + command).out, "604\n");
}

TEST_F(Outputs, StaleTemporaryFileDoesNotBlockTheWrite) {
  EXPECT_EQ(run_shell("sh -c 'touch report.part$$; exec $PROGRAM check good.json --report json=report'").exit_code, 0);
  EXPECT_THAT(run_shell("ls -A").out, AllOf(HasSubstr("report\n"), Not(HasSubstr(".tmp"))));
}

TEST_F(Outputs, GeneratedPartsReplaceEarlierOnesAndStalePartsAreDeleted) {
  run_generate("--parts 4");
  write_text("parts/notes.txt", "notes");
  write_text("merged.json", run_generate("--parts 2 --seed 7").out);
  EXPECT_EQ(run_shell("ls parts").out, "notes.txt\npart-1.json\npart-2.json\n");
  EXPECT_EQ(run_check("merged.json --part parts").exit_code, 0);
}

TEST_F(Outputs, WritesNoPartIfOneIsEditedOrNotGenerated) {
  run_generate("--parts 3");
  run_shell("sed -i s/Example/Edited/ parts/part-3.json");
  expect_rejection("generate --rows 5 --parts 3 --save-parts parts", "parts/part-3.json exists");
  expect_rejection("generate --rows 5 --parts 2 --save-parts parts", "parts/part-3.json exists");
  write_text("real/part-2.json", read_example("run.json"));
  expect_rejection("generate --rows 5 --parts 2 --save-parts real", "real/part-2.json exists");
}

TEST_F(Outputs, WithoutAManifestOnlyIdenticalPartsAreReplaced) {
  run_generate("--parts 2");
  run_shell("rm parts/.maester-conform-parts");
  expect_rejection("generate --rows 5 --parts 2 --save-parts parts", "parts/part-1.json exists");
  EXPECT_EQ(run_generate("--parts 2").exit_code, 0);
}

TEST_F(Outputs, PreservesEditedSavedCase) {
  const std::string command =
      R"(certify --only xml --cases 0 --fail-fast --save cases -- sh -c 'sed -u "s/\"errorsAsFailures\":true/\"x\":0/" | $PROGRAM reference serve')";
  for (int i = 0; i < 2; ++i) ASSERT_EQ(run_shell("$PROGRAM " + command).exit_code, 1);
  run_shell("for name in cases/*; do echo >>$name; done");
  EXPECT_THAT(expect_rejection(command, "another --save directory").out, HasSubstr("not saved"));
}

TEST_F(Outputs, ExportReplacesAnEditedFileOnlyWithForce) {
  write_text("out/baseline.schema.json", "edited");
  expect_rejection("export schemas out", "--force replaces it");
  EXPECT_EQ(run_shell("$PROGRAM export schemas out --force").exit_code, 0);
  EXPECT_THAT(read_text("out/baseline.schema.json"), AllOf(StartsWith("{"), EndsWith("}\n")));
}

}  // namespace
}  // namespace conform::testing
