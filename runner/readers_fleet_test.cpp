#include <gmock/gmock.h>

#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "runner/testing/readers_fixture.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

class ReadersFleet : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const std::string tenant : {"a", "b"}) {
      save_result("old/" + tenant + ".json", make_result("maester-2.2.json", tenant, 1));
      save_result("new/" + tenant + ".json", make_result("run.json", tenant, 2));
    }
  }

  static Json make_result(const std::string& example, const std::string& tenant, int day) {
    Json result = Json::parse(read_example(example));
    result.update({{"TenantId", "tenant-id-" + tenant}, {"ExecutedAt", std::format("2026-11-{:02}T09:00:00Z", day)}});
    return result;
  }

  void save_result(const std::string& path, const Json& result) const { workspace_.write_text(path, result.dump(2)); }

  Json run_fleet(std::vector<std::string> arguments = {"--key", "Id"}) const {
    arguments.insert(arguments.begin(), {"new", "--before", "old"});
    return run_readers_json(workspace_, arguments);
  }

  /// Maps the file and pointer of each tenant to its `member`.
  static std::map<std::string, std::string> index_tenants(const Json& report, const std::string& member = "status") {
    std::map<std::string, std::string> values;
    for (const Json& tenant : report["tenants"]) {
      const std::string file = tenant[tenant["file"].is_null() ? "beforeFile" : "file"];
      values[file + tenant["pointer"].get<std::string>()] = tenant[member];
    }
    return values;
  }

  Workspace workspace_;
};

TEST_F(ReadersFleet, NewestRealRunsArePairedByTenantId) {
  save_result("new/z/1.json", make_result("run.json", "A", 3));
  save_result("new/z/2.json", make_result("dry-run.json", "a", 4));
  save_result("old/0.json", make_result("maester-2.2.json", "b", 2));
  workspace_.write_text("new/maester-config.json", "{}");
  const Json report = run_fleet();
  EXPECT_EQ(report["verdict"], "pass");
  EXPECT_THAT(index_tenants(report, "beforeFile"),
              ElementsAre(Pair("new/b.json", "old/0.json"), Pair("new/z/1.json", "old/a.json")));
  EXPECT_THAT(report.dump(), Not(HasSubstr("tenant-id")));
}

TEST_F(ReadersFleet, MissingTenantFailsAndAddedTenantDoesNot) {
  save_result("new/c.json", make_result("run.json", "c", 2));
  EXPECT_EQ(run_fleet()["verdict"], "pass");
  save_result("old/d.json", make_result("maester-2.2.json", "d", 1));
  const Json report = run_fleet();
  EXPECT_EQ(report["verdict"], "fail");
  EXPECT_THAT(index_tenants(report), ElementsAre(Pair("new/a.json", "fine"), Pair("new/b.json", "fine"),
                                                 Pair("new/c.json", "added"), Pair("old/d.json", "missing")));
}

TEST_F(ReadersFleet, OneCauseIsOneFindingForAnyNumberOfThreads) {
  const Json report = run_fleet({"--key", "Block", "--jobs", "2"});
  EXPECT_EQ(find_first_by_member(report["findings"], "rule", "history-restarts")["details"]["tenants"],
            "new/a.json: error, 5 tests\nnew/b.json: error, 5 tests");
  EXPECT_EQ(report["readers"][0]["historyKeys"].size(), 5);
  EXPECT_EQ(report["mappings"][0]["count"], 8);
  EXPECT_EQ(run_fleet({"--filter", "Tag=Entra"})["findings"].size(), 1);
  EXPECT_EQ(run_fleet({"--key", "Block", "--jobs", "1"}), report);
}

TEST_F(ReadersFleet, DriftInOneTenantLeavesTheOtherFine) {
  Json result = make_result("run.json", "b", 2);
  result["Tests"].erase(1);
  save_result("new/b.json", result);
  EXPECT_THAT(index_tenants(run_fleet()), ElementsAre(Pair("new/a.json", "fine"), Pair("new/b.json", "drifts")));
}

TEST_F(ReadersFleet, FilterMustSelectATestOfAnyTenant) {
  Json result = make_result("maester-2.2.json", "b", 1);
  result["Tests"].erase(4);
  save_result("old/b.json", result);
  EXPECT_EQ(run_fleet({"--filter", "Tag=Teams", "--now", "Product=teams"})["verdict"], "pass");
  EXPECT_EQ(run_fleet({"--filter", "Tag=Taems"})["verdict"], "unjudged");
}

TEST_F(ReadersFleet, TruncatedNewestResultIsNotReplacedByAnOlderOne) {
  const std::string text =
      replace_first(read_example("run.json"), "00000000-0000-4000-8000-000000000001", "tenant-id-a");
  workspace_.write_text("new/later.json", replace_first(text, "2026-", "2027-").substr(0, text.size() / 2));
  const Json report = run_fleet();
  EXPECT_NE(report["verdict"], "pass");
  EXPECT_THAT(index_tenants(report), ElementsAre(Pair("new/b.json", "fine"), Pair("new/later.json", "unchecked")));
}

TEST_F(ReadersFleet, FileWithoutATenantDoesNotPass) {
  workspace_.write_text("new/c.json", "");
  EXPECT_NE(run_fleet()["verdict"], "pass");
}

TEST_F(ReadersFleet, OneDirectoryCanHoldBothSides) {
  save_result("old/c.json", make_result("maester-2.2.json", "c", 1));
  EXPECT_THAT(index_tenants(run_readers_json(workspace_, {".", "--before", ".", "--key", "Id"})),
              ElementsAre(Pair("./new/a.json", "fine"), Pair("./new/b.json", "fine"), Pair("./old/c.json", "missing")));
}

TEST_F(ReadersFleet, MultiTenantFileIsPairedWithAPattern) {
  Json file = Json::parse(read_example("tenants.json"));
  file["Tenants"] = {make_result("run.json", "b", 2), make_result("run.json", "a", 2)};
  file["Tenants"][1]["Tests"][0].erase("Duration");
  save_result("all.json", file);
  EXPECT_THAT(index_tenants(run_readers_json(workspace_, {"all.json", "--before", "old/*.json", "--key", "Id"})),
              ElementsAre(Pair("all.json/Tenants/0", "fine"), Pair("all.json/Tenants/1", "breaks")));
}

TEST_F(ReadersFleet, RunsWithoutGraphArePairedByDirectory) {
  for (const std::string directory : {"north", "south"}) {
    save_result("old/" + directory + "/1.json", make_result("maester-2.2.json", "(not connected to Graph)", 1));
    save_result("new/" + directory + "/2.json", make_result("run.json", "(not connected to Graph)", 2));
  }
  const auto before_files = index_tenants(run_fleet(), "beforeFile");
  EXPECT_EQ(before_files.at("new/north/2.json"), "old/north/1.json");
  EXPECT_EQ(before_files.at("new/south/2.json"), "old/south/1.json");
}

TEST_F(ReadersFleet, XmlFilesAreFoundBesideTheResults) {
  workspace_.write_text("new/a.xml", read_example("run.nunit.xml"));
  workspace_.write_text("old/a.xml", read_example("maester-2.2.nunit.xml"));
  EXPECT_THAT(index_tenants(run_fleet({"--reader", "azure-devops"})),
              ElementsAre(Pair("new/a.json", "drifts"), Pair("new/b.json", "unchecked")));
}

TEST_F(ReadersFleet, ForecastCoversEveryTenant) {
  const std::string tables = (get_source_directory() / "fixtures/legacy-tables").string();
  EXPECT_THAT(index_tenants(run_readers_json(workspace_, {"old", "--legacy-tables", tables})),
              ElementsAre(Pair("old/a.json", "drifts"), Pair("old/b.json", "drifts")));
}

TEST_F(ReadersFleet, NothingToPairIsIncomplete) {
  workspace_.write_text("empty/notes.txt", "");
  save_result("other/c.json", make_result("maester-2.2.json", "c", 1));
  for (const char* before : {"empty", "other", "old/*.jsno"})
    EXPECT_EQ(run_readers_json(workspace_, {"new", "--before", before})["verdict"], "unjudged") << before;
}

}  // namespace
}  // namespace conform::testing
