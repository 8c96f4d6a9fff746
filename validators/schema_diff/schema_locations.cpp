#include "validators/schema_diff/schema_locations.hpp"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "validators/findings/log_text.hpp"

namespace conform::schema_diff {

using Json = nlohmann::json;

SchemaLocations collect_in_place_schemas(const SchemaLocations& entries, const nlohmann::json& document,
                                         const BranchFilter& filter) {
  // A deque, because elements are appended while references to earlier ones are in use.
  std::deque<SchemaLocation> locations;
  std::set<const nlohmann::json*> visited;
  const auto add_location = [&](const SchemaLocation& entry) {
    SchemaLocation location = resolve_references(entry, document);
    if (visited.insert(location.schema).second) locations.push_back(std::move(location));
  };
  for (const SchemaLocation& entry : entries) add_location(entry);
  for (std::size_t next_index = 0; next_index < locations.size();) {
    const SchemaLocation& parent = locations[next_index++];
    for (const auto& [name, argument] : parent.schema->items()) {
      const Keyword* keyword = find_keyword(name);
      if (keyword == nullptr || !keyword->is_in_place) continue;
      for (const SchemaLocation& subschema : get_subschemas(parent, *keyword)) {
        if (filter(parent, keyword->name, subschema)) add_location(subschema);
      }
    }
  }
  return std::ranges::to<SchemaLocations>(locations);
}

SchemaLocations collect_member_schemas(const SchemaLocations& locations, const std::string& name) {
  SchemaLocations subschemas;
  for (const SchemaLocation& location : locations) {
    subschemas.append_range(get_member_schemas(location, name) | std::views::as_rvalue);
  }
  return subschemas;
}

SchemaLocations collect_item_schemas(const SchemaLocations& locations, std::size_t index) {
  SchemaLocations subschemas;
  for (const SchemaLocation& location : locations) {
    if (auto subschema = get_item_schema(location, index)) subschemas.push_back(std::move(*subschema));
  }
  return subschemas;
}

const Json& get_argument_or_null(const SchemaLocation& location, const char* keyword) {
  static const Json null_argument;
  return location.has_key(keyword) ? location.schema->at(keyword) : null_argument;
}

bool has_container_constant(const SchemaLocation& location) {
  const Json& values = get_argument_or_null(location, "enum");
  return get_argument_or_null(location, "const").is_structured() || std::ranges::any_of(values, &Json::is_structured);
}

SchemaLocations collect_keyword_subschemas(const SchemaLocations& locations,
                                           std::initializer_list<std::string_view> keywords) {
  SchemaLocations subschemas;
  for (const SchemaLocation& location : locations) {
    for (const std::string_view keyword : keywords) {
      if (!location.has_key(keyword)) continue;
      subschemas.append_range(get_subschemas(location, *find_keyword(keyword)) | std::views::as_rvalue);
    }
  }
  return subschemas;
}

SchemaLocations collect_reachable_schemas(const Json& document) {
  SchemaLocations locations;
  std::set<const Json*> visited;
  for (SchemaLocations pending{{&document}}; !pending.empty();) {
    SchemaLocation location = resolve_references(std::move(pending.back()), document);
    pending.pop_back();
    if (!visited.insert(location.schema).second) continue;
    for (const auto& [name, argument] : location.schema->items()) {
      if (const Keyword* keyword = find_keyword(name))
        pending.append_range(get_subschemas(location, *keyword) | std::views::as_rvalue);
    }
    locations.push_back(std::move(location));
  }
  return locations;
}

bool can_have_type(const SchemaLocation& location, JsonType type) {
  if (location.schema->is_boolean()) return *location.schema == true;
  if ((location.has_key("const") || location.has_key("enum")) && !has_container_constant(location)) return false;
  return !location.has_key("type") || std::ranges::contains(location.schema->at("type"), Json(get_name(type)));
}

std::size_t get_tuple_size(const SchemaLocations& locations) {
  std::size_t size = 0;
  for (const SchemaLocation& location : locations) {
    if (const Json& items = get_argument_or_null(location, "items"); items.is_array())
      size = std::max(size, items.size());
  }
  return size;
}

void add_dependency_names(const SchemaLocation& location, std::set<std::string>& names) {
  for (const auto& [name, dependency] : get_argument_or_null(location, "dependencies").items()) {
    names.insert(name);
    if (dependency.is_array()) names.merge(dependency.get<std::set<std::string>>());
  }
}

void add_mentioned_names(const SchemaLocation& location, std::set<std::string>& names) {
  add_dependency_names(location, names);
  for (const auto& [name, member] : get_argument_or_null(location, "properties").items()) names.insert(name);
  for (const Json& name : get_argument_or_null(location, "required")) names.insert(name.get<std::string>());
}

std::string append_member_to_path(const std::string& path, const std::string& name) {
  return (path.empty() ? "" : path + '.') + truncate_text(name);
}

std::size_t count_schema_values(const Json& document) {
  std::size_t count = 1;
  if (!document.is_structured()) return count;
  for (const Json& child : document) count += count_schema_values(child);
  return count;
}

std::size_t compute_max_pair_visits(const Json& old_document, const Json& new_document) {
  return 50'000 + count_schema_values(old_document) + count_schema_values(new_document);
}

}  // namespace conform::schema_diff
