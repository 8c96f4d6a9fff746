#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runner/testing/readers_fixture.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/fixture_cases.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

// fixtures/cases/readers.json specifies which findings are reported. These tests check their messages and the rest of
// the report.
namespace conform::testing {
namespace {

using Json = nlohmann::json;
using StringList = std::vector<std::string>;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(Readers, EveryBuiltInProfileIsValidCitesItsSourceAndHasPassingAndFailingFixtures) {
  workspace_.write_text("new.xml", read_example("run.nunit.xml"));
  std::map<std::string, std::set<bool>> outcomes;
  for (const FixtureCase& fixture_case : load_fixture_cases()) {
    if (fixture_case.file_stem != "readers") continue;
    const nlohmann::ordered_json fixture = fixture_case.parse();
    const StringList arguments = fixture["args"];
    const auto option = std::ranges::find(arguments, "--reader");
    StringList expected = fixture["expect"];
    std::erase(expected, "warning same-generation");
    if (option != arguments.end()) outcomes[option[1]].insert(expected.empty());
  }
  const std::string manual = read_file(get_source_directory() / "docs/readers.md");
  for (const auto& entry : std::filesystem::directory_iterator(get_source_directory() / "schemas/readers")) {
    const Json profile = Json::parse(read_file(entry.path()));
    const std::string name = entry.path().stem();
    SCOPED_TRACE(name);
    EXPECT_EQ(profile["name"], name);
    EXPECT_TRUE(profile.contains("source") && profile.contains("sourceVersion"));
    EXPECT_THAT(manual, HasSubstr("| `" + name + "` | " + profile["confirmedBy"].get<std::string>()));
    EXPECT_EQ(outcomes[name].size(), 2);
    EXPECT_EQ(run_comparison({"--xml", "new.xml", "--reader", entry.path()}),
              run_comparison({"--xml", "new.xml", "--reader", name}));
  }
}

TEST_F(Readers, BuiltInProfilesReportVerdictsIdsKeysAndBuildStatuses) {
  workspace_.write_text("new.xml", read_example("run.nunit.xml"));
  workspace_.write_text("old.xml", read_example("maester-2.2.nunit.xml"));
  const Json report = run_comparison({"--xml", "new.xml", "--before-xml", "old.xml", "--reveal"});
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_EQ(get_reader_verdict(report, "maester-import"), "fine");
  EXPECT_EQ(get_reader_verdict(report, "maester-csv"), "drifts");
  EXPECT_EQ(get_reader_verdict(report, "maester-compare-folder"), "already broken");
  EXPECT_EQ(report["ids"]["shared"], 6);
  EXPECT_EQ(report["ids"]["lost"], Json::array());
  EXPECT_EQ(report["ids"]["new"].size(), 6);
  EXPECT_EQ(find_first_by_member(report["readers"], "name", "azure-devops")["historyKeys"][0], Json::parse(R"({
    "testId": "MT.1001", "key": "xml.name", "new": ["Entra ID.MT.1001: A policy requires MFA"],
    "old": ["Maester/Entra.MT.1001: A policy requires MFA See https://docs.example/MT.1001"]})"));
  EXPECT_EQ(report["builds"].size(), 3);
  EXPECT_EQ(
      report["builds"][2],
      Json::parse(
          R"({"signal": "XML", "file": "new.json", "pointer": "", "before": "red", "now": "red", "drifts": false})"));
  for (const char* suggestion :
       {R"(\"Maester/Entra\" is now \"Entra ID\" (4 tests))", "use Product=entra", "help link (1 test)"})
    EXPECT_THAT(report["findings"].dump(), HasSubstr(suggestion));
  EXPECT_EQ(run_comparison({"--strict"})["verdict"], "fail");
}

TEST_F(Readers, EmptyFilterSuggestsAnotherFieldWithoutEarlierResult) {
  const Json report = run_readers_json(workspace_, {"new.json", "--filter", "Tag=L1"});
  EXPECT_THAT(collect_messages(report),
              ::testing::ElementsAre("Tag=L1 selects no test; Benchmark.Level=L1 selects 1 test"));
  EXPECT_THAT(report["summary"], HasSubstr("not run: comparison with 2.x values (needs --before)"));
}

TEST_F(Readers, LostIdFindingNamesTheFamily) {
  workspace_.write_text("old.json",
                        replace_first(read_example("maester-2.2.json"), R"("Id": "MT.1020")", R"("Id": "MT.1020.3")"));
  Json result = Json::parse(read_example("run.json"));
  result["Tests"][8]["ParentId"] = "MT.1020";
  workspace_.write_text("new.json", result.dump());
  const Json report = run_comparison({"--key", "Id"});
  EXPECT_EQ(report["ids"]["lost"], Json::array({"MT.1020.3"}));
  EXPECT_THAT(find_first_by_member(report["findings"], "rule", "id-lost")["details"]["changes"],
              HasSubstr("the test family MT.1020 is now a single row"));
}

TEST_F(Readers, TenantsArePairedByTenantId) {
  const auto make_tenants_file = [](const std::string& name, const StringList& ids) {
    Json file = Json::parse(read_example("tenants.json"));
    file["Tenants"].clear();
    for (const std::string& id : ids) {
      Json result = Json::parse(read_example(name));
      result["TenantId"] = id;
      if (fold_case(id) == fold_case("tenant-b")) result["Tests"][1]["Id"] = name;
      file["Tenants"].push_back(result);
    }
    return file.dump(2);
  };
  workspace_.write_text("new.json", make_tenants_file("pester-only.json", {"tenant-a", "tenant-b", "tenant-c"}));
  workspace_.write_text("old.json", make_tenants_file("pester-only-2.2.json", {"TENANT-B", "tenant-a"}));
  const Json report = run_comparison({"--key", "Id", "--", "grep", "-m1", "\"Duration\"", "{}"});
  EXPECT_EQ(
      report["ids"],
      Json::parse(R"({"shared": 5, "lost": ["pester-only-2.2.json"], "new": ["pester-only.json"], "renamed": []})"));
  EXPECT_EQ(find_first_by_member(report["findings"], "rule", "tenant-unpaired")["pointer"], "/Tenants/2/TenantId");
  EXPECT_EQ(get_reader_verdict(report, "command grep"), "fine");
  EXPECT_THAT(report.dump(), Not(HasSubstr("tenant-b")));
  workspace_.write_text("old.json", make_tenants_file("pester-only-2.2.json", {"tenant-d"}));
  EXPECT_EQ(run_comparison({})["verdict"], "unjudged");
}

TEST_F(Readers, ManyTenantsShareBuildRemarksAndAreEachValidatedWithTheirRows) {
  Json file = Json::parse(read_example("tenants.json"));
  file["Tenants"] = Json(8, Json::parse(read_example("run.json")));
  file["Tenants"][6]["Tests"].erase(0);
  workspace_.write_text("new.json", file.dump());
  workspace_.write_text(
      "mine.json", R"({"profileVersion": 1, "name": "mine", "needs": {"properties": {"Tests": {"minItems": 12}}}})");
  const Json report = run_readers_json(workspace_, {"new.json", "--reader", "mine.json"});
  EXPECT_EQ(find_first_by_member(report["findings"], "severity", "error")["pointer"], "/Tenants/6/Tests");
  EXPECT_EQ(report["builds"].size(), 24);
  EXPECT_EQ(report["remarks"][0], "build gated on Result of 8 tenants: failing");
}

TEST_F(Readers, TypoInProfileFieldDoesNotPass) {
  const auto compute_verdict = [&](const std::string& members) {
    workspace_.write_text("mine.json", R"({"profileVersion": 1, "name": "mine", )" + members + '}');
    return run_comparison({"--reader", "mine.json"})["verdict"];
  };
  for (const char* typo :
       {R"("groups": ["Blok"])", R"("filters": [{"select": "Tags=Entra"}])", R"("keys": [["Id", "Nam"]])",
        R"("contents": ["ResultDetail.TestResults"])", R"("filters": [{"select": "Tag=X", "now": "Sorce=X"}])"})
    EXPECT_EQ(compute_verdict(typo), "unjudged") << typo;
  EXPECT_EQ(compute_verdict(R"("groups": ["ReplacedBy", "Benchmark.Custom"], "filters": [{"select": "Tag=X"}])"),
            "pass");
}

TEST_F(Readers, ProfileOfVersion1StillLoads) {
  // `export readers` of the first release wrote this file.
  workspace_.write_text("released.json", R"({
  "profileVersion": 1,
  "name": "github-action",
  "title": "The GitHub action",
  "source": "maester365/maester-action, script/",
  "sourceVersion": "commit ff887261",
  "confirmedBy": "reading",
  "parser": {"refuses": ["case-colliding-keys", "empty-keys", "several-tenants"]},
  "needs": {
    "required": ["Result", "TotalCount", "FailedCount", "PassedCount", "SkippedCount"],
    "properties": {
      "TotalCount": {"type": "integer"},
      "FailedCount": {"type": "integer"},
      "PassedCount": {"type": "integer"},
      "SkippedCount": {"type": "integer"}
    }
  },
  "groups": ["Tag", "Block"],
  "gates": ["Result", "FailedCount"]
}
)");
  const Json report = run_comparison({"--reader", "released.json"});
  EXPECT_EQ(report["readers"][0]["tested"], Json({"parsing", "required members", "values", "gates"}));
  EXPECT_THAT(collect_messages(report),
              ::testing::ElementsAre(HasSubstr("Tag has changed"), HasSubstr("Block has changed")));
}

TEST_F(Readers, AmpersandsInAValueOfVersion1AreLiteral) {
  workspace_.write_text("old.json", replace_first(read_example("maester-2.2.json"), R"("Teams")", R"("R && D")"));
  workspace_.write_text("mine.json", R"({"profileVersion": 1, "name": "mine", "filters": [{"select": "Tag=R && D"}]})");
  EXPECT_THAT(collect_messages(run_comparison({"--reader", "mine.json"})),
              ::testing::ElementsAre(HasSubstr("Tag=R && D selected 1 test")));
}

TEST_F(Readers, FineNamesWhatWasTested) {
  EXPECT_THAT(run_comparison({"--reader", "convertfrom-json"})["remarks"].back(),
              ::testing::EndsWith("convertfrom-json (tested: parsing only)"));
}

TEST_F(Readers, CsvExportDriftsAbove30000Characters) {
  workspace_.write_text("old.json", read_example("pester-only-2.2.json"));
  for (const auto& [length, verdict] : {std::pair(30'000, "fine"), std::pair(30'001, "drifts")}) {
    workspace_.write_text("new.json",
                          replace_first(read_example("pester-only.json"), "What it found.", std::string(length, 'x')));
    EXPECT_EQ(get_reader_verdict(run_comparison({"--reader", "maester-csv"}), "maester-csv"), verdict);
  }
}

TEST_F(Readers, FilterValueThatMayBeTenantDataIsWithheld) {
  for (const char* filter : {"Name=*ada lovelace*", "Tag=ada@example.com", "ResultDetail.TestResult=*ada*"})
    EXPECT_THAT(run_comparison({"--filter", filter}).dump(), Not(ContainsRegex("[=*]ada"))) << filter;
  EXPECT_EQ(run_comparison({"--reveal", "--filter", "Name=*MFA*"})["readers"][0]["name"], "filter Name=*MFA*");
}

TEST_F(Readers, ThousandsOfTagsOrDotsAreCompared) {
  Json earlier_result = Json::parse(read_example("maester-2.2.json"));
  for (int i = 0; i < 5000; ++i) earlier_result["Tests"][0]["Tag"].push_back("Tag" + std::to_string(i));
  earlier_result["Tests"][1]["Id"] = "MT" + std::string(100'000, '.');
  workspace_.write_text("old.json", earlier_result.dump());
  EXPECT_EQ(find_first_by_member(run_comparison({"--key", "Id,Tag"})["findings"], "rule", "id-lost")["count"], 1);
}

TEST_F(Readers, Utf16AndByteOrderMarkInputsAreHandled) {
  const std::string profile =
      R"({"profileVersion": 1, "name": "mine", "parser": {"refuses": ["bom"]}, "groups": ["Block"]})";
  workspace_.write_text("mine.json", profile);
  const Json utf8_report = run_comparison({"--reader", "mine.json"});
  EXPECT_EQ(get_reader_verdict(utf8_report, "mine"), "drifts");
  const auto encode_utf16 = [](const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char character : ascii) bytes += {character, '\0'};
    return bytes;
  };
  workspace_.write_text("mine.json", encode_utf16(profile));
  workspace_.write_text("old.json", encode_utf16(read_example("maester-2.2.json")));
  EXPECT_EQ(run_comparison({"--reader", "mine.json"}), utf8_report);
  workspace_.write_text("new.json", "\xEF\xBB\xBF" + read_example("run.json"));
  EXPECT_EQ(get_reader_verdict(run_comparison({"--reader", "mine.json"}), "mine"), "already broken");
  EXPECT_THAT(workspace_.run_shell("cat new.json | $PROGRAM readers - --reader mine.json").out,
              HasSubstr("starts with a byte order mark (BOM); save it as UTF-8 without a BOM [reader-breaks]"));
  EXPECT_THAT(collect_messages(run_script_reader(R"sh(test "$(head -c 1 "$1")" = '{')sh")),
              ::testing::ElementsAre(HasSubstr("byte order mark")));
}

TEST_F(Readers, TenantDataIsRedactedFromKeysAndChanges) {
  workspace_.write_text("old.json",
                        replace_first(read_example("maester-2.2.json"), "What it found.", "Ada has no MFA."));
  const Json report = run_comparison({"--key", "ResultDetail.TestResult"});
  EXPECT_EQ(report["verdict"], "fail");
  EXPECT_THAT(report.dump(), Not(HasSubstr("Ada")));
  EXPECT_THAT(run_script_reader(R"(cat "$1"; cat "$1" >&2)").dump(), Not(HasSubstr("Ada")));
}

TEST_F(Readers, ChangesCountWithheldValuesAndSuggestRevealOnlyIfItShowsThem) {
  Json earlier_result = Json::parse(read_example("maester-2.2.json"));
  for (const int row_index : {0, 1}) earlier_result["Tests"][row_index]["Block"] = "ada@example.com";
  earlier_result["Tests"][0]["Tag"].push_back("ada@example.com");
  workspace_.write_text("old.json", replace_first(earlier_result.dump(), "What it found.", "Ada has no MFA."));
  const auto get_changes = [&](const StringList& options) -> std::string {
    return find_first_by_member(run_comparison(options)["findings"], "rule", "history-restarts")
        .at("details")
        .at("changes");
  };
  EXPECT_THAT(get_changes({"--key", "Block"}), ::testing::EndsWith("\n2 changed values withheld; --reveal shows them"));
  EXPECT_THAT(get_changes({"--key", "Tag"}), ::testing::EndsWith("\n1 changed value withheld; --reveal shows them"));
  EXPECT_THAT(get_changes({"--key", "Block", "--reveal"}),
              ::testing::AllOf(HasSubstr("ada@example.com"), Not(HasSubstr("withheld"))));
  EXPECT_THAT(get_changes({"--key", "ResultDetail.TestResult", "--reveal"}),
              ::testing::AllOf(HasSubstr("withheld; this field describes the tenant"), Not(HasSubstr("--reveal"))));
}

TEST_F(Readers, EdgeCaseFindingsKeepTheirReleasedBaselineTopics) {
  const ProgramRun run = workspace_.run(
      {"readers", "new.json", "--generated", "--timeout", "2", "--write-baseline", "b.json", "--", "sh", "-c",
       R"(grep -q -e -DryRun "$0" && sleep 60; grep -q '"TotalCount": 2,' "$0" && exit 3; echo ok)", "{}"});
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(
      workspace_.read_text("b.json"),
      ::testing::AllOf(
          HasSubstr(R"*("command a dry run (no end within the --timeout)")*"),
          HasSubstr(
              R"*("command a Pester-format family's instance that is NotRun with DeselectedAtRuntime (exit code 3)")*")));
}

TEST_F(Readers, InvalidArgumentsAreExplained) {
  const std::vector<std::pair<StringList, std::string>> invalid_cases{
      {{"--reader", "gitlap"}, "did you mean gitlab?"},
      {{"--reader", "gitlab"}, "pass it with --xml"},
      {{"--filter", "Tag"}, "expected FIELD=VALUE"},
      {{"--filter", "Tag=A &&"}, "expected FIELD=VALUE"},
      {{"--key", "Block,"}, "invalid field"},
      {{"--filter", "Tag=A", "--now", "Source=A"}, "--now requires --before"},
      {{"--generated"}, "requires a reader command"},
      {{"--", "cat"}, "placeholder for the result path"}};
  for (auto [arguments, expected_message] : invalid_cases) {
    arguments.insert(arguments.begin(), {"readers", "new.json"});
    const ProgramRun run = workspace_.run(arguments);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(expected_message));
  }
}

}  // namespace
}  // namespace conform::testing
