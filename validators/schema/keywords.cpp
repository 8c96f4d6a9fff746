#include "validators/schema/keywords.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/schema/pattern.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

constexpr auto normalized_keywords = std::to_array<Keyword>({
    {"type", KeywordArgumentKind::Types},
    {"enum", KeywordArgumentKind::Values},
    {"const", KeywordArgumentKind::Value},
    {"minimum", KeywordArgumentKind::Number},
    {"maximum", KeywordArgumentKind::Number},
    {"exclusiveMinimum", KeywordArgumentKind::Number},
    {"exclusiveMaximum", KeywordArgumentKind::Number},
    {"multipleOf", KeywordArgumentKind::Divisor},
    {"minLength", KeywordArgumentKind::Count},
    {"maxLength", KeywordArgumentKind::Count},
    {"pattern", KeywordArgumentKind::Pattern},
    {"items", KeywordArgumentKind::SchemaOrList},
    {"additionalItems", KeywordArgumentKind::Schema},
    {"contains", KeywordArgumentKind::Schema},
    {"minContains", KeywordArgumentKind::Count},
    {"maxContains", KeywordArgumentKind::Count},
    {"minItems", KeywordArgumentKind::Count},
    {"maxItems", KeywordArgumentKind::Count},
    {"uniqueItems", KeywordArgumentKind::Boolean},
    {"required", KeywordArgumentKind::Names},
    {"properties", KeywordArgumentKind::SchemaMap},
    {"patternProperties", KeywordArgumentKind::SchemaMap},
    {"additionalProperties", KeywordArgumentKind::Schema},
    {"propertyNames", KeywordArgumentKind::Schema},
    {"minProperties", KeywordArgumentKind::Count},
    {"maxProperties", KeywordArgumentKind::Count},
    {"dependencies", KeywordArgumentKind::Dependencies, true},
    {"allOf", KeywordArgumentKind::SchemaList, true},
    {"anyOf", KeywordArgumentKind::SchemaList, true},
    {"oneOf", KeywordArgumentKind::SchemaList, true},
    {"not", KeywordArgumentKind::Schema, true},
    {"if", KeywordArgumentKind::Schema, true},
    {"then", KeywordArgumentKind::Schema, true},
    {"else", KeywordArgumentKind::Schema, true},
});

}  // namespace

std::span<const Keyword> get_keywords() { return normalized_keywords; }

const Keyword* find_keyword(std::string_view name) {
  const auto* const keyword = std::ranges::find(normalized_keywords, name, &Keyword::name);
  return keyword == normalized_keywords.end() ? nullptr : &*keyword;
}

bool SchemaLocation::has_key(std::string_view key) const { return schema->contains(key); }
SchemaLocation SchemaLocation::operator/(std::string_view key) const {
  return {&schema->at(key), pointer + to_pointer_segment(key)};
}
SchemaLocation SchemaLocation::operator/(std::size_t index) const {
  return {&schema->at(index), pointer + '/' + std::to_string(index)};
}

std::vector<SchemaLocation> get_subschemas(const SchemaLocation& location, const Keyword& keyword) {
  if (keyword.argument_kind > KeywordArgumentKind::Dependencies) return {};
  const SchemaLocation argument = location / keyword.name;
  std::vector<SchemaLocation> subschemas;
  if (keyword.argument_kind == KeywordArgumentKind::SchemaMap ||
      keyword.argument_kind == KeywordArgumentKind::Dependencies) {
    for (const auto& [name, member] : argument.schema->items()) {
      if (keyword.argument_kind == KeywordArgumentKind::SchemaMap || !member.is_array())
        subschemas.push_back(argument / name);
    }
  } else if (keyword.argument_kind != KeywordArgumentKind::Schema && argument.schema->is_array()) {
    for (std::size_t i = 0; i < argument.schema->size(); ++i) subschemas.push_back(argument / i);
  } else {
    subschemas.push_back(argument);
  }
  return subschemas;
}

SchemaLocation get_reference_target(const Json& schema, const Json& document) {
  const std::string pointer = schema["$ref"].get_ref<const std::string&>().substr(1);
  return {&document.at(Json::json_pointer(pointer)), pointer};
}

SchemaLocation resolve_references(SchemaLocation location, const Json& document) {
  while (location.has_key("$ref")) location = get_reference_target(*location.schema, document);
  return location;
}

const Json& resolve_references(const Json& schema, const Json& document) {
  return *resolve_references(SchemaLocation{&schema}, document).schema;
}

std::vector<SchemaLocation> get_member_schemas(const SchemaLocation& location, const std::string& name) {
  std::vector<SchemaLocation> subschemas;
  if (location.has_key("properties") && (location / "properties").has_key(name)) {
    subschemas.push_back(location / "properties" / name);
  }
  if (location.has_key("patternProperties")) {
    const SchemaLocation patterns = location / "patternProperties";
    for (const auto& [pattern, member] : patterns.schema->items()) {
      if (Pattern::get_cached(pattern).is_found_in(name)) subschemas.push_back(patterns / pattern);
    }
  }
  if (subschemas.empty() && location.has_key("additionalProperties")) {
    subschemas.push_back(location / "additionalProperties");
  }
  return subschemas;
}

std::optional<SchemaLocation> get_item_schema(const SchemaLocation& location, std::size_t index) {
  if (!location.has_key("items")) return std::nullopt;
  SchemaLocation items = location / "items";
  if (!items.schema->is_array()) return items;
  if (index < items.schema->size()) return items / index;
  return location.has_key("additionalItems") ? std::optional(location / "additionalItems") : std::nullopt;
}

Json isolate_keyword(const Json& schema, const std::string& keyword) {
  Json isolated;
  isolated[keyword] = schema[keyword];
  if (keyword.ends_with("Contains")) isolated["contains"] = schema["contains"];
  // `minContains` replaces the minimum of 1 that `contains` has by itself.
  if (keyword == "maxContains" || (keyword == "contains" && schema.contains("minContains")))
    isolated["minContains"] = 0;
  return isolated;
}

bool has_no_assertions(const Json& schema) {
  if (schema.is_boolean()) return schema.get<bool>();
  for (const auto& [name, argument] : schema.items()) {
    if (name == "$ref" || find_keyword(name) != nullptr) return false;
  }
  return true;
}

}  // namespace conform
