#pragma once

#include <cstddef>
#include <cstdint>

#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

/// The range of sizes that `conditions` allow for a string, an array or an object.
struct SizeBounds {
  std::size_t min_size = 0;
  std::size_t max_size = SIZE_MAX;

  SizeBounds(const TermTable& terms, const Literals& conditions);
};

/// Returns whether the string `text` satisfies `literal`.
bool evaluate_on_string(Solver& solver, Literal literal, const nlohmann::json& text);

/// Finds a value of `type` that satisfies `conditions`, all of which must apply to that type.
SolverResult find_scalar(Solver& solver, JsonType type, const Literals& conditions);

}  // namespace conform::schema_diff
