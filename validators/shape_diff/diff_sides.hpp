#pragma once

#include <optional>

#include "validators/findings/report.hpp"
#include "validators/shape_diff/read_side.hpp"

namespace conform::shape_diff {

/// Returns the report of shape-diff. Nothing is compared without `old_side`, or if a side is incomplete.
Report diff_sides(const std::optional<Side>& old_side, const Side& new_side);

}  // namespace conform::shape_diff
