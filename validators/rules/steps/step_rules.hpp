#pragma once

#include <cstddef>
#include <format>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "validators/model/result.hpp"
#include "validators/model/step_graph.hpp"
#include "validators/rules/common/finding_reporter.hpp"

// The rules that `check_steps` runs, in its order. They compare the file with the computation in validators/model, and
// mark the fields that they report as invalid. A function that returns bool returns false if the rules that depend on
// it must be skipped.
namespace conform {

/// A copy of the steps of a result, in which rules invalidate fields.
struct StepContext {
  StepContext(const Result& checked_result, Findings& output)
      : result(checked_result), steps(result.steps.begin(), result.steps.end()), graph(steps), findings(output) {}
  StepContext(const StepContext&) = delete;
  StepContext& operator=(const StepContext&) = delete;
  ~StepContext() = default;

  const Result& result;
  std::vector<Step> steps;
  StepGraph graph;
  Findings& findings;
};

/// Reports on one element of Steps or Goals. Each message is prefixed with its Id, which also identifies the finding in
/// a baseline.
class StepReporter {
 public:
  StepReporter(Findings& findings, const Step& step, std::size_t index)
      : reporter_(findings, "/Steps", index), noun_("step"), id_pointer_("/Steps/*/Id"), id_(*step.id) {}
  StepReporter(Findings& findings, const Goal& goal, std::size_t index)
      : reporter_(findings, "/Goals", index), noun_("goal"), id_pointer_("/Goals/*/Id"), id_(*goal.id) {}
  StepReporter(const StepContext& context, std::size_t index)
      : StepReporter(context.findings, context.steps[index], index) {}

  template <class... Args>
  Finding& report(const Rule& rule, std::string_view member, std::format_string<Args...> format, Args&&... args) const {
    return add(rule, member, std::vformat(format.get(), std::make_format_args(args...)));
  }

 private:
  Finding& add(const Rule& rule, std::string_view member, const std::string& message) const;

  FindingReporter reporter_;
  std::string_view noun_, id_pointer_, id_;
};

std::string format_step_id(std::string_view id);
/// Returns "[a, b]", truncated if `ids` is long.
std::string format_step_ids(StringSpan ids);
/// Returns true if `left` and `right` have the same elements, in any order.
bool have_same_ids(StringSpan left, StringSpan right);
/// Returns the number or the name in `field`, or "null".
template <class T>
std::string format_nullable(const Field<T>& field) {
  if (!field.is_set()) return "null";
  if constexpr (std::is_enum_v<T>) {
    return std::string(get_name(*field));
  } else {
    return std::format("{}", *field);
  }
}

struct StepRows {
  /// For each step, the indexes of the rows that name it, in ascending order.
  std::vector<std::vector<std::size_t>> indexes_by_step;
  /// The indexes of the rows that ran and name a step that is not in Steps.
  std::vector<std::size_t> indexes_with_unlisted_step;
  /// For each row, whether it has an error, so that its members prove nothing about a step.
  std::vector<bool> has_error;
  /// False if the Step or the Id of a row is invalid.
  bool is_complete = true;
};
StepRows index_step_rows(const StepContext& context);

/// Checks that each Id is unique and starts with Product.
bool check_step_ids(const StepContext& context);
/// Checks that Steps has the steps of the rows that ran, their prerequisites and their conflicts, and no others.
bool check_step_scope(const StepContext& context, const StepRows& rows);
void check_step_tests(StepContext& context, const StepRows& rows);

void check_measures(StepContext& context);
/// Checks Status and Reason.
void check_step_statuses(StepContext& context);

bool check_last_known(const StepContext& context);
void check_earlier_statuses(const StepContext& context);

/// Checks BlockedBy, Unconfirmed and Readiness. Returns false if a list contradicts the step's relations.
bool check_readiness(StepContext& context);
/// Checks Rank and the order of Steps.
bool check_ranks(const StepContext& context);
void check_unlocks(const StepContext& context);

/// Checks Goals, and the member Goals of each step.
void check_goals(const StepContext& context);

}  // namespace conform
