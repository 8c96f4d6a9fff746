#pragma once

#include <string>
#include <vector>

#include "validators/readers/comparison.hpp"
#include "validators/readers/difference.hpp"
#include "validators/readers/replacement_finder.hpp"

namespace conform::readers {

struct QueryResult {
  std::vector<Difference> differences;
  /// Set only by a Key query.
  std::vector<ChangedKey> changed_keys;
  /// A sentence that confirms an unchanged result. May be empty.
  std::string remark;
};

/// Adds to `columns` the fields that `profiles` query, the XML fields and `replacement_fields`.
void add_query_columns(Columns& columns, Profiles profiles);

/// Evaluates `query` on both files and compares the results. Without an earlier file, reports the drift that can be
/// inferred from the new file.
QueryResult evaluate_query(const Comparison& comparison, const Query& query, ReplacementFinder& replacements);

}  // namespace conform::readers
