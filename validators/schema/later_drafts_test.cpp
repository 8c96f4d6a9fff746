#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "validators/schema/dialect.hpp"
#include "validators/schema/testing/schema_checks.hpp"
#include "validators/testing/corpus.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST_F(Corpus, Draft2020CasesAreDecidedCorrectlyOrRejected) {
  int total_count = 0;
  int core_count = 0;
  int decided_core_count = 0;
  for (const std::string& file : find_files("json-schema/draft2020-12/*.json")) {
    const bool is_core = !file.ends_with("refRemote.json") && !file.ends_with("dynamicRef.json") &&
                         !file.ends_with("vocabulary.json") && !file.contains("/unevaluated");
    for (const Json& group : Json::parse(read_file(file))) {
      const std::string error = get_normalization_error(group["schema"]);
      for (const Json& test : group["tests"]) {
        ++total_count;
        core_count += is_core ? 1 : 0;
        decided_core_count += is_core && error.empty() ? 1 : 0;
        if (error.empty()) {
          EXPECT_EQ(accepts(group["schema"], test["data"]), test["valid"])
              << group["description"] << test["description"];
        } else {
          EXPECT_THAT(error, ContainsRegex("remote reference|dynamicRef|dynamicAnchor|metaschema|conditional branch"));
        }
      }
    }
  }
  EXPECT_GT(total_count, 1200);
  EXPECT_GE(100 * decided_core_count, 95 * core_count);
}

TEST(LaterDrafts, InfersDraftFromKeywords) {
  const auto infer = [](const char* text) { return detect_dialect(Json::parse(text)).draft; };
  EXPECT_EQ(infer(R"({"properties": {"$defs": true, "prefixItems": {"const": {"$anchor": "a"}}}})"), Draft::V7);
  EXPECT_EQ(infer(R"({"$defs": {}})"), Draft::V2020);
  EXPECT_EQ(infer(R"({"$schema": "http://json-schema.org/schema#", "not": {"prefixItems": [true]}})"), Draft::V2020);
  EXPECT_EQ(infer(R"({"$ref": "#/components/a", "components": {"a": {"dependentRequired": {}}}})"), Draft::V2020);
  EXPECT_EQ(infer(R"({"$defs": {"pair": {"items": [true, true]}}})"), Draft::V2019);
  EXPECT_EQ(infer(R"({"minimum": 0, "exclusiveMinimum": true})"), Draft::V4);
}

TEST(LaterDrafts, KeywordsAcceptAndRejectValues) {
  // Each case is a schema, a valid value and an invalid value.
  const Json cases = Json::parse(R"json([
    [{"$ref": "#/$defs/s", "maxLength": 1, "$defs": {"s": {"type": "string"}}}, "a", "ab"],
    [{"$ref": "#text", "$defs": {"s": {"$anchor": "text", "type": "string"}}}, "a", 1],
    [{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/$defs/s", "maxLength": 1, "$defs": {"s": {"type": "string"}}}, "ab", 1],
    [{"prefixItems": [{"$id": "s", "type": "string"}, {"$id": "s", "type": "string"}, {"$ref": "s"}]}, ["", "", ""], ["", "", 1]],
    [{"prefixItems": [{"type": "null"}], "items": {"$ref": "#/prefixItems/0"}}, [null, null], [null, 1]],
    [{"prefixItems": [true], "additionalItems": false, "maxItems": 2}, [1, 2], [1, 2, 3]],
    [{"$ref": "#/components/a", "components": {"a": {"prefixItems": [{"const": 1}]}}}, [1, 2], [2]],
    [{"dependentRequired": {"a": ["b"]}, "dependentSchemas": {"a": {"maxProperties": 2}}}, {"a": 1, "b": 1}, {"a": 1}],
    [{"dependentRequired": {"a": ["b"]}, "dependentSchemas": {"a": {"maxProperties": 2}}}, {}, {"a": 1, "b": 1, "c": 1}],
    [{"contains": {"const": 1}, "minContains": 2}, [1, 2, 1], [1, 2]],
    [{"contains": {"const": 1}, "minContains": 0, "maxContains": 1}, [], [1, 1]],
    [{"allOf": [{"properties": {"a": true}}], "unevaluatedProperties": false}, {"a": 1}, {"b": 1}],
    [{"anyOf": [{"properties": {"a": {"const": 1}}}, true], "unevaluatedProperties": false}, {"a": 1}, {"a": 2}],
    [{"anyOf": [{"additionalProperties": {"const": 1}}, true], "unevaluatedProperties": false}, {"a": 1}, {"a": 2}],
    [{"allOf": [{"prefixItems": [true]}], "unevaluatedItems": {"const": 1}}, [2, 1], [2, 2]],
    [{"if": {"prefixItems": [{"const": 1}]}, "unevaluatedItems": false}, [1], [2]],
    [{"$schema": "https://json-schema.org/draft/2020-12/schema", "contains": {"const": 1}, "unevaluatedItems": false}, [1], [1, 2]],
    [{"$schema": "https://json-schema.org/draft/2019-09/schema", "items": [true], "contains": {"const": 1}, "unevaluatedItems": false}, [1], [1, 1]]])json");
  for (const Json& test_case : cases) {
    EXPECT_TRUE(accepts(test_case[0], test_case[1])) << test_case[0];
    EXPECT_FALSE(accepts(test_case[0], test_case[2])) << test_case[0];
  }
}

TEST(LaterDrafts, ErrorNamesTheUnsupportedConstruct) {
  const Json cases = Json::parse(R"json([
    [{"items": {"$dynamicRef": "#a"}}, "$dynamicRef is not supported (at #/items/$dynamicRef)"],
    [{"$recursiveRef": "#"}, "$recursiveRef is not supported"],
    [{"$schema": "http://json-schema.org/draft-07/schema#", "unevaluatedItems": false}, "introduced in 2019-09"],
    [{"$schema": "https://json-schema.org/draft/2019-09/schema", "prefixItems": [true]}, "introduced in 2020-12"],
    [{"prefixItems": [{"items": [true]}]}, "replaced by prefixItems"],
    [{"$defs": {}, "dependencies": {}}, "replaced by dependentRequired"],
    [{"dependentRequired": {"a": true}}, "dependentRequired must be"],
    [{"contains": true, "unevaluatedItems": false}, "add $schema"],
    [{"anyOf": [{"patternProperties": {"a": true}}], "unevaluatedProperties": false}, "conditional branch"],
    [{"$ref": "#", "type": "null", "$defs": {}}, "reference cycle"]])json");
  for (const Json& test_case : cases) {
    EXPECT_THAT(get_normalization_error(test_case[0]), HasSubstr(test_case[1].get<std::string>())) << test_case[0];
  }
}

}  // namespace
}  // namespace conform::testing
