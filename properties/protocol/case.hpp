#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "properties/protocol/protocol_client.hpp"
#include "validators/schema/versioned_file.hpp"

namespace conform {

/// The input of one law check. The laws may send follow-up requests, but derive all of them from this.
struct Case {
  Request request;
  /// The JSON result of the run that the parts of a merge request were split from, or empty if there is none.
  std::string unsplit_result;
  /// If false, the laws that need more than one request are not checked.
  bool sends_follow_ups = true;
};

/// A violated law, with the request and reply that demonstrate the violation.
struct LawViolation {
  const Rule* rule;
  std::string message;
  Request request;
  Reply reply;
  /// The location of the violation in the reply's payload, as far as it is known. For a plan it starts with /rows.
  std::string pointer;
};

inline constexpr FileFormat case_file_format{.name = "the case file",
                                             .description = "a case file saved by certify",
                                             .version_member = "format",
                                             .version = 1,
                                             .required_member = "request"};

/// Serializes `failed_case` in a format that `read_case` accepts in every later release. `violation` is included for
/// human readers only.
std::string format_case_file(const Case& failed_case, const LawViolation& violation);
/// `file` must have been validated against `case_file_format`. Throws std::exception if its request is invalid.
Case read_case(JsonValue file);
/// Validates and reads the content of a case file. Throws std::exception if it is invalid.
Case read_case(std::string_view text);

/// Returns the cases embedded from fixtures/certify.
std::vector<Case> load_fixed_cases();

}  // namespace conform
