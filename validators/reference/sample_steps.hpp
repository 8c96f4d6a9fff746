#pragma once

#include "validators/reference/scenario.hpp"

namespace conform {

/// Makes `scenario` a run of schema 2.2 with a synthetic step catalog, and lets its native tests name steps. The first
/// five name one step each. If the first of them runs, the scope has every form of condition, relation and measure.
void add_sample_steps(Scenario& scenario);

}  // namespace conform
