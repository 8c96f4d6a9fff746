#pragma once

#include <string>

#include "validators/findings/finding.hpp"
#include "validators/json/field_reader.hpp"
#include "validators/schema/schema.hpp"

namespace conform {

/// Reports each integer in `value` that `schema`, a built-in schema, describes and that a parser would clamp, and adds
/// it to `invalid_paths`, so that no rule prints the clamped number. `pointer` locates `value`.
void check_integer_ranges(const SchemaNode& schema, JsonValue value, const std::string& pointer,
                          InvalidPaths& invalid_paths, Findings& findings);

}  // namespace conform
