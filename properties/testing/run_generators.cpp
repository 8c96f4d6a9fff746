#include "properties/testing/run_generators.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "validators/testing/generators.hpp"

namespace conform::testing {
namespace {

constexpr auto behavior_names = std::to_array<std::string_view>(
    {"Passes", "Fails", "InvestigatesTrue", "InvestigatesFalse", "InvestigatesWithoutValue", "Throws", "DoesNotApply",
     "Skips", "ReturnsNothing", "ReturnsInvalidValue", "TimesOut", "LoadsForeignModule"});
static_assert(behavior_names.size() == get_index(TestBehavior::LoadsForeignModule) + 1);

rc::Gen<TestBehavior> generate_behavior(bool is_pester) {
  const std::size_t count = is_pester ? get_index(TestBehavior::Skips) + 1 : behavior_names.size();
  return rc::gen::cast<TestBehavior>(
      rc::gen::weightedOneOf<std::size_t>({{1, generate_index(2)}, {1, generate_index(count)}}));
}

rc::Gen<TestDescription> generate_test(bool is_pester, int exclusion_percentage, int max_mutation_count) {
  using rc::gen::set;
  return rc::gen::build<TestDescription>(
      set(&TestDescription::number, generate_integer(1, 5)),
      set(&TestDescription::is_excluded, generate_flag(exclusion_percentage)),
      set(&TestDescription::is_pester, rc::gen::just(is_pester)), set(&TestDescription::is_family, generate_flag(35)),
      set(&TestDescription::behavior, generate_behavior(is_pester)),
      set(&TestDescription::instances, generate_list(2, generate_behavior(is_pester))),
      set(&TestDescription::mutation_indexes,
          generate_list(max_mutation_count, generate_index(get_all_mutations().size()))));
}

rc::Gen<RunDescription> generate_run_from(const rc::Gen<TestDescription>& test) {
  return rc::gen::map(generate_list(6, test), [](const std::vector<TestDescription>& candidates) {
    RunDescription run;
    for (const TestDescription& candidate : candidates) {
      if (!std::ranges::contains(run.tests, candidate.number, &TestDescription::number)) run.tests.push_back(candidate);
    }
    return run;
  });
}

std::string format_test_description(const TestDescription& test) {
  std::string text =
      std::format("ORG.{}{}{}", test.number, test.is_pester ? " Pester" : "", test.is_excluded ? " excluded" : "");
  if (test.is_family) text += " family of " + std::to_string(test.instances.size());
  for (const TestBehavior behavior : test.is_family ? test.instances : std::vector{test.behavior})
    text += std::format(" {}", behavior_names[get_index(behavior)]);
  for (const std::size_t index : test.mutation_indexes)
    text += std::format(", mutation {} ({})", index, get_name(get_all_mutations()[index].check));
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const RunDescription& run) {
  out << '{';
  for (const TestDescription& test : run.tests)
    out << (&test == run.tests.data() ? "" : "; ") << format_test_description(test);
  return out << '}';
}

rc::Gen<RunDescription> generate_run() {
  return generate_run_from(
      rc::gen::weightedOneOf<TestDescription>({{4, generate_test(false, 5, 2)}, {1, generate_test(true, 5, 0)}}));
}

rc::Gen<std::vector<RunDescription>> generate_overlapping_runs() {
  const rc::Gen<RunDescription> run = generate_run_from(generate_test(false, 40, 0));
  return rc::gen::nonEmpty(generate_list(4, run));
}

Scenario build_scenario(const RunDescription& run, const std::string& title) {
  Scenario scenario = make_base_scenario();
  for (const TestDescription& description : run.tests) {
    TestSpec test{.id = std::format("ORG.{}", description.number),
                  .title = title,
                  .format = description.is_pester ? RowFormat::Pester : RowFormat::Native,
                  .behavior = description.behavior,
                  .is_family = description.is_family};
    for (const std::size_t index : description.mutation_indexes) get_all_mutations()[index].apply(scenario, test);
    for (std::size_t i = 0; test.is_family && i < description.instances.size(); ++i)
      test.instances.push_back({std::array{"a", "b"}.at(i), description.instances[i]});
    if (description.is_excluded) scenario.config.selectors(SelectorName::ExcludeTestId).push_back(test.id);
    scenario.tests.push_back(std::move(test));
  }
  return scenario;
}

}  // namespace conform::testing
