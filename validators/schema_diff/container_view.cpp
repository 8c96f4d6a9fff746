#include "validators/schema_diff/container_view.hpp"

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

bool has_any_key(const SchemaLocation& location, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return location.has_key(key); });
}

}  // namespace

ContainerView::ContainerView(const SchemaLocations& entries, const Json& document, JsonType type)
    : document_(document),
      type_(type),
      conjuncts_(collect_in_place_schemas(
          entries, document, [&](const SchemaLocation& parent, std::string_view keyword, const SchemaLocation& branch) {
            return keyword == "allOf" || (allows_type(*branch.schema) && is_conjunction(*parent.schema, keyword));
          })) {}

bool ContainerView::has_keyword(std::string_view keyword) const {
  return std::ranges::any_of(conjuncts_, [&](const SchemaLocation& conjunct) { return conjunct.has_key(keyword); });
}

bool ContainerView::allows_type(const Json& entry) const {
  return can_have_type({&resolve_references(entry, document_)}, type_);
}

bool ContainerView::is_conjunction(const Json& schema, std::string_view keyword) const {
  if (keyword != "anyOf" && keyword != "oneOf") return keyword == "allOf";
  int branch_count = 0;
  for (const Json& branch : schema.at(keyword)) {
    if (allows_type(branch) && ++branch_count > 1) break;
  }
  return branch_count == 1;
}

bool ContainerView::couples_all_children(const SchemaLocation& conjunct) const {
  if (has_container_constant(conjunct)) return true;
  if (type_ == JsonType::Array) {
    return conjunct.has_key("contains") || get_argument_or_null(conjunct, "items").is_array() ||
           (get_argument_or_null(conjunct, "minItems") > 1 && has_keyword("uniqueItems"));
  }
  return conjunct.has_key("maxProperties") ||
         (conjunct.has_key("propertyNames") && conjunct.schema->at("propertyNames") != Json{{"type", "string"}});
}

std::optional<std::set<std::string>> ContainerView::find_coupled_names() const {
  std::set<std::string> names;
  SchemaLocations conditions;
  for (const SchemaLocation& conjunct : conjuncts_) {
    if (couples_all_children(conjunct)) return std::nullopt;
    add_dependency_names(conjunct, names);
    for (const auto& [name, argument] : conjunct.schema->items()) {
      const Keyword* keyword = find_keyword(name);
      if (keyword != nullptr && keyword->is_in_place && !is_conjunction(*conjunct.schema, name))
        conditions.append_range(get_subschemas(conjunct, *keyword));
    }
  }
  for (const SchemaLocation& condition :
       collect_in_place_schemas(conditions, document_, [](auto&&...) { return true; })) {
    if (type_ == JsonType::Array || has_container_constant(condition) ||
        has_any_key(condition,
                    {"patternProperties", "additionalProperties", "propertyNames", "minProperties", "maxProperties"})) {
      return std::nullopt;
    }
    add_mentioned_names(condition, names);
  }
  return names;
}

}  // namespace conform::schema_diff
