#include "validators/rules/cross_file/check_merge.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/merge.hpp"
#include "validators/reference/merged_catalogs.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/common/merged_tenant.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The digest of each member in `partition_keys`.
using PartitionDigests = std::array<std::optional<std::uint64_t>, partition_keys.size()>;

PartitionDigests compute_partition_digests(JsonValue value) {
  PartitionDigests digests;
  std::ranges::transform(partition_keys, digests.begin(), [&](const PartitionKey& key) {
    return compute_digest_at(value, to_pointer_segment(key.name));
  });
  return digests;
}

std::size_t count_matching_members(const PartitionDigests& left, const PartitionDigests& right) {
  // Parts of one run share most values, so a match requires the same InvokeCommand or ExecutedAt.
  if (left[0] != right[0] && left[1] != right[1]) return 0;
  std::size_t match_count = 0;
  for (std::size_t i = 0; i < left.size(); ++i) match_count += left[i] == right[i] ? 1 : 0;
  return match_count;
}

/// Returns, for each entry of `recorded`, the index of the matching entry of `provided`. Exact matches take priority.
std::vector<std::optional<std::size_t>> match_partitions(const std::vector<PartitionDigests>& recorded,
                                                         const std::vector<PartitionDigests>& provided) {
  std::vector<std::optional<std::size_t>> part_indexes(recorded.size());
  std::vector<bool> is_used(provided.size());
  for (std::size_t min_match_count = partition_keys.size(); min_match_count > 0; --min_match_count) {
    // A file that was merged twice is still provided once, so an exact match may reuse a part.
    for (const bool allows_reuse : {false, true}) {
      for (std::size_t i = 0; i < recorded.size(); ++i) {
        for (std::size_t j = 0; j < provided.size() && !part_indexes[i]; ++j) {
          if ((is_used[j] && !(allows_reuse && min_match_count == partition_keys.size())) ||
              count_matching_members(recorded[i], provided[j]) < min_match_count)
            continue;
          part_indexes[i] = j;
          is_used[j] = true;
        }
      }
    }
  }
  return part_indexes;
}

void check_partition(std::size_t index, const PartitionDigests& recorded, const LoadedResult& part,
                     Findings& findings) {
  const PartitionDigests provided = compute_partition_digests(part.envelope);
  std::vector<PartitionKey> differing_keys;
  for (std::size_t k = 0; k < partition_keys.size(); ++k) {
    if (recorded[k] != provided[k]) differing_keys.push_back(partition_keys[k]);
  }
  if (differing_keys.empty() || findings.has_error_under(std::format("/Partitions/{}", index))) return;
  const std::string_view key = std::ranges::min(differing_keys, {}, &PartitionKey::report_rank).name;
  FindingReporter(findings, "/Partitions", index)
      .report(rule::merge_parts, key, "Partitions[{}].{} differs from the value in its part, {}", index, key,
              part.get_file_name());
}

void check_part_compatibility(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  const FindingReporter root_reporter(findings);
  const std::vector<const Result*> records = get_part_results(parts);
  if (const auto conflict = find_merge_conflict(records)) {
    root_reporter.report(rule::merge_refusal, conflict->member == "RunId" ? "RunMetadata" : "CatalogVersion",
                         "{} and {} have different {} values, so they must not be merged",
                         parts[conflict->first_part]->get_file_name(), parts[conflict->other_part]->get_file_name(),
                         conflict->member);
    return;
  }
  const auto matches_any_part = [&](StringField Result::* member) {
    return !(merged.result.*member).is_set() || std::ranges::any_of(records, [&](const Result* part) {
      return (part->*member).is_invalid() || *(part->*member) == *(merged.result.*member);
    });
  };
  if (!matches_any_part(&Result::catalog_version))
    root_reporter.report(rule::merge_parts, "CatalogVersion", "CatalogVersion matches the CatalogVersion of no part");
  if (!matches_any_part(&Result::run_id))
    root_reporter.report(rule::merge_parts, "RunMetadata", "RunMetadata.RunId matches the RunId of no part");
  for (const LoadedResult* part : parts.subspan(1)) {
    constexpr std::string_view environment = "/MaesterConfig/Environment";
    if (compute_digest_at(part->envelope, environment) == compute_digest_at(parts[0]->envelope, environment)) continue;
    root_reporter.report(
        rule::parts_differ, "Partitions",
        "MaesterConfig.Environment differs between {} and {}, so the parts may disagree on which tests apply",
        part->get_file_name(), parts[0]->get_file_name());
  }
}

/// A framework that is not Complete lists only the requirements that the part's rows reference, so the merged result
/// must list those of all parts.
void check_merged_requirements(const Result& merged, LoadedParts parts, const CatalogUsage& usage, Findings& findings) {
  if (!merged.frameworks.is_set() || findings.has_finding(rule::framework_missing) ||
      findings.has_finding(rule::merge_catalogue))
    return;
  std::set<std::pair<std::string_view, std::string_view>> merged_entries;
  for (const Framework& framework : merged.frameworks) {
    for (const Requirement& requirement : framework.requirements) merged_entries.emplace(framework.key, requirement.id);
  }
  for (const LoadedResult* part : parts) {
    for (const Framework& framework : part->result.frameworks) {
      for (const Requirement& requirement : framework.requirements) {
        const std::string control = std::format("{}:{}", framework.key, requirement.id);
        if (!usage.contains("Requirements", control) || !merged_entries.emplace(framework.key, requirement.id).second)
          continue;
        findings.add(rule::merge_catalogue, "/Frameworks",
                     std::format("Frameworks lacks the requirement {}, which a part lists",
                                 quote_or_redact("/Tests/*/Control/*", control)));
      }
    }
  }
}

/// Returns `parts` in the order of Partitions, or std::nullopt if a recorded part is missing.
std::optional<std::vector<const LoadedResult*>> order_parts(const LoadedResult& merged, LoadedParts parts,
                                                            Findings& findings) {
  const FindingReporter root_reporter(findings);
  const ListField<Partition>& partitions = merged.result.partitions;
  if (partitions.is_absent())
    root_reporter.report(
        rule::merge_parts, "",
        "the result has no Partitions, so it was not written by Merge-MtMaesterResult -SameRun, which --part requires");
  if (!partitions.is_set()) return std::nullopt;
  std::vector<PartitionDigests> recorded;
  std::vector<PartitionDigests> provided;
  for (const JsonValue part : get_array_items(merged.envelope, "/Partitions"))
    recorded.push_back(compute_partition_digests(part));
  for (const LoadedResult* part : parts) provided.push_back(compute_partition_digests(part->envelope));

  const std::vector<std::optional<std::size_t>> part_indexes = match_partitions(recorded, provided);
  std::vector<const LoadedResult*> ordered;
  for (std::size_t i = 0; i < part_indexes.size(); ++i) {
    const FindingReporter reporter(findings, "/Partitions", i);
    if (!part_indexes[i]) {
      reporter.report(rule::merge_parts, "", "Partitions[{}] matches none of the files given with --part", i);
      continue;
    }
    ordered.push_back(parts[*part_indexes[i]]);
    check_partition(i, recorded[i], *ordered.back(), findings);
  }
  if (ordered.size() < part_indexes.size()) return std::nullopt;
  for (const LoadedResult* part : parts) {
    if (!contains(ordered, part))
      root_reporter.report(rule::merge_parts, "Partitions",
                           "Partitions has no entry for {}, so that part was not merged", part->get_file_name());
  }
  return ordered;
}

/// If `has_external_parts` is true, the merging producer did not write `parts`, and its catalog data for the same keys
/// may differ.
void check_merged_catalogs(const LoadedResult& merged, LoadedParts parts, bool has_external_parts, Findings& findings) {
  CatalogUsage usage;
  for (const Row& row : merged.result.rows) usage.add(row);
  usage.add_tactics(parts);
  const LoadedResult* merged_address = &merged;
  for (const CatalogInfo& catalog : catalogs) {
    const Rule& single_file_rule = catalog.kind == "Packs"        ? rule::pack_row
                                   : catalog.kind == "Frameworks" ? rule::framework_missing
                                                                  : rule::taxonomy_missing;
    if (findings.has_finding(single_file_rule) || findings.has_error_under(catalog.pointer)) continue;
    std::map<std::string, std::uint64_t> merged_entries;
    for (const JsonValue item : collect_distinct_items({&merged_address, 1}, catalog.pointer, get_entry_key))
      merged_entries.emplace(get_entry_key(item), compute_entry_digest(item));
    std::set<std::uint64_t> part_digests;
    for (const JsonValue item : collect_distinct_items(
             parts, catalog.pointer, [](JsonValue entry) { return std::to_string(compute_entry_digest(entry)); })) {
      part_digests.insert(compute_entry_digest(item));
    }
    for (const JsonValue item : collect_used_entries(parts, catalog, usage)) {
      const auto merged_entry = merged_entries.find(get_entry_key(item));
      if (merged_entry != merged_entries.end() &&
          (part_digests.contains(merged_entry->second) || (has_external_parts && catalog.kind != "Packs")))
        continue;
      const bool has_list = compute_digest_at(merged.envelope, catalog.pointer).has_value();
      findings.add(
          rule::merge_catalogue, has_list ? std::string(catalog.pointer) : "",
          std::format("{} {} {}, which a part lists", catalog.kind,
                      merged_entry == merged_entries.end() ? "lacks the entry" : "has different values in the entry",
                      quote_or_redact(std::format("{}/*/{}", catalog.pointer, find_member(item, "Key") ? "Key" : "Id"),
                                      get_entry_key(item))));
    }
  }
  check_merged_requirements(merged.result, parts, usage, findings);
}

void check_merged_content(const LoadedResult& merged, LoadedParts parts, bool has_external_parts, Findings& findings) {
  check_part_compatibility(merged, parts, findings);
  check_tenant_against_parts(merged, parts, findings);
  const auto has_rows = [](const LoadedResult* loaded) { return loaded->result.tests.is_set(); };
  if (!has_rows(&merged) || !std::ranges::all_of(parts, has_rows)) return;
  check_merged_verdict(merged, parts, findings);
  check_merged_rows(merged, parts, findings);
  check_merged_catalogs(merged, parts, has_external_parts, findings);
  check_merged_steps(merged, parts, has_external_parts, findings);
}

}  // namespace

void check_merge(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  if (const auto ordered = order_parts(merged, parts, findings))
    check_merged_content(merged, *ordered, false, findings);
}

void check_merge_in_order(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  const ListField<Partition>& partitions = merged.result.partitions;
  if (partitions.size() == parts.size()) {
    const std::vector<JsonValue> recorded = get_array_items(merged.envelope, "/Partitions");
    for (std::size_t i = 0; i < parts.size(); ++i)
      check_partition(i, compute_partition_digests(recorded[i]), *parts[i], findings);
  } else if (!partitions.is_invalid()) {
    FindingReporter(findings).report(rule::merge_parts, "", "the length of Partitions is {}, but the merge has {}",
                                     partitions.size(), format_count(parts.size(), "part"));
  }
  check_merged_content(merged, parts, true, findings);
}

}  // namespace conform
