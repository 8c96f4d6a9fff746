#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "validators/model/invocation.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// Rules that need more than one row. Like the row rules, they mark the fields that they report as invalid. The table
// in passes.cpp gives their order and versions.
namespace conform {

/// State that earlier rules pass to later ones, mostly to avoid reporting one error twice.
struct RuleContext {
  RuleContext() = default;
  explicit RuleContext(const Result& result);

  OutcomeCounts outcome_counts;
  /// Number of rows whose Result is invalid. Each of them may belong to any counter.
  std::int64_t invalid_outcome_count = 0;
  Tribool has_engine_rows = Tribool::False;
  bool has_pester_rows = false;
  std::optional<Invocation> invocation;

  /// Each counter minus its row count. Set only if the counters are consistent with each other but not with the rows.
  std::optional<OutcomeCounts> counter_differences;
  /// True if rows were removed or added after the result was written.
  bool has_row_count_changed = false;
  /// True if the Index values show that rows were reordered after they were numbered.
  bool are_rows_reordered = false;
  /// The Enabled state from TestSettings, indexed by row.
  std::vector<Enablement> enablement;
};

void check_counters(const Result& result, RuleContext& context, Findings& findings);
void check_blocks(const Result& result, const RuleContext& context, Findings& findings);
/// Checks the top-level Result against the rows.
void check_verdict(const Result& result, const RuleContext& context, Findings& findings);

void check_index(const Result& result, RuleContext& context, Findings& findings);
void check_order(const Result& result, const RuleContext& context, Findings& findings);
void check_ids(const Result& result, const RuleContext& context, Findings& findings);
/// Reports each Id that has both a Passed and a Failed row. No other outcome contradicts either.
void check_opposite_verdicts(const Result& result, const RuleContext& context, Findings& findings);

void check_end_of_json(const Result& result, Findings& findings);
/// Checks CatalogVersion, RunMetadata, PesterConfig and the top-level durations.
void check_run_members(const Result& result, Findings& findings);
void check_tenant_context(Result& result, const RuleContext& rule_context, Findings& findings);
void check_selection(Result& result, const RuleContext& context, Findings& findings);
void check_settings(Result& result, RuleContext& context, Findings& findings);

void check_taxonomy(Result& result, const RuleContext& context, Findings& findings);
void check_frameworks(const Result& result, const RuleContext& context, Findings& findings);
void check_packs(Result& result, Findings& findings);
void check_previous_member(const Result& result, Findings& findings);
void check_partitions(const Result& result, Findings& findings);

/// Evaluates the applicability checks for every row and compares the outcome with the row's ReasonCode.
void check_reasons(const Result& result, const RuleContext& context, Findings& findings);

/// Rules for results older than schema 2.1.
void check_legacy_row(Row& row, const FindingReporter& reporter);
void check_legacy(Result& result, Findings& findings);
/// Returns true if `result` is from a Maester 1.x build that copied Pester's counts into Blocks and had no ErrorCount.
bool has_pester_block_counts(const Result& result);
/// Returns true if `result` may be from a Maester before 2.1, whose LatestVersion is null if Find-Module fails, and an
/// array if several repositories answer.
bool allows_non_string_latest_version(const Result& result);

}  // namespace conform
