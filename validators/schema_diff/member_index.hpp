#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "validators/schema_diff/schema_locations.hpp"

namespace conform::schema_diff {

/// Looks up the members of many subschemas that apply to one object, without scanning all of them for each name.
class MemberIndex {
 public:
  /// The elements of `locations` must outlive the index.
  explicit MemberIndex(const SchemaLocations& locations);

  /// Returns the indexes of the locations that have `name` in `properties`.
  const std::vector<std::size_t>& get_declaring_indexes(const std::string& name) const;
  /// Returns the same as `collect_member_schemas`.
  SchemaLocations get_member_schemas(const std::string& name) const;

 private:
  std::span<const SchemaLocation> locations_;
  std::map<std::string, std::vector<std::size_t>> declaring_indexes_;
  /// The locations that have `patternProperties` or `additionalProperties`.
  std::vector<std::size_t> wildcard_indexes_;
};

}  // namespace conform::schema_diff
