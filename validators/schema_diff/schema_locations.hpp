#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_value.hpp"
#include "validators/schema/keywords.hpp"

namespace conform::schema_diff {

using SchemaLocations = std::vector<SchemaLocation>;

/// Returns whether to traverse `subschema`, which is in the argument of `keyword` in `parent`.
using BranchFilter =
    std::function<bool(const SchemaLocation& parent, std::string_view keyword, const SchemaLocation& subschema)>;

/// Returns the subschemas that apply to the same value as `entries`: their `$ref` targets and, transitively, the
/// subschemas of in-place applicators (`allOf`, `anyOf`, ...) that `filter` accepts.
SchemaLocations collect_in_place_schemas(const SchemaLocations& entries, const nlohmann::json& document,
                                         const BranchFilter& filter);

/// Return the subschemas that `locations` apply to the member `name` or to the item at `index`.
SchemaLocations collect_member_schemas(const SchemaLocations& locations, const std::string& name);
SchemaLocations collect_item_schemas(const SchemaLocations& locations, std::size_t index);

/// Returns the subschemas in the arguments of `keywords` of `locations`.
SchemaLocations collect_keyword_subschemas(const SchemaLocations& locations,
                                           std::initializer_list<std::string_view> keywords);
/// Returns each subschema that can apply to a document, with its `$ref` resolved.
SchemaLocations collect_reachable_schemas(const nlohmann::json& document);

const nlohmann::json& get_argument_or_null(const SchemaLocation& location, const char* keyword);
/// Returns whether `enum` or `const` has an object or an array.
bool has_container_constant(const SchemaLocation& location);
/// Returns false only if the schema at `location`, which has no `$ref`, accepts no value of `type`, Object or Array.
bool can_have_type(const SchemaLocation& location, JsonType type);
/// Returns the length of the longest array that is an argument of `items`.
std::size_t get_tuple_size(const SchemaLocations& locations);
/// Add to `names` the member names in `dependencies`, or in `dependencies`, `properties` and `required`.
void add_dependency_names(const SchemaLocation& location, std::set<std::string>& names);
void add_mentioned_names(const SchemaLocation& location, std::set<std::string>& names);

/// Appends `name` to a path such as Tests[].Previous.
std::string append_member_to_path(const std::string& path, const std::string& name);

/// Returns the number of JSON values in `document`.
std::size_t count_schema_values(const nlohmann::json& document);
/// Returns the limit for a traversal of both schemas by path, which can be exponential in their size.
std::size_t compute_max_pair_visits(const nlohmann::json& old_document, const nlohmann::json& new_document);

}  // namespace conform::schema_diff
