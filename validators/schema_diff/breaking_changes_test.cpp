#include "validators/schema_diff/breaking_changes.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/schema_diff/testing/run_diff.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

Json make_wide_schema(int property_count, int maximum) {
  Json schema{{"additionalProperties", false}};
  for (int i = 0; i < property_count; ++i) schema["properties"][std::format("m{}", i)] = {{"maximum", maximum}};
  return schema;
}

schema_diff::DirectionalDiff find_changes_for_readers(const Json& old_schema, const Json& new_schema,
                                                      std::size_t max_witness_bytes) {
  return schema_diff::find_breaking_changes(normalize_schema(old_schema), normalize_schema(new_schema),
                                            CompatibilityDirection::Readers, {}, max_witness_bytes);
}

TEST(BreakingChanges, ThousandsAreDecidedWithinTheStepLimit) {
  const auto diff = find_changes_for_readers(make_wide_schema(3000, 1), make_wide_schema(3000, 2), 1'000'000);
  EXPECT_EQ(diff.breaking_changes.size(), 3000);
  EXPECT_THAT(diff.undecided_reasons, IsEmpty());
}

TEST(BreakingChanges, KeepTheirExcerptBeyondTheWitnessLimit) {
  const auto diff = find_changes_for_readers(make_wide_schema(2, 1), make_wide_schema(2, 2), 1);
  ASSERT_EQ(diff.breaking_changes.size(), 2);
  EXPECT_EQ(diff.breaking_changes[0].witness, R"({"m0":2})");
  EXPECT_EQ(diff.breaking_changes[1].witness, "");
  EXPECT_EQ(diff.breaking_changes[1].witness_excerpt, "m1 is 2");
}

TEST(BreakingChanges, AChildThatItsContainerRestrictsIsNotComparedAlone) {
  for (const Json& restriction : Json::parse(R"([
      {"not": {"required": ["a"]}}, {"maxProperties": 0}, {"dependencies": {"a": false}}, {"propertyNames": {"const": "b"}},
      {"enum": [{}]}, {"anyOf": [{"additionalProperties": false}, {"maxProperties": 0}]}, {"allOf": [{"additionalProperties": false}]}])")) {
    Json new_schema = Json::parse(R"({"properties": {"a": {"maximum": 2}}})");
    new_schema.update(restriction);
    EXPECT_THAT(list_errors(run_diff(Json::parse(R"({"properties": {"a": {"maximum": 1}}})"), new_schema,
                                     CompatibilityDirection::Readers)),
                IsEmpty())
        << restriction;
  }
}

TEST(BreakingChanges, AnAddedBranchDoesNotHideAnEditInATaggedUnion) {
  const auto make_branch = [](int tag, int maximum) {
    Json branch = Json::parse(R"({"type": "object", "required": ["kind"]})");
    branch["properties"] = {{"kind", {{"const", tag}}}, {"size", {{"maximum", maximum}}}};
    return branch;
  };
  const Json old_schema{{"oneOf", {make_branch(1, 5), make_branch(2, 5)}}};
  const Json new_schema{{"oneOf", {make_branch(3, 5), make_branch(2, 6), make_branch(1, 5)}}};
  EXPECT_THAT(list_errors(run_diff(old_schema, new_schema)),
              ElementsAre("breaks-readers /oneOf", "breaks-readers /oneOf/1/properties/size/maximum"));
}

TEST(BreakingChanges, VerdictsOnCountedItemsMatchAnEnumeration) {
  const Json schemas = Json::parse(R"([
    {"contains": {"const": 0}}, {"contains": {"const": 0}, "minContains": 2}, {"contains": {"const": 0}, "maxContains": 1},
    {"contains": {"maximum": 1}, "minContains": 2, "maxContains": 2}, {"contains": {"minimum": 1}, "minContains": 0, "maxContains": 1},
    {"contains": {"maximum": 1}, "minContains": 3, "maxItems": 3}, {"prefixItems": [{"const": 0}, {"const": 0}], "minItems": 2},
    {"uniqueItems": true, "minItems": 1}, {"minItems": 2}, {"maxItems": 2}])");
  std::vector<Json> arrays(1, Json::array());
  for (std::size_t i = 0; arrays[i].size() < 4; ++i) {
    for (const int item : {0, 1, 2}) arrays.emplace_back(arrays[i]).push_back(item);
  }
  for (const Json& old_schema : schemas) {
    for (Json new_schema : schemas) {
      new_schema.update(Json::parse(R"({"type": "array", "allOf": [{"items": {"enum": [0, 1, 2]}, "maxItems": 4}]})"));
      const SchemaValidator old_validator(old_schema);
      const SchemaValidator new_validator(new_schema);
      const bool has_counterexample = std::ranges::any_of(
          arrays, [&](const Json& array) { return new_validator.accepts(array) && !old_validator.accepts(array); });
      const Verdict verdict = run_diff(old_schema, new_schema, CompatibilityDirection::Readers).compute_verdict();
      if (verdict == Verdict::Incomplete && new_schema.contains("uniqueItems")) continue;
      EXPECT_EQ(verdict, has_counterexample ? Verdict::Fail : Verdict::Pass) << old_schema << new_schema;
    }
  }
}

}  // namespace
}  // namespace conform::testing
