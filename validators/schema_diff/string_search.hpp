#pragma once

#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

/// Finds the shortest string that satisfies the length bounds, required patterns, forbidden patterns and forbidden
/// values in `conditions`. All patterns run as one product automaton, so the search can also prove that no such string
/// exists.
SolverResult find_string(Solver& solver, const Literals& conditions);

}  // namespace conform::schema_diff
