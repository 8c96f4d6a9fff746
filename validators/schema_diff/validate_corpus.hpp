#pragma once

#include <string>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/schema/normalize_schema.hpp"

namespace conform::schema_diff {

/// Validates the stored results at `paths` against both schemas, and adds those whose validity differs to `report` and
/// its headline. Each tenant of a multi-tenant file counts as one result. If `version_was_bumped`, the value of
/// SchemaVersion is ignored.
void validate_corpus(const std::vector<std::string>& paths, const NormalizedSchema& old_schema,
                     const NormalizedSchema& new_schema, bool version_was_bumped, Report& report);

}  // namespace conform::schema_diff
