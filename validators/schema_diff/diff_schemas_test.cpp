#include "validators/schema_diff/diff_schemas.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/schema_diff/testing/run_diff.hpp"
#include "validators/testing/corpus.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using Lines = std::vector<std::string>;
using ::testing::ElementsAre;

TEST(SchemaDiff, IgnoresEquivalentRewritesAndReportsEachEditOnce) {
  const Json cases = Json::parse(R"json([
    [{"type": ["string", "null"]}, {"anyOf": [{"const": null}, {"$ref": "#/definitions/s"}], "definitions": {"s": {"type": "string"}}}],
    [{"type": "integer", "exclusiveMinimum": 0, "maximum": 3}, {"enum": [3, 2.0, 1]}],
    [{"type": "number", "allOf": [{"multipleOf": 0.4}, {"multipleOf": 0.6}]}, {"type": "number", "multipleOf": 1.2}],
    [{"type": "string", "pattern": "^(ab?|b)$"}, {"enum": ["a", "ab", "b"]}],
    [{"pattern": "^\\d{2,}$", "maxLength": 3}, {"pattern": "^[0-9][0-9][0-9]?$"}],
    [{"dependencies": {"a": ["b"]}}, {"if": {"required": ["a"]}, "then": {"required": ["b"]}}],
    [{"items": {"type": "boolean"}, "uniqueItems": true}, {"items": {"type": "boolean"}, "uniqueItems": true, "maxItems": 2}],
    [{"propertyNames": {"pattern": "^x"}}, {"patternProperties": {"^x": true}, "additionalProperties": false}],
    [{"items": {"$ref": "#"}, "maxItems": 2}, {"items": {"items": {"$ref": "#"}, "maxItems": 2}, "maxItems": 2}],
    [{"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#"}}}, false],
    [{"type": "string", "enum": ["a"]}, {"type": "string", "enum": ["a", 1]}],
    [{"items": {"$ref": "#"}, "maxItems": 2}, {"items": {"$ref": "#"}, "maxItems": 3}, "breaks-readers /maxItems"],
    [{"required": ["a"], "properties": {"a": {"type": "string", "minLength": 1}}}, {}, "breaks-readers "],
    [{}, {"required": ["a"], "properties": {"a": {"type": "string"}}}, "breaks-stored /required"],
    [{"required": ["a"]}, {"required": ["a"], "properties": {"a": {"type": "string"}}}, "breaks-stored /properties/a"],
    [{"additionalProperties": false}, {"additionalProperties": false, "properties": {"a": true}}, "breaks-readers /properties/a"],
    [{"anyOf": [{"type": "null"}, {"type": "object"}]}, {"anyOf": [{"type": "null"}, {"type": "object", "properties": {"a": {"type": "null"}}}]}],
    [{"anyOf": [{"type": "null"}, {"type": "string", "maxLength": 1}]}, {"anyOf": [{"type": "string", "maxLength": 2}, {"type": "null"}]},
     "breaks-readers /anyOf/0/maxLength"],
    [{"maxItems": 200, "uniqueItems": true}, {"uniqueItems": true}, "breaks-readers "],
    [{"additionalProperties": {"maximum": 1}}, {"additionalProperties": {"maximum": 2}}, "breaks-readers /additionalProperties/maximum"],
    [{"items": {"type": "object", "required": ["a", "b"], "maxProperties": 3}}, {"items": {}}, "breaks-readers /items"],
    [{"minimum": 1, "maximum": 5}, {"minimum": 0, "maximum": 6}, "breaks-readers /maximum", "breaks-readers /minimum"],
    [{"properties": {"SchemaVersion": {"const": "2.1"}}}, {"properties": {"SchemaVersion": {"const": "2.2"}}}],
    [{"properties": {"SchemaVersion": {"enum": ["2.1"]}}}, {"properties": {"SchemaVersion": {"enum": ["2.1", "3.0"]}}},
     "breaks-readers /properties/SchemaVersion/enum"],
    [{"properties": {"SchemaVersion": {"enum": ["2.1", "2.2"]}}}, {"properties": {"SchemaVersion": {"enum": ["2.1"]}}},
     "breaks-stored /properties/SchemaVersion/enum"]])json");
  for (const Json& test_case : cases) {
    EXPECT_EQ(list_errors(run_diff(test_case[0], test_case[1])), Lines(test_case.begin() + 2, test_case.end()))
        << test_case;
  }
}

TEST(SchemaDiff, OneEditInLargeUnionProducesOneFinding) {
  Json old_schema;
  for (int i = 0; i < 40; ++i) {
    Json branch = Json::parse(
        R"({"type": "object", "required": ["kind"], "properties": {"next": {"$ref": "#"}, "size": {"maximum": 5}}})");
    branch["properties"]["kind"] = {{"const", i}};
    old_schema["oneOf"].push_back(branch);
  }
  Json new_schema = old_schema;
  new_schema["oneOf"][17]["properties"]["size"]["maximum"] = 6;
  EXPECT_THAT(list_errors(run_diff(old_schema, new_schema)),
              ElementsAre("breaks-readers /oneOf/17/properties/size/maximum"));
}

TEST(SchemaDiff, WitnessCanHaveHundredsOfMembers) {
  const Json old_schema =
      Json::parse(R"({"patternProperties": {"^a[0-9]+$": {"type": "integer"}}, "propertyNames": {"maxLength": 3}})");
  const Json new_schema = Json::parse(R"({"propertyNames": {"maxLength": 3}, "minProperties": 871})");
  EXPECT_THAT(list_errors(run_diff(old_schema, new_schema, CompatibilityDirection::Readers)),
              ElementsAre("breaks-readers "));
}

TEST(SchemaDiff, ReportsPositionsOfThousandsOfAddedFields) {
  Json new_schema;
  for (int i = 0; i < 3000; ++i) new_schema["properties"]["Field" + std::to_string(i)] = {{"type", "string"}};
  const std::string text = new_schema.dump();
  const Report report = run_diff(Json::object(), new_schema);
  ASSERT_EQ(report.findings.size(), 3000);
  for (const Finding& note : report.findings) {
    ASSERT_TRUE(text.substr(0, note.position.column - 1).ends_with(split_pointer(note.pointer).back() + "\":"));
  }
}

TEST(SchemaDiff, ExceedingStepLimitIsUndecided) {
  const auto make_pattern_schema = [](const char* pattern) {
    return Json{{"properties", {{"Id", {{"pattern", pattern}}}}}};
  };
  EXPECT_THAT(list_errors(run_diff(make_pattern_schema("a[ab]{40}$"), make_pattern_schema("a[ab]{39}[ba]$"),
                                   CompatibilityDirection::Readers)),
              ElementsAre("diff-undecided /properties/Id"));
}

TEST_F(Corpus, ApicurioPairsAreDecidedWithOnlyKnownDisagreements) {
  // The corpus's README shows that these labels are too strict: the schemas differ only in keywords that assert
  // nothing.
  const Lines overly_strict_ids{"String: pattern 1",          "String: pattern 2",          "String: format 1",
                                "String: format 2",           "String: contentEncoding 2",  "String: contentEncoding 3",
                                "String: contentMediaType 2", "String: contentMediaType 3", "Const",
                                "Complex: anyOf 1",           "Complex: oneOf 1",           "Conditional: if",
                                "Conditional: then",          "Conditional: else"};
  const Json pairs = Json::parse(read_file(get_path("json-schema/apicurio/compatibility-test-data.json")))["tests"];
  EXPECT_EQ(pairs.size(), 145U);
  for (const Json& pair : pairs) {
    for (const CompatibilityDirection direction : {CompatibilityDirection::Readers, CompatibilityDirection::Stored}) {
      const Report report = run_diff(pair["original"], pair["updated"], direction);
      EXPECT_NE(report.compute_verdict(), Verdict::Incomplete) << pair["id"];
      const bool is_labeled_breaking =
          pair["compatibility"] == "none" ||
          (pair["compatibility"] == "backward" && direction == CompatibilityDirection::Readers);
      if (!is_labeled_breaking || report.compute_verdict() == Verdict::Fail) continue;
      EXPECT_TRUE(std::ranges::contains(overly_strict_ids, pair["id"].get<std::string>()))
          << pair["id"] << get_name(direction);
    }
  }
}

}  // namespace
}  // namespace conform::testing
