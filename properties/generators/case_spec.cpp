#include "properties/generators/case_spec.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "properties/generators/merges.hpp"
#include "properties/generators/scenarios.hpp"
#include "validators/reference/sample_steps.hpp"
#include "validators/reference/simulated_result.hpp"
#include "validators/reference/simulated_run.hpp"
#include "validators/reference/simulated_steps.hpp"

namespace conform {
namespace {

std::string serialize_result_line(Scenario scenario) {
  // Without Pester, a deselected Pester test has no row, so `check` warns that Selection.UnknownIds lacks its ID.
  if (!scenario.pester_installed) {
    Strings row_ids;
    for (const SimulatedRun run(scenario); const SimulatedRow& row : run.get_rows()) row_ids.push_back(row.test->id);
    std::erase_if(scenario.tests, [&](const TestSpec& test) {
      return test.format == RowFormat::Pester && !std::ranges::contains(row_ids, test.id);
    });
  }
  return to_json_line([&](JsonWriter& out) { write_result(out, scenario); });
}

XmlRequest make_xml_request(const Scenario& scenario, XmlDialect dialect) {
  XmlRequest request{serialize_result_line(scenario), dialect, scenario.config.errors_as_failures};
  const SimulatedRun run(scenario);
  for (const SimulatedRow& row : run.get_rows()) {
    if (row.test->format != RowFormat::Native) continue;
    if (row.behavior == TestBehavior::Passes || row.behavior == TestBehavior::InvestigatesTrue)
      request.return_values[row.id] = true;
    if (row.behavior == TestBehavior::Fails || row.behavior == TestBehavior::InvestigatesFalse)
      request.return_values[row.id] = false;
  }
  return request;
}

MergeRequest make_merge_request(const std::vector<Scenario>& parts) {
  MergeRequest request;
  for (const Scenario& part : parts) request.parts.push_back(serialize_result_line(part));
  if (parts[0].version >= SchemaVersion::V2_2)
    request.step_catalog = to_json_line([&](JsonWriter& out) { write_step_catalog(out, parts[0]); });
  return request;
}

/// Selects a sequence of random numbers that depends only on the arguments.
RandomSource make_random_source(std::uint64_t seed, Operation operation, std::size_t index, bool is_systematic) {
  return RandomSource(RapidCheckEngine{rc::Random({seed, get_index(operation), index, is_systematic ? 1U : 0U})});
}

void add_plans(std::vector<Scenario> plans, std::vector<CaseSpec>& specs) {
  for (Scenario& plan : plans) specs.push_back({Operation::Plan, {std::move(plan)}});
}

void add_both_dialects(const Scenario& run, std::vector<CaseSpec>& specs) {
  for (const XmlDialect dialect : {XmlDialect::NUnit, XmlDialect::JUnit})
    specs.push_back({Operation::Xml, {run}, {}, dialect});
}

}  // namespace

Case build_case(const CaseSpec& spec) {
  Case test_case{.unsplit_result = spec.unsplit_scenario ? serialize_result_line(*spec.unsplit_scenario) : "",
                 .sends_follow_ups = spec.sends_follow_ups};
  if (spec.operation == Operation::Merge) test_case.request = make_merge_request(spec.scenarios);
  if (spec.operation == Operation::Xml) test_case.request = make_xml_request(spec.scenarios[0], spec.dialect);
  if (spec.operation == Operation::Plan) test_case.request = spec.scenarios[0];
  return test_case;
}

std::vector<CaseSpec> make_systematic_specs(std::uint64_t seed, Operation operation, SchemaVersion version) {
  if (operation == Operation::Merge) return make_systematic_merges(version);
  std::vector<CaseSpec> specs;
  if (operation == Operation::Plan) {
    RandomSource random = make_random_source(seed, operation, 0, true);
    add_plans(make_systematic_plans(random), specs);
    if (version >= SchemaVersion::V2_2) add_plans(make_step_plans(), specs);
    return specs;
  }
  for (Scenario& run : make_systematic_runs()) {
    for (const bool errors_as_failures : {false, true}) {
      run.config.errors_as_failures = errors_as_failures;
      add_both_dialects(run, specs);
    }
  }
  return specs;
}

std::vector<CaseSpec> make_large_specs(Operation operation) {
  if (operation == Operation::Merge) return make_large_merges();
  std::vector<CaseSpec> specs;
  if (operation == Operation::Plan) {
    add_plans(make_large_plans(), specs);
  } else {
    for (const Scenario& run : make_large_runs()) add_both_dialects(run, specs);
  }
  return specs;
}

CaseSpec make_random_spec(std::uint64_t seed, Operation operation, SchemaVersion version, std::size_t index) {
  RandomSource random = make_random_source(seed, operation, index, false);
  if (operation == Operation::Merge) return make_random_merge(version, random);
  const bool has_steps = random.draw_chance(30) && version >= SchemaVersion::V2_2;
  if (operation == Operation::Xml) {
    Scenario run = make_random_run(random);
    if (has_steps) add_sample_steps(run);
    return {operation, {std::move(run)}, {}, random.pick_one({XmlDialect::NUnit, XmlDialect::JUnit})};
  }
  const std::size_t test_count = draw_test_count(random);
  Scenario plan = make_random_plan(random, test_count);
  plan.config.omits_defaults = random.draw_chance(50);
  if (has_steps) add_random_steps(plan, random);
  // The follow-up requests of a plan are three more dry runs.
  return {.operation = operation, .scenarios = {std::move(plan)}, .sends_follow_ups = index % 5 == 0};
}

}  // namespace conform
