#include "validators/reference/merged_steps.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/step_graph.hpp"
#include "validators/model/step_status.hpp"
#include "validators/reference/write_steps.hpp"
#include "validators/support/copy_to_arena.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// An item of a part's Steps.
struct PartStep {
  const Step* record;
  JsonValue json;
  const Config* config;
};

/// Returns the entry of Measures.MinimumShare for `key`, if `config` has one.
std::optional<std::int64_t> find_configured_share(const Config& config, std::string_view key) {
  for (const MinimumShareOverride& entry : config.minimum_shares) {
    if (equals_ignore_case(entry.key, key) && entry.share.is_set()) return *entry.share;
  }
  return std::nullopt;
}

/// Writes the value at `pointer` in the item `source`, or `fallback` if there is none.
void copy_step_value(JsonWriter& out, const PartStep* source, std::string_view pointer, std::string_view fallback) {
  if (JsonValue value; source != nullptr && source->json.at_pointer(pointer).get(value) == simdjson::SUCCESS) {
    write_json_value(out, value);
  } else {
    out.write_raw(fallback);
  }
}

class StepMerger {
 public:
  explicit StepMerger(LoadedParts parts) : first_part_(parts[0]->result) {
    for (const LoadedResult* part : parts) {
      for (const auto& [step, json] : std::views::zip(*part->result.steps, get_array_items(part->envelope, "/Steps")))
        add_step({&step, json, &*part->result.config});
    }
    for (Step& step : catalog_.steps) {
      catalog_.conditions.push_back(merge_condition(step));
      if (step.measure.is_set()) step.measure = merge_measure(step);
    }
    merge_goals(parts);
  }

  void write(JsonWriter& out, std::span<const StepRow> rows) {
    const ComputedSteps computed = compute_steps(catalog_, add_tests_without_rows(rows), arena_);
    if (computed.steps.empty()) return;
    out.write_key("Steps").write_array([&] {
      for (const Step& step : computed.steps) write_step(out, step);
    });
    out.write_key("Goals").write_array([&] {
      for (const Goal& goal : computed.goals)
        write_rewritten_value(out, goal_sources_.at(*goal.id), make_goal_writers(out, goal));
    });
  }

 private:
  void add_step(const PartStep& source) {
    std::vector<PartStep>& sources = step_sources_[*source.record->id];
    if (sources.empty()) catalog_.steps.push_back(*source.record);
    sources.push_back(source);
    const Field<Measure>& measure = source.record->measure;
    if (!measure.is_set()) return;
    PartStep& reading = readings_.try_emplace(*measure->key, source).first.value();
    if (measure->reason.is_null() && !reading.record->measure->reason.is_null()) reading = source;
  }

  /// Evaluates OnlyWhen in the first part's tenant context. If that needs Maester's license table, a part decides.
  Tribool merge_condition(const Step& step) const {
    const TenantContext& context = first_part_.context;
    const std::vector<Tribool> values =
        get_possible_conditions(step.only_when, context.hybrid_identity, context.licenses);
    for (const PartStep& source : step_sources_.at(*step.id)) {
      if (const Tribool value = get_recorded_condition(*source.record); std::ranges::contains(values, value))
        return value;
    }
    return values.back();
  }

  /// Returns the item from which the merge takes the figures of `measure`, or nullptr if measures are disabled.
  const PartStep* find_reading(const Measure& measure) const {
    return first_part_.config->measures_enabled == Tribool::False ? nullptr : &readings_.at(*measure.key);
  }

  Measure merge_measure(const Step& step) const {
    const PartStep* reading = find_reading(*step.measure);
    Measure measure = reading != nullptr ? *reading->record->measure : Measure{.reason = MeasureCode::MeasureOff};
    measure.key = step.measure->key;
    // Only a part that does not configure the share shows the catalog's value.
    const std::vector<PartStep>& sources = step_sources_.at(*step.id);
    const auto unconfigured = std::ranges::find_if(sources, [&](const PartStep& source) {
      return source.record->measure.is_set() && !find_configured_share(*source.config, *measure.key);
    });
    const Step& definition = unconfigured == sources.end() ? step : *unconfigured->record;
    measure.minimum_share =
        find_configured_share(*first_part_.config, *measure.key).value_or(*definition.measure->minimum_share);
    return measure;
  }

  /// A part lists only the steps of a goal that are in its own scope.
  void merge_goals(LoadedParts parts) {
    CaseInsensitiveMap<std::vector<std::string_view>> step_ids;
    for (const LoadedResult* part : parts) {
      for (const auto& [goal, json] : std::views::zip(*part->result.goals, get_array_items(part->envelope, "/Goals"))) {
        if (goal_sources_.try_emplace(*goal.id, json).second) catalog_.goals.push_back(goal);
        step_ids[*goal.id].append_range(goal.steps);
      }
    }
    for (Goal& goal : catalog_.goals) {
      remove_repeated_ids(step_ids[*goal.id]);
      goal.steps = copy_to_arena(step_ids[*goal.id], arena_);
    }
  }

  /// Appends the NotInRun entries of the parts, except for the tests that have a row or an instance in `rows`.
  std::vector<StepRow> add_tests_without_rows(std::span<const StepRow> rows) {
    std::vector<StepRow> extended(std::from_range, rows);
    CaseInsensitiveSet ids_with_rows;
    for (const StepRow& row : rows) ids_with_rows.insert({*row.test.id, row.parent_id});
    for (const auto& [id, sources] : step_sources_) {
      const StringSpan steps(arena_.copy_value(id), 1);
      for (const PartStep& source : sources) {
        for (const StepTest& test : source.record->tests) {
          if (test.reason.equals(not_in_run_code) && !ids_with_rows.contains(*test.id))
            extended.push_back({test, steps});
        }
      }
    }
    return extended;
  }

  void write_step(JsonWriter& out, const Step& step) const {
    const std::vector<PartStep>& sources = step_sources_.at(*step.id);
    MemberRewrites rewrites = make_step_writers(out, step);
    rewrites["Earlier"] = [&] {
      const auto source =
          std::ranges::find_if(sources, [](const PartStep& item) { return item.record->earlier.is_set(); });
      const bool has_earlier = step.status.equals(StepStatus::NotChecked) && source != sources.end();
      copy_step_value(out, has_earlier ? &*source : nullptr, "/Earlier", "null");
    };
    if (step.measure.is_set()) {
      rewrites["Measure"] = [&] {
        MemberRewrites measure_rewrites = make_measure_writers(out, *step.measure);
        const PartStep* reading = find_reading(*step.measure);
        measure_rewrites["ReadAt"] = [&] { copy_step_value(out, reading, "/Measure/ReadAt", "null"); };
        measure_rewrites["Objects"] = [&] { copy_step_value(out, reading, "/Measure/Objects", "[]"); };
        write_rewritten_value(out, *find_member(sources[0].json, "Measure"), measure_rewrites);
      };
    }
    write_rewritten_value(out, sources[0].json, rewrites);
  }

  const Result& first_part_;
  Arena arena_;
  StepCatalog catalog_;
  /// The items of all parts for each step Id, in the order of the parts.
  CaseInsensitiveMap<std::vector<PartStep>> step_sources_;
  CaseInsensitiveMap<JsonValue> goal_sources_;
  /// For each measure key, the first item that read it, or else the first that lists it.
  CaseInsensitiveMap<PartStep> readings_;
};

}  // namespace

void write_merged_steps(JsonWriter& out, LoadedParts parts, std::span<const StepRow> rows) {
  StepMerger(parts).write(out, rows);
}

StepRow read_step_row(const LoadedResult& loaded, std::size_t index, FragmentParser& parser) {
  const Row& row = loaded.result.rows[index];
  StepRow step_row{.test = make_step_test(row), .steps = *row.steps, .parent_id = *row.parent_id};
  if (!row.result.equals(Outcome::Failed) || !row.steps.is_non_empty()) return step_row;
  const JsonValue json = loaded.parse_row(parser, index);
  step_row.priority =
      compute_test_priority({row.severity.is_non_empty() ? *row.severity : *row.detail->severity,
                             get_string_member(json, "UserImpact"), get_string_member(json, "ImplementationCost"),
                             *row.mitre, row.controls.size() + (row.benchmark.is_set() ? 1 : 0)});
  return step_row;
}

}  // namespace conform
