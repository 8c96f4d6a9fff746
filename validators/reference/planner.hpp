#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "validators/model/applicability_check.hpp"
#include "validators/reference/scenario.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {

/// Returns the reason code of the tests of a pack with `status`, or std::nullopt if `status` is Ready.
std::optional<ReasonCode> get_pack_reason_code(PackStatus status);

/// Converts a scenario's configuration or context to the record that the checks read. The record points into both
/// arguments.
Config make_view(const ConfigSpec& config, Arena& arena);
TenantContext make_view(const ContextSpec& context, Arena& arena);
/// Returns the Id, the relations and the conditions of `step`.
Step make_view(const StepSpec& step, Arena& arena);
StringListField make_view(const Strings& strings, Arena& arena);

struct BoundParameter {
  ParameterSource source = ParameterSource::Default;
  /// nullptr for the default value.
  const ParameterValue* value = nullptr;
};

struct PlanDecision {
  CheckResults check_results;
  /// std::nullopt if the test runs.
  std::optional<ReasonCode> code;
  /// The first missing service, if `code` is ServiceNotConnected.
  std::string_view service;
};

/// Evaluates the applicability checks with every fact known.
class Planner {
 public:
  /// Plans `scenario`, which must outlive the planner, with `command` in place of its own command line.
  Planner(const Scenario& scenario, const Invocation& command);

  const Config& get_config() const { return config_; }
  const TenantContext& get_context() const { return run_.context; }
  /// Returns true if the run selects packs, but not the pack with `id`. Such a pack and its tests are not in the
  /// result.
  bool is_pack_deselected(std::string_view id) const { return deselected_packs_.contains(id); }

  PlanDecision decide_test(const TestSpec& test) const;
  /// Returns the reason why instance `id` of a running `family` does not run, or std::nullopt if it runs.
  std::optional<ReasonCode> decide_instance(const TestSpec& family, std::string_view id) const;

  /// Returns the value of the parameter `declared` of `test` in its row `id`.
  BoundParameter bind_parameter(const TestSpec& test, std::string_view id, const ParameterSpec& declared) const;

  /// Returns the first TestSettings entry for `id`, or nullptr if there is none.
  const Setting* find_setting(std::string_view id) const;
  /// Returns the value of Selection.ExcludeTag.
  const Strings& get_exclude_tags() const { return exclude_tags_; }

 private:
  void select_packs(std::span<const PackSpec> packs, const Invocation& command);
  void find_prerequisite_steps(const Scenario& scenario);
  Tribool is_prerequisite(const TestSpec& test) const;
  TestFacts make_test_facts(const TestSpec& test, Arena& arena) const;
  Enablement get_enablement(std::string_view id) const;
  bool has_invalid_parameters(const TestSpec& test, std::string_view id) const;

  Arena arena_;
  Config config_;
  RunFacts run_;
  std::span<const ParameterValue> global_settings_;
  CaseInsensitiveMap<const Setting*> settings_;
  PatternSet enabled_ids_{PatternSet::PatternSyntax::Id};
  CaseInsensitiveMap<PackStatus> packs_;
  CaseInsensitiveSet deselected_packs_;
  /// The steps whose tests IncludePrerequisites adds.
  CaseInsensitiveSet prerequisite_steps_;
  Strings exclude_tags_;
};

/// Plans a dry run of a scenario's configuration, ignoring its command line. The scenario must outlive this object.
class DryRunPlanner : public Planner {
 public:
  explicit DryRunPlanner(const Scenario& scenario) : Planner(scenario, {.dry_run = true}) {}
};

}  // namespace conform
