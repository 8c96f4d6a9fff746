#pragma once

#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/schema/normalize_schema.hpp"

namespace conform::schema_diff {

/// Returns a finding for each edit that does not change which documents are valid here, but does in other validators or
/// was meant to. The pointers are into the source file of `new_schema`.
std::vector<Finding> find_ineffective_edits(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema);

}  // namespace conform::schema_diff
