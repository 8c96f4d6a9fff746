#pragma once

#include <string_view>

#include "validators/json/json_document.hpp"
#include "validators/json/json_value.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// Reports the locations of credentials. No message contains any part of one.
namespace conform {

/// Reports each distinct credential in `root`, which is the envelope of a result or a multi-tenant wrapper.
void check_credentials(JsonValue root, Findings& findings);
/// Reports each distinct credential in a Pester result, including the items of its row arrays.
void check_credentials(const JsonDocument& document, Findings& findings);

/// Reports the first credential in a row. `row` was read from `value`, which was parsed from `json_text`.
void check_row_credentials(const Row& row, JsonValue value, std::string_view json_text,
                           const FindingReporter& reporter);

}  // namespace conform
