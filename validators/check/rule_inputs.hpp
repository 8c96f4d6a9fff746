#pragma once

#include "validators/findings/finding.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/schema/schema.hpp"

namespace conform {

/// For a result that was validated against `draft`, the --schema file: reports the values that it allows but the rules
/// cannot read, which the rules skip. A wrong type, or a missing Result, counter or list of rows, is an error. Any
/// other difference from the built-in schema, such as an added enum value, is a note. `findings` has the result's
/// findings.
void check_rule_inputs(const LoadedResult& loaded, const Schema& draft, Findings& findings);

}  // namespace conform
