#pragma once

#include <string>
#include <vector>

#include "validators/schema/keywords.hpp"

namespace conform::schema_diff {

/// The changes that the format permits between minor versions. They narrow a schema, but are not reported as breaking.
struct CompatibleAdditions {
  /// A member that the new schema describes, in an object where the old schema allowed any member and never named it.
  struct AddedField {
    SchemaLocation entry;
    /// The path in a result document, such as Tests[].Step.
    std::string path;
    /// If true, the breaking change is the missing member, and its schema is not reported as a second one.
    bool is_required = false;
  };
  /// A change of SchemaVersion to a later minor version.
  struct VersionBump {
    SchemaLocation old_entry, new_entry;
    std::string version;
    /// A version that both schemas accept, or empty.
    std::string common_version;
  };

  std::vector<AddedField> fields;
  std::vector<VersionBump> version_bumps;
};

/// `old_schema` and `new_schema` must be normalized.
CompatibleAdditions find_compatible_additions(const nlohmann::json& old_schema, const nlohmann::json& new_schema);

}  // namespace conform::schema_diff
