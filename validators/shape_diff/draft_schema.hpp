#pragma once

#include <string>

#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

/// Returns the built-in schema of `shape.version`, with each member of `shape` that it lacks as an optional property.
std::string format_draft_schema(const Shape& shape);

/// Returns true if `format_draft_schema` wrote `root`.
bool is_draft_schema(JsonValue root);

}  // namespace conform::shape_diff
