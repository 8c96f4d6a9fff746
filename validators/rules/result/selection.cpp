#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/infer_facts.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

void check_built_ins(Result& result, const RuleContext& context, const FindingReporter& reporter) {
  Field<bool>& has_built_ins = result.selection.has_built_ins;
  if (!has_built_ins.is_set() || result.is_merged()) return;
  const auto row = std::ranges::find_if(result.rows, &Row::is_built_in);
  const bool is_config_known = result.config.is_set() && !result.config->built_in.is_invalid();
  const bool is_none_requested = (is_config_known && equals_ignore_case(*result.config->built_in, "None")) ||
                                 (context.invocation && context.invocation->skip_built_in);
  if (!*has_built_ins && row != result.rows.end()) {
    reporter.report(rule::selection, "BuiltIn", "Selection.BuiltIn is None, but the built-in test {} has a row",
                    format_test_id(row->display_id));
  } else if (*has_built_ins && is_none_requested) {
    reporter.report(
        rule::selection, "BuiltIn",
        "Selection.BuiltIn is All, but -SkipBuiltIn or the configuration excludes built-in tests; expected None");
  } else if (!*has_built_ins && !is_none_requested && is_config_known && context.invocation) {
    reporter.report(rule::selection, "BuiltIn",
                    "Selection.BuiltIn is None, but neither -SkipBuiltIn nor the configuration excludes built-in "
                    "tests; expected All");
  } else {
    return;
  }
  has_built_ins.mark_invalid();
}

/// Checks Selection.DryRun. A row that contradicts the flag is reported individually, unless all evidence contradicts
/// the flag.
void check_dry_run_flag(Result& result, const RuleContext& context, const FindingReporter& reporter) {
  Field<bool>& dry_run = result.selection.dry_run;
  if (!dry_run.is_set()) return;
  std::size_t dry_run_row_count = 0;
  std::size_t executed_row_count = 0;
  for (const Row& row : result.rows) {
    dry_run_row_count += row.reason.equals(ReasonCode::DryRun) ? 1 : 0;
    executed_row_count += row.result.is_set() && is_verdict(*row.result) ? 1 : 0;
  }
  const bool rows_contradict_flag =
      !result.is_merged() &&
      (*dry_run ? executed_row_count > 0 && dry_run_row_count == 0 : dry_run_row_count > 0 && executed_row_count == 0);
  if (context.invocation && !result.is_merged() && context.invocation->dry_run != *dry_run) {
    reporter
        .report(rule::dry_run, "DryRun", "Selection.DryRun is {}, but InvokeCommand {} -DryRun", *dry_run,
                *dry_run ? "lacks" : "has")
        .warn_unless(rows_contradict_flag || !*dry_run);
    if (!rows_contradict_flag && *dry_run) return;
  } else if (rows_contradict_flag && !context.invocation) {
    reporter.report(rule::dry_run, "DryRun", "Selection.DryRun is {}, but the rows of Tests are from a {} run",
                    *dry_run, *dry_run ? "real" : "dry");
  } else {
    return;
  }
  dry_run.mark_invalid();
}

/// The specification does not define how DryRun is merged, so it is reported only if every partition contradicts it.
void check_merged_dry_run_flag(Result& result, const FindingReporter& reporter) {
  Field<bool>& dry_run = result.selection.dry_run;
  const auto contradicts_flag = [&](const Partition& partition) {
    const std::optional<Invocation> invocation = parse_invocation(*partition.invoke_command);
    return invocation && !may_be_merged_result(partition) && invocation->dry_run != *dry_run;
  };
  if (!dry_run.is_set() || !result.partitions.is_non_empty() ||
      !std::ranges::all_of(result.partitions, contradicts_flag))
    return;
  reporter
      .report(rule::dry_run, "DryRun",
              "Selection.DryRun is {}, but the InvokeCommand of every entry of Partitions {} -DryRun", *dry_run,
              *dry_run ? "lacks" : "has")
      .warn_unless(false);
  // A false flag stays valid, so that rows with the ReasonCode DryRun are still reported as errors.
  if (*dry_run) dry_run.mark_invalid();
}

void check_selection_config(Config& config, Findings& findings) {
  if (!config.selection.is_absent()) return;
  FindingReporter(findings).report(
      rule::selection, "MaesterConfig",
      "MaesterConfig lacks Selection, which Maester always writes, with default values if none are configured");
  for (StringListField& values : config.selectors) values.mark_invalid();
  for (StringField* option : {&config.built_in, &config.default_action, &config.on_unknown_id}) option->mark_invalid();
  config.include_preview = config.include_long_running = config.include_prerequisites = Tribool::Unknown;
}

std::optional<std::string_view> find_missing_tag(const auto& expected_tags, const CaseInsensitiveSet& actual_tags) {
  for (const std::string_view tag : expected_tags) {
    if (!actual_tags.contains(tag)) return tag;
  }
  return std::nullopt;
}

/// Returns false if Selection.IncludeTag was reported.
bool check_include_tags(const Result& result, const Invocation& invocation, const FindingReporter& reporter) {
  const StringListField& listed_tags = result.selection.include_tags;
  const std::vector<std::string_view> requested_tags =
      get_effective_values(SelectorName::Tag, *result.config, invocation);
  if (has_retired_tag(requested_tags)) return true;
  if (const auto tag = find_missing_tag(requested_tags, CaseInsensitiveSet(listed_tags.begin(), listed_tags.end()))) {
    reporter.report(rule::selection, "IncludeTag",
                    "Selection.IncludeTag lacks {}, which -Tag or the configuration specifies",
                    quote_or_redact("/Tests/*/Tag/*", *tag));
    return false;
  }
  if (const auto tag =
          find_missing_tag(listed_tags, CaseInsensitiveSet(requested_tags.begin(), requested_tags.end()))) {
    reporter.report(rule::selection, "IncludeTag",
                    "Selection.IncludeTag has {}, which neither -Tag nor the configuration specifies",
                    quote_or_redact("/Tests/*/Tag/*", *tag));
    return false;
  }
  return true;
}

/// True if Pester did not run, and TestId names a known test that has no row. Without Pester, a deselected
/// Pester-format test has none.
bool may_name_omitted_pester_test(const Result& result, const Invocation& invocation) {
  if (result.pester_config.is_set()) return false;
  CaseInsensitiveSet listed_ids(result.selection.unknown_ids.begin(), result.selection.unknown_ids.end());
  for (const Row& row : result.rows) listed_ids.insert({row.display_id, *row.parent_id});
  return std::ranges::any_of(get_effective_values(SelectorName::TestId, *result.config, invocation),
                             [&](std::string_view id) { return !id.contains('*') && !listed_ids.contains(id); });
}

/// Returns false if Selection.ExcludeTag was reported as an error.
bool check_exclude_tags(const Result& result, const RuleContext& context, const FindingReporter& reporter) {
  const CaseInsensitiveSet listed_tags(result.selection.exclude_tags.begin(), result.selection.exclude_tags.end());
  const std::vector<std::string_view> requested_tags =
      get_effective_values(SelectorName::ExcludeTag, *result.config, *context.invocation);
  const RunFacts run = infer_run_facts(result, context.invocation);
  // Selecting a Pester-format test by its exact Id removes Preview and LongRunning from Pester's exclude filter.
  const bool may_skip_default_exclusions =
      run.selectors(SelectorName::TestId).is_active() != Tribool::False &&
      (context.has_pester_rows || may_name_omitted_pester_test(result, *context.invocation));
  const auto may_be_omitted = [&](std::string_view tag) {
    return may_skip_default_exclusions &&
           (equals_ignore_case(tag, "Preview") || equals_ignore_case(tag, "LongRunning"));
  };
  for (const std::string_view tag : requested_tags) {
    if (listed_tags.contains(tag) || may_be_omitted(tag)) continue;
    reporter.report(rule::selection, "ExcludeTag",
                    "Selection.ExcludeTag lacks {}, which -ExcludeTag or the configuration specifies",
                    quote_or_redact("/Tests/*/Tag/*", tag));
    return false;
  }
  CaseInsensitiveSet allowed_tags(requested_tags.begin(), requested_tags.end());
  for (const auto& [tag, applies] : get_default_exclusions(run)) {
    if (applies != Tribool::False) allowed_tags.insert(tag);
    if (applies != Tribool::True || listed_tags.contains(tag)) continue;
    if (may_be_omitted(tag)) {
      reporter.report_deviation(rule::departure_exclude_tag, "ExcludeTag",
                                "Selection.ExcludeTag lacks {}, although that exclusion still applies to native tests",
                                tag);
    } else {
      reporter.report(rule::selection, "ExcludeTag",
                      "Selection.ExcludeTag lacks {}, which Maester excludes by default in this run", tag);
      return false;
    }
  }
  const auto unexpected_tag = find_missing_tag(result.selection.exclude_tags, allowed_tags);
  if (unexpected_tag)
    reporter.report(
        rule::selection, "ExcludeTag",
        "Selection.ExcludeTag has {}, which is not in -ExcludeTag, the configuration or Maester's default exclusions",
        quote_or_redact("/Tests/*/Tag/*", *unexpected_tag));
  return !unexpected_tag;
}

}  // namespace

void check_selection(Result& result, const RuleContext& context, Findings& findings) {
  const FindingReporter reporter(findings, "/Selection");
  if (result.config.is_set()) check_selection_config(*result.config, findings);
  check_built_ins(result, context, reporter);
  check_merged_dry_run_flag(result, reporter);
  check_dry_run_flag(result, context, reporter);
  if (!context.invocation && result.invoke_command.is_set()) {
    FindingReporter(findings).report(rule::not_checked, "InvokeCommand",
                                     "InvokeCommand is not in the format that Maester writes, so the rows were not "
                                     "checked against its parameters, such as -Tag and -TestId");
  }
  if (!context.invocation || context.invocation->has_pester_configuration || !result.config.is_set() ||
      result.is_merged())
    return;
  const auto is_comparable = [&](SelectorName name, const StringListField& listed_tags) {
    return listed_tags.is_set() && !result.config->selectors(name).is_invalid();
  };
  Selection& selection = result.selection;
  if (is_comparable(SelectorName::Tag, selection.include_tags) &&
      !check_include_tags(result, *context.invocation, reporter)) {
    selection.include_tags.mark_invalid();
  }
  if (is_comparable(SelectorName::ExcludeTag, selection.exclude_tags) &&
      !check_exclude_tags(result, context, reporter)) {
    selection.exclude_tags.mark_invalid();
  }
}

}  // namespace conform
