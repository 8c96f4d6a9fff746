#include "validators/schema/schema.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_document.hpp"
#include "validators/json/json_tree.hpp"
#include "validators/schema/keywords.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

bool can_split_items(const Json& schema) { return schema.contains("items") && !schema["items"].is_array(); }
bool can_split_additional_members(const Json& schema) {
  return schema.contains("additionalProperties") && !schema.contains("patternProperties");
}

Json extract_leaf_keywords(const Json& schema) {
  if (!schema.is_object()) return schema;
  Json keywords = Json::object();
  for (const auto& [name, argument] : schema.get_ref<const Json::object_t&>()) {
    const std::string_view keyword = name;
    const bool is_split = keyword == "properties" || keyword == "required" ||
                          (keyword == "items" && can_split_items(schema)) ||
                          (keyword == "additionalProperties" && can_split_additional_members(schema));
    const bool is_pattern_example =
        keyword == "examples" && schema.contains("pattern") && argument.is_array() && !argument.empty();
    if (is_pattern_example || (!is_split && find_keyword(keyword) != nullptr)) keywords[name] = argument;
  }
  // `additionalProperties` depends on the names in `properties`, so keep the names without their schemas.
  if (keywords.contains("additionalProperties") && schema.contains("properties")) {
    for (const auto& [name, member] : schema["properties"].items()) keywords["properties"][name] = true;
  }
  return keywords;
}

bool has_enum_value(const Json& schema, const Json& value) {
  if (!schema.is_structured()) return false;
  if (schema.contains("const") && schema["const"] == value) return true;
  if (schema.contains("enum") && std::ranges::contains(schema["enum"], value)) return true;
  return std::ranges::any_of(schema, [&](const Json& child) { return has_enum_value(child, value); });
}

void set_accepted_scalar_types(SchemaNode::MemberSchema& member) {
  using enum JsonType;
  const LeafSchema* leaf = member.schema == nullptr ? nullptr : member.schema->leaf_schema;
  for (const JsonType type : {String, Integer, Number, Boolean, Null})
    member.accepted_scalar_types[get_index(type)] = leaf == nullptr || leaf->accepts_every_value(type);
}

}  // namespace

bool has_all_constraints(const SchemaNode* schema, const SchemaNode* other) {
  static const SchemaNode unconstrained_node;
  if (other == nullptr) return true;
  if (schema == nullptr) schema = &unconstrained_node;
  if (other->leaf_schema != nullptr &&
      (schema->leaf_schema == nullptr || !schema->leaf_schema->has_same_keywords(*other->leaf_schema))) {
    return false;
  }
  for (std::size_t i = 0; i < other->members.size(); ++i) {
    const std::string_view name = other->member_names.get_keys()[i];
    const std::size_t index = schema->member_names.find(name);
    if (other->members[i].is_required && (index == KeyTable::not_found || !schema->members[index].is_required))
      return false;
    if (!has_all_constraints(schema->find_member_schema(name), other->members[i].schema)) return false;
  }
  for (std::size_t i = 0; i < schema->members.size(); ++i) {
    if (other->member_names.find(schema->member_names.get_keys()[i]) == KeyTable::not_found &&
        !has_all_constraints(schema->members[i].schema, other->additional_members)) {
      return false;
    }
  }
  return has_all_constraints(schema->additional_members, other->additional_members) &&
         has_all_constraints(schema->items, other->items);
}

Schema::Schema(const Json& document) : Schema(normalize_schema(document)) {}

Schema::Schema(NormalizedSchema normalized)
    : normalized_(std::move(normalized)), root_(get_or_create_node(*normalized_.document)) {
  while (!pending_schemas_.empty()) {
    const Json& schema = *pending_schemas_.back();
    pending_schemas_.pop_back();
    split_schema(schema, nodes_[&schema]);
  }
  for (SchemaNode& node : nodes_ | std::views::values) std::ranges::for_each(node.members, set_accepted_scalar_types);
}

const Schema& Schema::get_built_in(std::string_view file_name) {
  static std::mutex mutex;
  // Intentionally leaked: destruction would only delay process exit.
  static auto& schemas = *new std::map<std::string, Schema, std::less<>>;
  const std::scoped_lock lock(mutex);
  if (const auto cached = schemas.find(file_name); cached != schemas.end()) return cached->second;
  const std::string name(file_name);
  // The built-in schemas are already normalized, which a test verifies.
  const NormalizedSchema normalized{
      std::make_shared<const Json>(to_tree(FragmentParser().parse_copy(get_embedded_text("schemas/" + name)).value()))};
  return schemas.try_emplace(name, normalized).first->second;
}

bool Schema::lists_enum_value(std::string_view text) const { return has_enum_value(*normalized_.document, text); }

const SchemaNode* Schema::get_or_create_node(const Json& schema) {
  const auto [entry, is_new] = nodes_.try_emplace(&resolve_references(schema, *normalized_.document));
  if (is_new) pending_schemas_.push_back(entry->first);
  return &entry->second;
}

void Schema::split_schema(const Json& schema, SchemaNode& node) {
  const Json keywords = extract_leaf_keywords(schema);
  if (!keywords.empty())
    node.leaf_schema = &leaf_schemas_.try_emplace(keywords.dump(), keywords, normalized_).first->second;
  if (can_split_items(schema)) node.items = get_or_create_node(schema["items"]);
  if (can_split_additional_members(schema))
    node.additional_members = get_or_create_node(schema["additionalProperties"]);
  std::map<std::string_view, SchemaNode::MemberSchema> members;
  if (schema.contains("properties")) {
    for (const auto& [name, member] : schema["properties"].get_ref<const Json::object_t&>()) {
      members[name].schema = get_or_create_node(member);
    }
  }
  if (schema.contains("required")) {
    for (const Json& name : schema["required"]) {
      const SchemaNode::MemberSchema additional_member{node.additional_members};
      members.try_emplace(name.get_ref<const std::string&>(), additional_member).first->second.is_required = true;
    }
  }
  std::vector<std::string_view> names;
  for (const auto& [name, member] : members) {
    names.push_back(name);
    node.members.push_back(member);
    node.required_count += member.is_required ? 1 : 0;
  }
  node.member_names = KeyTable(names);
}

}  // namespace conform
