#include "validators/model/merge.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// Returns the first two parts for which `get_value` returns different non-empty strings.
std::optional<MergeConflict> find_member_conflict(MergeParts parts, std::string_view member, auto get_value) {
  std::optional<std::size_t> first_index;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (get_value(*parts[i]).empty()) continue;
    if (!first_index) first_index = i;
    if (get_value(*parts[i]) != get_value(*parts[*first_index])) return MergeConflict{member, *first_index, i};
  }
  return std::nullopt;
}

}  // namespace

std::optional<MergeConflict> find_merge_conflict(MergeParts parts) {
  const auto get_catalog_version = [](const Result& part) {
    return part.catalog_version.is_absent() ? *part.current_version : *part.catalog_version;
  };
  if (const auto conflict = find_member_conflict(parts, "CatalogVersion", get_catalog_version)) return conflict;
  return find_member_conflict(parts, "RunId", [](const Result& part) { return *part.run_id; });
}

std::vector<MergeCandidates> group_rows_by_id(MergeParts parts) {
  std::vector<MergeCandidates> groups;
  CaseInsensitiveMap<std::size_t> group_indexes;
  for (std::size_t part_index = 0; part_index < parts.size(); ++part_index) {
    for (std::size_t row_index = 0; row_index < parts[part_index]->rows.size(); ++row_index) {
      const RowReference reference{part_index, row_index};
      const Row& row = reference.resolve(parts);
      const std::size_t group_index =
          row.id.is_non_empty() ? group_indexes.try_emplace(*row.id, groups.size()).first->second : groups.size();
      MergeCandidates& candidates =
          group_index == groups.size() ? groups.emplace_back(MergeCandidates{{}, reference}) : groups[group_index];
      candidates.rows.push_back(reference);
      if (has_run(row) && !has_run(candidates.selected.resolve(parts))) candidates.selected = reference;
    }
  }
  for (const MergeCandidates& candidates : groups) {
    const Row& row = candidates.selected.resolve(parts);
    const auto parent =
        has_run(row) && row.parent_id.is_non_empty() ? group_indexes.find(*row.parent_id) : group_indexes.end();
    if (parent != group_indexes.end() && !has_run(groups[parent->second].selected.resolve(parts)))
      groups[parent->second].is_dropped = true;
  }
  return groups;
}

std::vector<RowReference> select_merged_rows(MergeParts parts) {
  std::vector<RowReference> references;
  for (const MergeCandidates& candidates : group_rows_by_id(parts)) {
    if (!candidates.is_dropped) references.push_back(candidates.selected);
  }
  std::ranges::stable_sort(references, [&](RowReference left, RowReference right) {
    return row_sorts_before(*left.resolve(parts).result, *left.resolve(parts).name, *right.resolve(parts).result,
                            *right.resolve(parts).name);
  });
  return references;
}

Outcome compute_merged_outcome(MergeParts parts, std::span<const RowReference> rows) {
  const bool failed =
      std::ranges::any_of(parts, [](const Result* part) { return part->result.equals(Outcome::Failed); }) ||
      std::ranges::any_of(
          rows, [&](RowReference reference) { return reference.resolve(parts).result.equals(Outcome::Failed); });
  return failed ? Outcome::Failed : Outcome::Passed;
}

}  // namespace conform
