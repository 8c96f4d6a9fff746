#include "validators/readers/required_schema.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "validators/schema/result_schemas.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

using Json = nlohmann::json;

/// Makes `legacy` require each of its properties that `current` requires.
void copy_required_members(Json& legacy, const SchemaNode& current) {
  for (std::size_t i = 0; i < current.members.size(); ++i) {
    const std::string name(current.member_names.get_keys()[i]);
    if (current.members[i].is_required && legacy["properties"].contains(name) &&
        !std::ranges::contains(legacy["required"], Json(name)))
      legacy["required"].push_back(name);
  }
}

}  // namespace

RequiredSchema::RequiredSchema(const Json& schema)
    : schema_(schema),
      can_split_rows_(can_validate_rows_separately(get_root_node())),
      row_node_(can_split_rows_ ? find_row_schema(get_root_node()) : nullptr) {}

bool RequiredSchema::passes_fast_check(SchemaWalker& walker, JsonValue row) const {
  if (!row.is_object() || row_node_->additional_members != nullptr || row_node_->needs_whole_value(JsonType::Object))
    return false;
  if (row_node_->leaf_schema != nullptr && !row_node_->leaf_schema->accepts(row, JsonType::Object)) return false;
  for (std::size_t i = 0; i < row_node_->members.size(); ++i) {
    const SchemaNode::MemberSchema& member = row_node_->members[i];
    const std::optional<JsonValue> value = find_member(row, row_node_->member_names.get_keys()[i]);
    if (value ? member.schema != nullptr && !walker.find_violations(member.schema, *value).empty() : member.is_required)
      return false;
  }
  return true;
}

std::shared_ptr<const RequiredSchema> make_legacy_required_schema() {
  Json schema = Json::parse(get_embedded_text("schemas/result-2.x.schema.json"));
  Json& properties = schema["properties"];
  Json& row = properties["Tests"]["items"] = schema["definitions"]["row"];
  const SchemaNode& current = get_current_result_schema();
  copy_required_members(schema, current);
  copy_required_members(properties["Blocks"]["items"], *current.find_member_schema("Blocks")->items);
  copy_required_members(row, *find_row_schema(current));
  copy_required_members(row["properties"]["ResultDetail"],
                        *find_row_schema(current)->find_member_schema("ResultDetail"));
  return std::make_shared<const RequiredSchema>(schema);
}

}  // namespace conform::readers
