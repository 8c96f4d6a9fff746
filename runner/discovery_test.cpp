#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/testing/workspace.hpp"

// Which files a directory, a pattern and --latest select.
namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class Discovery : public ::testing::Test, public Workspace {
 protected:
  struct SearchReport {
    int exit_code;
    /// "FILE RULE" for each error and warning.
    std::vector<std::string> findings;
    /// "FILE REASON".
    std::vector<std::string> skipped_files;
  };

  Discovery() { write_text("out/run.json", valid_result); }

  SearchReport run_search(const std::string& command_line) const {
    const ProgramRun program_run = run_shell("$PROGRAM " + command_line + " --format json");
    const nlohmann::json json = nlohmann::json::parse(program_run.out);
    const auto format_entry = [](const nlohmann::json& entry, const char* key) {
      return entry["file"].get<std::string>() + ' ' + entry[key].get<std::string>();
    };
    SearchReport report{program_run.exit_code};
    for (const nlohmann::json& finding : json["findings"]) {
      if (finding["severity"] != "note") report.findings.push_back(format_entry(finding, "rule"));
    }
    for (const nlohmann::json& file : json["skipped"]) report.skipped_files.push_back(format_entry(file, "reason"));
    EXPECT_EQ(json["skippedFiles"], report.skipped_files.size());
    return report;
  }

  /// Writes `example` with every date moved to `day` of October 2026, after the jq `filter`.
  void write_run(const std::string& name, const std::string& example, int day, const std::string& filter = ".") const {
    write_text("example", read_example(example));
    run_shell(
        std::format("jq '{}' example | sed -E 's/(2026-10-27|2025-01-10)T/2026-10-{}T/' >out/{}", filter, day, name));
  }

  const std::string valid_result = read_example("run.json");
};

TEST_F(Discovery, ReportsDamagedFileWhateverItsName) {
  write_text("s.json", "{}");
  write_text("merged.json", read_example("merged.json"));
  for (const auto& [name, content] : std::vector<std::pair<std::string, std::string>>{
           {"a.json", ""},
           {"a.JSON", std::string(4096, '\0')},
           {"maester-config.json", "{\"GlobalSettings\": "},
           {"a.json", "// a comment\n" + valid_result},
           {"a.json", "// a comment\n"},
           {"a.json", std::string(2000, 'x') + '\n' + valid_result},
           {"a.json", '[' + valid_result + ']'},
           {"a.json", nlohmann::json(valid_result).dump()},
           {"a.json", R"({"SchemaVersion": "2.1", "Result": "Passed", "Tests": []})"},
           {"a.json", "<html><body>404</body></html>"},
           {"a.json", R"({"error": {"code": "itemNotFound"}})"},
           {"a.json", "<?xml version=\"1.0\"?><Error><Code>BlobNotFound</Code></Error>"},
           {"a.json.gz", "\x1F\x8B\x08"},
           {"a.2026-10-27.br", "\x8B\x0B\x80"},
           {"a.zip", "PK\x03\x04"}}) {
    write_text("out/" + name, content);
    for (const char* command_line : {"check out", "check 'out/*'", "check --latest out", "check merged.json --part out",
                                     "schema-diff s.json s.json --corpus out"}) {
      const SearchReport report = run_search(command_line);
      EXPECT_NE(report.exit_code, 0) << command_line << ' ' << content.substr(0, 40);
      EXPECT_THAT(report.findings, ElementsAre(HasSubstr("out/" + name)))
          << command_line << ' ' << content.substr(0, 40);
    }
    run_shell("rm out/" + name);
  }
}

TEST_F(Discovery, ListsEachSkippedFileWithItsReason) {
  write_text("out/maester-config.json", R"({"TestSettings": []})");
  write_text("out/run-affected-objects.json", R"([{"Type": "User", "Tests": ["MT.1001"]}])");
  write_text("out/.vscode/settings.json", "{\n  // a \"comment\n  \"a\": [\"http://b\\\"/*\", /* c */ ],\n}");
  write_text("out/node_modules/a/empty.json", "");
  write_text("out/._run.json", std::string("\0\5\26\7\0\2", 6));
  write_text("out/build.log.gz", "\x1F\x8B");
  write_text("out/status.json", R"({"status": "ok"})");
  write_text("out/case.json", R"({"format": 1, "request": {"op": "xml", "result": )" + valid_result + "}}");
  run_shell(
      "mkfifo out/pipe.json; $PROGRAM check out/run.json --write-baseline out/b.json --report json=out/r.json "
      "--report sarif=out/s.json --report junit=out/run.junit.xml");
  const SearchReport report = run_search("check --strict out");
  EXPECT_EQ(report.exit_code, 0);
  EXPECT_THAT(
      report.skipped_files,
      UnorderedElementsAre("out/maester-config.json configuration", "out/run-affected-objects.json affected-objects",
                           "out/.vscode/settings.json no-result", "out/node_modules excluded-directory",
                           "out/._run.json special-file", "out/pipe.json special-file", "out/status.json no-result",
                           "out/build.log.gz other-extension", "out/case.json saved-case", "out/b.json baseline",
                           "out/r.json report", "out/s.json report", "out/run.junit.xml report"));
}

TEST_F(Discovery, SkipsItsOwnEmptyOutput) {
  EXPECT_EQ(run_shell("$PROGRAM check out --format json >out/redirected.json").exit_code, 0);
  write_text("out/report.json", "");
  EXPECT_THAT(run_search("check out --report json=out/report.json").skipped_files, Contains("out/report.json output"));
}

TEST_F(Discovery, FollowsEachDirectoryLinkOnce) {
  write_text("elsewhere/r.json", replace_first(valid_result, "\"FailedCount\": 1", "\"FailedCount\": 2"));
  write_text("outside.json", "");
  run_shell("ln -s ../elsewhere out/a; ln -s ../elsewhere out/b; ln -s ../out elsewhere/back; ln -s .. out/up");
  for (const char* arguments : {"out", "out elsewhere \"$PWD/out\""})
    EXPECT_THAT(run_search(std::string("check ") + arguments).findings, ElementsAre("out/a/r.json counter"));
  EXPECT_THAT(run_search("check out").skipped_files,
              UnorderedElementsAre("out/a/back duplicate-directory", "out/b duplicate-directory",
                                   "out/up duplicate-directory"));
}

TEST_F(Discovery, ReportsDanglingLink) {
  run_shell("ln -s ../absent out/tenant.example");
  const SearchReport report = run_search("check out");
  EXPECT_EQ(report.exit_code, 2);
  EXPECT_THAT(report.findings, ElementsAre("out/tenant.example unreadable"));
}

TEST_F(Discovery, RejectsEmptyArguments) {
  for (const char* arguments : {"check out ''", "check out --expect ''", "check --xml= out out", "check out -- ''",
                                "readers out/run.json --before ''", "export schemas ''", "''"}) {
    const ProgramRun rejected = run_shell(std::string("$PROGRAM ") + arguments);
    EXPECT_EQ(rejected.exit_code, 2) << arguments;
    EXPECT_THAT(rejected.err, HasSubstr("is empty")) << arguments;
  }
  EXPECT_EQ(run_shell("$PROGRAM readers out/run.json -- echo '' {}").exit_code, 0);
}

TEST_F(Discovery, LatestKeepsTheNewestRunOfEachTenant) {
  write_run("a-old.json", "maester-1.0.json", 10);
  write_run("b-old.json", "maester-1.0.json", 10, ".TenantId = \"0000000b\"");
  write_run("b-new.json", "maester-1.0.json", 11, ".TenantId = \"0000000B\"");
  write_run("offline.json", "maester-1.0.json", 30, ".TenantId = \"TenantId (not connected to Graph)\"");
  write_run("no-rows.json", "maester-1.0.json", 30, "{TenantId, ExecutedAt}");
  run_shell("head -c 900 out/a-old.json >out/a-truncated.json; sed -i s/-10T/-09T/ out/a-truncated.json");
  EXPECT_THAT(run_search("check --latest out").skipped_files,
              UnorderedElementsAre("out/a-old.json superseded", "out/a-truncated.json superseded",
                                   "out/b-old.json superseded"));
}

TEST_F(Discovery, LatestNeverHidesARealRunBehindADryRun) {
  write_run("old-plan.json", "dry-run.json", 10);
  write_run("new-plan.json", "dry-run.json", 30);
  EXPECT_THAT(run_search("check --latest out").skipped_files, ElementsAre("out/old-plan.json superseded"));
}

TEST_F(Discovery, LatestHidesAMergeOnlyBehindALaterMerge) {
  write_run("old.json", "merged.json", 10);
  for (const char* filter : {".", "to_entries | reverse | from_entries", ".Extra = {Blocks: []}"}) {
    write_run("merged.json", "merged.json", 20, filter);
    EXPECT_THAT(run_search("check --latest out").skipped_files, ElementsAre("out/old.json superseded")) << filter;
  }
}

TEST_F(Discovery, LatestKeepsTruncatedMerge) {
  write_run("part-1.json", "part-1.json", 27);
  write_run("part-2.json", "part-2.json", 27);
  write_text("out/merged.json", read_example("merged.json").substr(0, 2000));
  EXPECT_THAT(run_search("check --latest out").findings, ElementsAre("out/merged.json json-malformed"));
}

TEST_F(Discovery, LatestKeepsMultiTenantFileWhileItHasTheNewestRunOfATenant) {
  write_run("both.json", "tenants.json", 10);
  write_run("first.json", "tenants.json", 11, "del(.Tenants[1])");
  EXPECT_THAT(run_search("check --latest out").skipped_files, IsEmpty());
  write_run("second.json", "tenants.json", 11, "del(.Tenants[0])");
  EXPECT_THAT(run_search("check --latest out").skipped_files, ElementsAre("out/both.json superseded"));
}

TEST_F(Discovery, LatestReportsTenantDirectoriesButNotAuxiliaryOnes) {
  write_text("fleet/eu/a/results/r.json", valid_result);
  write_text("fleet/eu/a/logs/run.log", "log");
  write_text("fleet/us/c/run.log", "log");
  run_shell("mkdir fleet/eu/b fleet/.cache");
  for (const char* argument : {"fleet", "'fleet/*'"}) {
    EXPECT_THAT(run_search(std::string("check --latest ") + argument).findings,
                UnorderedElementsAre("fleet/eu/b directory-without-result", "fleet/us directory-without-result"));
  }
}

TEST_F(Discovery, BaselineNeitherRecordsNorAcceptsUnreadFile) {
  for (const auto& [name, content, rule] : {std::tuple("a.json", "{,", "json-malformed"),
                                            {"a.json", "", "file-empty"},
                                            {"a.xml", "<testsuites>", "xml-malformed"},
                                            {"TestResults-1.json", "{}", "not-a-result"}}) {
    write_text(std::string("out/") + name, content);
    write_text("b.json", R"({"format": 1, "entries": [{"rule": "counter", "reason": "Ticket 7"}]})");
    EXPECT_EQ(run_search("check out --write-baseline b.json").exit_code, 1) << rule;
    EXPECT_THAT(read_text("b.json"), AllOf(HasSubstr("Ticket 7"), ::testing::Not(HasSubstr(rule))));
    write_text("b.json", std::format(R"({{"format": 1, "entries": [{{"rule": "{}"}}]}})", rule));
    EXPECT_THAT(run_search("check out --baseline b.json").findings, ElementsAre(std::format("out/{} {}", name, rule)));
    run_shell(std::string("rm out/") + name);
  }
}

TEST_F(Discovery, BaselineDoesNotAcceptUnansweredCase) {
  write_text("b.json", R"({"format": 1, "entries": [{"rule": "law-answers"}]})");
  write_text("adapter.sh", R"(read -r hello; echo "$hello" | $PROGRAM reference serve
exec jq -c --unbuffered '{id, error: "failed"}')");
  const ProgramRun certified = run_shell("$PROGRAM certify --only xml --cases 0 --baseline b.json -- sh adapter.sh");
  EXPECT_EQ(certified.exit_code, 1);
  EXPECT_THAT(certified.out, HasSubstr("[law-answers]"));
}

}  // namespace
}  // namespace conform::testing
