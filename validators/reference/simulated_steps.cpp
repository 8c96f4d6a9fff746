#include "validators/reference/simulated_steps.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/step_graph.hpp"
#include "validators/model/step_status.hpp"
#include "validators/reference/simulated_row.hpp"
#include "validators/reference/write_steps.hpp"
#include "validators/support/copy_to_arena.hpp"

namespace conform {
namespace {

std::optional<MeasureCode> find_measure_code(const MeasureSpec& spec, const Scenario& scenario) {
  if (!scenario.config.measures_enabled) return MeasureCode::MeasureOff;
  return scenario.command.dry_run ? MeasureCode::NotRead : spec.error;
}

Measure simulate_measure(const MeasureSpec& spec, const Scenario& scenario) {
  const auto configured = scenario.config.minimum_shares.find(spec.key);
  Measure measure{
      .key = std::string_view(spec.key),
      .minimum_share = configured == scenario.config.minimum_shares.end() ? spec.minimum_share : configured->second};
  const std::optional<MeasureCode> code = find_measure_code(spec, scenario);
  if (!code || code == MeasureCode::MeasureError) measure.read_at = Instant{scenario.executed_at.ticks_since_epoch};
  measure.reason = code ? Field(*code) : Presence::Null;
  if (code) return measure;
  measure.count = spec.count;
  measure.total = spec.total;
  measure.object_count = spec.total - spec.count;
  return measure;
}

Goal make_catalog_goal(const GoalSpec& spec, const StepGraph& graph, Arena& arena) {
  std::vector<std::string_view> ids;
  if (const std::optional<std::size_t> goal_index = graph.find_index(spec.step)) {
    StepSet goal_step(graph.get_steps().size());
    goal_step[*goal_index] = true;
    const StepSet prerequisites = find_transitive_prerequisites(graph, goal_step);
    for (std::size_t index = 0; index < prerequisites.size(); ++index) {
      if (prerequisites[index] && index != *goal_index) ids.push_back(*graph.get_steps()[index].id);
    }
    ids.emplace_back(spec.step);
  }
  return {.id = std::string_view(spec.id), .step = std::string_view(spec.step), .steps = copy_to_arena(ids, arena)};
}

StepCatalog make_step_catalog(const SimulatedRun& run, Arena& arena) {
  const Scenario& scenario = run.get_scenario();
  const TenantContext& context = run.get_context();
  StepCatalog catalog;
  for (const StepSpec& spec : scenario.steps) {
    Step& step = catalog.steps.emplace_back(make_view(spec, arena));
    step.measure = spec.measure ? Field(simulate_measure(*spec.measure, scenario)) : Presence::Null;
    catalog.conditions.push_back(get_possible_conditions(step.only_when, context.hybrid_identity, context.licenses)[0]);
  }
  const StepGraph graph(catalog.steps);
  for (const GoalSpec& spec : scenario.goals) catalog.goals.push_back(make_catalog_goal(spec, graph, arena));
  return catalog;
}

std::vector<StepRow> make_simulated_step_rows(const SimulatedRun& run, Arena& arena) {
  std::vector<StepRow> rows;
  for (const SimulatedRow& row : run.get_rows()) {
    const TestSpec& test = *row.test;
    if (test.format != RowFormat::Native || test.steps.empty()) continue;
    rows.push_back(
        {{std::string_view(row.id), row.result, row.reason ? StringField(get_name(*row.reason)) : Presence::Null},
         *make_view(test.steps, arena),
         compute_test_priority({get_effective_severity(run, row), get_user_impact(test), get_implementation_cost(test),
                                *make_view(test.mitre, arena),
                                test.controls.size() + (find_requirement_number(test) ? 1 : 0)})});
  }
  return rows;
}

void write_selected_members(JsonWriter& out, const MemberRewrites& writers,
                            std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    out.write_key(key);
    writers.at(key)();
  }
}

void write_entry_heading(JsonWriter& out, std::string_view id) {
  out.write_member("Id", id);
  out.write_member("Title", std::format("Complete {}", id));
  out.write_member("Summary", "Change the setting, and confirm that it applies to every account.");
}

void write_step_definition(JsonWriter& out, const Step& step) {
  out.write_key("Requires").write_values(step.required);
  out.write_key("RequiresOneOf").write_array([&] {
    for (const StringListField& group : step.required_one_of) out.write_values(group);
  });
  out.write_key("RecommendedFirst").write_values(step.recommended_first);
  out.write_key("Conflicts").write_values(step.conflicts);
  out.write_key("OnlyWhen").write_values(step.only_when);
  out.write_key("Rollout").write_values(std::array{"Start with a pilot group."});
  out.write_key("Sources").write_objects(std::array{"https://learn.microsoft.com/example"}, [&](const char* url) {
    out.write_member("Url", url);
    out.write_member("Mirror", nullptr);
    out.write_member("Maintainer", nullptr);
    out.write_member("Note", "Describes the setting.");
    out.write_member("Reviewed", "2026-10-01");
  });
}

void write_simulated_measure(JsonWriter& out, const Measure& measure) {
  const MemberRewrites writers = make_measure_writers(out, measure);
  out.write_member("Key", *measure.key);
  write_selected_members(out, writers, {"Count", "Total", "Share", "MinimumShare", "Met"});
  out.write_member("ReadAt", measure.read_at.to_optional().transform([](const Instant& instant) {
    return format_instant(instant).substr(0, std::string_view("yyyy-MM-ddTHH:mm:ss").size()) + 'Z';
  }));
  out.write_member("Caveat", nullptr);
  write_selected_members(out, writers, {"ObjectCount"});
  const std::int64_t listed_count = std::clamp<std::int64_t>(*measure.object_count, 0, max_listed_object_count);
  out.write_key("Objects").write_objects(std::views::iota(std::int64_t{0}, listed_count), [&](std::int64_t index) {
    out.write_member("Type", "Device");
    out.write_member("Id", std::format("00000000-0000-4000-8000-d{:011}", index));
    out.write_member("DisplayName", std::format("LAPTOP-{}", index));
  });
  write_selected_members(out, writers, {"ReasonCode"});
}

void write_nullable_object(JsonWriter& out, const FieldState& field, auto write_members) {
  if (field.is_set()) {
    out.write_object(write_members);
  } else {
    out.write_value(nullptr);
  }
}

void write_simulated_step(JsonWriter& out, const Step& step) {
  write_entry_heading(out, *step.id);
  out.write_member("Product", (*step.id).substr(0, (*step.id).find('.')));
  write_selected_members(
      out, make_step_writers(out, step),
      {"Goals", "Status", "Reason", "Readiness", "BlockedBy", "Unconfirmed", "Unlocks", "Rank", "Tests"});
  write_nullable_object(out.write_key("Earlier"), step.earlier, [&] {
    out.write_member("Status", get_name(*step.earlier->status));
    out.write_member("ExecutedAt", format_instant(*step.earlier->executed_at));
    out.write_member("File", *step.earlier->file);
  });
  write_nullable_object(out.write_key("Measure"), step.measure, [&] { write_simulated_measure(out, *step.measure); });
  write_step_definition(out, step);
}

bool is_not_checked(const Step& step) { return step.status.equals(StepStatus::NotChecked); }

}  // namespace

SimulatedSteps::SimulatedSteps(const SimulatedRun& run, std::span<const LastKnownResult> previous_results) {
  if (run.get_scenario().version < SchemaVersion::V2_2) return;
  computed_ = compute_steps(make_step_catalog(run, arena_), make_simulated_step_rows(run, arena_), arena_);
  const LastKnownIndex previous_index = index_last_known(previous_results);
  CaseInsensitiveSet listed_ids;
  for (Step& step : computed_.steps | std::views::filter(is_not_checked)) {
    step.earlier = compute_earlier(step, previous_index).value();
    for (const StepTest& test : step.tests) {
      const auto entry = previous_index.find(*test.id);
      if (entry != previous_index.end() && listed_ids.insert(*test.id).second) last_known_.push_back(*entry->second);
    }
  }
}

void SimulatedSteps::write_last_known(JsonWriter& out) const {
  if (std::ranges::none_of(computed_.steps, is_not_checked)) return;
  out.write_key("LastKnown").write_object([&] {
    for (const LastKnownResult& entry : last_known_) {
      out.write_key(*entry.test.id).write_object([&] {
        out.write_member("Result", get_name(*entry.test.result));
        out.write_member("ReasonCode", to_nullable(*entry.test.reason));
        out.write_member("ExecutedAt", format_instant(*entry.executed_at));
        out.write_member("File", *entry.file);
      });
    }
  });
}

void SimulatedSteps::write_steps_and_goals(JsonWriter& out) const {
  if (computed_.steps.empty()) return;
  out.write_key("Steps").write_objects(computed_.steps, [&](const Step& step) { write_simulated_step(out, step); });
  out.write_key("Goals").write_objects(computed_.goals, [&](const Goal& goal) {
    write_entry_heading(out, *goal.id);
    out.write_member("Step", *goal.step);
    write_selected_members(out, make_goal_writers(out, goal),
                           {"Steps", "Done", "Applicable", "Unknown", "NotChecked", "Status"});
  });
}

void write_step_catalog(JsonWriter& out, const Scenario& scenario) {
  Arena arena;
  out.write_object([&] {
    out.write_key("Steps").write_objects(scenario.steps, [&](const StepSpec& step) {
      write_entry_heading(out, step.id);
      write_step_definition(out, make_view(step, arena));
      write_nullable_object(out.write_key("Measure"), step.measure ? Presence::Set : Presence::Null, [&] {
        out.write_member("Key", step.measure->key);
        out.write_member("MinimumShare", step.measure->minimum_share);
      });
    });
    out.write_key("Goals").write_objects(scenario.goals, [&](const GoalSpec& goal) {
      write_entry_heading(out, goal.id);
      out.write_member("Step", goal.step);
    });
  });
}

}  // namespace conform
