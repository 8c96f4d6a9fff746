#include "validators/schema/schema.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "validators/json/json_document.hpp"
#include "validators/model/reason_code.hpp"
#include "validators/schema/schema_walker.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/testing/generators.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;

Json load_built_in_schema(const std::string& name) { return Json::parse(get_embedded_text("schemas/" + name)); }

bool split_schema_accepts(const Schema& schema, const Json& value) {
  FragmentParser parser;
  SchemaWalker walker;
  const FileBuffer text = FileBuffer::from_string(value.dump());
  const std::vector<SchemaViolation>& violations =
      walker.find_violations(&schema.get_root(), parser.parse(text.text).value());
  return std::ranges::all_of(violations, [](const SchemaViolation& violation) {
    return violation.kind == SchemaViolationKind::MisspelledKey;
  });
}

void collect_pointers(const Json& value, const Json::json_pointer& pointer, std::vector<Json::json_pointer>& pointers) {
  if (!value.is_structured()) return;
  for (const auto& [key, child] : value.items()) {
    pointers.push_back(pointer / key);
    collect_pointers(child, pointer / key, pointers);
  }
}

/// A valid example of a built-in schema, and single edits to it.
class EditedExample {
 public:
  EditedExample(const std::string& schema_name, const std::string& example_name)
      : split_schema_(Schema::get_built_in(schema_name)),
        validator_(load_built_in_schema(schema_name)),
        example_(Json::parse(read_example(example_name))) {
    collect_pointers(example_, Json::json_pointer(), pointers_);
  }

  /// Generates a JSON Patch that removes a value, or replaces it with a constant or with another value of the example.
  rc::Gen<std::string> generate_patch() const {
    const auto pointer =
        rc::gen::map(generate_index(pointers_.size()), [this](std::size_t i) { return pointers_[i].to_string(); });
    const auto constant =
        generate_choice<std::string>({"null", "true", "-1", "1.0", "1.5", R"("")", R"("Passed")", R"("00:00:01")", "[]",
                                      R"(["a"])", "[1]", "{}", R"({"Major": 1})"});
    const auto copy =
        rc::gen::map(generate_index(pointers_.size()), [this](std::size_t i) { return example_[pointers_[i]].dump(); });
    const auto format_patch = [](const std::string& path, bool is_removal, const std::string& value) {
      Json operation{{"op", is_removal ? "remove" : "replace"}, {"path", path}};
      if (!is_removal) operation["value"] = Json::parse(value);
      return Json::array({operation}).dump();
    };
    return rc::gen::apply(format_patch, pointer, generate_flag(25),
                          rc::gen::weightedOneOf<std::string>({{2, constant}, {1, copy}}));
  }

  void assert_walker_matches_validator(const std::string& patch) const {
    const Json edited = example_.patch(Json::parse(patch));
    RC_ASSERT(split_schema_accepts(split_schema_, edited) == validator_.accepts(edited));
  }

  bool is_valid_after(const std::string& patch) const { return validator_.accepts(example_.patch(Json::parse(patch))); }

 private:
  const Schema& split_schema_;
  SchemaValidator validator_;
  Json example_;
  std::vector<Json::json_pointer> pointers_;
};

const EditedExample& get_example_2_1() {
  static const EditedExample example("result-2.1.schema.json", "merged.json");
  return example;
}

const EditedExample& get_example_2_x() {
  static const EditedExample example("result-2.x.schema.json", "maester-2.2.json");
  return example;
}

RC_GTEST_PROP(Schema, WalkerAgreesWithValidatorOnSchema21, ()) {
  get_example_2_1().assert_walker_matches_validator(*get_example_2_1().generate_patch().as("patch"));
}

RC_GTEST_PROP(Schema, WalkerAgreesWithValidatorOnSchema2x, ()) {
  get_example_2_x().assert_walker_matches_validator(*get_example_2_x().generate_patch().as("patch"));
}

TEST(Schema, WalkerAgreesWithValidatorOnEachCombinationOfPlainKeywords) {
  const Json keywords =
      Json::parse(R"([{"type": "integer"}, {"type": ["number", "null"]}, {"type": ["string", "array"]},
    {"enum": ["a", "b", 1, null]}, {"enum": ["a", true]}, {"minimum": 2}, {"pattern": "^b"}, {"maxLength": 0}, {}])");
  const Json values = Json::parse(R"(["a", "b", "c", "", 1, 1.0, 1.5, 3, 1e30, true, false, null, [], {}])");
  for (std::size_t pair = 0; pair < keywords.size() * keywords.size(); ++pair) {
    Json member_schema = keywords[pair / keywords.size()];
    member_schema.update(keywords[pair % keywords.size()]);
    const Json document = {{"properties", {{"x", member_schema}}}};
    const Schema schema(document);
    const SchemaValidator validator(document);
    for (const Json& value : values) {
      const Json object = {{"x", value}};
      EXPECT_EQ(split_schema_accepts(schema, object), validator.accepts(object)) << member_schema << ' ' << value;
    }
  }
}

TEST(Schema, GeneratedPatchesGiveValidAndInvalidDocuments) {
  for (const EditedExample* example : {&get_example_2_1(), &get_example_2_x()}) {
    const auto valid_count =
        std::ranges::count_if(sample_values(example->generate_patch(), 120),
                              [&](const std::string& patch) { return example->is_valid_after(patch); });
    EXPECT_GT(valid_count, 10);
    EXPECT_LT(valid_count, 110);
  }
}

TEST(Schema, EnumsMatchReasonCodeTable) {
  Json codes = Json::array();
  std::set<Json> pack_codes{"", nullptr};
  for (const ReasonCode code : get_enum_values<ReasonCode>()) {
    codes.push_back(get_name(code));
    if (get_reason_info(code).pack_status) pack_codes.emplace(get_name(code));
  }
  codes.insert(codes.end(), {"", nullptr});
  for (const char* name : {"result-2.1.schema.json", "result-2.2.schema.json"}) {
    const Json schema = load_built_in_schema(name);
    EXPECT_EQ(schema["definitions"]["row"]["properties"]["ReasonCode"]["enum"], codes) << name;
    EXPECT_EQ(schema["properties"]["Packs"]["items"]["properties"]["ReasonCode"]["enum"].get<std::set<Json>>(),
              pack_codes)
        << name;
  }
}

TEST(Schema, DescribesExpectedRanges) {
  const auto describe = [](const char* text) {
    FragmentParser parser;
    const Schema schema(Json::parse(text));
    return schema.get_root().leaf_schema->describe_expected(parser.parse_copy("0").value());
  };
  EXPECT_EQ(describe(R"({"type": "integer", "minimum": 1, "maximum": 100})"), "an integer from 1 to 100");
  EXPECT_EQ(describe(R"({"type": "integer", "maximum": 100})"), "an integer of at most 100");
  EXPECT_EQ(describe(R"({"type": "string", "maxLength": 80})"), "a string with at most 80 characters");
  EXPECT_EQ(describe(R"({"type": "array", "contains": true, "minContains": 2})"),
            "an array with at least 2 items matching contains");
}

TEST(Schema, HasAllConstraintsOnlyIfNoneIsRelaxed) {
  const Schema base(Json::parse(R"({"required": ["a"], "properties": {"a": {"items": {"maximum": 1}}}})"));
  const auto includes_base = [&](const char* text) {
    return has_all_constraints(&Schema(Json::parse(text)).get_root(), &base.get_root());
  };
  EXPECT_TRUE(includes_base(R"({"required": ["a", "b"], "properties": {"a": {"items": {"maximum": 1}}, "b": false}})"));
  EXPECT_FALSE(includes_base(R"({"properties": {"a": {"items": {"maximum": 1}}}})"));
  EXPECT_FALSE(includes_base(R"({"required": ["a"], "properties": {"a": {"items": {"maximum": 2}}}})"));
  EXPECT_FALSE(includes_base(R"({"required": ["a"]})"));
}

TEST(Schema, DescribesEveryMember) {
  for (const char* name :
       {"result-2.2.schema.json", "result-2.1.schema.json", "result-2.x.schema.json", "multi-tenant.schema.json"}) {
    const Json schema = load_built_in_schema(name);
    std::vector<Json::json_pointer> pointers;
    collect_pointers(schema, Json::json_pointer(), pointers);
    for (const Json::json_pointer& pointer : pointers) {
      if (pointer.parent_pointer().empty() || pointer.parent_pointer().back() != "properties") continue;
      EXPECT_TRUE(schema[pointer].contains("description") || schema[pointer].contains("$ref")) << name << pointer;
    }
  }
}

TEST(Schema, PatternMatchesLongString) {
  const SchemaValidator validator(Json{{"pattern", "^(a|b)*$"}});
  EXPECT_TRUE(validator.accepts(std::string(1'000'000, 'a')));
  EXPECT_FALSE(validator.accepts(std::string(1'000'000, 'a') + 'c'));
}

}  // namespace
}  // namespace conform::testing
