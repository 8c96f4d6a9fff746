#include "validators/reference/simulated_run.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "validators/model/conventions.hpp"
#include "validators/model/run_options.hpp"

namespace conform {
namespace {

std::optional<ReasonCode> get_behavior_reason(TestBehavior behavior) {
  switch (behavior) {
    case TestBehavior::Throws:
      return ReasonCode::TestError;
    case TestBehavior::DoesNotApply:
      return ReasonCode::NotApplicable;
    case TestBehavior::Skips:
      return ReasonCode::TestSkipped;
    case TestBehavior::ReturnsNothing:
      return ReasonCode::NoResult;
    case TestBehavior::ReturnsInvalidValue:
      return ReasonCode::InvalidReturn;
    case TestBehavior::TimesOut:
      return ReasonCode::Timeout;
    case TestBehavior::LoadsForeignModule:
      return ReasonCode::ForeignModuleLoaded;
    default:
      return std::nullopt;
  }
}

/// Returns the reason why a family that passed its checks has no instances, or std::nullopt if it has any.
std::optional<ReasonCode> find_instance_source_error(const TestSpec& test) {
  switch (test.source_behavior) {
    case SourceBehavior::Throws:
      return ReasonCode::InstanceSourceFailed;
    case SourceBehavior::RepeatsId:
      return ReasonCode::InvalidInstanceId;
    case SourceBehavior::Skips:
      return ReasonCode::TestSkipped;
    case SourceBehavior::ListsInstances:
      break;
  }
  return test.instances.empty() ? std::optional(ReasonCode::NoInstances) : std::nullopt;
}

}  // namespace

SimulatedRun::SimulatedRun(const Scenario& scenario) : scenario_(scenario), planner_(scenario, scenario.command) {
  for (const TestSpec& test : scenario.tests) {
    if (!planner_.is_pack_deselected(test.pack)) simulate_test(test);
  }
  std::ranges::stable_sort(rows_, [](const SimulatedRow& left, const SimulatedRow& right) {
    return row_sorts_before(left.result, left.name, right.result, right.name);
  });
}

void SimulatedRun::simulate_test(const TestSpec& test) {
  const PlanDecision decision = planner_.decide_test(test);
  if (test.format == RowFormat::Pester && !scenario_.pester_installed) {
    if (!decision.code || decision.code == ReasonCode::DryRun) add_row(test, test.id, ReasonCode::PesterNotAvailable);
  } else if (decision.code) {
    add_row(test, test.id, decision.code).service = decision.service;
  } else if (test.is_family) {
    simulate_family(test);
  } else {
    run_test(test, test.id, test.behavior);
  }
}

void SimulatedRun::simulate_family(const TestSpec& test) {
  const bool is_native = test.format == RowFormat::Native;
  if (const auto source_error = find_instance_source_error(test); source_error && is_native) {
    add_row(test, test.id, source_error);
    return;
  }
  for (const InstanceSpec& instance : test.instances) {
    std::string id = std::format("{}.{}", test.id, instance.suffix);
    const std::optional<ReasonCode> code = planner_.decide_instance(test, id);
    if (!code || (!is_native && code == ReasonCode::InvalidConfiguration)) {
      run_test(test, std::move(id), instance.behavior);
    } else {
      add_row(test, std::move(id),
              is_native || code == ReasonCode::DisabledByConfig ? code : ReasonCode::DeselectedAtRuntime);
    }
  }
}

SimulatedRow& SimulatedRun::add_row(const TestSpec& test, std::string id, std::optional<ReasonCode> reason) {
  std::string name = std::format("{}: {}", id, test.title);
  return rows_.emplace_back(SimulatedRow{&test, std::move(id), std::move(name),
                                         reason ? get_reason_info(*reason).result : Outcome::Investigate, reason});
}

void SimulatedRun::run_test(const TestSpec& test, std::string id, TestBehavior behavior) {
  SimulatedRow& row = add_row(test, std::move(id), get_behavior_reason(behavior));
  row.behavior = behavior;
  if (behavior == TestBehavior::Passes) row.result = Outcome::Passed;
  if (behavior == TestBehavior::Fails) row.result = Outcome::Failed;
}

Outcome SimulatedRun::compute_outcome() const {
  const auto is_failure = [&](const SimulatedRow& row) {
    return fails_run(row.result, row.reason, scenario_.config.errors_as_failures);
  };
  return std::ranges::any_of(rows_, is_failure) ? Outcome::Failed : Outcome::Passed;
}

bool SimulatedRun::has_pester_run() const {
  return scenario_.pester_installed && std::ranges::contains(scenario_.tests, RowFormat::Pester, &TestSpec::format);
}

Strings SimulatedRun::find_unknown_ids() const {
  CaseInsensitiveSet seen_ids;
  PatternSet instance_patterns(PatternSet::PatternSyntax::Id);
  for (const TestSpec& test : scenario_.tests) {
    if (planner_.is_pack_deselected(test.pack)) continue;
    seen_ids.insert(test.id);
    if (test.is_family) instance_patterns.add(test.id + ".*");
  }
  Strings ids;
  const auto add_if_unknown = [&](std::string_view id) {
    if (!id.contains('*') && !instance_patterns.matches(id) && seen_ids.insert(id).second) ids.emplace_back(id);
  };
  for (const SelectorName selector : {SelectorName::TestId, SelectorName::ExcludeTestId}) {
    for (const std::string_view id : get_effective_values(selector, get_config(), scenario_.command))
      add_if_unknown(id);
  }
  for (const SettingSpec& setting : scenario_.config.settings) {
    if (setting.enabled) add_if_unknown(setting.id);
  }
  return ids;
}

}  // namespace conform
