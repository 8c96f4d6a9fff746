#pragma once

#include <vector>

#include "validators/findings/finding.hpp"

namespace conform {

/// Replaces the findings that have the same non-empty `cause` with the first of the most severe ones, and appends the
/// sum of their counts to its message.
void fold_repeated_causes(std::vector<Finding>& findings);

}  // namespace conform
