#pragma once

#include <string>
#include <vector>

#include "properties/protocol/case.hpp"
#include "validators/findings/finding.hpp"

// Short summaries of requests and replies, for the details of a finding.
namespace conform {

std::string describe_request(const Request& request);
/// Returns the details `received` and `expected`. Each starts with the first differing value, and summarizes its reply
/// if the summaries differ. Text that may describe a tenant is shown only if the request `is_generated`.
std::vector<FindingDetail> describe_replies(const LawViolation& violation, bool is_generated);

}  // namespace conform
