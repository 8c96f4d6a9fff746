#include "validators/reference/simulated_result.hpp"

#include <array>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/run_options.hpp"
#include "validators/model/schema_version.hpp"
#include "validators/reference/simulated_catalogs.hpp"
#include "validators/reference/simulated_config.hpp"
#include "validators/reference/simulated_row.hpp"
#include "validators/reference/simulated_steps.hpp"
#include "validators/reference/write_counters.hpp"

namespace conform {
namespace {

void write_summary(JsonWriter& out, const SimulatedRun& run) {
  OutcomeCounts counts;
  // Start with a small engine overhead, which also prevents trailing zeros in the fractional seconds.
  Ticks total_duration = 1237;
  for (const SimulatedRow& row : run.get_rows()) {
    ++counts[row.result];
    total_duration += get_row_duration(row);
  }
  out.write_member("Result", get_name(run.compute_outcome()));
  write_counters(out, counts);
  out.write_member("ExecutedAt", format_instant(run.get_scenario().executed_at));
  out.write_member("TotalDuration", format_duration({total_duration, 7}));
  out.write_member("UserDuration", format_duration({total_duration, 7}));
  out.write_member("DiscoveryDuration", format_duration({}));
  out.write_member("FrameworkDuration", format_duration({}));
}

void write_environment_info(JsonWriter& out, const SimulatedRun& run) {
  const Scenario& scenario = run.get_scenario();
  out.write_member("TenantId", scenario.context.tenant_id);
  out.write_member("TenantName", "Example");
  out.write_member("TenantLogos", nullptr);
  out.write_member("Account", nullptr);
  out.write_member("CurrentVersion", scenario.catalog_version);
  out.write_member("LatestVersion", "Unknown");
  out.write_key("SystemInfo").write_object([&] {
    out.write_member("MachineName", "agent-1");
    out.write_member("OSPlatform", scenario.context.platform);
  });
  out.write_key("PowerShellInfo").write_object([&] {
    out.write_member("Version", "7.6.0");
    out.write_member("Edition", "Core");
  });
  out.write_key("LoadedModules").write_objects(std::array{"Maester"}, [&](const char* name) {
    out.write_member("Name", name);
    out.write_member("Version", scenario.catalog_version);
  });
  out.write_member("InvokeCommand", format_invocation(scenario.command));
  out.write_key("MgContext").write_object([&] {
    out.write_member("TenantId", scenario.context.tenant_id);
    out.write_member("AuthType", "AppOnly");
  });
  out.write_key("PesterConfig");
  if (run.has_pester_run()) {
    out.write_object([&] { out.write_key("Run").write_object([&] { out.write_member("PassThru", true); }); });
  } else {
    out.write_value(nullptr);
  }
}

void write_run_selection(JsonWriter& out, const SimulatedRun& run) {
  out.write_member("BuiltIn", "All");
  out.write_key("UnknownIds").write_values(run.find_unknown_ids());
  out.write_key("Superseded").write_values(Strings());
  out.write_key("IncludeTag")
      .write_values(get_effective_values(SelectorName::Tag, run.get_config(), run.get_scenario().command));
  out.write_key("ExcludeTag").write_values(run.get_planner().get_exclude_tags());
  out.write_member("DryRun", run.get_scenario().command.dry_run);
}

constexpr std::string_view previous_file_name = "TestResults-earlier.json";

Instant get_previous_time(const Scenario& scenario) {
  return {scenario.executed_at.ticks_since_epoch - ticks_per_second * 24 * 3600, scenario.executed_at.offset_minutes};
}

std::vector<LastKnownResult> simulate_previous_results(const Scenario& scenario) {
  std::vector<LastKnownResult> results;
  if (!scenario.has_previous) return results;
  CaseInsensitiveSet ids;
  for (const TestSpec& test : scenario.tests) {
    if (!ids.insert(test.id).second) continue;
    results.push_back({{std::string_view(test.id), Outcome::Passed, Presence::Null},
                       get_previous_time(scenario),
                       previous_file_name});
  }
  return results;
}

void write_previous(JsonWriter& out, const Scenario& scenario, std::span<const LastKnownResult> results) {
  const Instant previous_time = get_previous_time(scenario);
  out.write_member("ExecutedAt", format_instant(previous_time));
  out.write_member("File", previous_file_name);
  out.write_key("Results").write_object([&] {
    for (const LastKnownResult& entry : results) out.write_member(*entry.test.id, get_name(*entry.test.result));
  });
  out.write_key("History").write_objects(std::array{previous_time}, [&](const Instant& instant) {
    out.write_member("ExecutedAt", format_instant(instant));
    out.write_member("Total", results.size());
    for (const Outcome outcome : counted_outcomes)
      out.write_member(get_name(outcome), outcome == Outcome::Passed ? results.size() : 0);
  });
}

}  // namespace

void write_result(JsonWriter& out, const Scenario& scenario) {
  const SimulatedRun run(scenario);
  out.write_object([&] {
    write_summary(out, run);
    write_environment_info(out, run);
    write_effective_config(out.write_key("MaesterConfig"), run);
    out.write_member("SchemaVersion", get_name(scenario.version));
    out.write_member("CatalogVersion", scenario.catalog_version);
    write_context(out.write_key("TenantContext"), scenario.context, scenario.version);
    write_taxonomy(out.write_key("Taxonomy"), run);
    write_metadata(out.write_key("RunMetadata"), scenario.config);
    out.write_key("Selection").write_object([&] { write_run_selection(out, run); });
    write_frameworks(out.write_key("Frameworks"), run);
    BlockList blocks;
    out.write_key("Tests").write_objects(run.get_rows(), [&](const SimulatedRow& row) {
      write_row(out, run, row, &row - run.get_rows().data());
      blocks.add(get_block_name(*row.test), row.result, std::ranges::to<std::vector<std::string_view>>(row.test->tags));
    });
    blocks.write(out.write_key("Blocks"));
    out.write_member("EndOfJson", "EndOfJson");
    write_packs(out, run);
    const std::vector<LastKnownResult> previous_results = simulate_previous_results(scenario);
    const SimulatedSteps steps(run, previous_results);
    if (scenario.has_previous) {
      out.write_key("Previous").write_object([&] {
        write_previous(out, scenario, previous_results);
        steps.write_last_known(out);
      });
    }
    steps.write_steps_and_goals(out);
    out.write_key("OutputFiles").write_object([&] {
      out.write_member("OutputJsonFile", "./test-results/TestResults.json");
    });
  });
}

std::string serialize_result(const Scenario& scenario) {
  return to_json_string([&](JsonWriter& out) { write_result(out, scenario); });
}

}  // namespace conform
