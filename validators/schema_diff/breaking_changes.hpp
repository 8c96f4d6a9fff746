#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "validators/schema_diff/compatible_additions.hpp"
#include "validators/schema_diff/diff_schemas.hpp"
#include "validators/schema_diff/explain_change.hpp"
#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

struct BreakingChange {
  SchemaChange change;
  /// The JSON text of a counterexample. Empty if the earlier ones have exhausted `max_witness_bytes`.
  std::string witness;
  /// Describes the part of the counterexample that the target schema rejects.
  std::string witness_excerpt;
};

struct DirectionalDiff {
  std::vector<BreakingChange> breaking_changes;
  std::vector<UndecidedReason> undecided_reasons;
};

/// Compares the schemas in one `direction`, Readers or Stored. `max_witness_bytes` limits the total size of the
/// witnesses, each of which has every required member.
DirectionalDiff find_breaking_changes(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema,
                                      CompatibilityDirection direction, const CompatibleAdditions& additions,
                                      std::size_t max_witness_bytes);

}  // namespace conform::schema_diff
