#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string_view>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>
#include <vector>

#include "validators/schema/schema_validator.hpp"
#include "validators/schema/valijson_adapter.hpp"

// Each test demonstrates a defect of unmodified valijson, and that SchemaValidator does not have it.
namespace conform {
namespace {

using valijson::adapters::NlohmannJsonAdapter;

bool valijson_accepts(const nlohmann::json& schema, const nlohmann::json& value,
                      valijson::ValidationResults* results = nullptr) {
  valijson::Schema parsed_schema;
  valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(schema), parsed_schema);
  return valijson::Validator().validate(parsed_schema, NlohmannJsonAdapter(value), results);
}

/// Expects SchemaValidator to return `is_valid`, and valijson the opposite.
void expect_valijson_defect(std::string_view schema_text, std::string_view value_text, bool is_valid) {
  SCOPED_TRACE(schema_text);
  const auto schema = nlohmann::json::parse(schema_text);
  const auto value = nlohmann::json::parse(value_text);
  EXPECT_EQ(SchemaValidator(schema).accepts(value), is_valid);
  EXPECT_NE(valijson_accepts(schema, value), is_valid);
}

nlohmann::json make_integer_array(int size) { return std::views::iota(0, size) | std::ranges::to<std::vector>(); }

/// An enum value that equals nothing and counts its comparisons.
class CountingValue final : public valijson::adapters::FrozenValue {
 public:
  explicit CountingValue(int& comparison_count) : comparison_count_(&comparison_count) {}

  FrozenValue* clone() const override { return new CountingValue(*this); }
  bool equalTo(const valijson::adapters::Adapter& /*other*/, bool /*strict*/) const override {
    ++*comparison_count_;
    return false;
  }

 private:
  int* comparison_count_;
};

TEST(ValijsonDefect, IntegerTypeRejectsAZeroFraction) { expect_valijson_defect(R"({"type": "integer"})", "1.0", true); }

TEST(ValijsonDefect, BoundsRoundLargeIntegers) {
  expect_valijson_defect(R"({"maximum": 9007199254740992})", "9007199254740993", false);
  expect_valijson_defect(R"({"exclusiveMinimum": 9007199254740992})", "9007199254740993", true);
}

TEST(ValijsonDefect, MultipleOfRoundsAndAppliesToStrings) {
  expect_valijson_defect(R"({"multipleOf": 0.01})", "19.99", true);
  expect_valijson_defect(R"({"multipleOf": 2})", R"("3")", true);
}

TEST(ValijsonDefect, LengthStopsAtNul) {
  expect_valijson_defect(R"({"maxLength": 2})", R"("a\u0000bc")", false);
  expect_valijson_defect(R"({"minLength": 4})", R"("a\u0000bc")", true);
}

TEST(ValijsonDefect, PatternMatchesBytes) { expect_valijson_defect(R"({"pattern": "^.$"})", R"("é")", true); }

TEST(ValijsonDefect, PatternPropertiesMatchBytes) {
  expect_valijson_defect(R"({"patternProperties": {"^.$": {"type": "string"}}})", R"({"é": 1})", false);
}

TEST(ValijsonDefect, EnumComparesWithEveryValue) {
  constexpr int value_count = 1000;
  int comparison_count = 0;
  valijson::constraints::EnumConstraint constraint;
  for (int i = 0; i < value_count; ++i) constraint.addValue(CountingValue(comparison_count));
  valijson::Schema schema;
  schema.addConstraint(constraint);
  const nlohmann::json absent_value = value_count;
  EXPECT_FALSE(valijson::Validator().validate(schema, NlohmannJsonAdapter(absent_value), nullptr));
  EXPECT_EQ(comparison_count, value_count);

  const SchemaValidator validator(nlohmann::json{{"enum", make_integer_array(value_count)}});
  EXPECT_FALSE(validator.accepts(absent_value));
  EXPECT_TRUE(validator.accepts(7.0));
}

TEST(ValijsonDefect, UniqueItemsComparesEveryPair) {
  constexpr int item_count = 100;
  const nlohmann::json schema{{"uniqueItems", true}};
  const nlohmann::json equal_items = std::vector<int>(item_count, 1);
  // All items are equal, so each comparison adds one error.
  valijson::ValidationResults results;
  EXPECT_FALSE(valijson_accepts(schema, equal_items, &results));
  EXPECT_EQ(results.numErrors(), item_count * (item_count - 1) / 2);

  EXPECT_FALSE(SchemaValidator(schema).accepts(equal_items));
  EXPECT_TRUE(SchemaValidator(schema).accepts(make_integer_array(item_count)));
}

}  // namespace
}  // namespace conform
