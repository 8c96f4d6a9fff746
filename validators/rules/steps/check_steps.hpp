#pragma once

#include "validators/findings/finding.hpp"
#include "validators/model/result.hpp"

namespace conform {

/// Checks Steps, Goals and Previous.LastKnown against each other and against the rows. `findings` must already have the
/// errors of the rows. If `are_rows_intact` is false, rows were removed, added or changed after they were counted, and
/// the steps are not compared with them.
void check_steps(const Result& result, bool are_rows_intact, Findings& findings);

}  // namespace conform
