#include "validators/rules/result/passes.hpp"

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "validators/findings/for_each_batch.hpp"
#include "validators/rules/common/no_tests.hpp"
#include "validators/rules/result/identity_tokens.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/rules/steps/check_steps.hpp"

namespace conform {
namespace {

using enum SchemaVersion;

struct RowRule {
  VersionRange versions;
  bool is_native_only = false;
  void (*run)(Row&, SchemaVersion, const FindingReporter&);
};

/// Adapts `Check`, which may omit the version parameter, to `RowRule::run`.
template <auto Check>
void adapt_row_rule(Row& row, SchemaVersion version, const FindingReporter& reporter) {
  if constexpr (std::invocable<decltype(Check), Row&, const FindingReporter&>) {
    Check(row, reporter);
  } else {
    Check(row, version, reporter);
  }
}

/// Each row is checked by these rules in order, as soon as it is parsed.
constexpr auto row_rules = std::to_array<RowRule>({
    {.versions = only(Legacy), .run = adapt_row_rule<check_legacy_row>},
    {.versions = since(V2_1), .run = adapt_row_rule<check_identity_tokens>},
    {.versions = since(V2_1), .run = adapt_row_rule<check_reason_version>},
    {.versions = since(V2_1), .run = adapt_row_rule<check_outcome>},
    {.versions = since(V2_1), .run = adapt_row_rule<check_row_format>},
    {.versions = since(V2_1), .run = adapt_row_rule<check_family_members>},
    {.versions = since(V2_1), .is_native_only = true, .run = adapt_row_rule<check_attributes>},
    {.versions = since(V2_2), .run = adapt_row_rule<check_row_steps>},
});

struct RulePass {
  /// Stages run in order. The passes of one stage may run concurrently, so none may write or invalidate a field that
  /// another reads.
  int stage;
  VersionRange versions;
  /// The pass is skipped if Tests is not an array.
  bool needs_rows = false;
  void (*run)(Result&, RuleContext&, Findings&);
};

/// Adapts `Check`, which may take const references and omit the context parameter, to `RulePass::run`.
template <auto Check>
void adapt_pass(Result& result, RuleContext& context, Findings& findings) {
  if constexpr (std::invocable<decltype(Check), Result&, Findings&>) {
    Check(result, findings);
  } else {
    Check(result, context, findings);
  }
}

void initialize_context(Result& result, RuleContext& context, Findings& /*findings*/) { context = RuleContext(result); }

void run_step_rules(Result& result, RuleContext& context, Findings& findings) {
  check_steps(result, result.tests.is_set() && !context.has_row_count_changed && !context.counter_differences,
              findings);
}

/// Findings are added in the order of this table.
constexpr auto passes = std::to_array<RulePass>({
    // Invalidates outcomes, so it precedes the context, which counts them.
    {.stage = 1, .versions = only(Legacy), .run = adapt_pass<check_legacy>},
    {.stage = 2, .versions = all_versions, .run = initialize_context},
    {.stage = 3, .versions = all_versions, .run = adapt_pass<check_end_of_json>},
    {.stage = 4, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_counters>},
    {.stage = 5, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_index>},
    {.stage = 6, .versions = since(V2_1), .run = adapt_pass<check_run_members>},
    {.stage = 7, .versions = since(V2_1), .run = adapt_pass<check_tenant_context>},
    {.stage = 8, .versions = since(V2_1), .run = adapt_pass<check_previous_member>},
    {.stage = 9, .versions = since(V2_1), .run = adapt_pass<check_partitions>},
    {.stage = 10, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_packs>},
    {.stage = 11, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_selection>},
    {.stage = 12, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_taxonomy>},
    {.stage = 12, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_order>},
    {.stage = 12, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_ids>},
    {.stage = 12, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_frameworks>},
    {.stage = 12, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_settings>},
    {.stage = 13, .versions = since(V2_1), .needs_rows = true, .run = adapt_pass<check_reasons>},
    {.stage = 14, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_blocks>},
    {.stage = 14, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_verdict>},
    {.stage = 14, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_opposite_verdicts>},
    {.stage = 14, .versions = all_versions, .needs_rows = true, .run = adapt_pass<check_result_has_tests>},
    // Reads the findings of the earlier stages, so it is alone in its own.
    {.stage = 15, .versions = since(V2_2), .run = run_step_rules},
});
static_assert(std::ranges::is_sorted(passes, {}, &RulePass::stage));

/// Runs the row rules from `Index` on. The recursion unrolls the table into direct calls.
template <SchemaVersion Version, std::size_t Index = 0>
void run_row_rules(Row& row, const FindingReporter& reporter) {
  constexpr RowRule row_rule = row_rules[Index];
  if constexpr (row_rule.versions.contains(Version)) {
    if (!row_rule.is_native_only || row.is_native()) row_rule.run(row, Version, reporter);
  }
  if constexpr (Index + 1 < row_rules.size()) run_row_rules<Version, Index + 1>(row, reporter);
}

void run_stage(std::span<const RulePass> stage, Result& result, RuleContext& context, Findings& findings) {
  if (stage.size() == 1) {
    stage.front().run(result, context, findings);
    return;
  }
  constexpr std::size_t min_rows_for_threads = 256;
  const std::size_t passes_per_batch = result.rows.size() >= min_rows_for_threads ? 1 : stage.size();
  for_each_batch(stage.size(), passes_per_batch, findings, [&](IndexRange batch, Findings& batch_findings) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) stage[i].run(result, context, batch_findings);
  });
}

}  // namespace

RowChecker get_row_checker(SchemaVersion version) {
  static constexpr auto checkers = []<std::size_t... Indexes>(std::index_sequence<Indexes...>) {
    return std::array<RowChecker, sizeof...(Indexes)>{run_row_rules<static_cast<SchemaVersion>(Indexes)>...};
  }(std::make_index_sequence<version_table.size()>());
  return checkers[get_index(version)];
}

void run_passes(Result& result, Findings& findings) {
  const auto is_applicable = [&](const RulePass& pass) {
    return pass.versions.contains(result.version) && (!pass.needs_rows || result.tests.is_set());
  };
  const auto have_same_stage = [](const RulePass& left, const RulePass& right) { return left.stage == right.stage; };
  const auto applicable_passes = passes | std::views::filter(is_applicable) | std::ranges::to<std::vector>();
  RuleContext context;
  for (const auto stage : applicable_passes | std::views::chunk_by(have_same_stage))
    run_stage(stage, result, context, findings);
}

}  // namespace conform
