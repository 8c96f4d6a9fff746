#pragma once

#include "validators/schema_diff/solver.hpp"

// A negated condition on members or items requires a child that violates it. These functions try every assignment of
// such requirements to children, and call `solver` for each child.
namespace conform::schema_diff {

SolverResult find_object(Solver& solver, const Literals& conditions);
SolverResult find_array(Solver& solver, const Literals& conditions);

}  // namespace conform::schema_diff
