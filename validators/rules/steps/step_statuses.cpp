#include <algorithm>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/step_status.hpp"
#include "validators/rules/steps/step_rules.hpp"

namespace conform {
namespace {

/// Returns each Status and Reason that `step` may have, or none if a field that they depend on is invalid.
std::vector<StatusWithReason> compute_possible_statuses(const Step& step, const TenantContext& tenant) {
  std::vector<StatusWithReason> statuses;
  for (const Tribool condition : get_possible_conditions(step.only_when, tenant.hybrid_identity, tenant.licenses)) {
    const std::optional<StatusWithReason> status = compute_step_status(step, condition);
    if (!status) return {};
    statuses.push_back(*status);
  }
  return statuses;
}

/// Returns the fact that gives `step` the status `expected`.
std::string explain_status(const Step& step, const StatusWithReason& expected) {
  if (expected.reason == "ConditionNotMet") return "TenantContext does not meet its OnlyWhen";
  if (expected.reason == "ConditionUnknown") return "TenantContext does not decide its OnlyWhen";
  switch (expected.status) {
    case StepStatus::NotDone: {
      const auto* failed_test =
          std::ranges::find_if(step.tests, [](const StepTest& test) { return test.result.equals(Outcome::Failed); });
      return failed_test == step.tests.end() ? "Measure.Met is false"
                                             : std::format("its test {} is Failed", format_test_id(*failed_test->id));
    }
    case StepStatus::Unknown:
      return "a test gave no verdict or its measure could not be read";
    case StepStatus::NotApplicable:
      return "every test that ran was skipped as NotApplicable";
    case StepStatus::NotChecked:
      return "none of its tests ran and no measure was read";
    case StepStatus::Done:
      break;
  }
  return "its tests and its measure are all satisfied";
}

}  // namespace

void check_step_statuses(StepContext& context) {
  constexpr std::string_view reason_pointer = "/Steps/*/Reason";
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    Step& step = context.steps[i];
    if (!step.status.is_set()) continue;
    const std::vector<StatusWithReason> statuses = compute_possible_statuses(step, context.result.context);
    if (statuses.empty() || std::ranges::contains(statuses, StatusWithReason{*step.status, *step.reason})) continue;
    const StepReporter reporter(context, i);
    const auto same_status = std::ranges::find(statuses, *step.status, &StatusWithReason::status);
    if (same_status == statuses.end()) {
      reporter.report(rule::step_status, "Status", "has Status {}; expected {}, because {}", get_name(*step.status),
                      get_name(statuses.back().status), explain_status(step, statuses.back()));
      step.status.mark_invalid();
    } else if (step.reason.is_known()) {
      reporter.report(rule::step_status, "Reason", "is {} with Reason {}; expected {}", get_name(*step.status),
                      quote_field(reason_pointer, step.reason),
                      same_status->reason.empty() ? "null" : quote_or_redact(reason_pointer, same_status->reason));
    }
  }
}

}  // namespace conform
