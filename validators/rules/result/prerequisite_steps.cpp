#include "validators/rules/result/prerequisite_steps.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

namespace conform {

PrerequisiteSteps::PrerequisiteSteps(const Result& result)
    : graph_(*result.steps),
      is_complete_(result.steps.is_set() && graph_.has_all_relations() && !result.is_merged() &&
                   result.selection.dry_run.equals(false)) {
  StepSet named_steps(result.steps.size());
  StepSet certainly_expanded_steps(result.steps.size());
  for (const Row& row : result.rows) {
    // An instance may override the steps of its family, and a rejected row may lack those of its test.
    const bool has_own_steps = row.steps.is_known() && (row.is_pester() || row.instance_id.is_null_or_empty());
    const bool has_run = row.result.is_set() && *row.result != Outcome::NotRun;
    is_complete_ = is_complete_ && has_own_steps && row.result.is_set() && !(has_run && row.may_be_rejected());
    if (!has_run) continue;
    for (const std::string_view id : row.steps) {
      const std::optional<std::size_t> index = graph_.find_index(id);
      if (!index) continue;
      named_steps[*index] = true;
      // A test that was itself added for one of several steps does not add the prerequisites of the others.
      if (row.steps.size() == 1 && has_own_steps && !row.may_be_rejected() && !result.is_merged())
        certainly_expanded_steps[*index] = true;
    }
  }
  possible_steps_ = find_transitive_prerequisites(graph_, named_steps);
  certain_steps_ = find_transitive_prerequisites(graph_, certainly_expanded_steps);
}

Tribool PrerequisiteSteps::is_named_by(const Row& row) const {
  if (row.is_pester()) return Tribool::False;
  if (!row.steps.is_known() || !row.instance_id.is_null_or_empty()) return Tribool::Unknown;
  Tribool is_named = Tribool::False;
  for (const std::string_view id : row.steps) {
    const std::optional<std::size_t> index = graph_.find_index(id);
    if (index && certain_steps_[*index]) return Tribool::True;
    if (!is_complete_ || (index && possible_steps_[*index])) is_named = Tribool::Unknown;
  }
  return is_named;
}

}  // namespace conform
