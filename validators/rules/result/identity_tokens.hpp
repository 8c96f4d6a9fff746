#pragma once

#include "validators/findings/finding.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// Names Maester's redaction of user identities as the cause of the values that it corrupted.
namespace conform {

/// Reports each key of `row`, such as its Severity or a Service, that contains a redaction token.
void check_identity_tokens(Row& row, const FindingReporter& reporter);

/// Replaces each error or warning about a value that redaction rewrote with a finding of `rule::redacted_value`.
void attribute_to_identity_tokens(const LoadedResult& loaded, Findings& findings);

}  // namespace conform
