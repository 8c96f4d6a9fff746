#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>

#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::HasSubstr;

class ShapeDiffCommand : public ::testing::Test, public Workspace {
 protected:
  ShapeDiffCommand() { write_text("old/run.json", read_example("run.json")); }

  /// Writes new/run.json: the old result after the jq program `filter`.
  void write_new_result(const std::string& filter) const {
    ASSERT_EQ(run_shell(std::format("mkdir -p new; jq '{}' old/run.json >new/run.json", filter)).exit_code, 0);
  }

  void expect_run(const std::string& arguments, int exit_code, const std::string& output = "") const {
    const ProgramRun program_run = run_shell("$PROGRAM " + arguments);
    EXPECT_EQ(program_run.exit_code, exit_code) << arguments << '\n' << program_run.out << program_run.err;
    EXPECT_THAT(program_run.out + program_run.err, HasSubstr(output)) << arguments;
  }
};

TEST_F(ShapeDiffCommand, LocatesTheFirstValueThatShowsAChangeForAnyNumberOfThreads) {
  run_shell("mkdir new; $PROGRAM generate --rows 1100 >new/a.json; cp new/a.json old/run.json");
  run_shell("jq '.Tests[600:][].Index |= tostring' new/a.json | tee new/c.json >new/b.json");
  const std::string line = run_shell("grep -n -m1 '\"Index\": \"' new/b.json | cut -d: -f1").out;
  for (const char* jobs : {"1", "4"}) {
    const auto report =
        nlohmann::json::parse(run({"shape-diff", "old", "new", "--format", "json", "--jobs", jobs}).out);
    ASSERT_EQ(report["findings"].size(), 1U);
    EXPECT_EQ(report["findings"][0]["file"], "new/b.json");
    EXPECT_EQ(report["findings"][0]["pointer"], "/Tests/600/Index");
    EXPECT_EQ(report["findings"][0]["line"], std::stoi(line));
  }
}

TEST_F(ShapeDiffCommand, GeneratedResultsHaveOneShape) {
  run_shell("for seed in 1 2 3; do $PROGRAM generate --rows 150 --seed $seed >$seed.json; done");
  run_shell("$PROGRAM generate --rows 150 --parts 3 >4.json");
  for (const char* sides : {"1.json 2.json", "2.json 3.json", "3.json 1.json", "1.json 4.json", "4.json 1.json"})
    expect_run(std::format("shape-diff --strict {}", sides), 0);
}

TEST_F(ShapeDiffCommand, SkipsUnrelatedFilesAndReadsHtmlReports) {
  write_text("new/report.html",
             "<!doctype html><script>const testResults = " + read_example("run.json") + ";</script>");
  write_text("new/maester-config.json", "{}");
  write_text("new/pester.json", read_example("pester.json"));
  write_text("new/other.xml", read_example("run.nunit.xml"));
  expect_run("shape-diff old --write-snapshot new/shape.json --write-schema new/draft.json", 0);
  expect_run("shape-diff --strict 'old/*.json' new", 0, "with 1 result (12 rows)");
  expect_run("check old new/maester-config.json old/../new --format json | grep -c 'shape.json\\|draft.json'", 0,
             "2\n");
}

TEST_F(ShapeDiffCommand, SideWithoutAWholeResultIsIncompleteAndWritesNothing) {
  write_text("empty/notes.txt", "x");
  write_text("broken/good.json", read_example("run.json"));
  write_text("broken/bad.json", read_example("run.json").substr(0, 9000));
  write_text("other.json", "{}");
  write_text("pester.json", read_example("pester.json"));
  write_text("run.xml", read_example("run.nunit.xml"));
  for (const char* side : {"empty", "broken", "other.json", "pester.json", "run.xml", "'none/*.json'"}) {
    expect_run(std::format("shape-diff old {} --write-snapshot shape.json", side), 2, "wrote nothing");
    expect_run(std::format("shape-diff {} old --write-baseline baseline.json", side), 2, "could not be compared");
  }
  EXPECT_NE(run_shell("ls shape.json || ls baseline.json").exit_code, 0);
}

TEST_F(ShapeDiffCommand, RequiresTwoSidesOrAnOutput) {
  expect_run("shape-diff old", 2, "NEW is required");
  expect_run("shape-diff - - <old/run.json", 2, "only one side");
  expect_run("shape-diff old - <old/run.json", 0);
}

TEST_F(ShapeDiffCommand, DraftSchemaHasTheAdditionsAndIsCompatible) {
  write_new_result(
      R"(.Tests[].Owner = {Team: "a", Tags: ["b"]} | .TenantContext.Region = 1 | .Tests[0]["a@example.com"] = 1)");
  expect_run("shape-diff old new --write-schema draft.json", 0, "/TenantContext/Region");
  EXPECT_THAT(read_text("draft.json"), ::testing::Not(HasSubstr("a@example.com")));
  expect_run("export schemas .", 0);
  expect_run("schema-diff result-2.1.schema.json draft.json", 0, "Owner");
  expect_run("check new --schema draft.json", 0);
  write_new_result(".Tests[0].Owner = {Tags: [1]}");
  expect_run("check new --schema draft.json", 1, "Tags");
}

TEST_F(ShapeDiffCommand, OutputsReplaceOnlyTheirOwnKind) {
  write_text("notes.json", "{}");
  for (int i = 0; i < 2; ++i) expect_run("shape-diff old --write-snapshot shape.json --write-schema draft.json", 0);
  expect_run("shape-diff old --write-snapshot draft.json", 2, "is not a shape snapshot");
  expect_run("shape-diff old --write-schema notes.json", 2, "is not a schema that shape-diff wrote");
  expect_run("shape-diff old --write-snapshot old/run.json", 2, "old/run.json");
  expect_run("shape-diff shape.json old --write-snapshot shape.json", 2, "is an input");
  expect_run("shape-diff old --write-snapshot out.json --report json=out.json", 2, "two outputs");
  EXPECT_EQ(read_text("notes.json"), "{}");
  EXPECT_EQ(read_text("old/run.json"), read_example("run.json"));
  EXPECT_EQ(run({"shape-diff", "old", "--write-snapshot", "-"}).out, read_text("shape.json"));
}

TEST_F(ShapeDiffCommand, BaselineAcceptsAChangeInAnyRowAndTenant) {
  write_new_result(".Tests[1].Index = \"2\"");
  expect_run("shape-diff old new --write-baseline baseline.json", 0);
  write_new_result(R"(.Tests[5].Index = "6" | {Tenants: [.], CurrentVersion, LatestVersion, EndOfJson})");
  expect_run("shape-diff old new", 1);
  expect_run("shape-diff old new --strict --baseline baseline.json", 0, "1 accepted by the baseline");
  expect_run("shape-diff old old --strict --baseline baseline.json", 1, "baseline-stale");
  expect_run("check old --strict --baseline baseline.json", 0);
}

TEST_F(ShapeDiffCommand, ReportsWithholdMemberNamesThatMayBeTenantData) {
  write_new_result(R"(.["a@example.com"] = 1 | .TenantContext.Services = {"b@example.com": "yes"})");
  for (const char* sides : {"old new", "new old"}) {
    const ProgramRun program_run = run_shell(std::format("$PROGRAM shape-diff {} --format json", sides));
    EXPECT_EQ(program_run.exit_code, 1);
    EXPECT_THAT(program_run.out, ::testing::Not(HasSubstr("example.com")));
  }
}

}  // namespace
}  // namespace conform::testing
