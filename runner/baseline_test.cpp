#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Baselines : public ::testing::Test, public Workspace {
 protected:
  /// Writes a generated result in which the row with `id` has a numeric Severity.
  void write_invalid_result(const std::string& name, int row_count, const std::string& id) const {
    run_shell("$PROGRAM generate --rows " + std::to_string(row_count) + " | jq '(.Tests[] | select(.Id == \"" + id +
              "\")).Severity = 3' >" + name);
  }

  ProgramRun run_check(const std::string& arguments) const { return run_shell("$PROGRAM check " + arguments); }
};

TEST_F(Baselines, MatchFindingRegardlessOfRowIndexAndFileName) {
  write_invalid_result("TestResults-1.json", 20, "MT.1003");
  ASSERT_EQ(run_check("TestResults-1.json").exit_code, 1);
  EXPECT_EQ(run_check("TestResults-1.json --write-baseline b.json").exit_code, 0);
  write_invalid_result("TestResults-2.json", 90, "MT.1003");
  EXPECT_THAT(run_check("--strict TestResults-?.json --baseline b.json").out,
              AllOf(HasSubstr("pass: "), HasSubstr("2 accepted by the baseline")));
  write_invalid_result("TestResults-3.json", 20, "MT.1004");
  EXPECT_EQ(run_check("TestResults-?.json --baseline b.json").exit_code, 1);
}

TEST_F(Baselines, WarnOnStaleEntryAndNeverSuppressExitCodeTwo) {
  write_text("r.json", read_example("run.json"));
  write_text("b.json", "\xEF\xBB\xBF{\"format\": 1, \"entries\": [\r\n {\"rule\": \"unreadable\"}]}");
  EXPECT_THAT(run_check("r.json --baseline b.json").out,
              AllOf(HasSubstr("b.json:2:2: warning: the baseline entry for rule unreadable matches no finding"),
                    HasSubstr("pass: ")));
  EXPECT_EQ(run_check("r.json --baseline b.json --strict").exit_code, 1);
  EXPECT_EQ(run_check("absent.json --baseline b.json").exit_code, 2);
  const std::string original_content = read_text("b.json");
  EXPECT_EQ(run_check("absent.json --write-baseline b.json").exit_code, 2);
  EXPECT_EQ(read_text("b.json"), original_content);
}

TEST_F(Baselines, EntryIsLimitedToItsTenantAndCount) {
  write_text("t.json", read_example("tenants.json"));
  write_text("r.json", read_example("run.json"));
  run_shell(
      "jq '.Tenants[0].PassedCount = 99' t.json >first.json; jq '.Tenants[1].PassedCount = 99' t.json >second.json; "
      "jq '.Blocks[0].Result = 1' r.json >one.json; jq '.Blocks[0, 1].Result = 1' r.json >two.json");
  run_check("first.json one.json --write-baseline b.json");
  EXPECT_THAT(read_text("b.json"),
              AllOf(HasSubstr("\"tenant\": 0"), HasSubstr("/Blocks/*/Result"), Not(HasSubstr("00000000"))));
  for (const auto& [file, expected_exit_code] : {std::pair("first", 0), {"second", 1}, {"one", 0}, {"two", 1}})
    EXPECT_EQ(run_check(file + std::string(".json --baseline b.json")).exit_code, expected_exit_code) << file;
}

TEST_F(Baselines, AcceptOnlyTheRecordedSchemaChange) {
  write_text("old.json", R"({"enum": [1]})");
  write_text("new.json", R"({"enum": [1, 2]})");
  write_text("newer.json", R"({"enum": [1, 2, 3]})");
  run({"schema-diff", "old.json", "new.json", "--write-baseline", "b.json"});
  EXPECT_EQ(run({"schema-diff", "old.json", "new.json", "--baseline", "b.json"}).exit_code, 0);
  EXPECT_EQ(run({"schema-diff", "old.json", "newer.json", "--baseline", "b.json"}).exit_code, 1);
}

TEST_F(Baselines, ReadFormatOneAndPreserveReasonsOnRewrite) {
  write_text("r.json", replace_first(read_example("run.json"), "\"FailedCount\": 1", "\"FailedCount\": 2"));
  write_text(
      "b.json",
      R"({"format": 1, "entries": [{"rule": "counter", "field": "/FailedCount", "reason": "Known since May"}]})");
  EXPECT_THAT(run_check("r.json --strict --baseline b.json --format json").out,
              HasSubstr("\"reason\": \"Known since May\""));
  EXPECT_EQ(run_check("r.json --write-baseline b.json").exit_code, 0);
  EXPECT_THAT(read_text("b.json"), HasSubstr("Known since May"));
}

TEST_F(Baselines, EachCommandUpdatesOnlyItsOwnEntries) {
  write_text("r.json", read_example("run.json"));
  write_text("old.json", R"({"enum": [1]})");
  write_text("new.json", R"({"enum": [1, 2]})");
  write_text("b.json", R"({"format": 1, "entries": [{"rule": "counter", "count": 3, "reason": "Ticket 7"},
      {"rule": "law-answers", "reason": "Ticket 8"}, {"rule": "reader-breaks", "reason": "Ticket 9"}]})");
  ASSERT_EQ(run_shell("$PROGRAM schema-diff old.json new.json --write-baseline b.json").exit_code, 0);
  const std::string query = "jq -r '.entries[] | [.rule, .count, .reason] | @csv' b.json";
  EXPECT_EQ(run_shell(query).out, R"("breaks-readers",,""
"counter",3,"Ticket 7"
"law-answers",,"Ticket 8"
"reader-breaks",,"Ticket 9"
)");
  EXPECT_EQ(run_shell("$PROGRAM schema-diff old.json new.json --strict --baseline b.json").exit_code, 0);
  EXPECT_THAT(run_check("r.json --baseline b.json").out,
              AllOf(HasSubstr("entry for rule counter"), HasSubstr("1 warning")));
  run_check("r.json --write-baseline b.json");
  EXPECT_EQ(run_shell(query).out, R"("breaks-readers",,""
"law-answers",,"Ticket 8"
"reader-breaks",,"Ticket 9"
)");
}

TEST_F(Baselines, EntryOfSharedRuleRecordsItsCommand) {
  write_text("r.json", read_example("run.json"));
  write_text("valid.xml", read_example("run.nunit.xml"));
  write_text("invalid.xml", replace_first(read_example("run.nunit.xml"), "time=\"0.250\"", "time=\"0,250\""));
  const std::string readers_command = "$PROGRAM readers r.json --strict --reader maester-import --xml ";
  run_check("invalid.xml --write-baseline b.json");
  EXPECT_EQ(run_shell(readers_command + "valid.xml --baseline b.json").exit_code, 0);
  EXPECT_EQ(run_shell(readers_command + "invalid.xml --baseline b.json").exit_code, 1);
  run_shell(readers_command + "invalid.xml --write-baseline b.json");
  EXPECT_EQ(run_shell("jq -r '.entries[].command' b.json").out, "check\nreaders\n");
  EXPECT_EQ(run_check("r.json --strict --baseline b.json").exit_code, 1);
  run_check("r.json --write-baseline b.json");
  EXPECT_EQ(run_shell("jq -r '.entries[].command' b.json").out, "readers\n");
}

TEST_F(Baselines, FileWithUnchangedEntriesIsNotRewritten) {
  write_text("r.json", read_example("run.json"));
  write_text("broken.json", "{,");
  const std::string text = R"({"format": 1, "entries": [{"rule": "json-malformed", "reason": "No command"},
      {"rule": "departure-bare-list", "reason": "Needs --pedantic"}, {"rule": "breaks-readers"}]})";
  write_text("b.json", text);
  for (const std::string input : {"r.json", "broken.json"}) {
    const int expected_exit_code = input == "r.json" ? 0 : 1;
    EXPECT_EQ(run_check(input + " --strict --baseline b.json").exit_code, expected_exit_code) << input;
    EXPECT_EQ(run_check(input + " --write-baseline b.json").exit_code, expected_exit_code) << input;
    EXPECT_EQ(read_text("b.json"), text) << input;
  }
}

TEST_F(Baselines, InvalidBaselineIsNeitherUsedNorReplaced) {
  write_text("r.json", read_example("run.json"));
  for (const auto& [text, expected_message] :
       {std::pair(R"({"notes": 1})", "not a baseline"),
        {R"({"format": 2, "entries": []})", "has a format greater than 1"},
        {"{\n,", "b.json:2:1: "},
        {R"({"format": 1, "entries": [{"rule": "counter", "tets": "MT.1"}]})", "may be a typo for test"}}) {
    write_text("b.json", text);
    for (const std::string option : {"--baseline", "--write-baseline"}) {
      const ProgramRun rejected = run_check("r.json " + option + " b.json");
      EXPECT_EQ(rejected.exit_code, 2);
      EXPECT_THAT(rejected.err, HasSubstr(expected_message));
    }
    EXPECT_EQ(read_text("b.json"), text);
  }
}

}  // namespace

}  // namespace conform::testing
