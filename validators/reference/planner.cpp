#include "validators/reference/planner.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/model/run_options.hpp"
#include "validators/model/step_graph.hpp"
#include "validators/support/copy_to_arena.hpp"

namespace conform {
namespace {

StringField make_view(const std::string& text) {
  return text.empty() ? StringField(Presence::Null) : StringField(text);
}

Field<ReasonCode> make_view(std::optional<ReasonCode> code) { return code ? Field(*code) : Presence::Null; }

std::span<const ParameterValue> make_view(const ParameterValues& parameters, Arena& arena) {
  std::vector<ParameterValue> values;
  for (const auto& [name, value] : parameters) {
    const auto* number = std::get_if<std::int64_t>(&value);
    values.push_back({name, number == nullptr ? Field<std::int64_t>() : *number, number == nullptr});
  }
  return copy_to_arena(values, arena);
}

Setting make_view(const SettingSpec& setting, Arena& arena) {
  const Enablement enabled = !setting.enabled ? Enablement::Unset : *setting.enabled ? Enablement::On : Enablement::Off;
  return {.id = make_view(setting.id),
          .severity = make_view(setting.severity),
          .parameters = make_view(setting.parameters, arena),
          .enabled = enabled};
}

const ParameterValue* find_value(std::span<const ParameterValue> values, std::string_view name) {
  const auto found =
      std::ranges::find_if(values, [&](const ParameterValue& value) { return equals_ignore_case(value.name, name); });
  return found == values.end() ? nullptr : &*found;
}

bool is_valid_value(const ParameterSpec& declared, const ParameterValue& value) {
  if (!declared.is_integer) return value.is_string;
  return value.integer_value.is_set() && *value.integer_value >= declared.minimum &&
         *value.integer_value <= declared.maximum;
}

}  // namespace

StringListField make_view(const Strings& strings, Arena& arena) {
  return copy_to_arena(std::ranges::to<std::vector<std::string_view>>(strings), arena);
}

std::optional<ReasonCode> get_pack_reason_code(PackStatus status) {
  for (const ReasonCode code : get_enum_values<ReasonCode>()) {
    if (get_reason_info(code).pack_status == status) return code;
  }
  return std::nullopt;
}

Config make_view(const ConfigSpec& config, Arena& arena) {
  Config view{.default_action = std::string_view(config.skips_unlisted ? "Skip" : "Run"),
              .include_preview = to_tribool(config.include_preview),
              .include_long_running = to_tribool(config.include_long_running),
              .enforce = config.enforce,
              .errors_as_failures = to_tribool(config.errors_as_failures),
              .include_prerequisites = to_tribool(config.include_prerequisites)};
  for (const SelectorName name : get_enum_values<SelectorName>())
    view.selectors(name) = make_view(config.selectors(name), arena);
  std::vector<Setting> settings;
  settings.reserve(config.settings.size());
  for (const SettingSpec& setting : config.settings) settings.push_back(make_view(setting, arena));
  view.settings = copy_to_arena(settings, arena);
  return view;
}

TenantContext make_view(const ContextSpec& context, Arena& arena) {
  std::vector<ServiceState> services;
  for (const std::string_view name : get_registry_services())
    services.push_back({name, to_tribool(contains(context.connected_services, name))});
  return {.tenant_id = make_view(context.tenant_id),
          .tenant_type = make_view(context.tenant_type),
          .cloud = make_view(context.cloud),
          .platform = make_view(context.platform),
          .services = copy_to_arena(services, arena),
          .licenses = {context.licenses.has_value(),
                       context.licenses ? make_view(*context.licenses, arena) : StringListField(StringSpan()),
                       StringSpan(), StringSpan()},
          .hybrid_identity = context.hybrid_identity ? Field(*context.hybrid_identity) : Presence::Null};
}

Step make_view(const StepSpec& step, Arena& arena) {
  std::vector<StringListField> groups;
  groups.reserve(step.required_one_of.size());
  for (const Strings& group : step.required_one_of) groups.push_back(make_view(group, arena));
  return {.id = make_view(step.id),
          .required = make_view(step.required, arena),
          .required_one_of = copy_to_arena(groups, arena),
          .recommended_first = make_view(step.recommended_first, arena),
          .conflicts = make_view(step.conflicts, arena),
          .only_when = make_view(step.only_when, arena)};
}

Planner::Planner(const Scenario& scenario, const Invocation& command)
    : config_(make_view(scenario.config, arena_)),
      run_(compute_run_facts(config_, command, make_view(scenario.context, arena_))),
      global_settings_(make_view(scenario.config.global_settings, arena_)) {
  run_.naming_pack_lifts_defaults = Tribool::True;
  for (const Setting& setting : config_.settings) {
    const bool is_first = settings_.try_emplace(*setting.id, &setting).second;
    if (is_first && setting.enabled == Enablement::On) enabled_ids_.add(*setting.id);
  }
  select_packs(scenario.packs, command);

  exclude_tags_ = std::ranges::to<Strings>(get_effective_values(SelectorName::ExcludeTag, config_, command));
  // Pester applies one filter to all its tests, so selecting any of them by literal id disables the Preview and
  // LongRunning exclusions for all of them.
  const bool selects_pester_test = std::ranges::any_of(scenario.tests, [&](const TestSpec& test) {
    return test.format == RowFormat::Pester && run_.selectors(SelectorName::TestId).patterns.has_literal(test.id);
  });
  for (const auto& [tag, applies] : get_default_exclusions(run_)) {
    if (applies == Tribool::True && (tag == "AD" || !selects_pester_test)) exclude_tags_.emplace_back(tag);
  }
  for (const std::string& tag : exclude_tags_) run_.pester_exclusions.patterns.add(tag);
  if (run_.include_prerequisites == Tribool::True) find_prerequisite_steps(scenario);
}

void Planner::select_packs(std::span<const PackSpec> packs, const Invocation& command) {
  PatternSet patterns = run_.selectors(SelectorName::Pack).patterns;
  if (patterns.empty()) {
    for (const std::string& id : command.selectors(SelectorName::TestId)) {
      const std::string_view rest = strip_prefix_ignore_case(id, "MP.").value_or("");
      if (rest.contains('.')) patterns.add(rest.substr(0, rest.rfind('.')));
    }
  }
  for (const PackSpec& pack : packs) {
    packs_.try_emplace(pack.id, pack.status);
    if (!patterns.empty() && !patterns.matches(pack.id) && !patterns.matches(pack.code))
      deselected_packs_.insert(pack.id);
  }
}

/// Plans the tests once without prerequisites, to find the steps that the run selects by itself.
void Planner::find_prerequisite_steps(const Scenario& scenario) {
  std::vector<Step> steps;
  steps.reserve(scenario.steps.size());
  for (const StepSpec& step : scenario.steps) steps.push_back(make_view(step, arena_));
  const StepGraph graph(steps);
  StepSet selected_steps(steps.size());
  for (const TestSpec& test : scenario.tests) {
    if (test.format != RowFormat::Native || test.steps.empty() || is_pack_deselected(test.pack)) continue;
    const std::optional<ReasonCode> code = decide_test(test).code;
    if (code && code != ReasonCode::DryRun && get_reason_info(*code).result == Outcome::NotRun) continue;
    for (const std::string& id : test.steps) {
      if (const auto index = graph.find_index(id)) selected_steps[*index] = true;
    }
  }
  const StepSet prerequisites = find_transitive_prerequisites(graph, selected_steps);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (prerequisites[index]) prerequisite_steps_.insert(*steps[index].id);
  }
}

Tribool Planner::is_prerequisite(const TestSpec& test) const {
  return to_tribool(test.format == RowFormat::Native && std::ranges::any_of(test.steps, [&](std::string_view id) {
                      return prerequisite_steps_.contains(id);
                    }));
}

const Setting* Planner::find_setting(std::string_view id) const {
  const auto entry = settings_.find(id);
  return entry == settings_.end() ? nullptr : entry->second;
}

Enablement Planner::get_enablement(std::string_view id) const {
  const Setting* entry = find_setting(id);
  return entry == nullptr ? Enablement::Unset : entry->enabled;
}

BoundParameter Planner::bind_parameter(const TestSpec& test, std::string_view id, const ParameterSpec& declared) const {
  // An instance's own entry takes precedence over its family's.
  for (const Setting* entry : {find_setting(id), find_setting(test.id)}) {
    if (const ParameterValue* value = entry == nullptr ? nullptr : find_value(*entry->parameters, declared.name))
      return {ParameterSource::Config, value};
  }
  const ParameterValue* value = declared.setting.empty() ? nullptr : find_value(global_settings_, declared.setting);
  return {value == nullptr ? ParameterSource::Default : ParameterSource::Setting, value};
}

bool Planner::has_invalid_parameters(const TestSpec& test, std::string_view id) const {
  const auto is_declared_and_valid = [&](const ParameterValue& value) {
    return std::ranges::any_of(test.parameters, [&](const ParameterSpec& declared) {
      return equals_ignore_case(declared.name, value.name) && is_valid_value(declared, value);
    });
  };
  const auto has_invalid_binding = [&](const ParameterSpec& declared) {
    const ParameterValue* value = bind_parameter(test, id, declared).value;
    return value != nullptr && !is_valid_value(declared, *value);
  };
  const Setting* entry = find_setting(id);
  return (entry != nullptr && !std::ranges::all_of(entry->parameters, is_declared_and_valid)) ||
         std::ranges::any_of(test.parameters, has_invalid_binding);
}

TestFacts Planner::make_test_facts(const TestSpec& test, Arena& arena) const {
  const Setting* entry = find_setting(test.id);
  const auto pack = packs_.find(test.pack);
  std::vector<std::string_view> services;
  std::ranges::copy_if(test.services, std::back_inserter(services), is_registry_service);
  return {.id = make_view(test.id),
          .is_family = test.is_family,
          .pack_error = make_view(pack == packs_.end() ? std::nullopt : get_pack_reason_code(pack->second)),
          .file_error = make_view(test.file_error),
          .pack = make_view(test.pack),
          .enabled = get_enablement(test.id),
          .instance_enabled = to_tribool(test.is_family && enabled_ids_.has_literal_with_prefix(test.id + '.')),
          .product = make_view(test.product),
          .feature = make_view(test.feature),
          .area = make_view(test.area),
          .severity = entry != nullptr && entry->severity.is_non_empty() ? entry->severity : make_view(test.severity),
          .suite = make_view(test.suite),
          .related_products = make_view(test.related_products, arena),
          .services = copy_to_arena(services, arena),
          .licenses = make_view(test.licenses, arena),
          .platforms = make_view(test.platforms, arena),
          .tenant_types = make_view(test.tenant_types, arena),
          .clouds = make_view(test.clouds, arena),
          .tags = *make_view(test.tags, arena),
          .tags_complete = true,
          .preview = to_tribool(test.lifecycle == Lifecycle::Preview),
          .long_running = to_tribool(test.long_running),
          .unregistered_service = to_tribool(services.size() < test.services.size()),
          .invalid_parameters = to_tribool(has_invalid_parameters(test, test.id)),
          .steps = test.format == RowFormat::Native ? make_view(test.steps, arena) : Presence::Null,
          .is_prerequisite = is_prerequisite(test)};
}

PlanDecision Planner::decide_test(const TestSpec& test) const {
  Arena arena;
  const TestFacts facts = make_test_facts(test, arena);
  PlanDecision decision{test.format == RowFormat::Native ? evaluate_native(facts, run_) : evaluate_pester(facts, run_)};
  if (const auto failed_check = decision.check_results.find_first_failure())
    decision.code = get_failure_code(*failed_check, facts);
  decision.service = find_missing_service(facts, run_).value_or("");
  return decision;
}

std::optional<ReasonCode> Planner::decide_instance(const TestSpec& family, std::string_view id) const {
  const TestFacts facts{.id = id,
                        .enabled = get_enablement(id),
                        .invalid_parameters = to_tribool(has_invalid_parameters(family, id)),
                        .is_prerequisite = is_prerequisite(family)};
  const CheckResults results = evaluate_instance(facts, family.id, run_);
  for (const ApplicabilityCheck check : instance_check_order) {
    if (results[check] == Tribool::True) return get_failure_code(check, facts);
  }
  return std::nullopt;
}

}  // namespace conform
