#pragma once

#include "validators/model/step.hpp"
#include "validators/reference/member_rewrites.hpp"

// Writers for the members that `compute_steps` sets, except for a step's Earlier and Measure. The functions that they
// return refer to the arguments.
namespace conform {

MemberRewrites make_step_writers(JsonWriter& out, const Step& step);
MemberRewrites make_measure_writers(JsonWriter& out, const Measure& measure);
MemberRewrites make_goal_writers(JsonWriter& out, const Goal& goal);

}  // namespace conform
