#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>

#include "validators/schema/failed_keyword_finder.hpp"

namespace conform::schema_diff {

/// Matches the branches of a target schema's `anyOf` or `oneOf` with those of the source schema.
class BranchMatcher {
 public:
  BranchMatcher(const nlohmann::json& source, FailedKeywordFinder& source_finder);

  /// Returns the index in the target's `branches` that corresponds to the source branch that accepts `value`. Returns
  /// std::nullopt unless the source has the same number of branches at the same pointer.
  std::optional<std::size_t> find_corresponding_branch(const SchemaLocation& branches, const nlohmann::json& value);

 private:
  const nlohmann::json& source_;
  FailedKeywordFinder& source_finder_;
  std::set<std::string> source_union_pointers_;
};

}  // namespace conform::schema_diff
