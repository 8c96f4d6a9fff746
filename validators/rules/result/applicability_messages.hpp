#pragma once

#include <string>

#include "validators/model/applicability_check.hpp"

// Message fragments for the applicability checks. Each fragment is a clause whose subject is a test.
namespace conform {

std::string describe_check_failure(ApplicabilityCheck check, const TestFacts& test, const RunFacts& run);
std::string describe_check_success(ApplicabilityCheck check, const TestFacts& test, const RunFacts& run);
/// Returns, for example, ", and the service check (step 9) precedes the license check (step 10)".
std::string format_check_order(ApplicabilityCheck earlier, ApplicabilityCheck later);

}  // namespace conform
