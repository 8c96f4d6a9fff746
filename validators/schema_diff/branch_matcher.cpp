#include "validators/schema_diff/branch_matcher.hpp"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <optional>

#include "validators/schema_diff/schema_locations.hpp"

namespace conform::schema_diff {

using Json = nlohmann::json;

BranchMatcher::BranchMatcher(const Json& source, FailedKeywordFinder& source_finder)
    : source_(source), source_finder_(source_finder) {
  for (const SchemaLocation& location : collect_reachable_schemas(source)) {
    for (const char* keyword : {"anyOf", "oneOf"}) {
      if (location.has_key(keyword)) source_union_pointers_.insert((location / keyword).pointer);
    }
  }
}

std::optional<std::size_t> BranchMatcher::find_corresponding_branch(const SchemaLocation& branches, const Json& value) {
  const Json::json_pointer branches_pointer(branches.pointer);
  if (!source_union_pointers_.contains(branches.pointer)) return std::nullopt;
  const Json& target_branches = *branches.schema;
  const Json& source_branches = source_[branches_pointer];
  if (source_branches.size() != target_branches.size()) return std::nullopt;
  for (std::size_t i = 0; i < target_branches.size(); ++i) {
    if (!source_finder_.accepts(source_branches[i], value)) continue;
    if (target_branches[i] == source_branches[i] || !std::ranges::contains(source_branches, target_branches[i])) {
      return i;
    }
    // The branches were reordered.
    auto counterpart = std::ranges::find(target_branches, source_branches[i]);
    if (counterpart == target_branches.end()) {
      counterpart = std::ranges::find_if(
          target_branches, [&](const Json& branch) { return !std::ranges::contains(source_branches, branch); });
    }
    return counterpart == target_branches.end() ? std::nullopt
                                                : std::optional<std::size_t>(counterpart - target_branches.begin());
  }
  return std::nullopt;
}

}  // namespace conform::schema_diff
