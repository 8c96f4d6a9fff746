#include "validators/shape_diff/snapshot.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "validators/shape_diff/testing/shapes.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/testing/directories.hpp"

namespace conform::shape_diff::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Shape parse_edited_snapshot(const std::string& pointer, const Json& value) {
  Json snapshot = Json::parse(format_snapshot(compute_shape(parse_example("run.json"))));
  snapshot[Json::json_pointer(pointer)] = value;
  return parse_snapshot(Source::from_bytes("shape.json", snapshot.dump()));
}

TEST(Snapshot, RoundTripsUnchanged) {
  for (const char* name : {"run.json", "tenants.json", "maester-1.0.json"}) {
    const Shape shape = compute_shape(parse_example(name));
    EXPECT_EQ(format_snapshot(convert_to_snapshot(shape)), format_snapshot(shape)) << name;
  }
}

TEST(Snapshot, DoesNotDependOnTheOrderOfRows) {
  Json result = parse_example("run.json");
  const std::string expected = format_snapshot(compute_shape(result));
  std::ranges::reverse(result["Tests"].get_ref<Json::array_t&>());
  EXPECT_EQ(format_snapshot(compute_shape(result)), expected);
}

TEST(Snapshot, HasNoTextOfTheTenant) {
  Json result = parse_example("run.json");
  result["contoso@example.com"] = 1;
  result["Owners"] = {{"contoso", {{"contoso", "contoso"}}}};
  result["RunMetadata"]["contoso"] = 1;
  result["MaesterConfig"]["contoso"] = 1;
  result["TenantContext"]["Services"]["contoso"] = true;
  result["Tests"][0].update({{"Id", "MT.1033.contoso"}, {"Result", "contoso"}, {"ReasonCode", "contoso"}});
  result["Tests"][0]["Fields"] = {{"contoso", "contoso"}};
  const std::string snapshot = format_snapshot(compute_shape(result));
  EXPECT_THAT(snapshot, HasSubstr("/Owners/sha256:"));
  EXPECT_THAT(snapshot, Not(HasSubstr("contoso")));
  EXPECT_THAT(snapshot, Not(HasSubstr("MT.")));
}

TEST(Snapshot, DoesNotRevealTheOutcomeOfATest) {
  Json result = parse_example("run.json");
  const std::string expected = format_snapshot(compute_shape(result));
  for (const char* name : {"Result", "ReasonCode", "ReasonDetail", "ResultDetail", "ErrorRecord", "Diagnostics"})
    std::swap(result["Tests"][1][name], result["Tests"][11][name]);
  const Json actual = Json::parse(format_snapshot(compute_shape(result)));
  EXPECT_EQ(actual["metadata"], Json::parse(expected)["metadata"]);
  EXPECT_THAT(actual["outcomes"].dump(), Not(HasSubstr("sha256")));
}

TEST(Snapshot, DigestedNamesMatchTheirMembers) {
  Json result = parse_example("run.json");
  result["Owner"] = {{"Name", "a"}, {"Team", "b"}};
  const Shape snapshot = convert_to_snapshot(compute_shape(result));
  result["Owner"]["Name"] = 1;
  EXPECT_THAT(list_changes(snapshot, compute_shape(result)), ::testing::ElementsAre("shape-type /Owner/Name"));
}

TEST(Snapshot, InvalidContentIsRejected) {
  EXPECT_THAT([] { parse_edited_snapshot("/format", 2); },
              ThrowsMessage<std::runtime_error>(HasSubstr("requires a newer version")));
  EXPECT_THAT([] { parse_edited_snapshot("/members/~1A~1B", {"text"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("\"/A\", but does not list it")));
  EXPECT_THROW(parse_edited_snapshot("/members/~1Account", {"string"}), InputError);
  EXPECT_THROW(parse_edited_snapshot("/members", Json::object()), InputError);
  EXPECT_THROW(parse_edited_snapshot("/metadata/0/tests/0", "MT.1001"), InputError);
}

TEST(Snapshot, SchemaListsEveryKind) {
  const Json schema = Json::parse(get_embedded_text("schemas/shape-snapshot.schema.json"));
  EXPECT_EQ(schema["definitions"]["members"]["additionalProperties"]["items"]["enum"], Json(enum_names<ValueKind>));
}

TEST(Snapshot, StoredFileOfFormat1StillMatchesItsResult) {
  const Shape stored = parse_snapshot(Source::from_bytes(
      "", conform::testing::read_file(conform::testing::get_source_directory() / "fixtures/snapshots/run.json")));
  Json result = parse_example("run.json");
  EXPECT_THAT(list_changes(stored, compute_shape(result)), ::testing::IsEmpty());
  EXPECT_EQ(compare_shapes(stored, compute_shape(result)).shared_test_count, result["Tests"].size());
}

}  // namespace
}  // namespace conform::shape_diff::testing
