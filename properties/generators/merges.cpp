#include "properties/generators/merges.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "properties/generators/scenarios.hpp"
#include "validators/reference/sample_catalog.hpp"
#include "validators/reference/sample_steps.hpp"
#include "validators/reference/simulated_run.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Assigns each test, or each instance of a family, to exactly one part, or to any number of parts if `allow_overlap`
/// is true.
std::vector<Scenario> split_scenario(const Scenario& unsplit, std::size_t part_count, bool allow_overlap,
                                     RandomSource& random) {
  std::vector<Scenario> parts(part_count, unsplit);
  const auto assign_to_parts = [&](const std::string& id) {
    const std::size_t owner_index = random.draw_below(part_count);
    for (std::size_t i = 0; i < part_count; ++i) {
      if (allow_overlap ? random.draw_chance(55) : i == owner_index)
        parts[i].command.selectors(SelectorName::TestId).push_back(id);
    }
  };
  for (const TestSpec& test : unsplit.tests) {
    if (test.instances.empty() || random.draw_chance(50)) {
      assign_to_parts(test.id);
    } else {
      for (const InstanceSpec& instance : test.instances) assign_to_parts(test.id + '.' + instance.suffix);
    }
  }
  for (Scenario& part : parts) {
    Strings& ids = part.command.selectors(SelectorName::TestId);
    if (ids.empty()) ids.emplace_back("NONE.*");
    part.executed_at.ticks_since_epoch += static_cast<Ticks>(random.draw_below(7200)) * (ticks_per_second + 1);
    part.executed_at.offset_minutes = random.pick_one({0, 0, 660, -300});
    part.has_previous = random.draw_chance(25);
  }
  return parts;
}

/// Randomly alters `part`, as if it had run on another machine or at another time.
void perturb_part(Scenario& part, RandomSource& random) {
  remove_tests(part, [&](const TestSpec&) { return random.draw_chance(15); });
  // Ids that differ only in case exclude the whole case from the algebraic laws, so most parts have none.
  const bool changes_case = random.draw_chance(8);
  for (TestSpec& test : part.tests) {
    const auto randomize_behavior = [&](TestBehavior& behavior) {
      if (random.draw_chance(50))
        behavior = random.pick_one({TestBehavior::Passes, TestBehavior::Fails, TestBehavior::Throws,
                                    TestBehavior::Skips, TestBehavior::InvestigatesTrue});
    };
    randomize_behavior(test.behavior);
    for (InstanceSpec& instance : test.instances) randomize_behavior(instance.behavior);
    if (test.format == RowFormat::Native && random.draw_chance(12))
      test.source_behavior = random.pick_one({SourceBehavior::Throws, SourceBehavior::Skips});
    test.duration_ms += static_cast<int>(random.draw_below(500));
    if (changes_case && random.draw_chance(30)) test.id = fold_case(test.id);
  }
  if (random.draw_chance(30)) part.context.connected_services.emplace_back("Teams");
  if (random.draw_chance(15)) part.context.platform = "Windows";
  if (random.draw_chance(5)) part.context.tenant_id.back() = '2';
  if (random.draw_chance(15)) part.config.run_id.clear();
  if (part.version < SchemaVersion::V2_2) return;
  if (random.draw_chance(30))
    part.context.hybrid_identity = random.pick_one<std::optional<bool>>({true, false, std::nullopt});
  for (StepSpec& step : part.steps) {
    if (!step.measure) continue;
    step.measure->count =
        static_cast<std::int64_t>(random.draw_below(static_cast<std::size_t>(step.measure->total) + 1));
    if (random.draw_chance(40))
      step.measure->error = random.pick_one({MeasureCode::PermissionNotGranted, MeasureCode::MeasureError});
  }
}

CaseSpec make_merge(std::vector<Scenario> parts) { return {Operation::Merge, std::move(parts)}; }

/// Returns a copy of `run` whose command line selects only `ids`.
Scenario select_ids(Scenario run, Strings ids) {
  run.command.selectors(SelectorName::TestId) = std::move(ids);
  return run;
}

Scenario select_nothing(Scenario run) { return select_ids(std::move(run), {"NONE.*"}); }

Scenario make_run_of(std::vector<TestSpec> tests) {
  Scenario run = make_base_scenario();
  run.tests = std::move(tests);
  return run;
}

/// Merges each kind of row with a part that did not run it, in both orders. A row that can fail the run has a merge of
/// its own, because all rows share one Result.
void add_row_kind_merges(std::vector<CaseSpec>& specs) {
  const auto add_both_orders = [&](Scenario run) {
    if (run.tests.empty()) return;
    specs.push_back(make_merge({select_nothing(run), run}));
    run.config.errors_as_failures = true;
    specs.push_back(make_merge({run, select_nothing(run)}));
  };
  for (const Scenario& run : make_systematic_runs()) {
    Strings failing_ids;
    for (const SimulatedRun simulated(run); const SimulatedRow& row : simulated.get_rows()) {
      if (row.result == Outcome::Failed || row.result == Outcome::Error) failing_ids.push_back(row.test->id);
    }
    Scenario passing_run = run;
    remove_tests(passing_run, [&](const TestSpec& test) { return std::ranges::contains(failing_ids, test.id); });
    add_both_orders(passing_run);
    for (const std::string& id : failing_ids) {
      Scenario failing_run = run;
      remove_tests(failing_run, [&](const TestSpec& test) { return test.id != id; });
      add_both_orders(failing_run);
    }
  }
}

/// Returns parts with one test for each combination of `states` across them. A state edits a passing test, and one more
/// state omits the test from its part.
CaseSpec make_state_matrix(std::size_t part_count, std::span<const ScenarioEdit> states) {
  CaseSpec spec = make_merge(std::vector(part_count, make_base_scenario()));
  const std::size_t radix = states.size() + 1;
  std::size_t combination_count = 1;
  for (std::size_t i = 0; i < part_count; ++i) combination_count *= radix;
  for (std::size_t combination = 0; combination < combination_count; ++combination) {
    for (std::size_t i = 0, digits = combination; i < part_count; ++i, digits /= radix) {
      if (digits % radix == states.size()) continue;
      Scenario& part = spec.scenarios[i];
      part.tests.push_back({.id = std::format("ORG.{}", combination), .title = std::format("Part {}", i + 1)});
      states[digits % radix](part, part.tests.back());
    }
  }
  spec.sends_follow_ups = true;
  return spec;
}

/// Covers each combination of outcomes that parts can have for one test, and for one family.
void add_overlap_merges(std::vector<CaseSpec>& specs) {
  const auto behave = [](TestBehavior behavior) -> ScenarioEdit {
    return [=](Scenario&, TestSpec& test) { test.behavior = behavior; };
  };
  const auto exclude = [](Scenario& part, TestSpec& test) {
    part.command.selectors(SelectorName::ExcludeTestId).push_back(test.id);
  };
  const auto run_family = [](SourceBehavior source, const Strings& excluded_suffixes) -> ScenarioEdit {
    return [=](Scenario& part, TestSpec& test) {
      test.is_family = true;
      test.source_behavior = source;
      test.instances = {{"a"}, {"b", TestBehavior::Skips}};
      for (const std::string& suffix : excluded_suffixes)
        part.command.selectors(SelectorName::ExcludeTestId).push_back(test.id + suffix);
    };
  };
  using enum TestBehavior;
  const std::vector<ScenarioEdit> test_states{exclude,        behave(Passes), behave(Skips),
                                              behave(Throws), behave(Fails),  behave(InvestigatesTrue)};
  specs.push_back(make_state_matrix(2, test_states));
  specs.push_back(make_state_matrix(3, std::span(test_states).first(3)));
  constexpr SourceBehavior lists = SourceBehavior::ListsInstances;
  specs.push_back(make_state_matrix(
      2,
      std::array{run_family(lists, {""}), run_family(lists, {}), run_family(lists, {".a"}), run_family(lists, {".b"}),
                 run_family(SourceBehavior::Throws, {}), run_family(SourceBehavior::Skips, {})}));

  const Scenario shared_prefix =
      make_run_of({{.id = "ORG.1", .title = "A family", .is_family = true, .instances = {{"a"}, {"b"}}},
                   {"ORG.12", "A check"},
                   {"ORG.1.1", "A check"}});
  specs.push_back(make_merge({select_ids(shared_prefix, {"ORG.12"}), select_ids(shared_prefix, {"ORG.1.a"})}));
  specs.push_back(make_merge({select_ids(shared_prefix, {"ORG.1.1"}), select_nothing(shared_prefix)}));
}

/// Covers the members outside Tests: parts that differ in each of them, a single part, a split run and dry runs.
void add_envelope_merges(std::vector<CaseSpec>& specs) {
  const Scenario plain = make_run_of({{"ORG.1", "A check"}});
  Scenario detailed = make_run_of({{.id = "ORG.2",
                                    .title = "A check",
                                    .product = "entra",
                                    .feature = "conditional-access",
                                    .area = "devices",
                                    .mitre = {"T1110"},
                                    .controls = {std::format("{}:1.1.1", sample::benchmark.key)},
                                    .diagnostics = {"WARNING: The list was truncated."},
                                    .has_unknown_member = true},
                                   {.id = "ORG.3", .title = "A check", .pack = "example.ready"}});
  detailed.packs = {{"example.ready"}};
  detailed.has_previous = detailed.is_late_build = true;
  detailed.config.run_id = "nightly-7";
  detailed.context.connected_services.emplace_back("Teams");
  detailed.executed_at = {plain.executed_at.ticks_since_epoch + 60 * ticks_per_second, 660};
  specs.push_back(make_merge({plain, detailed}));
  specs.push_back(make_merge({detailed, plain}));
  specs.push_back(make_merge({detailed}));
  const Scenario unsplit = make_run_of({{"ORG.1", "A check"}, {"ORG.2", "A check"}, {"ORG.3", "A check"}});
  CaseSpec& split = specs.emplace_back(
      CaseSpec{.operation = Operation::Merge, .unsplit_scenario = unsplit, .sends_follow_ups = true});
  for (const TestSpec& test : unsplit.tests) split.scenarios.push_back(select_ids(unsplit, {test.id}));
  Scenario dry_run = plain;
  dry_run.command.dry_run = true;
  specs.push_back(make_merge({dry_run, dry_run}));
}

/// Covers each combination of RunId or CatalogVersion across three parts.
void add_compatibility_merges(std::vector<CaseSpec>& specs) {
  const CaseSpec compatible = make_merge(std::vector(3, make_run_of({{"ORG.1", "A check"}})));
  for (std::size_t combination = 0; combination < 27; ++combination) {
    CaseSpec run_id_spec = compatible;
    CaseSpec version_spec = compatible;
    for (std::size_t part = 0, digits = combination; part < 3; ++part, digits /= 3) {
      run_id_spec.scenarios[part].config.run_id = std::array{"", "nightly-7", "nightly-70"}[digits % 3];
      version_spec.scenarios[part].catalog_version = std::array{"3.0.1", "3.0.10", "3.1.1"}[digits % 3];
    }
    specs.push_back(std::move(run_id_spec));
    // The versions are interchangeable, so the first part needs only one of them.
    if (combination % 3 == 0) specs.push_back(std::move(version_spec));
  }
}

/// Covers steps that change with the merged rows, measures that the parts read differently, and Earlier.
void add_step_merges(std::vector<CaseSpec>& specs) {
  Scenario run = make_base_scenario();
  for (std::size_t i = 0; i < 24; ++i) {
    using enum TestBehavior;
    run.tests.push_back({.id = std::format("ORG.{}", i + 1),
                         .title = "A check",
                         .behavior = std::array{Passes, Fails, Passes, Skips, Passes, DoesNotApply, Passes}[i % 7]});
  }
  add_sample_steps(run);
  specs.push_back(make_merge({select_nothing(run), run}));
  Scenario unread = select_ids(run, {"*1", "*3", "*5"});
  Scenario changed = select_ids(run, {"*2", "*4"});
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    if (!run.steps[i].measure) continue;
    unread.steps[i].measure->error = MeasureCode::PermissionNotGranted;
    changed.steps[i].measure->count /= 2;
  }
  changed.context.hybrid_identity = !run.context.hybrid_identity.value_or(false);
  changed.has_previous = true;
  // The first test brings steps into scope whose own tests run in no part, so they keep their Earlier.
  Scenario with_earlier = select_ids(run, {"ORG.1"});
  with_earlier.has_previous = true;
  specs.push_back(make_merge({select_ids(run, {"ORG.2"}), with_earlier}));
  specs.push_back(make_merge({unread, changed}));
  specs.push_back(make_merge({changed, unread}));
  specs.push_back(make_merge({unread, run, changed}));
  specs.back().sends_follow_ups = true;
}

}  // namespace

std::vector<CaseSpec> make_systematic_merges(SchemaVersion version) {
  std::vector<CaseSpec> specs;
  add_envelope_merges(specs);
  add_row_kind_merges(specs);
  add_overlap_merges(specs);
  add_compatibility_merges(specs);
  if (version >= SchemaVersion::V2_2) add_step_merges(specs);
  return specs;
}

std::vector<CaseSpec> make_large_merges() {
  std::vector<CaseSpec> specs;
  Scenario small_run = make_base_scenario();
  for (std::size_t i = 0; i < 24; ++i) small_run.tests.push_back({std::format("ORG.{}", i + 1), "A check"});
  CaseSpec& many_parts = specs.emplace_back(CaseSpec{.operation = Operation::Merge, .unsplit_scenario = small_run});
  for (const TestSpec& test : small_run.tests) many_parts.scenarios.push_back(select_ids(small_run, {test.id}));
  for (const Scenario& run : make_large_runs()) {
    // The second part runs the tests that the first does not.
    CaseSpec& spec = specs.emplace_back(make_merge({run, select_ids(run, {"*3"})}));
    spec.scenarios[0].command.selectors(SelectorName::ExcludeTestId) = {"*3"};
  }
  return specs;
}

CaseSpec make_random_merge(SchemaVersion version, RandomSource& random) {
  Scenario unsplit = make_random_run(random);
  unsplit.command.dry_run = random.draw_chance(3);
  if (random.draw_chance(40) && version >= SchemaVersion::V2_2) add_sample_steps(unsplit);
  const std::size_t part_count = random.pick_one({1, 2, 2, 2, 3, 3, 3, 4, 5, 6});
  const bool allow_overlap = random.draw_chance(70);
  CaseSpec spec{Operation::Merge, split_scenario(unsplit, part_count, allow_overlap, random)};
  spec.sends_follow_ups = true;
  if (!allow_overlap) {
    spec.unsplit_scenario = unsplit;
    return spec;
  }
  for (Scenario& part : spec.scenarios) perturb_part(part, random);
  if (random.draw_chance(8)) spec.scenarios[random.draw_below(part_count)].catalog_version = "3.0.1";
  if (random.draw_chance(8)) spec.scenarios[random.draw_below(part_count)].config.run_id = "nightly-70";
  return spec;
}

}  // namespace conform
