#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/schema_diff/testing/run_diff.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

/// Each case is the old schema, the new schema, and a part of "rule pointer: message" for each finding for readers.
void expect_findings(const char* cases_text) {
  for (const Json& test_case : Json::parse(cases_text)) {
    std::vector<std::string> lines;
    for (const Finding& finding : run_diff(test_case[0], test_case[1], CompatibilityDirection::Readers).findings) {
      lines.push_back(std::format("{} {}: {}", finding.rule->id, finding.pointer, finding.message));
    }
    std::vector<::testing::Matcher<std::string>> matchers;
    for (auto text = test_case.begin() + 2; text != test_case.end(); ++text)
      matchers.emplace_back(HasSubstr(text->get<std::string>()));
    EXPECT_THAT(lines, ::testing::ElementsAreArray(matchers)) << test_case;
  }
}

TEST(SchemaDiffMessages, UsePointersAndKeywordsOfTheSourceFile) {
  expect_findings(R"json([
    [{"prefixItems": [{"maximum": 1}]}, {"prefixItems": [{"maximum": 2}]}, "breaks-readers /prefixItems/0/maximum:"],
    [{"prefixItems": [true], "items": {"maximum": 1}}, {"prefixItems": [true], "items": {"maximum": 2}}, "breaks-readers /items/maximum:"],
    [{"prefixItems": [true], "items": false}, {"prefixItems": [true]}, "items no longer restricts"],
    [{"dependentRequired": {"a": ["b"]}}, {"dependentRequired": {"a": []}}, "/dependentRequired: in the document, a no longer requires"],
    [{"dependentRequired": {}, "dependentSchemas": {"a": {"maxProperties": 1}}},
     {"dependentRequired": {}, "dependentSchemas": {"a": {"maxProperties": 2}}}, "breaks-readers /dependentSchemas/a/maxProperties:"],
    [{"$ref": "#/$defs/s", "maxLength": 1, "$defs": {"s": true}}, {"$ref": "#/$defs/s", "maxLength": 2, "$defs": {"s": true}}, "breaks-readers /maxLength:"],
    [{"contains": {"const": 1}, "maxContains": 2}, {"contains": {"const": 1}, "maxContains": 3}, "/maxContains: in the document, maxContains changes from 2 to 3"],
    [{"unevaluatedProperties": {"maximum": 1}}, {"unevaluatedProperties": {"maximum": 2}}, "breaks-readers /unevaluatedProperties/maximum:"],
    [{"unevaluatedProperties": false}, {"allOf": [{"properties": {"a": true}}], "unevaluatedProperties": false},
     "/allOf/0/properties/a: a is no longer forbidden; readers of the old schema can break (old schema: #/unevaluatedProperties)"],
    [{"prefixItems": [{}]}, {"prefixItems": [{"properties": {"a": true}}]}, "field-added /prefixItems/0/properties/a:"],
    [{"items": [{"type": "null"}], "additionalItems": false}, {"prefixItems": [{"type": "null"}], "items": false}]])json");
}

TEST(SchemaDiffMessages, DescribeAnAddedBranchAsAnAddition) {
  expect_findings(R"json([
    [{"type": "string"}, {"oneOf": [{"type": "null"}, {"type": "string"}]}, "a branch is added to oneOf, so null is now allowed"],
    [{"anyOf": [{"const": 1}, {"const": 2}]}, {"anyOf": [{"const": 1}, {"const": 2}, {"const": 3}]}, "a branch is added to anyOf, so 3"],
    [{"type": "object", "required": ["a", "b"]},
     {"anyOf": [{"type": "object", "required": ["a", "b"]}, {"type": "object", "required": ["c"]}]}, "/anyOf/1: in the document, a branch is added"],
    [{"type": "string", "maxLength": 1}, {"anyOf": [{"type": "null"}, {"maxLength": 2, "type": "string"}]},
     "a branch is added to anyOf", "maxLength changes from 1 to 2"]])json");
}

TEST(SchemaDiffMessages, ReportEachMemberAddedToAClosedObject) {
  expect_findings(R"json([
    [{"additionalProperties": false}, {"additionalProperties": false, "properties": {"a": true, "b": true}}, "a is no longer forbidden", "b is no"],
    [{"additionalProperties": false}, {"properties": {"a": true, "b": true}}, "additionalProperties no longer restricts"]])json");
}

TEST(SchemaDiffMessages, WarnOnEditsWithoutEffect) {
  expect_findings(R"json([
    [{"format": "date"}, {"format": "time"}, "ineffective-edit /format: in the document, format changes from \"date\" to \"time\""],
    [{"items": {"format": "date"}}, {"items": {}}, "ineffective-edit /items: in [], format \"date\" is removed"],
    [{"type": "string"}, {"type": "string", "nullable": true}, "nullable true is added"],
    [{"max_length": 1}, {"max_length": 2}, "did you mean maxLength?"],
    [{}, {"properties": {"a": {"maxlength": 1}}}, "ineffective-edit /properties/a/maxlength:", "field-added"],
    [{"type": "array"}, {"type": "array", "maxLength": 1}, "applies only to strings"],
    [{"then": true}, {"then": false}, "has no effect without if"],
    [{"type": "object"}, {"type": "object", "Title": {"type": "string"}}, "belongs in properties"],
    [{"$ref": "#/definitions/s", "minimum": 1, "definitions": {"s": true}}, {"$ref": "#/definitions/s", "minimum": 2, "definitions": {"s": true}}, "is ignored beside $ref"],
    [{"prefixItems": [{"format": "date"}]}, {"prefixItems": [{"format": "time"}]}, "ineffective-edit /prefixItems/0/format:"],
    [{"$defs": {"a": {"maximum": 1}}}, {"$defs": {"a": {"maximum": 2}}}, "ineffective-edit /$defs/a: the definition a changes"]])json");
}

TEST(SchemaDiffMessages, AskForTheDraftIfTheVerdictDependsOnIt) {
  expect_findings(R"json([
    [{"$ref": "#/definitions/s", "maximum": 1, "definitions": {"s": true}}, {"$ref": "#/definitions/s", "maximum": 2, "definitions": {"s": true}},
     "add $schema to select the draft", "ineffective-edit /maximum:"],
    [{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/s", "maximum": 1, "definitions": {"s": true}},
     {"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/s", "maximum": 2, "definitions": {"s": true}},
     "ineffective-edit /maximum:"]])json");
}

TEST(SchemaDiffMessages, DoNotWarnOnMovedKeywordsOrAnnotations) {
  expect_findings(R"json([
    [{"items": {"format": "date"}}, {"items": {"$ref": "#/$defs/d"}, "$defs": {"d": {"format": "date"}}}],
    [{"title": "a", "x-order": 1, "default": 1}, {"title": "b", "x-order": 2, "default": 2, "nullable": false}],
    [{"$defs": {"a": {"title": "a"}}}, {"$defs": {"a": {"title": "b"}}}],
    [{"additionalProperties": {}}, {"additionalProperties": {}, "properties": {"a": {"format": "date"}}}, "field-added"]])json");
}

TEST(SchemaDiffMessages, MentionStoredFilesWhenOnlyReadersAreChecked) {
  expect_findings(R"json([
    [{"items": {}}, {"items": {"required": ["a"]}}, "required-added /items/required: [0].a is now required"],
    [{}, {"properties": {"a": {"required": ["b"]}}}, "field-added"],
    [{}, {"type": "string", "minLength": 2, "maxLength": 1}, "schema-unsatisfiable"]])json");
  EXPECT_THAT(run_diff({{"maximum", 2}}, {{"maximum", 1}}, CompatibilityDirection::Readers).remarks,
              ::testing::ElementsAre(HasSubstr("stored files can become invalid through 1 change")));
}

TEST(SchemaDiffMessages, ShowAnExcerptOfALongWitness) {
  Json old_schema = Json::parse(R"({"properties": {"a": {"items": {"maximum": 1}}}})");
  for (int i = 0; i < 50; ++i) old_schema["required"].push_back(std::format("Member{}", i));
  Json new_schema = old_schema;
  new_schema["properties"]["a"]["items"]["maximum"] = 2;
  const Finding finding = run_diff(old_schema, new_schema).findings.at(0);
  EXPECT_EQ(finding.details.back().text,
            std::format("a[0] is 2 (--format json has all {} bytes)", finding.witness.get().size()));
}

}  // namespace
}  // namespace conform::testing
