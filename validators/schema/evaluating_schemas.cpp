#include "validators/schema/evaluating_schemas.hpp"

#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/schema/normalize_schema.hpp"

namespace conform {

std::vector<EvaluatingSchema> collect_evaluating_schemas(const SchemaLocation& location, std::string_view keyword,
                                                         const nlohmann::json& document) {
  using enum EvaluationCondition::Kind;
  constexpr std::size_t max_schema_count = 10'000;
  constexpr std::size_t max_condition_count = 32;
  std::vector<EvaluatingSchema> schemas{{location}};
  std::set<const nlohmann::json*> unconditional_schemas;
  for (std::size_t i = 0; i < schemas.size(); ++i) {
    // A copy, because `schemas` grows.
    const EvaluatingSchema parent = schemas[i];
    const auto add_schema = [&](const SchemaLocation& subschema, std::optional<EvaluationCondition> condition) {
      if (subschema.schema->is_boolean() || unconditional_schemas.contains(subschema.schema)) return;
      std::vector<EvaluationCondition>& conditions = schemas.emplace_back(subschema, parent.conditions).conditions;
      if (condition) conditions.push_back(std::move(*condition));
      if (conditions.empty()) unconditional_schemas.insert(subschema.schema);
      if (schemas.size() > max_schema_count || conditions.size() > max_condition_count) {
        throw UnsupportedSchemaError(
            std::format("{} depends on more than {} subschemas or {} nested branches, which is not supported", keyword,
                        max_schema_count, max_condition_count),
            (location / keyword).pointer);
      }
    };
    for (const auto& [name, argument] : parent.location.schema->items()) {
      if (name == "$ref") {
        add_schema(get_reference_target(*parent.location.schema, document), std::nullopt);
      } else if (name == "allOf" || name == "anyOf" || name == "oneOf") {
        for (const SchemaLocation& branch : get_subschemas(parent.location, *find_keyword(name))) {
          add_schema(branch,
                     name == "allOf" ? std::nullopt : std::optional(EvaluationCondition{IsAccepted, branch.pointer}));
        }
      } else if ((name == "if" || name == "then" || name == "else") && parent.location.has_key("if")) {
        add_schema(parent.location / name,
                   EvaluationCondition{name == "else" ? IsRejected : IsAccepted, (parent.location / "if").pointer});
      } else if (name == "dependentSchemas" && keyword == "unevaluatedProperties") {
        for (const auto& [member_name, subschema] : argument.items()) {
          add_schema(parent.location / name / member_name, EvaluationCondition{HasMember, member_name});
        }
      }
    }
  }
  return schemas;
}

}  // namespace conform
