#include <algorithm>
#include <cstddef>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/rules/steps/step_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

bool has_run(const Row& row) { return row.result.is_set() && *row.result != Outcome::NotRun; }

/// Calls `visit(member, ids)` for each list of related steps of `step`.
void for_each_relation(const Step& step, auto visit) {
  visit("Requires", step.required);
  for (const StringListField& group : step.required_one_of) visit("RequiresOneOf", group);
  visit("RecommendedFirst", step.recommended_first);
  visit("Conflicts", step.conflicts);
}

/// Returns the Ids that relations and goals name but Steps lacks. The step catalog has each of them.
CaseInsensitiveSet find_unlisted_catalog_ids(const StepContext& context) {
  CaseInsensitiveSet ids;
  const auto add_id = [&](std::string_view id) {
    if (!context.graph.find_index(id)) ids.insert(id);
  };
  for (const Step& step : context.steps)
    for_each_relation(step,
                      [&](std::string_view, const StringListField& list) { std::ranges::for_each(list, add_id); });
  for (const Goal& goal : context.result.goals) add_id(*goal.step);
  return ids;
}

/// Reports the steps of rows that Steps lacks, and adds them to `missing_ids`.
void check_steps_of_rows(const StepContext& context, const StepRows& rows, CaseInsensitiveSet& missing_ids) {
  if (rows.indexes_with_unlisted_step.empty()) return;
  const Result& result = context.result;
  const CaseInsensitiveSet catalog_ids = find_unlisted_catalog_ids(context);
  for (const std::size_t index : rows.indexes_with_unlisted_step) {
    const Row& row = result.rows[index];
    const bool names_only_catalog_steps =
        row.is_built_in() && row.instance_id.is_null_or_empty() && !row.may_be_rejected();
    for (const std::string_view id : row.steps) {
      if (context.graph.find_index(id) || (!names_only_catalog_steps && !catalog_ids.contains(id)) ||
          !missing_ids.insert(id).second)
        continue;
      // Maester omits Steps if it fails to compute them, and a merge uses the catalog of the merging module.
      FindingReporter(context.findings, row, index)
          .report(rule::step_scope, "Step", "ran and has the step {}, {}", format_step_id(id),
                  result.steps.is_set() ? "which is missing from Steps" : "but the result has no Steps")
          .warn_unless(result.steps.is_set() && (!result.is_merged() || catalog_ids.contains(id)));
      if (!result.steps.is_set()) return;
    }
  }
}

/// Reports the prerequisites and conflicts of `named_steps` that Steps lacks, and adds them to `missing_ids`.
void check_related_steps(const StepContext& context, const StepSet& named_steps, CaseInsensitiveSet& missing_ids) {
  const StepSet prerequisites = find_transitive_prerequisites(context.graph, named_steps);
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    // A step that is only a conflict adds no steps.
    if (!named_steps[i] && !prerequisites[i]) continue;
    for_each_relation(context.steps[i], [&](std::string_view member, const StringListField& ids) {
      for (const std::string_view id : ids) {
        if (context.graph.find_index(id) || !missing_ids.insert(id).second) continue;
        StepReporter(context, i)
            .report(rule::step_scope, member, "has {} in {}, which is missing from Steps", format_step_id(id), member);
      }
    });
  }
}

/// Returns false if Steps has steps outside the scope of `named_steps`. They have one finding, because the
/// prerequisites of an extra step are extra too.
bool check_extra_steps(const StepContext& context, const StepSet& named_steps) {
  const StepSet scope = compute_step_scope(context.graph, named_steps);
  const auto first_extra = std::ranges::find(scope, false);
  if (first_extra == scope.end()) return true;
  const auto extra_count = std::ranges::count(scope, false);
  StepReporter(context, first_extra - scope.begin())
      .report(rule::step_scope, "",
              "is in Steps, but no row that ran names it, and it is not a prerequisite or a conflict of a step that "
              "belongs there{}",
              extra_count > 1 ? std::format(" ({} steps are affected)", extra_count) : "");
  return false;
}

}  // namespace

StepRows index_step_rows(const StepContext& context) {
  const std::span<const Row> rows = context.result.rows;
  StepRows index{.indexes_by_step = std::vector<std::vector<std::size_t>>(context.steps.size()),
                 .has_error = find_rows_with_errors(context.findings, rows.size())};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    index.is_complete = index.is_complete && row.steps.is_known() && !row.id.is_invalid();
    bool has_unlisted_step = false;
    for (const std::string_view id : row.steps) {
      const std::optional<std::size_t> step_index = context.graph.find_index(id);
      if (step_index) index.indexes_by_step[*step_index].push_back(i);
      has_unlisted_step = has_unlisted_step || !step_index;
    }
    if (has_unlisted_step && has_run(row) && !index.has_error[i]) index.indexes_with_unlisted_step.push_back(i);
  }
  return index;
}

bool check_step_ids(const StepContext& context) {
  bool are_unique = true;
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const Step& step = context.steps[i];
    if (!step.id.is_set()) continue;
    const std::string_view product = (*step.id).substr(0, (*step.id).find('.'));
    if (const std::size_t first_index = *context.graph.find_index(*step.id); first_index != i) {
      StepReporter(context, i).report(rule::step_id, "Id", "is both Steps[{}] and Steps[{}]", first_index, i);
      are_unique = false;
    } else if (step.product.is_set() && *step.product != product) {
      StepReporter(context, i)
          .report(rule::step_id, "Product", "has Product {}; expected {}, the prefix of its Id",
                  quote_or_redact("/Steps/*/Product", *step.product), quote_or_redact("/Steps/*/Product", product));
    }
  }
  return are_unique && context.graph.has_all_ids();
}

bool check_step_scope(const StepContext& context, const StepRows& rows) {
  StepSet named_steps(context.steps.size());
  StepSet possibly_named_steps(context.steps.size());
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    for (const std::size_t row_index : rows.indexes_by_step[i]) {
      named_steps[i] = !rows.has_error[row_index] && has_run(context.result.rows[row_index]);
      possibly_named_steps[i] = possibly_named_steps[i] || named_steps[i] || rows.has_error[row_index];
      if (named_steps[i]) break;
    }
  }
  CaseInsensitiveSet missing_ids;
  check_steps_of_rows(context, rows, missing_ids);
  check_related_steps(context, named_steps, missing_ids);
  if (!missing_ids.empty()) return false;
  return !rows.is_complete || !context.graph.has_all_relations() || check_extra_steps(context, possibly_named_steps);
}

}  // namespace conform
