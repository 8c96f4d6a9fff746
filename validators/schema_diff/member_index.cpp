#include "validators/schema_diff/member_index.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>
#include <vector>

namespace conform::schema_diff {

MemberIndex::MemberIndex(const SchemaLocations& locations) : locations_(locations) {
  for (std::size_t i = 0; i < locations.size(); ++i) {
    for (const auto& [name, entry] : get_argument_or_null(locations[i], "properties").items()) {
      declaring_indexes_[name].push_back(i);
    }
    if (locations[i].has_key("patternProperties") || locations[i].has_key("additionalProperties"))
      wildcard_indexes_.push_back(i);
  }
}

const std::vector<std::size_t>& MemberIndex::get_declaring_indexes(const std::string& name) const {
  static const std::vector<std::size_t> no_indexes;
  const auto entry = declaring_indexes_.find(name);
  return entry == declaring_indexes_.end() ? no_indexes : entry->second;
}

SchemaLocations MemberIndex::get_member_schemas(const std::string& name) const {
  std::vector<std::size_t> indexes;
  std::ranges::set_union(get_declaring_indexes(name), wildcard_indexes_, std::back_inserter(indexes));
  SchemaLocations subschemas;
  for (const std::size_t index : indexes) {
    subschemas.append_range(conform::get_member_schemas(locations_[index], name) | std::views::as_rvalue);
  }
  return subschemas;
}

}  // namespace conform::schema_diff
