#include "properties/generators/packing.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace conform {
namespace {

/// Values of the configuration and the context that all tests of a scenario share, by an arbitrary name.
using SharedInputs = std::map<std::string_view, std::string>;

/// Adds the shared values that `check` reads. Patterns and settings that name a single test are not shared.
void add_shared_inputs(ApplicabilityCheck check, const Scenario& scenario, SharedInputs& inputs) {
  const ConfigSpec& config = scenario.config;
  const ContextSpec& context = scenario.context;
  const auto add = [&](std::string_view name, const auto&... values) {
    inputs[name] = (std::format("{};", values) + ...);
  };
  const auto add_selector = [&](SelectorName name) { add(get_name(name), config.selectors(name)); };
  const auto add_attribute_selectors = [&] {
    using enum SelectorName;
    for (const SelectorName name : {Product, Feature, Area, Severity, Suite}) add_selector(name);
  };
  const Strings& ids = config.selectors(SelectorName::TestId);
  switch (check) {
    using enum ApplicabilityCheck;
    case Disabled:
    case Unlisted:
      return add("DefaultAction", config.skips_unlisted);
    case ExcludedProduct:
      add_selector(SelectorName::ExcludeProduct);
      return add_attribute_selectors();
    case TestId:
      return add("TestId", ids.empty(), std::ranges::contains(ids, "*"));
    case Attributes:
      return add_attribute_selectors();
    case IncludeTag:
      return add_selector(SelectorName::Tag);
    case Preview:
      add("IncludePreview", config.include_preview);
      return add_selector(SelectorName::Tag);
    case LongRunning:
      add("IncludeLongRunning", config.include_long_running);
      return add_selector(SelectorName::Tag);
    case ExcludedTag:
      return add_selector(SelectorName::ExcludeTag);
    case Platform:
      return add("Platform", context.platform);
    case TenantType:
      return add("TenantType", config.enforce.tenant_type == Tribool::True, context.tenant_type);
    case Cloud:
      return add("Cloud", config.enforce.cloud == Tribool::True, context.cloud);
    case OptIn:
    case UnregisteredService:
    case Service:
      return add("Services", config.enforce.service == Tribool::True, context.connected_services);
    case License:
      return add("Licenses", config.enforce.license == Tribool::True, context.licenses.value_or(Strings{"unknown"}));
    case Pack:
    case File:
    case ExcludedId:
    case Parameters:
    case DryRun:
      return;
  }
}

/// No Id is a prefix of another, so the patterns that a mutation derives from one Id match no other test.
void add_probe_test(const Probe& probe, Scenario& scenario) {
  TestSpec& test =
      scenario.tests.emplace_back(TestSpec{std::format("ORG.{}.12", 100 + scenario.tests.size()), "A check"});
  for (const ScenarioEdit& edit : probe.edits) edit(scenario, test);
}

/// A probe, with what it has in a scenario of its own.
struct IsolatedProbe {
  explicit IsolatedProbe(const Probe& source) : probe(&source) {
    Scenario scenario = make_base_scenario();
    add_probe_test(source, scenario);
    results = evaluate_checks(scenario)[0];
    for (const ApplicabilityCheck check : source.checks) add_shared_inputs(check, scenario, inputs);
    if (source.omits_defaults) inputs["omits defaults"] = std::format("{}", *source.omits_defaults);
    // The adapter for Maester skips a whole request that has a pack or an empty list of licenses.
    inputs["skippable"] = std::format("{};{}", scenario.packs.empty(), scenario.context.licenses == Strings());
  }

  bool is_compatible(const SharedInputs& other_inputs) const {
    return std::ranges::all_of(inputs, [&](const auto& input) {
      const auto other = other_inputs.find(input.first);
      return other == other_inputs.end() || other->second == input.second;
    });
  }

  bool has_results(const CheckResults& other) const {
    return std::ranges::all_of(get_enum_values<ApplicabilityCheck>(),
                               [&](ApplicabilityCheck check) { return results[check] == other[check]; });
  }

  const Probe* probe;
  CheckResults results;
  SharedInputs inputs;
};

using ProbeGroup = std::vector<const IsolatedProbe*>;

/// Adds the tests of `group`, and then selects each test that only the selectors of other probes reject.
Scenario combine_probes(const ProbeGroup& group, bool omits_defaults) {
  Scenario scenario = make_base_scenario();
  for (const IsolatedProbe* member : group) {
    add_probe_test(*member->probe, scenario);
    omits_defaults = member->probe->omits_defaults.value_or(omits_defaults);
  }
  scenario.config.omits_defaults = omits_defaults;
  const std::vector<CheckResults> results = evaluate_checks(scenario);
  for (std::size_t i = 0; i < group.size(); ++i) {
    const auto repair_if_needed = [&](ApplicabilityCheck check) {
      if (results[i][check] == Tribool::True && group[i]->results[check] == Tribool::False)
        repair_check(check, scenario, scenario.tests[i]);
    };
    std::ranges::for_each(selecting_checks, repair_if_needed);
    repair_if_needed(ApplicabilityCheck::TenantType);
  }
  return scenario;
}

/// Returns a scenario with the first probe of `group` and as many others as keep their results. Moves the remaining
/// probes to `rejected`.
Scenario build_packed_scenario(ProbeGroup group, bool omits_defaults, ProbeGroup& rejected) {
  while (true) {
    Scenario scenario = combine_probes(group, omits_defaults);
    const std::vector<CheckResults> results = evaluate_checks(scenario);
    const bool is_first_affected = !group[0]->has_results(results[0]);
    ProbeGroup kept{group[0]};
    for (std::size_t i = 1; i < group.size(); ++i) {
      const bool is_kept = is_first_affected ? i < group.size() / 2 : group[i]->has_results(results[i]);
      (is_kept ? kept : rejected).push_back(group[i]);
    }
    if (kept.size() == group.size()) return scenario;
    group = std::move(kept);
  }
}

}  // namespace

CheckResults evaluate_probe(const Probe& probe) { return IsolatedProbe(probe).results; }

std::vector<Scenario> pack_probes(std::span<const Probe> probes) {
  constexpr std::size_t max_test_count = 100;
  const std::vector<IsolatedProbe> isolated_probes(probes.begin(), probes.end());
  ProbeGroup pending;
  for (const IsolatedProbe& probe : isolated_probes) pending.push_back(&probe);
  std::vector<Scenario> scenarios;
  while (!pending.empty()) {
    SharedInputs inputs;
    ProbeGroup group;
    for (const IsolatedProbe* probe : std::exchange(pending, {})) {
      const bool fits = group.size() < max_test_count && probe->is_compatible(inputs);
      if (fits) inputs.insert_range(probe->inputs);
      (fits ? group : pending).push_back(probe);
    }
    scenarios.push_back(build_packed_scenario(std::move(group), scenarios.size() % 2 == 0, pending));
  }
  return scenarios;
}

}  // namespace conform
