#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/findings/for_each_batch.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/merge.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/check_merge.hpp"
#include "validators/rules/cross_file/html_row_digest.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

using RowIndexes = std::vector<std::size_t>;

/// Returns the key of the first member, other than Index, that is missing from one row or differs between the two.
std::string find_first_difference(JsonValue left, JsonValue right, bool has_html_input) {
  const auto compute_member_digest = [&](std::string_view key, std::optional<JsonValue> value) -> std::uint64_t {
    if (!value) return 0;
    return has_html_input ? compute_html_member_digest(key, *value) : compute_digest(*value);
  };
  if (!left.is_object() || !right.is_object()) return {};
  for (const auto& [source, target] : {std::pair(left, right), std::pair(right, left)}) {
    for (const auto [key, value] : as_object(source)) {
      if (key != "Index" && compute_member_digest(key, find_member(target, key)) != compute_member_digest(key, value))
        return std::string(key);
    }
  }
  return {};
}

/// Read-only state shared by the checks of all candidate groups.
struct MergeContext {
  const LoadedResult& merged;
  LoadedParts parts;
  std::vector<const Result*> records = get_part_results(parts);
  CaseInsensitiveMap<RowIndexes> rows_by_id;
  /// The ids of the families that have instance rows in the merged result.
  CaseInsensitiveSet expanded_families;
  /// For each merged row, whether it already has a single-file error.
  std::vector<bool> row_has_error;
  bool all_ids_known = true;
  bool has_html_input = merged.is_embedded() || std::ranges::any_of(parts, &LoadedResult::is_embedded);

  std::uint64_t compute_comparable_digest(JsonValue row) const {
    return has_html_input ? compute_html_row_digest(row) : compute_row_digest(row);
  }

  std::string format_location(RowReference reference) const {
    return std::format("row {} of {}", reference.row + 1, parts[reference.part]->get_file_name());
  }
};

class MergedRowChecker {
 public:
  MergedRowChecker(const MergeContext& context, Findings& findings) : context_(context), findings_(findings) {}

  void check(const MergeCandidates& candidates) {
    const Row& selected = get_row(candidates.selected);
    if (!selected.id.is_non_empty()) return;
    const auto entry = context_.rows_by_id.find(*selected.id);
    if (entry == context_.rows_by_id.end()) {
      // The specification drops a family's row if its instances ran, and leaves undefined the case in which they are
      // listed but did not run.
      const bool may_be_omitted =
          candidates.is_dropped || (!has_run(selected) && context_.expanded_families.contains(*selected.id));
      if (!may_be_omitted && context_.all_ids_known) report_lost_row(candidates.selected);
    } else if (entry->second.size() == 1) {
      check_row(entry->second[0], candidates.rows);
    } else {
      check_duplicate_ids(candidates, entry->second);
    }
    report_conflicting_outcomes(candidates);
  }

  void report_lost_row(RowReference reference) {
    const Row& lost_row = get_row(reference);
    findings_
        .add(rule::merge_lost_row, "/Tests",
             std::format("{} is missing from the merged result, but {} has it as {}",
                         format_row_label(lost_row, reference.row), context_.format_location(reference),
                         format_outcome(lost_row)))
        .test_id = lost_row.display_id;
  }

  std::uint64_t compute_digest(RowReference reference) {
    return context_.compute_comparable_digest(context_.parts[reference.part]->parse_row(part_parser_, reference.row));
  }

 private:
  const Row& get_row(RowReference reference) const { return reference.resolve(context_.records); }

  /// Checks an Id with several merged rows. The specification does not define whether ids that differ only in case are
  /// equal, nor how duplicates within one part are merged.
  void check_duplicate_ids(const MergeCandidates& candidates, const RowIndexes& rows) {
    std::map<std::string_view, std::pair<std::vector<RowReference>, RowIndexes>> by_exact_id;
    for (const RowReference reference : candidates.rows) by_exact_id[*get_row(reference).id].first.push_back(reference);
    for (const std::size_t index : rows) by_exact_id[*context_.merged.result.rows[index].id].second.push_back(index);
    for (const auto& [id, group] : by_exact_id) {
      const auto& [references, indexes] = group;
      std::map<std::size_t, std::size_t> count_by_part;
      std::size_t max_count = 0;
      for (const RowReference reference : references) max_count = std::max(max_count, ++count_by_part[reference.part]);
      if (indexes.empty()) report_lost_row(references.front());
      for (std::size_t i = 0; i < indexes.size(); ++i) {
        if (i < max_count) {
          check_row(indexes[i], references);
        } else if (!context_.row_has_error[indexes[i]]) {
          make_reporter(indexes[i])
              .report(rule::merge_extra_row, "Id", "has more rows in the merged result than in any single part");
        }
      }
    }
  }

  FindingReporter make_reporter(std::size_t index) const {
    return {findings_, context_.merged.result.rows[index], index};
  }

  void check_row(std::size_t index, const std::vector<RowReference>& candidates) {
    if (context_.row_has_error[index]) return;
    const auto first_executed =
        std::ranges::find_if(candidates, [&](RowReference reference) { return has_run(get_row(reference)); });
    const RowReference selected = first_executed == candidates.end() ? candidates.front() : *first_executed;
    const JsonValue value = context_.merged.parse_row(merged_parser_, index);
    const std::uint64_t merged_digest = context_.compute_comparable_digest(value);
    // If no candidate ran, any candidate is allowed. Otherwise the row must be one that ran, from the first part that
    // has such a row.
    const auto is_allowed = [&](RowReference reference) {
      return first_executed == candidates.end() || (reference.part == selected.part && has_run(get_row(reference)));
    };
    const auto is_identical = [&](RowReference reference) { return compute_digest(reference) == merged_digest; };
    if (std::ranges::any_of(candidates,
                            [&](RowReference reference) { return is_allowed(reference) && is_identical(reference); }))
      return;

    const auto identical = std::ranges::find_if(candidates, is_identical);
    if (identical == candidates.end()) {
      const std::string key = find_first_difference(
          value, context_.parts[selected.part]->parse_row(part_parser_, selected.row), context_.has_html_input);
      make_reporter(index).report(rule::merge_altered_row,
                                  find_member(value, key) ? to_pointer_segment(key).substr(1) : "",
                                  "differs in {} from {}; a merge may change only Index", format_key("/Tests/*", key),
                                  context_.format_location(selected));
    } else {
      const bool both_ran = has_run(get_row(*identical));
      make_reporter(index).report(
          both_ran ? rule::merge_first_wins : rule::merge_ran_wins, "Result",
          "is {}, copied from {}; expected {}, which is {} and {}", format_outcome(get_row(*identical)),
          context_.format_location(*identical), context_.format_location(selected), format_outcome(get_row(selected)),
          both_ran ? "is from the first part that ran the test" : "takes precedence over a NotRun row");
    }
  }

  void report_conflicting_outcomes(const MergeCandidates& candidates) {
    const Row& selected = get_row(candidates.selected);
    const auto other = std::ranges::find_if(candidates.rows, [&](RowReference reference) {
      return has_run(get_row(reference)) && get_row(reference).result.is_set() && selected.result.is_set() &&
             *get_row(reference).result != *selected.result;
    });
    if (other == candidates.rows.end()) return;
    const auto entry = context_.rows_by_id.find(*selected.id);
    findings_
        .add(rule::ran_twice,
             entry == context_.rows_by_id.end() ? "/Tests" : std::format("/Tests/{}/Result", entry->second[0]),
             std::format("{} ran in two parts: it is {} in {} and {} in {}; a merge keeps only the first",
                         format_test_id(selected.display_id), get_name(*selected.result),
                         context_.format_location(candidates.selected), get_name(*get_row(*other).result),
                         context_.format_location(*other)))
        .test_id = selected.display_id;
  }

  const MergeContext& context_;
  Findings& findings_;
  FragmentParser merged_parser_;
  FragmentParser part_parser_;
};

/// Rows without an Id cannot be grouped, so each must appear unchanged in the merged result.
void check_rows_without_id(const MergeContext& context, const std::vector<MergeCandidates>& groups,
                           Findings& findings) {
  FragmentParser parser;
  std::multimap<std::uint64_t, std::size_t> unmatched;
  const std::span<const Row> rows = context.merged.result.rows;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].id.is_null_or_empty())
      unmatched.emplace(context.compute_comparable_digest(context.merged.parse_row(parser, i)), i);
  }
  MergedRowChecker checker(context, findings);
  for (const MergeCandidates& candidates : groups) {
    if (!candidates.selected.resolve(context.records).id.is_null_or_empty()) continue;
    const auto entry = unmatched.find(checker.compute_digest(candidates.selected));
    if (entry == unmatched.end()) {
      checker.report_lost_row(candidates.selected);
    } else {
      unmatched.erase(entry);
    }
  }
  for (const auto& [digest, index] : unmatched) {
    if (!context.row_has_error[index])
      FindingReporter(findings, rows[index], index)
          .report(rule::merge_extra_row, "", "is in the merged result, but in none of its parts");
  }
}

}  // namespace

std::uint64_t compute_row_digest(JsonValue row) { return compute_digest_without(row, "Index"); }

void check_merged_rows(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  const std::span<const Row> rows = merged.result.rows;
  MergeContext context{merged, parts};
  context.row_has_error = find_rows_with_errors(findings, rows.size());
  context.rows_by_id.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].id.is_non_empty()) context.rows_by_id[*rows[i].id].push_back(i);
    if (rows[i].is_instance()) context.expanded_families.insert(*rows[i].parent_id);
    context.all_ids_known = context.all_ids_known && rows[i].id.is_known();
  }
  const std::vector<MergeCandidates> groups = group_rows_by_id(context.records);
  Findings row_findings;
  for_each_batch(groups.size(), 256, row_findings, [&](IndexRange batch, Findings& batch_findings) {
    MergedRowChecker checker(context, batch_findings);
    for (std::size_t i = batch.begin; i < batch.end; ++i) checker.check(groups[i]);
  });
  check_rows_without_id(context, groups, row_findings);

  CaseInsensitiveSet part_ids(groups.size());
  bool all_part_ids_known = true;
  for (const MergeCandidates& candidates : groups) {
    part_ids.insert(*candidates.selected.resolve(context.records).id);
    all_part_ids_known = all_part_ids_known && candidates.selected.resolve(context.records).id.is_known();
  }
  for (std::size_t i = 0; i < rows.size() && all_part_ids_known; ++i) {
    if (!rows[i].id.is_non_empty() || part_ids.contains(*rows[i].id)) continue;
    FindingReporter(row_findings, rows[i], i)
        .report(rule::merge_extra_row, "Id", "is in the merged result, but in none of its parts");
  }
  findings.append(std::move(row_findings));
}

}  // namespace conform
