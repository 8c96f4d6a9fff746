#include <array>
#include <cstddef>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "properties/generators/packing.hpp"
#include "properties/generators/scenarios.hpp"
#include "validators/reference/sample_catalog.hpp"

namespace conform {
namespace {

constexpr auto titles =
    std::to_array<std::string_view>({"Guests are reviewed", "Zugriff für Gäste", "多要素認証 🔐",
                                     R"(R&D says "no" to <b>'s \ 100%)", "Bell\a and\ttab: $_ ]]>", "a.b"});
constexpr auto remarks =
    std::to_array<std::string_view>({"", "", " See <a> & \"b\".", " Größe 🔐", "\nSecond line\x1b[0m"});
/// Each reaches one more field of hh:mm:ss.fff.
constexpr std::array durations_ms{0, 7, 1'250, 61'005, 3'723'456};

constexpr std::size_t behavior_count = get_index(TestBehavior::LoadsForeignModule) + 1;
constexpr std::size_t pester_behavior_count = get_index(TestBehavior::Skips) + 1;

TestBehavior choose_behavior(RandomSource& random, const TestSpec& test) {
  if (random.draw_chance(45)) return random.draw_chance(65) ? TestBehavior::Passes : TestBehavior::Fails;
  return static_cast<TestBehavior>(
      random.draw_below(test.format == RowFormat::Pester ? pester_behavior_count : behavior_count));
}

/// Sets random taxonomy and framework metadata. Uses only keys that Maester's own taxonomy and frameworks define,
/// because its merge rebuilds the lists from those.
void randomize_metadata(RandomSource& random, TestSpec& test) {
  if (test.product.empty() && random.draw_chance(70)) {
    const sample::Product& product = sample::products[random.draw_below(3)];
    test.product = random.draw_chance(85) ? product.key : "Türschilder & Co";
    if (test.feature.empty() && random.draw_chance(50)) test.feature = product.feature;
  }
  remove_repeated_product(test);
  if (test.area.empty() && random.draw_chance(30)) test.area = random.pick_one(sample::areas).key;
  if (random.draw_chance(30)) test.resource_type = random.pick_one(sample::resource_types);
  if (random.draw_chance(30)) test.mitre = {std::string(random.pick_one(sample::techniques).technique.key)};
  if (random.draw_chance(20)) test.controls = {std::format("{}:1.1.1", sample::benchmark.key)};
  if (random.draw_chance(20)) test.diagnostics = {"WARNING: The list was cut at 999 objects."};
}

void randomize_execution(RandomSource& random, Scenario& scenario, TestSpec& test) {
  if (random.draw_chance(15)) {
    test = {.id = test.id, .format = RowFormat::Pester, .tags = test.tags};
  } else {
    randomize_metadata(random, test);
    if (random.draw_chance(10)) random.pick_one(get_failing_mutations(ApplicabilityCheck::Pack))->apply(scenario, test);
  }
  test.title = random.pick_one(titles);
  test.reason_suffix = random.pick_one(remarks);
  test.has_unknown_member = random.draw_chance(10);
  test.duration_ms = static_cast<int>(random.draw_below(random.draw_chance(90) ? 3000 : 4'000'000));
  test.behavior = choose_behavior(random, test);
  test.is_family = test.is_family || random.draw_chance(25);
  if (!test.is_family) return;
  if (test.format == RowFormat::Native && random.draw_chance(20))
    test.source_behavior = static_cast<SourceBehavior>(random.draw_below(4));
  const std::size_t instance_count =
      test.format == RowFormat::Native && random.draw_chance(10) ? 0 : 1 + random.draw_below(3);
  for (std::size_t i = 0; i < instance_count; ++i) {
    test.instances.push_back({std::array{"a", "b-2", "c.x"}[i], choose_behavior(random, test)});
  }
}

}  // namespace

Scenario make_random_run(RandomSource& random) {
  Scenario scenario = make_random_plan(random, random.draw_chance(4) ? 0 : draw_test_count(random));
  for (TestSpec& test : scenario.tests) randomize_execution(random, scenario, test);
  // A repeated Id excludes the whole case from the algebraic laws of the merge, so most runs have none.
  const bool repeats_ids = random.draw_chance(25);
  for (std::size_t i = 0, test_count = scenario.tests.size(); i < test_count; ++i) {
    if (repeats_ids && scenario.tests[i].file_error == ReasonCode::DuplicateId)
      scenario.tests.push_back(scenario.tests[i]);
  }
  scenario.config.errors_as_failures = random.draw_chance(25);
  if (random.draw_chance(70)) scenario.config.run_id = "nightly-7";
  scenario.pester_installed = random.draw_chance(85);
  scenario.is_late_build = random.draw_chance(50);
  return scenario;
}

std::vector<Scenario> make_systematic_runs(bool is_packed) {
  std::vector<Probe> probes;
  // A probe that depends on every check shares its run only with probes that have the same configuration.
  const auto add_probe = [&](const ScenarioEdit& edit) {
    probes.push_back({std::ranges::to<std::vector>(get_enum_values<ApplicabilityCheck>()), {edit}});
  };
  for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
    for (const Mutation* mutation : get_failing_mutations(check)) {
      add_probe(mutation->apply);
      // Only the pack and file checks have more than one reason code.
      if (check > ApplicabilityCheck::File) break;
    }
  }
  for (std::size_t index = 0; index < behavior_count; ++index) {
    for (const RowFormat format : {RowFormat::Native, RowFormat::Pester}) {
      if (format == RowFormat::Pester && index >= pester_behavior_count) continue;
      add_probe([=](Scenario&, TestSpec& test) {
        test.format = format;
        test.behavior = static_cast<TestBehavior>(index);
        test.product = format == RowFormat::Native ? "entra" : "";
        test.title = titles[index % titles.size()];
        test.reason_suffix = remarks[index % remarks.size()];
        test.duration_ms = durations_ms[index % durations_ms.size()];
      });
    }
  }
  for (const SourceBehavior source :
       {SourceBehavior::ListsInstances, SourceBehavior::Throws, SourceBehavior::RepeatsId}) {
    add_probe([=](Scenario&, TestSpec& test) {
      test.is_family = true;
      test.source_behavior = source;
    });
  }
  add_probe([](Scenario& scenario, TestSpec& test) {
    test.format = RowFormat::Pester;
    test.is_family = true;
    test.instances = {{"a"}, {"b"}};
    scenario.config.selectors(SelectorName::ExcludeTestId).push_back(test.id + ".b");
  });
  std::vector<Scenario> runs;
  for (const auto batch : probes | std::views::chunk(is_packed ? probes.size() : 1))
    runs.append_range(pack_probes(batch));
  Scenario& without_pester = runs.emplace_back(make_base_scenario());
  without_pester.tests = {{.id = "ORG.12", .title = "A check", .format = RowFormat::Pester}};
  without_pester.pester_installed = false;
  return runs;
}

}  // namespace conform
