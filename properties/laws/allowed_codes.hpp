#pragma once

#include <vector>

#include "validators/reference/planner.hpp"

namespace conform {

/// The reason codes that the specification allows a dry run to report for one native test. The specification leaves
/// much of Maester's behavior undefined, including case sensitivity, wildcards in tags and related products. The
/// reference model is evaluated under each interpretation, and a check on which they disagree may pass or fail.
struct AllowedCodes {
  /// The first check that fails in Maester, and the resulting reason code.
  ApplicabilityCheck deciding_check;
  ReasonCode maester_code;
  /// Unknown for each check on which the interpretations disagree.
  CheckResults check_results;
  /// Maester's code and every other code that the specification allows.
  std::vector<ReasonCode> codes;
  /// The known deviation that Maester's code depends on, or null.
  const Rule* deviation = nullptr;

  bool is_unambiguous() const { return codes.size() == 1 && check_results.find_first_failure() == deciding_check; }
};

/// Returns one element per test of `scenario`.
std::vector<AllowedCodes> compute_allowed_codes(const Scenario& scenario);

}  // namespace conform
