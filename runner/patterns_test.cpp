#include <gmock/gmock.h>

#include <string>

#include "validators/testing/workspace.hpp"

// Wildcard patterns that reach the program unexpanded, as they always do on Windows.
namespace conform::testing {
namespace {

class UnexpandedPattern : public ::testing::Test, public Workspace {
 protected:
  UnexpandedPattern() {
    for (const char* name : {"a/out/1.json", "b/out/2.json", "b/other/3.json", "c.json"})
      write_text(name, read_example("run.json"));
  }

  std::string list_checked_files(const std::string& pattern) const {
    return run_shell("$PROGRAM check --format json '" + pattern + "' | jq -j '.judged[].file + \" \"'").out;
  }
};

TEST_F(UnexpandedPattern, MatchesDirectories) {
  EXPECT_EQ(list_checked_files("*/out/*.json"), "a/out/1.json b/out/2.json ");
  EXPECT_EQ(list_checked_files("*/other"), "b/other/3.json ");
  EXPECT_EQ(list_checked_files("b/ou*/"), "b/out/2.json ");
}

TEST_F(UnexpandedPattern, WithoutMatchIsAnError) {
  const ProgramRun result = run({"check", "x*/out/*.json"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.out, ::testing::HasSubstr("no file matches the pattern"));
}

TEST_F(UnexpandedPattern, ForOneFileMustMatchOnlyOne) {
  EXPECT_EQ(run({"reference", "xml", "a/*/*.json"}).exit_code, 0);
  const ProgramRun result = run({"reference", "xml", "*/out/*.json"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.out + result.err, ::testing::HasSubstr("the pattern matches 2 files; expected one"));
}

}  // namespace
}  // namespace conform::testing
