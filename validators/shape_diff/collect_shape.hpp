#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

struct CollectOptions {
  std::size_t file_index = 0;
  /// If true, the shape keeps the documents that contain the first value of a kind.
  bool records_locations = false;
};

struct FileShape {
  Shape shape;
  /// One per result.
  std::vector<ValidatedInput> inputs;
};

/// Returns the shape of a result or of a multi-tenant file. The rows are parsed one at a time, on all threads. Throws
/// InputError or RowSplitError.
FileShape collect_shape(const std::shared_ptr<const JsonDocument>& document, const CollectOptions& options);

}  // namespace conform::shape_diff
