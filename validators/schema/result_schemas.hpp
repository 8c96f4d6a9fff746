#pragma once

#include "validators/model/schema_version.hpp"
#include "validators/schema/schema.hpp"

namespace conform {

inline const SchemaNode& get_result_schema(SchemaVersion version) {
  return Schema::get_built_in(get_version_info(version).schema_file).get_root();
}
inline const SchemaNode& get_legacy_result_schema() { return get_result_schema(SchemaVersion::Legacy); }
inline const SchemaNode& get_current_result_schema() { return get_result_schema(latest_version); }

/// Returns nullptr if `result_schema` has no schema for the items of Tests.
inline const SchemaNode* find_row_schema(const SchemaNode& result_schema) {
  const SchemaNode* tests = result_schema.find_member_schema("Tests");
  return tests == nullptr ? nullptr : tests->items;
}

/// Returns true if `result_schema` has keywords that need the result with its rows, such as `allOf`.
inline bool needs_whole_result(const SchemaNode& result_schema) {
  return result_schema.needs_whole_value(JsonType::Object);
}

/// Returns true if `result_schema` has keywords that need all of Tests, such as `minItems`.
inline bool needs_whole_tests(const SchemaNode& result_schema) {
  const SchemaNode* tests = result_schema.find_member_schema("Tests");
  return tests != nullptr && tests->needs_whole_value(JsonType::Array);
}

/// Returns true if validating the envelope and each row separately is equivalent to validating the whole result.
inline bool can_validate_rows_separately(const SchemaNode& result_schema) {
  return !needs_whole_result(result_schema) && !needs_whole_tests(result_schema);
}

}  // namespace conform
