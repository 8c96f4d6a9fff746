#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "validators/schema_diff/schema_locations.hpp"

namespace conform::schema_diff {

/// A branch of the source's union and one of the target's that have the same tag. The source accepts every value of
/// `source`, and the target accepts such a value if and only if `target` does.
struct BranchPair {
  SchemaLocation source, target;
};

struct TaggedBranches {
  std::vector<BranchPair> pairs;
  /// The branches of the source that are in no pair.
  SchemaLocations unpaired_branches;
};

/// Pairs the branches of two unions in which a member with `const` or `enum`, the tag, selects the branch. There are no
/// pairs unless both entries are such unions and nothing else.
TaggedBranches pair_tagged_branches(const SchemaLocation& source_entry, const nlohmann::json& source_document,
                                    const SchemaLocation& target_entry, const nlohmann::json& target_document);

}  // namespace conform::schema_diff
