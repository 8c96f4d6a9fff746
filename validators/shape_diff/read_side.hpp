#pragma once

#include <string>

#include "validators/findings/report.hpp"
#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

/// One argument of shape-diff.
struct Side {
  /// The argument, as reports name it.
  std::string name;
  Shape shape;
  /// The results that were read and the files that were skipped. Any finding means that `shape` is incomplete.
  Report report;
};

/// Reads a result, a snapshot, or the results in a directory or a wildcard pattern.
Side read_side(const std::string& path, bool records_locations);

}  // namespace conform::shape_diff
