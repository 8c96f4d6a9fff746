#include "properties/laws/merge_output.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/check/validate_file.hpp"
#include "validators/model/conventions.hpp"
#include "validators/model/merge.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/check_merge.hpp"
#include "validators/text/collation.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

const Rule& get_merge_law(const Finding& finding) {
  using namespace rule;
  static const std::map<const Rule*, const Rule*> law_by_rule{
      {&merge_lost_row, &law_merge_no_loss},     {&merge_extra_row, &law_merge_no_invention},
      {&repeated_id, &law_merge_no_invention},   {&merge_altered_row, &law_merge_unaltered},
      {&merge_ran_wins, &law_merge_ran_wins},    {&merge_first_wins, &law_merge_first_wins},
      {&counter, &law_merge_counters},           {&run_result, &law_merge_result},
      {&merge_parts, &law_merge_partitions},     {&partitions, &law_merge_partitions},
      {&merge_catalogue, &law_merge_catalogues}, {&previous, &law_merge_no_previous},
      {&merge_steps, &law_merge_steps}};
  if (finding.pointer == "/RunMetadata" || finding.pointer == "/CatalogVersion") return law_merge_conforms;
  if (finding.pointer.starts_with("/Steps") || finding.pointer.starts_with("/Goals")) return law_merge_steps;
  if (const auto entry = law_by_rule.find(finding.rule); entry != law_by_rule.end()) return *entry->second;
  // family-row also applies to a row's members, but this finding points at the row itself.
  if (finding.rule == &family_row && std::ranges::count(finding.pointer, '/') == 2) return law_merge_family;
  if (finding.rule->group == "blocks") return law_merge_blocks;
  return finding.rule->group == "catalogues" ? law_merge_catalogues : law_merge_conforms;
}

/// Returns true if the merge itself causes `deviation`. Other deviations come from the rows and members that a merge
/// must copy.
bool is_caused_by_merge(const Finding& deviation) {
  return deviation.rule == &rule::departure_merged_result || deviation.rule == &rule::departure_merged_settings ||
         deviation.rule == &rule::departure_end_of_json || deviation.pointer.starts_with("/Blocks");
}

/// Reports rows that are misordered both by collation and by bytes, and so in every culture. `check` omits this because
/// it cannot know the machine's culture.
void check_name_order(const Result& merged, Findings& findings) {
  for (std::size_t i = 1; i < merged.rows.size(); ++i) {
    const Row& previous_row = merged.rows[i - 1];
    const Row& row = merged.rows[i];
    if (sorts_first(*previous_row.result) == sorts_first(*row.result) &&
        std::is_gt(compare_collated(*previous_row.name, *row.name)) && *previous_row.name > *row.name &&
        fold_case(*previous_row.name) > fold_case(*row.name)) {
      FindingReporter(findings, row, i)
          .report(rule::row_group, "Name", "comes after {}, but sorts before it by Name",
                  format_row_label(previous_row, i - 1));
    }
  }
}

/// The specification does not list PackLoadFailed among the errors that fail a run, so a recomputed Result may be
/// Passed despite it.
bool passes_per_specification(const Result& merged) {
  return merged.result.equals(Outcome::Passed) && std::ranges::none_of(merged.rows, [&](const Row& row) {
           const bool is_documented = row.reason.is_set() && get_reason_info(*row.reason).deviation == nullptr;
           return fails_run(*row.result, is_documented ? row.reason.to_optional() : std::nullopt,
                            merged.config->errors_as_failures == Tribool::True);
         });
}

void mark_exercised_merge_laws(LoadedParts parts, LawChecker& checker) {
  using namespace rule;
  const std::vector<const Result*> part_results = get_part_results(parts);
  for (const Rule* law : {&law_merge_counters, &law_merge_result, &law_merge_partitions}) checker.mark_exercised(*law);
  for (const MergeCandidates& candidates : group_rows_by_id(part_results)) {
    for (const Rule* law : {&law_merge_no_loss, &law_merge_no_invention, &law_merge_unaltered, &law_merge_blocks})
      checker.mark_exercised(*law);
    const auto executed_count = std::ranges::count_if(
        candidates.rows, [&](RowReference reference) { return has_run(reference.resolve(part_results)); });
    if (executed_count > 0 && std::cmp_less(executed_count, candidates.rows.size()))
      checker.mark_exercised(law_merge_ran_wins);
    if (executed_count > 1) checker.mark_exercised(law_merge_first_wins);
    if (candidates.is_dropped) checker.mark_exercised(law_merge_family);
  }
  for (const Result* part : part_results) {
    if (part->steps.is_non_empty()) checker.mark_exercised(law_merge_steps);
    if (part->previous.is_set()) checker.mark_exercised(law_merge_no_previous);
    if (part->taxonomy.products.is_non_empty() || part->packs.is_non_empty())
      checker.mark_exercised(law_merge_catalogues);
    if (checker.get_coverage() != nullptr) checker.get_coverage()->add_rows(Operation::Merge, *part);
  }
}

}  // namespace

void check_merge_output(const std::string& merged, LoadedParts parts, LawChecker& checker) {
  ValidatedFile file = validate_source(Source::from_bytes("the merge", merged), {});
  Findings& findings = file.findings;
  if (const LoadedResult* loaded = file.get_single_result();
      loaded != nullptr && loaded->result.version >= SchemaVersion::V2_1) {
    mark_exercised_merge_laws(parts, checker);
    std::erase_if(findings.get_items(), [&](const Finding& finding) {
      // A producer rebuilds Frameworks from its own data, which need not agree with synthetic rows.
      return finding.rule == &rule::benchmark ||
             (finding.rule == &rule::run_result && passes_per_specification(loaded->result));
    });
    if (!findings.has_error_under("/Tests")) check_name_order(loaded->result, findings);
    check_merge_in_order(*loaded, parts, findings);
  } else if (!findings.has_error_under("")) {
    checker.report_violation(rule::law_merge_conforms,
                             "the merged result is not a single result of schema 2.1 or later");
  }
  for (const Finding& finding : findings.get_items()) {
    if (finding.severity == Severity::Error)
      checker.report_violation(get_merge_law(finding), finding.message, finding.pointer);
    if (finding.rule->kind == RuleKind::Deviation && is_caused_by_merge(finding))
      checker.report_violation(*finding.rule, finding.message, finding.pointer);
  }
}

}  // namespace conform
