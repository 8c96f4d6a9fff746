#pragma once

#include <string>
#include <string_view>

#include "validators/shape_diff/shape.hpp"

// The file of --write-snapshot, which schemas/shape-snapshot.schema.json describes.
namespace conform::shape_diff {

/// Returns true if `root` is labeled as a snapshot of any format version.
bool is_snapshot(JsonValue root);

/// Returns the content of the file. It depends only on `shape`, and relates no test to its outcome.
std::string format_snapshot(const Shape& shape);

/// Throws InputError or std::runtime_error.
Shape parse_snapshot(const Source& source);

}  // namespace conform::shape_diff
