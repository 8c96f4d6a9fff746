#include "validators/schema/normalize_schema.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema/testing/schema_checks.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/testing/corpus.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

TEST_F(Corpus, Draft7CasesPassOrNameTheUnsupportedConstruct) {
  int validated_count = 0;
  int unsupported_count = 0;
  for (const std::string& file : find_files("json-schema/draft7/*.json")) {
    if (file.ends_with("refRemote.json")) continue;
    for (const Json& group : Json::parse(read_file(file))) {
      const std::string error = get_normalization_error(group["schema"]);
      for (const Json& test : group["tests"]) {
        ++(error.empty() ? validated_count : unsupported_count);
        if (error.empty()) {
          EXPECT_EQ(accepts(group["schema"], test["data"]), test["valid"])
              << group["description"] << test["description"];
        } else {
          EXPECT_THAT(error, HasSubstr("is a remote reference"));
        }
      }
    }
  }
  EXPECT_EQ(validated_count, 900);
  EXPECT_EQ(unsupported_count, 4);
}

TEST(NormalizeSchema, DoesNotChangeBuiltInSchemas) {
  for (const std::string name : {"result-2.2", "result-2.1", "result-2.x", "multi-tenant", "pester-result"}) {
    const Json schema = Json::parse(get_embedded_text("schemas/" + name + ".schema.json"));
    EXPECT_EQ(normalize_schema(schema).document->dump(), schema.dump()) << name;
  }
}

TEST(NormalizeSchema, ErrorNamesTheUnsupportedConstruct) {
  const Json cases = Json::parse(R"json([
    [{"$schema": "https://json-schema.org/draft/2031-01/schema"}, "2031-01"],
    [{"$schema": "http://json-schema.org/draft-04/schema#", "const": 1}, "const was introduced in draft-06"],
    [{"$ref": "other.json#/a"}, "remote reference"],
    [{"$ref": "#/definitions/a"}, "its target does not exist"],
    [{"$ref": "#"}, "reference cycle"],
    [{"anyOf": [{"type": "null"}, {"not": {"$ref": "#"}}]}, "(at #/anyOf/1/not/$ref)"],
    [{"$ref": "#a", "definitions": {"x": {"$id": "#a"}, "y": {"$id": "#a", "const": 1}}}, "two different"],
    [{"pattern": "^a(?!b)"}, "lookahead"],
    [{"pattern": "^(?!a)b|c"}, "lookahead"],
    [{"patternProperties": {"(a)\\1": true}}, "backreference \\1"],
    [{"pattern": "\\p{Emoji}"}, "general category"],
    [{"pattern": "(a{100}){100}"}, "exceeds 1000"],
    [{"pattern": "[a"}, "unterminated"],
    [{"type": "text"}, "type must be"],
    [{"required": true}, "required must be an array of strings"],
    [{"exclusiveMinimum": true}, "exclusiveMinimum must be a number"],
    [{"multipleOf": 0}, "greater than 0"],
    [{"enum": [9223372036854775807]}, "2^62"],
    [{"required": ["a\u0000b"]}, "U+0000"],
    [{"items": [1]}, "a schema must be"]])json");
  for (const Json& test_case : cases) {
    EXPECT_THAT(get_normalization_error(test_case[0]), HasSubstr(test_case[1].get<std::string>())) << test_case[0];
  }
}

TEST(NormalizeSchema, WorksAroundValijsonDefects) {
  // Each case is a schema, a valid value and an invalid value.
  const Json cases = Json::parse(R"json([
    [{"multipleOf": 2}, "3", 2.5],
    [{"multipleOf": 0.1}, 1234.3, 0.35],
    [{"type": "integer", "minimum": 0}, 18446744073709551615, 1.5],
    [{"maximum": 9007199254740992}, 9007199254740992, 9007199254740993],
    [{"maximum": 18446744073709551615}, 18446744073709551615, 1e20],
    [{"uniqueItems": true}, [0, "0", [], {}, [[]], null, false, {"a": "b"}, {"ab": ""}, ["a", "b"], ["ab"]], [0, -0.0]],
    [{"uniqueItems": true}, [9007199254740992, 9007199254740993], [{"a": [1], "b": 2}, {"b": 2, "a": [1.0]}]],
    [{"maxLength": 2.0}, "\ud83d\ude00\ud83d\ude00", "a\u0000b"],
    [{"format": "date", "type": "string"}, "soon", 1],
    [{"pattern": "^.$"}, "\ud83d\ude00", "\r"],
    [{"pattern": "^\\s\\u00e9[^][\\d-]a{x$"}, "\u00a0\u00e9\n-a{x", " \u00e9\n-a{x\n"],
    [{"const": 9007199254740992}, 9007199254740992.0, 9007199254740993],
    [{"pattern": "^(?!a|c)(?=.b).+$"}, "bb", "cb"],
    [{"pattern": "^\\p{Lu}\\P{Script=Greek}$"}, "\u00c9a", "\u00c9\u03b1"],
    [{"pattern": "\\B"}, "ab", "a\u00e9a"],
    [{"const": {"pattern": "a"}}, {"pattern": "a"}, {"re2Pattern": "a"}],
    [{"properties": {"$defs": {"type": "null"}, "$ref": true}}, {"$defs": null}, {"$defs": 1}],
    [{"dependencies": {"a": ["x"], "b": {"required": ["y"]}}}, {"a": 1, "x": 1}, {"a": 1, "b": 1, "y": 1}],
    [{"$schema": "http://json-schema.org/draft-04/schema#", "minimum": 1, "exclusiveMinimum": true}, 2, 1]])json");
  for (const Json& test_case : cases) {
    EXPECT_TRUE(accepts(test_case[0], test_case[1])) << test_case[0];
    EXPECT_FALSE(accepts(test_case[0], test_case[2])) << test_case[0];
  }
}

TEST(NormalizeSchema, LargeEnumComparesValuesLikeSmallEnum) {
  Json schema = Json::parse(R"({"enum": [null, 1.5, 7, {"a": [true]}]})");
  for (int i = 0; i < 1000; ++i) schema["enum"].push_back(std::to_string(i));
  for (const Json& value : Json::parse(R"([null, 1.5, 7.0, {"a": [true]}, "999"])")) {
    EXPECT_TRUE(accepts(schema, value)) << value;
  }
  for (const Json& value : Json::parse(R"([false, 1, 999, {"a": [1]}, "1000", []])")) {
    EXPECT_FALSE(accepts(schema, value)) << value;
  }
}

TEST(NormalizeSchema, OversizedPatternErrorNamesTheSizeLimit) {
  std::string pattern;
  for (int i = 0; i < 200; ++i) pattern += ".{1000}";
  EXPECT_THAT(get_normalization_error({{"pattern", pattern}}), HasSubstr("8 MiB"));
}

TEST(NormalizeSchema, PatternPropertiesMatchesLongMemberName) {
  const Json schema = Json::parse(R"({"patternProperties": {"^(a|b)*$": true}, "additionalProperties": false})");
  EXPECT_TRUE(SchemaValidator(schema).accepts({{std::string(500'000, 'a'), 1}}));
  EXPECT_FALSE(SchemaValidator(schema).accepts({{std::string(500'000, 'a') + 'c', 1}}));
}

TEST(NormalizeSchema, ExponentialOrDeepReferencesExceedLimit) {
  for (const auto& [depth, copies] : {std::pair(60, 2), std::pair(20'000, 1)}) {
    Json schema{{"$ref", "#/definitions/0"}};
    for (int i = 0; i < depth; ++i) {
      schema["definitions"][std::to_string(i)]["allOf"] =
          Json(copies, {{"$ref", "#/definitions/" + std::to_string(i + 1)}});
    }
    schema["definitions"][std::to_string(depth)] = true;
    EXPECT_THROW(SchemaValidator(schema).accepts(1), InputError);
  }
}

}  // namespace

}  // namespace conform::testing
