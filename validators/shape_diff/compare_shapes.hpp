#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

struct ShapeChange {
  const Rule* rule;
  /// With `*` for each index and for each key of a map.
  std::string path;
  /// Follows `path` in the message.
  std::string description;
  /// The value on the new side that shows the change. Null if that side is a snapshot.
  const ValueLocation* location = nullptr;
  /// The path from that value to a member that it lacks.
  std::string missing_suffix;
};

struct ShapeComparison {
  std::vector<ShapeChange> changes;
  /// The paths of the members that depend on the run and that only one side has.
  std::vector<std::string> uncompared_paths;
  std::size_t shared_test_count = 0;
};

/// The result refers to `new_shape`.
ShapeComparison compare_shapes(const Shape& old_shape, const Shape& new_shape);

}  // namespace conform::shape_diff
