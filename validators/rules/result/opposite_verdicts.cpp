#include <cstddef>

#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {

void check_opposite_verdicts(const Result& result, const RuleContext& context, Findings& findings) {
  const bool has_formats = result.get_version_info().has_reason_codes;
  // `check_ids` reports a repeated Id in a merged result or on a native row.
  if (result.is_merged() || (has_formats && !context.has_pester_rows) || context.has_row_count_changed) return;
  const auto has_verdict = [&](const Row& row, Outcome verdict) {
    return row.result.equals(verdict) && (!has_formats || row.is_pester()) && !row.id.is_invalid() &&
           !row.display_id.empty();
  };
  CaseInsensitiveMap<std::size_t> failed_index_by_id;
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    if (has_verdict(result.rows[i], Outcome::Failed)) failed_index_by_id.try_emplace(result.rows[i].display_id, i);
  }
  for (std::size_t i = 0; i < result.rows.size() && !failed_index_by_id.empty(); ++i) {
    if (!has_verdict(result.rows[i], Outcome::Passed)) continue;
    const auto failed = failed_index_by_id.find(result.rows[i].display_id);
    if (failed == failed_index_by_id.end()) continue;
    FindingReporter(findings, result.rows[failed->second], failed->second)
        .report(rule::opposite_verdicts, "Result",
                "is Failed, but row {} has the same Id and is Passed, so a reader that keeps one row for each Id can "
                "miss the failure; give each test and each -ForEach item its own Id",
                i + 1);
    failed_index_by_id.erase(failed);
  }
}

}  // namespace conform
