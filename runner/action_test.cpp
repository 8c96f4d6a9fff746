#include <gmock/gmock.h>

#include <format>
#include <string>

#include "generated/version.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

// Tests the script of action.yml, and the workflows.
namespace conform::testing {
namespace {

class GitHubAction : public ::testing::Test, public Workspace {
 protected:
  void SetUp() override {
    write_text("good.json", read_example("run.json"));
    // Packages whose executable is a script that starts the program.
    write_text("p/bin/maester-conform", "#!/bin/sh\nexec \"$PROGRAM\" \"$@\"\n");
    run_shell("chmod +x p/bin/*; tar czf p.tar.gz p");
  }

  /// `variables` are shell assignments that override the defaults.
  ProgramRun run_action(const std::string& variables) const {
    return run_shell(std::format(
        ": >outputs; export GITHUB_ACTION_PATH='{}' GITHUB_STEP_SUMMARY=summary GITHUB_OUTPUT=outputs RUNNER_OS=Linux "
        "RUNNER_TEMP=$PWD GITHUB_SERVER_URL=file://$PWD ACTION_REPOSITORY=owner/name COMMAND=check "
        "ARGUMENTS=good.json PATH=/usr/bin:/bin; {} bash \"$GITHUB_ACTION_PATH/packaging/action.sh\"",
        get_source_directory().string(), variables));
  }

  void expect_pass(const std::string& variables) const {
    const ProgramRun run = run_action(variables);
    EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
    EXPECT_EQ(read_text("outputs"), "verdict=pass\n");
  }

  void expect_unjudged(const std::string& variables, const std::string& cause) const {
    const ProgramRun run = run_action(variables);
    EXPECT_EQ(run.exit_code, 2) << variables;
    EXPECT_THAT(run.out, ::testing::HasSubstr(cause));
    EXPECT_EQ(read_text("outputs"), "verdict=unjudged\n") << variables;
  }
};

TEST_F(GitHubAction, AnnotatesSummarizesAndPassesArgumentsVerbatim) {
  write_text("my results/$(touch x).json",
             replace_first(read_example("run.json"), "\"FailedCount\": 1", "\"FailedCount\": 2"));
  const ProgramRun failing =
      run_action("PATH=$PWD/p/bin:$PATH ARGUMENTS='--strict\r\n\n  my results/$(touch x).json\n'");
  EXPECT_EQ(failing.exit_code, 1);
  EXPECT_THAT(failing.out, ::testing::StartsWith("::error file=my results/$(touch x).json,line=2"));
  EXPECT_EQ(read_text("outputs"), "verdict=fail\n");
  expect_pass("ARCHIVE=p.tar.gz COMMAND=certify ARGUMENTS=\"--only=xml\n--\n$PROGRAM\nreference\nserve\"");
  EXPECT_THAT(read_text("summary"),
              ::testing::AllOf(::testing::HasSubstr("check: fail"), ::testing::HasSubstr("certify: pass")));
}

TEST_F(GitHubAction, WindowsRunnerUsesTheZipPackage) {
  run_shell("mv p/bin/maester-conform p/bin/maester-conform.exe; python3 -m zipfile -c p.zip p");
  expect_pass("RUNNER_OS=Windows ARCHIVE=p.zip");
  expect_unjudged("RUNNER_OS=Windows ARCHIVE=p.tar.gz", "expected maester-conform-VERSION-windows-x86_64.zip");
}

TEST_F(GitHubAction, DownloadsAndVerifiesThePackageOfItsVersion) {
  expect_unjudged("", "cannot download");
  const std::string release = std::format("owner/name/releases/download/v{}", program_version);
  run_shell(
      std::format("mkdir -p {0}; cp p.tar.gz {0}/maester-conform-{1}-linux-x86_64.tar.gz; cd {0}; "
                  "sha256sum *.gz >SHA256SUMS",
                  release, program_version));
  expect_pass("");
  run_shell(
      std::format("git init -q submodule; git -C submodule remote add origin \"file://$PWD/owner/name.git\"; "
                  "ln -s '{0}/packaging' '{0}/CMakeLists.txt' submodule",
                  get_source_directory().string()));
  expect_pass("export ACTION_REPOSITORY= GITHUB_ACTION_PATH=submodule;");
  run_shell(std::format("truncate -s +1 {}/*.gz", release));
  expect_unjudged("", "checksum");
}

TEST_F(GitHubAction, IsUnjudgedUnlessTheProgramGivesAVerdict) {
  expect_unjudged("ARCHIVE=absent.tar.gz", "cannot extract");
  expect_unjudged("ARCHIVE=p.tar.gz ARGUMENTS=absent.json", "absent.json");
  expect_unjudged("ARCHIVE=p.tar.gz ARGUMENTS=--help", "wrote no report");
  // The dynamic loader exits with code 1, as a failing check does.
  write_text("p/bin/maester-conform", "#!/bin/sh\nexit 1\n");
  run_shell("chmod +x p/bin/*; tar czf p.tar.gz p");
  expect_unjudged("ARCHIVE=p.tar.gz", "does not start");
}

TEST_F(GitHubAction, WorkflowsAndActionPassActionlint) {
  if (run_shell("command -v actionlint").exit_code != 0) GTEST_SKIP() << "no actionlint";
  write_text(".github/workflows/conform.yml", read_file(get_source_directory() / "docs/recipes/github.yml"));
  write_text(".github/workflows/release.yml", read_file(get_source_directory() / ".github/workflows/release.yml"));
  write_text("tools/maester-conform/action.yml", read_file(get_source_directory() / "action.yml"));
  const ProgramRun linted = run_shell("mkdir .git; actionlint");
  EXPECT_EQ(linted.exit_code, 0) << linted.out << linted.err;
  EXPECT_EQ(run_shell("sed -i s/arguments:/argument:/ .github/workflows/conform.yml; actionlint").exit_code, 1);
}

}  // namespace
}  // namespace conform::testing
