#include "validators/shape_diff/compare_shapes.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <format>
#include <memory>
#include <string>
#include <vector>

#include "validators/shape_diff/testing/shapes.hpp"

namespace conform::shape_diff::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// Both sides start as run.json.
class ShapeComparisonTest : public ::testing::Test {
 protected:
  /// Also expects the same changes against a snapshot of the old side.
  std::vector<std::string> compare() const {
    const Shape old_shape = compute_shape(old_);
    const Shape new_shape = compute_shape(new_);
    std::vector<std::string> changes = list_changes(old_shape, new_shape);
    EXPECT_EQ(list_changes(convert_to_snapshot(old_shape), new_shape), changes);
    return changes;
  }

  static void set_in_rows(Json& result, const std::string& pointer, const Json& value) {
    for (Json& row : result["Tests"]) row[Json::json_pointer(pointer)] = value;
  }

  static void rename_in_rows(Json& result, const std::string& name, const std::string& new_name) {
    for (Json& row : result["Tests"]) {
      const Json value = row[name];
      row.erase(name);
      row[new_name] = value;
    }
  }

  Json old_ = parse_example("run.json");
  Json new_ = old_;
};

TEST_F(ShapeComparisonTest, RemovedRowMemberIsOneChange) {
  for (Json& row : new_["Tests"]) row.erase("ResultDetail");
  EXPECT_THAT(compare(), ElementsAre("shape-removed /Tests/*/ResultDetail"));
}

TEST_F(ShapeComparisonTest, MemberMissingFromOneRowIsRemoved) {
  new_["Tests"][5].erase("Severity");
  EXPECT_THAT(compare(), ElementsAre("shape-removed /Tests/*/Severity"));
}

TEST_F(ShapeComparisonTest, OptionalRowMemberIsRemovedOnlyIfTheSameTestsHadIt) {
  old_["Tests"][1]["ShimOf"] = nullptr;
  for (Json& row : new_["Tests"]) row.erase("ShimOf");
  EXPECT_THAT(compare(), ElementsAre("shape-removed /Tests/*/ShimOf"));
  for (Json& row : new_["Tests"]) row["Id"] = "OTHER." + row["Index"].dump();
  EXPECT_THAT(compare(), ElementsAre("shape-no-shared-tests /Tests"));
}

TEST_F(ShapeComparisonTest, RemovalOfMembersThatNoSchemaRequiresIsReported) {
  old_["Owner"] = "x";
  old_["SystemInfo"] = {{"MachineName", "a"}, {"UserName", "b"}};
  new_["SystemInfo"] = {{"MachineName", "a"}};
  new_["MaesterConfig"].erase("TestSettings");
  EXPECT_THAT(compare(), UnorderedElementsAre("shape-removed /Owner", "shape-removed /SystemInfo/UserName",
                                              "shape-removed /MaesterConfig/TestSettings"));
}

TEST_F(ShapeComparisonTest, SimilarNameIsARenameAndAnotherNameIsAnAddition) {
  rename_in_rows(new_, "HelpUrl", "HelpLink");
  EXPECT_THAT(compare(), ElementsAre("shape-renamed /Tests/*/HelpUrl"));
  rename_in_rows(new_, "HelpLink", "Owner");
  EXPECT_THAT(compare(), ElementsAre("shape-removed /Tests/*/HelpUrl", "shape-added /Tests/*/Owner"));
}

TEST_F(ShapeComparisonTest, RenamedIdStillMatchesTheTests) {
  rename_in_rows(new_, "Id", "TestId");
  set_in_rows(new_, "/HelpUrl", "");
  EXPECT_THAT(compare(), UnorderedElementsAre("shape-renamed /Tests/*/Id", "shape-emptied /Tests/*/HelpUrl"));
}

TEST_F(ShapeComparisonTest, TypeChangeOfAnObjectHidesItsMembers) {
  new_["Selection"] = "All";
  new_["TotalCount"] = 1.5;
  EXPECT_THAT(compare(), ElementsAre("shape-type /Selection", "shape-type /TotalCount"));
}

TEST_F(ShapeComparisonTest, NullInPlaceOfTheRowsIsATypeChange) {
  new_["Tests"] = nullptr;
  EXPECT_THAT(compare(), ElementsAre("shape-type /Tests"));
}

TEST_F(ShapeComparisonTest, ListOfOneItemMayBeAStringUnlessTheSameTestChanged) {
  old_["TenantContext"]["Scopes"] = {"a", "b"};
  new_["TenantContext"]["Scopes"] = "a";
  EXPECT_THAT(compare(), IsEmpty());
  new_["Tests"][2]["Tag"] = "Hygiene";
  EXPECT_THAT(compare(), ElementsAre("shape-type /Tests/*/Tag"));
  new_ = old_;
  set_in_rows(old_, "/ResultDetail/Service", "Graph");
  set_in_rows(new_, "/ResultDetail/Service", Json::array({"Graph"}));
  EXPECT_THAT(compare(), ElementsAre("shape-type /Tests/*/ResultDetail/Service"));
}

TEST_F(ShapeComparisonTest, EachEmptiedRowMemberIsOneChange) {
  for (const char* pointer : {"/Title", "/Severity", "/ResultDetail", "/ResultDetail/TestResult", "/ReasonCode"}) {
    new_ = old_;
    set_in_rows(new_, pointer, nullptr);
    EXPECT_THAT(compare(), ElementsAre(std::string("shape-emptied /Tests/*") + pointer));
  }
}

TEST_F(ShapeComparisonTest, MemberIsNotEmptiedWhileOneSharedTestHasAValue) {
  set_in_rows(new_, "/HelpUrl", "");
  new_["Tests"][9]["HelpUrl"] = "https://docs.example/MT.1021";
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, MetadataIsEmptiedEvenIfTheVerdictsDiffer) {
  set_in_rows(old_, "/Result", "Failed");
  set_in_rows(new_, "/Result", "Skipped");
  set_in_rows(new_, "/HelpUrl", "");
  EXPECT_THAT(compare(), ElementsAre("shape-emptied /Tests/*/HelpUrl"));
}

TEST_F(ShapeComparisonTest, OtherOutcomesExplainEmptyMembers) {
  for (Json& row : new_["Tests"]) {
    row.update({{"Result", "Skipped"}, {"ReasonCode", "LicenseNotFound"}, {"ResultDetail", nullptr}});
    row["ErrorRecord"] = Json::array();
  }
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, TestWithAnotherTitleIsAnotherTest) {
  set_in_rows(new_, "/Title", "Another test");
  set_in_rows(new_, "/HelpUrl", "");
  EXPECT_THAT(compare(), ElementsAre("shape-no-shared-tests /Tests"));
}

TEST_F(ShapeComparisonTest, FewSharedTestsOfDifferentSuitesAreNoEvidence) {
  set_in_rows(new_, "/HelpUrl", "");
  for (std::size_t i = 6; i < 12; ++i) new_["Tests"][i]["Id"] = std::format("OTHER.{}", i);
  EXPECT_THAT(compare(), ElementsAre("shape-emptied /Tests/*/HelpUrl"));
  new_["Tests"][5]["Id"] = "OTHER.5";
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, EmptyObjectIsOneChange) {
  new_["TenantContext"] = Json::object();
  new_["Blocks"] = Json::array();
  EXPECT_THAT(compare(), ElementsAre("shape-emptied /Blocks", "shape-emptied /TenantContext"));
}

TEST_F(ShapeComparisonTest, TextFormatChangesAreReported) {
  set_in_rows(new_, "/Duration", "00:00:01.2500000");
  set_in_rows(new_, "/Format", "native");
  set_in_rows(new_, "/HelpUrl", "docs/test");
  new_["ExecutedAt"] = "10/26/2026 09:12:40";
  new_["TotalDuration"] = "00:05:01.250";
  EXPECT_THAT(compare(),
              ElementsAre("shape-format /ExecutedAt", "shape-format /Tests/*/Duration", "shape-format /Tests/*/Format",
                          "shape-format /Tests/*/HelpUrl", "shape-format /TotalDuration"));
}

TEST_F(ShapeComparisonTest, FractionsThatDotNetOmitsAndFreeTextAreNoFormatChange) {
  new_["ExecutedAt"] = "2026-10-26T09:12:40Z";
  new_["TotalDuration"] = "1.00:05:01.1234567";
  new_["TenantName"] = "2026-10-26";
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, DataKeyedMapsAndOpaqueValuesAreNoChange) {
  old_["RunMetadata"] = {{"Build", 1}, {"Owner", "a"}};
  new_["RunMetadata"] = {{"Build", {1, 2}}};
  set_in_rows(old_, "/Fields", {{"Area", "a"}});
  set_in_rows(new_, "/Fields", nullptr);
  new_["Previous"]["Results"] = {{"OTHER.1", "Passed"}};
  new_["TenantContext"]["Services"] = {{"GitHub", true}};
  new_["Tests"][11]["ErrorRecord"] = {{{"Other", 1}}};
  old_["MaesterConfig"]["Contoso"] = 1;
  old_["Owners"] = {{"a@example.com", 1}, {"Admin", 1}};
  new_["Owners"] = {{"b@example.com", "x"}};
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, ValuesOfAMapHaveOneType) {
  new_["TenantContext"]["Services"] = {{"Graph", "yes"}, {"Teams", "no"}};
  EXPECT_THAT(compare(), ElementsAre("shape-type /TenantContext/Services/*"));
}

TEST_F(ShapeComparisonTest, MembersThatDependOnTheRunAreNoChangeInEitherDirection) {
  for (const char* name : {"Packs", "Previous"}) new_.erase(name);
  old_["Continued"] = {{"StartedAt", "2026-10-26T09:12:40Z"}};
  set_in_rows(old_, "/ResultDetail/RelatedObjects", {1});
  set_in_rows(old_, "/Diagnostics", {"WARNING: slow"});
  new_["Account"] = nullptr;
  EXPECT_THAT(compare(), IsEmpty());
  old_.swap(new_);
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, MembersOfAFrameworkCatalogDependOnTheSelectedTests) {
  const Json::json_pointer requirement("/Frameworks/0/Requirements/0");
  old_[requirement].update({{"Guideline", "a"}, {"Strategy", "a"}});
  new_[requirement].update({{"RuleId", "a"}, {"Strategy", Json::array({"a", "b"})}});
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, OptionalMembersOfANewSchemaVersionAreAdditions) {
  new_["SchemaVersion"] = "2.2";
  new_["Steps"] = {{{"Id", "entra.mfa"}}};
  new_["Previous"]["LastKnown"] = {{"MT.1001", {{"Result", "Passed"}}}};
  EXPECT_THAT(compare(), ElementsAre("shape-added /Previous/LastKnown", "shape-added /Steps"));
  old_ = new_;
  new_.erase("Steps");
  new_["Previous"]["LastKnown"] = {{"MT.1002", {{"Result", "Failed"}}}};
  EXPECT_THAT(compare(), IsEmpty());
}

TEST_F(ShapeComparisonTest, ChangeInPartitionsAndInTheResultIsOneChange) {
  old_ = new_ = parse_example("merged.json");
  new_["TenantContext"].erase("Cloud");
  for (Json& partition : new_["Partitions"]) partition["TenantContext"].erase("Cloud");
  EXPECT_THAT(compare(), ElementsAre("shape-removed /TenantContext/Cloud"));
}

TEST_F(ShapeComparisonTest, ChangeInEveryTenantAndTheirWrapperIsOneChange) {
  old_ = new_ = parse_example("tenants.json");
  new_["CurrentVersion"] = 3;
  for (Json& tenant : new_["Tenants"]) tenant["CurrentVersion"] = 3;
  EXPECT_THAT(compare(), ElementsAre("shape-type /CurrentVersion"));
}

TEST_F(ShapeComparisonTest, RunDryRunPartAndMergeHaveOneShape) {
  const std::vector<std::string> names{"run.json", "dry-run.json", "part-1.json", "part-2.json", "merged.json"};
  for (const std::string& old_name : names) {
    for (const std::string& new_name : names) {
      old_ = parse_example(old_name);
      new_ = parse_example(new_name);
      EXPECT_THAT(compare(), IsEmpty()) << old_name << ' ' << new_name;
    }
  }
}

TEST_F(ShapeComparisonTest, UndeclaredMemberThatOnlySomeOldResultsHaveIsNotRemoved) {
  old_["Owner"] = "x";
  EXPECT_THAT(list_changes(compute_shape(std::vector{old_, new_}), compute_shape(new_)), IsEmpty());
}

TEST_F(ShapeComparisonTest, NumberOfMembersIsLimited) {
  std::string text = new_.dump();
  text.pop_back();
  for (std::size_t i = 0; i <= max_members_per_file; ++i) text += std::format(",\"m{}\":1", i);
  const auto document = std::make_shared<const JsonDocument>(Source::from_bytes("", text + '}'), RowSplitMode::Exact);
  EXPECT_THROW(collect_shape(document, {}), InputError);
}

}  // namespace
}  // namespace conform::shape_diff::testing
