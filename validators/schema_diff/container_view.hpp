#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "validators/json/json_value.hpp"
#include "validators/schema_diff/schema_locations.hpp"

namespace conform::schema_diff {

/// Subschemas of a normalized document, as they apply to only objects or only arrays.
class ContainerView {
 public:
  /// `type` is Object or Array.
  ContainerView(const SchemaLocations& entries, const nlohmann::json& document, JsonType type);

  JsonType get_type() const { return type_; }
  /// Returns the entries and the subschemas of their conjunctions. A container must satisfy each of them.
  const SchemaLocations& get_conjuncts() const { return conjuncts_; }
  bool has_keyword(std::string_view keyword) const;
  /// Returns true if `keyword` of `schema` is `allOf`, or a union with only one branch that allows the type.
  bool is_conjunction(const nlohmann::json& schema, std::string_view keyword) const;

  /// In a valid container, a child can be replaced by any value that satisfies the child's own subschemas, and a member
  /// can be added likewise. Returns the names of the members for which that may be false, such as those in a condition,
  /// or std::nullopt if it may be false for every child.
  std::optional<std::set<std::string>> find_coupled_names() const;

 private:
  bool allows_type(const nlohmann::json& entry) const;
  bool couples_all_children(const SchemaLocation& conjunct) const;

  const nlohmann::json& document_;
  JsonType type_;
  SchemaLocations conjuncts_;
};

}  // namespace conform::schema_diff
