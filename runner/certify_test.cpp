#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <utility>

#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class CertifyCommand : public ::testing::Test, public Workspace {
 protected:
  ProgramRun run_certify_script(const std::string& options, const std::string& script) const {
    write_text("adapter.sh", script);
    return run_shell("$PROGRAM certify " + options + " -- sh adapter.sh");
  }

  const std::string hello_script =
      R"(read line; echo '{"id":1,"name":"x","version":"1","ops":["merge","xml","plan"]}';)";
};

TEST_F(CertifyCommand, ReportsSavesAndReplaysFailure) {
  const std::string nonconforming_script =
      R"(sed -u 's/"errorsAsFailures":true/"errorsAsFailures":false/' | $PROGRAM reference serve)";
  const ProgramRun first_run = run_certify_script("--only xml --cases 5 --seed 3", nonconforming_script);
  EXPECT_EQ(first_run.exit_code, 1);
  EXPECT_THAT(first_run.out,
              AllOf(HasSubstr("certify-failures/law-xml-outcome-"), HasSubstr("input:"), HasSubstr("received:"),
                    HasSubstr("expected:"), HasSubstr("with seed 3"), HasSubstr("not run: merge, plan")));
  EXPECT_EQ(run_certify_script("--only xml --cases 5 --seed 3", nonconforming_script).out, first_run.out);
  EXPECT_EQ(run_certify_script("--replay certify-failures/law-xml-outcome-*", nonconforming_script).exit_code, 1);
  EXPECT_EQ(run_certify_script("--replay certify-failures/law-xml-outcome-*", "$PROGRAM reference serve").exit_code, 0);
  write_text("later.json", R"({"format": 2, "request": {}})");
  EXPECT_THAT(run_certify_script("--replay later.json", "").err,
              HasSubstr("later.json: the case file has a format greater than 1"));
}

TEST_F(CertifyCommand, ReportsAdapterErrorWithStderrAndKillsItsProcesses) {
  for (const auto& [script, expected_message] : {std::pair("sleep 60", "adapter request 2 (merge) timed out after 1 s"),
                                                 {"exit 3", "terminated with exit code 3"},
                                                 {"kill -9 $$", "signal 9"},
                                                 {"echo Loading...; sleep 60", "not one JSON object"},
                                                 {R"(printf '\376\377\334\001ab\n'; sleep 60)", "not valid UTF-8"},
                                                 {"cat /dev/zero", "exceeds the limit"},
                                                 {"yes ''", "timed out after"},
                                                 {R"(echo '{"id":9}'; sleep 60)", "\"id\" in the reply is not 2"}}) {
    const bool expects_timeout = std::string_view(expected_message).contains("timed out");
    const ProgramRun failed = run_certify_script(
        expects_timeout ? "--timeout 1" : "",
        hello_script + "setsid sleep 60 & echo $! $$ >pids; echo last words >&2; sleep 0.05; " + script);
    EXPECT_EQ(failed.exit_code, 2) << script;
    EXPECT_THAT(failed.out,
                AllOf(HasSubstr(expected_message), HasSubstr("stderr:    last words"), Not(HasSubstr("law-untried"))));
    EXPECT_EQ(run_shell("for id in $(cat pids); do kill -0 $id && echo alive; done").out, "") << script;
  }
}

TEST_F(CertifyCommand, ListsEachLawWithItsCaseCount) {
  EXPECT_THAT(run_certify_script("--only xml --cases 0", "$PROGRAM reference serve").out,
              AllOf(ContainsRegex("law-xml-time: held in [0-9]+ cases"),
                    ContainsRegex("xml: [0-9]+ cases in [0-9]+ requests")));
}

TEST_F(CertifyCommand, ShowsProgressOnlyOnATerminal) {
  const std::string command = "$PROGRAM certify --only xml --cases 0 -- $PROGRAM reference serve";
  EXPECT_EQ(run_shell(command).err, "");
  EXPECT_THAT(run_shell("script -qec '" + command + "' /dev/null </dev/null").out,
              ContainsRegex("\rxml: 0 of [0-9]+ cases, 1 request"));
}

TEST_F(CertifyCommand, RejectsUnknownSchemaVersion) {
  EXPECT_THAT(run_certify_script("--schema-version 2.x", "").err, HasSubstr("unknown schema version"));
}

TEST_F(CertifyCommand, PassesAdapterArgumentsVerbatim) {
  run({"certify", "--", "sh", "-c", R"(printf '<%s>' "$@" >arguments)", "sh", "[a,b]", "", "--seed", "--", "check",
       "$x {}", "++", "%%"});
  EXPECT_EQ(read_text("arguments"), "<[a,b]><><--seed><--><check><$x {}><++><%%>");
}

TEST_F(CertifyCommand, RequestsOnlyTheAdaptersPlatform) {
  const ProgramRun windows_run =
      run_certify_script("--only plan --cases 20",
                         R"(tee requests | $PROGRAM reference serve | sed -u 's/"ops"/"platform":"Windows","ops"/')");
  EXPECT_THAT(windows_run.out, AllOf(HasSubstr("tested for 209 of 209 pairs"), HasSubstr("pass: ")));
  EXPECT_EQ(run_shell(R"(grep -o '"Platform":"[A-Za-z]*"' requests | sort -u)").out, "\"Platform\":\"Windows\"\n");
}

TEST_F(CertifyCommand, ReferenceRepliesWithErrorToMalformedRequests) {
  EXPECT_THAT(
      run_shell(
          R"(printf '\376\377\334\001junk\n{"id":"a","op":"merge","parts":[1]}\r\n{"id":3,"op":"hello","protocol":1}' | $PROGRAM reference serve)")
          .out,
      ::testing::MatchesRegex(R"(.\"id\":null,\"error\".*\"id\":\"a\",\"error\".*\"id\":3,\"name\".*)"));
}

TEST_F(CertifyCommand, ExportDoesNotOverwriteEditedFile) {
  EXPECT_EQ(run_shell("$PROGRAM export adapters out && $PROGRAM export adapters out").exit_code, 0);
  write_text("out/maester.ps1", "mine");
  EXPECT_EQ(run({"export", "adapters", "out"}).exit_code, 2);
  EXPECT_EQ(read_text("out/maester.ps1"), "mine");
  EXPECT_EQ(run_shell("mkdir pipe; mkfifo pipe/maester.ps1; timeout 60 $PROGRAM export adapters pipe").exit_code, 2);
}

TEST_F(CertifyCommand, MaesterAdapterStagesEveryAttributeUnderPowerShell) {
  if (run_shell("command -v pwsh && unshare -rn true").exit_code != 0)
    GTEST_SKIP() << "no pwsh, or no way to cut off its network";
  const ProgramRun certified = run_shell(
      "$PROGRAM export adapters . && $PROGRAM export fixtures . && POWERSHELL_TELEMETRY_OPTOUT=1 "
      "POWERSHELL_UPDATECHECK=Off unshare -rn $PROGRAM certify "
      "$(printf -- '--replay %s ' certify/*.json) -- pwsh -NoProfile -File maester.ps1 -ModulePath '" +
      (get_source_directory() / "properties/testing/stand_in.psm1").string() + "'");
  EXPECT_THAT(certified.out, AllOf(HasSubstr("pass: checked stand_in"),
                                   HasSubstr("1 skipped by the adapter (first reason: tests from a pack")));
}

}  // namespace
}  // namespace conform::testing
