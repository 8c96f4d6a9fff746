#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "properties/generators/packing.hpp"
#include "properties/generators/scenarios.hpp"

namespace conform {
namespace {

/// The ends of Ids. Some are prefixes of others, and their collation order differs from their byte order.
constexpr auto id_suffixes = std::to_array<std::string_view>({".1", ".12", ".2", ".1.1", "-7", ".2b", ".3", ".4_x"});
constexpr auto id_prefixes = std::to_array<std::string_view>({"ORG", "Lab", "ORG2"});

/// Returns a random one of the failing mutations of `check` that leave the context as the simplest one does. Each
/// further context needs plans of its own.
const Mutation& pick_failing_mutation(ApplicabilityCheck check, RandomSource& random) {
  const std::vector<const Mutation*> mutations = get_failing_mutations(check);
  const auto get_shared_state = [](const Mutation* mutation) {
    Scenario scenario = make_base_scenario();
    TestSpec test{"ORG.12"};
    mutation->apply(scenario, test);
    scenario.config.selectors(SelectorName::TestId).clear();
    scenario.config.selectors(SelectorName::ExcludeTestId).clear();
    return std::pair(scenario.config.selectors, scenario.context);
  };
  const Mutation* mutation = random.pick_one(mutations);
  return get_shared_state(mutation) == get_shared_state(mutations[0]) ? *mutation : *mutations[0];
}

/// Returns a probe in which `first` and `second` both fail, or std::nullopt if they cannot fail together.
std::optional<Probe> make_double_failure(ApplicabilityCheck first, ApplicabilityCheck second, RandomSource& random) {
  for (const bool use_simplest : {false, true}) {
    Probe probe{{first, second}};
    for (const ApplicabilityCheck check : {second, first})
      probe.edits.push_back(
          (use_simplest ? *get_failing_mutations(check)[0] : pick_failing_mutation(check, random)).apply);
    const CheckResults results = evaluate_probe(probe);
    if (results.find_first_failure() == first && results[second] == Tribool::True) return probe;
  }
  return std::nullopt;
}

/// Combines a failure of `check` with each toggle mutation.
void add_toggle_probes(ApplicabilityCheck check, RandomSource& random, std::vector<Probe>& probes) {
  for (const Mutation& toggle : get_all_mutations()) {
    if (toggle.kind != MutationKind::Toggle) continue;
    probes.push_back({{check, toggle.check}, {pick_failing_mutation(check, random).apply, toggle.apply}});
    if (toggle.check != check) continue;
    probes.back().omits_defaults = true;
    probes.push_back(probes.back());
    probes.back().omits_defaults = false;
  }
}

/// Returns the mutations of a few random checks, by check. Mutations of all checks in one plan would activate every
/// selector and switch in nearly every plan.
std::vector<std::vector<const Mutation*>> pick_mutation_groups(RandomSource& random) {
  auto checks = get_enum_values<ApplicabilityCheck>();
  random.shuffle(checks);
  std::vector<std::vector<const Mutation*>> groups;
  for (const ApplicabilityCheck check : std::span(checks).first(3 + random.draw_below(6))) {
    if (check == ApplicabilityCheck::DryRun) continue;
    std::vector<const Mutation*>& group = groups.emplace_back();
    for (const Mutation& mutation : get_all_mutations()) {
      if (mutation.check == check) group.push_back(&mutation);
    }
  }
  return groups;
}

}  // namespace

std::vector<Scenario> make_systematic_plans(RandomSource& random) {
  std::vector<Probe> probes;
  for (const Mutation& mutation : get_all_mutations()) {
    // An omitted switch must take its default value.
    probes.push_back({{mutation.check}, {mutation.apply}, true});
    if (mutation.check == ApplicabilityCheck::TenantType) probes.push_back({{mutation.check}, {mutation.apply}, false});
  }
  for (const ApplicabilityCheck first : get_enum_values<ApplicabilityCheck>()) {
    if (first == ApplicabilityCheck::DryRun) break;
    for (const ApplicabilityCheck second : get_enum_values<ApplicabilityCheck>()) {
      if (second <= first || second == ApplicabilityCheck::DryRun) continue;
      if (std::optional<Probe> probe = make_double_failure(first, second, random)) probes.push_back(std::move(*probe));
    }
    // The specification does not define how the pack check combines with the others.
    if (first != ApplicabilityCheck::Pack) add_toggle_probes(first, random, probes);
  }
  std::vector<Scenario> plans(2, make_base_scenario());
  plans[1].tests = {{"ORG.12", "A check"}};
  plans.append_range(pack_probes(probes));
  return plans;
}

std::size_t draw_test_count(RandomSource& random) {
  return 1 + random.draw_below(random.draw_chance(25) ? 4 : id_prefixes.size() * id_suffixes.size());
}

Scenario make_random_plan(RandomSource& random, std::size_t test_count) {
  Strings ids;
  for (const std::string_view prefix : id_prefixes) {
    for (const std::string_view suffix : id_suffixes) ids.push_back(std::format("{}{}", prefix, suffix));
    if (ids.size() >= test_count) break;
  }
  random.shuffle(ids);
  const std::vector<std::vector<const Mutation*>> mutation_groups = pick_mutation_groups(random);
  Scenario scenario = make_base_scenario();
  for (const std::string& id : std::span(ids).first(test_count)) {
    TestSpec& test = scenario.tests.emplace_back(TestSpec{id, "A check"});
    for (std::size_t remaining = random.draw_below(4); remaining > 0; --remaining) {
      // Choose the check first, so that checks with many mutations do not dominate.
      const std::vector<const Mutation*>& mutations = random.pick_one(mutation_groups);
      random.pick_one(mutations)->apply(scenario, test);
    }
  }
  // A selector that targets one test also deselects the other tests, which would mask their later checks.
  const std::vector<CheckResults> results = evaluate_checks(scenario);
  for (std::size_t i = 0; i < test_count; ++i) {
    for (const ApplicabilityCheck check : selecting_checks) {
      if (results[i][check] == Tribool::True && random.draw_chance(75))
        repair_check(check, scenario, scenario.tests[i]);
    }
  }
  return scenario;
}

}  // namespace conform
