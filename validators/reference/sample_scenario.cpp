#include "validators/reference/sample_scenario.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "validators/reference/sample_catalog.hpp"
#include "validators/reference/sample_steps.hpp"
#include "validators/support/basic_random_source.hpp"

namespace conform {
namespace {

constexpr auto title_subjects = std::to_array<std::string_view>(
    {"Administrator accounts", "Guest users", "Legacy sign-in protocols", "Application secrets", "Forwarding rules",
     "Anonymous sharing links", "Emergency access accounts", "Unmanaged devices", "External meeting attendees"});
constexpr auto title_predicates = std::to_array<std::string_view>(
    {"are covered by a policy", "are reviewed each quarter", "need a second factor", "are blocked by default",
     "raise an alert when changed", "expire within ninety days", "have a named owner"});
constexpr auto weighted_severities =
    std::to_array<std::string_view>({"Critical", "High", "High", "Medium", "Medium", "Low", "Info"});
constexpr auto rare_behaviors =
    std::to_array({TestBehavior::InvestigatesTrue, TestBehavior::InvestigatesFalse,
                   TestBehavior::InvestigatesWithoutValue, TestBehavior::Throws, TestBehavior::DoesNotApply,
                   TestBehavior::Skips, TestBehavior::Skips, TestBehavior::ReturnsNothing, TestBehavior::TimesOut});

class ScenarioSampler : BasicRandomSource<std::mt19937_64> {
 public:
  explicit ScenarioSampler(std::uint64_t seed) : BasicRandomSource(std::mt19937_64(seed)) {}

  Scenario generate(std::size_t row_count, SchemaVersion version) {
    scenario_.context.connected_services = {"Graph", "ExchangeOnline", "SharePointOnline"};
    scenario_.context.licenses = {"AAD_PREMIUM", "EXCHANGE_S_STANDARD"};
    scenario_.config.selectors(SelectorName::ExcludeTag) = {"Noisy"};
    scenario_.config.selectors(SelectorName::ExcludeTestId) = {"MT.*77"};
    scenario_.config.run_id = std::format("nightly-{}", draw_below(10'000));
    scenario_.executed_at.ticks_since_epoch += static_cast<Ticks>(draw_below(1'000'000)) * (ticks_per_second + 1);
    const bool has_steps = version >= SchemaVersion::V2_2;
    if (has_steps) add_step_tests(row_count);
    row_count -= scenario_.tests.size();
    while (row_count > 0) {
      const bool is_family = row_count >= 4 && draw_chance(2);
      TestSpec test = is_family ? make_family(2 + draw_below(3)) : make_test();
      row_count -= std::max<std::size_t>(test.instances.size(), 1);
      scenario_.tests.push_back(std::move(test));
    }
    if (has_steps) add_members_of_schema_2_2();
    return std::move(scenario_);
  }

 private:
  /// Adds up to `max_count` tests, whose steps are NotDone, Done, Unknown, NotApplicable and NotChecked.
  void add_step_tests(std::size_t max_count) {
    using enum TestBehavior;
    for (const TestBehavior behavior : {Fails, Passes, InvestigatesTrue, DoesNotApply, Passes}) {
      scenario_.tests.push_back(make_base_test("MT", sample::products[0]));
      scenario_.tests.back().behavior = behavior;
    }
    scenario_.tests.back().tags = {"Noisy"};
    scenario_.tests.resize(std::min(scenario_.tests.size(), max_count));
  }

  void add_members_of_schema_2_2() {
    add_sample_steps(scenario_);
    scenario_.catalog_version = "3.2.0";
    scenario_.is_late_build = true;
    scenario_.has_previous = true;
    scenario_.config.selectors(SelectorName::ExcludeProduct) = {"sharepoint"};
    scenario_.config.minimum_shares = {{"example-compliant", 90}};
    scenario_.config.global_settings = {{"MaxInactiveDays", 90}, {"PrimaryDomain", "example.com"}};
    for (TestSpec& test : scenario_.tests) {
      for (ParameterSpec& parameter : test.parameters) parameter.setting = "MaxInactiveDays";
      if (test.product == "exchange") test.settings_read = {"PrimaryDomain"};
    }
  }

  TestBehavior choose_behavior() {
    if (draw_chance(12)) return pick_one(rare_behaviors);
    return draw_chance(62) ? TestBehavior::Passes : TestBehavior::Fails;
  }

  TestSpec make_base_test(std::string_view id_prefix, const sample::Product& product) {
    TestSpec test{
        .id = std::format("{}.{}", id_prefix, 1001 + scenario_.tests.size()), .built_in = true, .suite = "Maester"};
    test.title = pick_one(title_subjects);
    test.title.append(" ").append(pick_one(title_predicates));
    test.product = product.key;
    test.feature = product.feature;
    test.services = {std::string(product.service)};
    test.area = pick_one(sample::areas).key;
    test.resource_type = pick_one(sample::resource_types);
    test.severity = pick_one(weighted_severities);
    test.mitre = {std::string(draw_chance(60) ? pick_one(sample::techniques).technique.key : "None")};
    test.permissions = {"Graph:Scope:Policy.Read.All|Graph:Role:Global Reader"};
    test.duration_ms = static_cast<int>(draw_below(draw_chance(90) ? 900 : 20'000));
    test.sentence_count = 6 + static_cast<int>(draw_below(11));
    return test;
  }

  /// Creates a family that passes every check, so that it produces exactly `instance_count` rows.
  TestSpec make_family(std::size_t instance_count) {
    TestSpec test = make_base_test("MT.FAM", sample::products[0]);
    test.id += ".0";
    test.is_family = true;
    for (std::size_t i = 0; i < instance_count; ++i)
      test.instances.push_back({std::format("item-{}-a", i + 1), choose_behavior()});
    return test;
  }

  TestSpec make_test() {
    const bool is_from_benchmark = draw_chance(25);
    const bool is_custom = !is_from_benchmark && draw_chance(8);
    TestSpec test = make_base_test(is_from_benchmark ? "CIS.M365"
                                   : is_custom       ? "ORG"
                                                     : "MT",
                                   draw_chance(45) ? sample::products[0] : pick_one(sample::products));
    test.behavior = choose_behavior();
    test.built_in = !is_custom;
    test.suite = is_from_benchmark ? "CIS" : is_custom ? "Custom" : "Maester";
    if (is_from_benchmark) {
      test.controls = {std::format("{}:1.1.{}", sample::benchmark.key, 1 + draw_below(sample::requirement_count))};
    }
    if (draw_chance(30)) test.licenses = {draw_chance(80) ? "AAD_PREMIUM" : "INTUNE_A"};
    if (draw_chance(20)) test.tags = {draw_chance(90) ? "Hygiene" : "Noisy"};
    if (draw_chance(3)) test.lifecycle = Lifecycle::Preview;
    test.long_running = draw_chance(2);
    if (draw_chance(1)) test.platforms = {"Windows"};
    if (draw_chance(10)) test.parameters = {{"MaxDays"}};
    if (draw_chance(2)) {
      scenario_.config.settings.push_back({.id = test.id, .enabled = false});
    } else if (!test.parameters.empty() && draw_chance(30)) {
      scenario_.config.settings.push_back({.id = test.id, .severity = "Low", .parameters = {{"MaxDays", 180}}});
    }
    return test;
  }

  Scenario scenario_;
};

}  // namespace

Scenario generate_sample_scenario(std::size_t row_count, std::uint64_t seed, SchemaVersion version) {
  return ScenarioSampler(seed).generate(row_count, version);
}

Scenario make_part_scenario(Scenario scenario, std::size_t part_index, std::size_t part_count) {
  Strings& ids = scenario.command.selectors(SelectorName::TestId);
  for (std::size_t i = part_index; i < scenario.tests.size(); i += part_count) ids.push_back(scenario.tests[i].id);
  // With an empty -TestId, the part would run every test.
  if (ids.empty()) ids.emplace_back("NONE.*");
  // Measures.Enabled applies to a whole run, so only a part of its own can show the code MeasureOff.
  if (scenario.version >= SchemaVersion::V2_2 && part_index == 1) scenario.config.measures_enabled = false;
  scenario.executed_at.ticks_since_epoch += static_cast<Ticks>(part_index) * ticks_per_second;
  return scenario;
}

}  // namespace conform
