#pragma once

#include <bitset>
#include <cstddef>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "validators/schema/leaf_schema.hpp"
#include "validators/text/key_table.hpp"

namespace conform {

/// A schema split at `properties`, `required`, `additionalProperties` and `items`. A null SchemaNode pointer accepts
/// any value.
struct SchemaNode {
  struct MemberSchema {
    const SchemaNode* schema = nullptr;
    bool is_required = false;
    /// The scalar types of which `schema` accepts every value, by their index. It may omit some.
    std::bitset<enum_names<JsonType>.size()> accepted_scalar_types;
  };

  const LeafSchema* leaf_schema = nullptr;
  /// The names in `properties` and `required`; `members` is in the same order.
  KeyTable member_names;
  std::vector<MemberSchema> members;
  std::size_t required_count = 0;
  const SchemaNode* additional_members = nullptr;
  const SchemaNode* items = nullptr;

  /// Returns whether a value of `type` must be validated as a whole, in addition to its members or items.
  bool needs_whole_value(JsonType type) const {
    return leaf_schema != nullptr && !leaf_schema->is_decided_by_type(type);
  }

  const SchemaNode* find_member_schema(std::string_view name) const {
    const std::size_t index = member_names.find(name);
    return index == KeyTable::not_found ? additional_members : members[index].schema;
  }
};

/// Returns true if `schema` has every constraint of `other`, so that `other` accepts each value that `schema` accepts.
/// Either can be nullptr, and `other` must not be recursive.
bool has_all_constraints(const SchemaNode* schema, const SchemaNode* other);

/// A compiled schema. Any number of threads can use it concurrently.
class Schema {
 public:
  /// Throws UnsupportedSchemaError.
  explicit Schema(const nlohmann::json& document);
  explicit Schema(NormalizedSchema normalized);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  /// Returns the embedded schemas/`file_name`, which is compiled on first use.
  static const Schema& get_built_in(std::string_view file_name);

  const SchemaNode& get_root() const { return *root_; }
  /// Returns true if any `enum` or `const` of the schema lists `text`. Takes time linear in the size of the schema.
  bool lists_enum_value(std::string_view text) const;

 private:
  const SchemaNode* get_or_create_node(const nlohmann::json& schema);
  void split_schema(const nlohmann::json& schema, SchemaNode& node);

  NormalizedSchema normalized_;
  std::map<const nlohmann::json*, SchemaNode> nodes_;
  std::map<std::string, LeafSchema> leaf_schemas_;
  std::vector<const nlohmann::json*> pending_schemas_;
  const SchemaNode* root_;
};

}  // namespace conform
