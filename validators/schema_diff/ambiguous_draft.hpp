#pragma once

#include <optional>

#include "validators/schema_diff/diff_schemas.hpp"
#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

/// A schema without `$schema` that is read as draft-07 can also be a 2019-09 schema, in which the keywords beside
/// `$ref` apply. Returns a reason if the change is breaking in `direction`, Readers or Stored, under that
/// interpretation.
std::optional<UndecidedReason> find_draft_dependent_change(const SchemaFile& old_file, const SchemaFile& new_file,
                                                           CompatibilityDirection direction);

}  // namespace conform::schema_diff
