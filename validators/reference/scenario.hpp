#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "validators/model/invocation.hpp"
#include "validators/model/schema_version.hpp"
#include "validators/model/step.hpp"

// A scenario holds all inputs of a run: a catalog, a configuration, a tenant context and the behavior of each test. The
// reference model converts a scenario to a result, so generators create and shrink scenarios instead of JSON.
namespace conform {

using Strings = std::vector<std::string>;

/// The behavior of a test when it runs.
enum class TestBehavior : std::uint8_t {
  Passes,
  Fails,
  InvestigatesTrue,
  InvestigatesFalse,
  InvestigatesWithoutValue,
  Throws,
  DoesNotApply,
  Skips,
  // Native tests only.
  ReturnsNothing,
  ReturnsInvalidValue,
  TimesOut,
  LoadsForeignModule,
};

/// The behavior of a family's instance source.
enum class SourceBehavior : std::uint8_t { ListsInstances, Throws, RepeatsId, Skips };

struct InstanceSpec {
  std::string suffix;
  TestBehavior behavior = TestBehavior::Passes;

  bool operator==(const InstanceSpec&) const = default;
};

/// A test parameter: an integer in [`minimum`, `maximum`] if `is_integer`, and a string otherwise.
struct ParameterSpec {
  std::string name;
  bool is_integer = true;
  std::int64_t minimum = 0;
  std::int64_t maximum = 365;
  /// The key in GlobalSettings that supplies the value if TestSettings does not, if any.
  std::string setting;

  bool operator==(const ParameterSpec&) const = default;
};

/// A test definition. An empty string means that the test does not declare the attribute.
struct TestSpec {
  std::string id;
  std::string title;
  RowFormat format = RowFormat::Native;
  bool built_in = false;
  std::string suite = "Custom";
  std::string pack;
  std::string product, feature, area, resource_type, severity;
  Strings related_products, tags, mitre, controls, services, licenses, permissions, platforms, tenant_types, clouds;
  Lifecycle lifecycle = Lifecycle::Stable;
  bool long_running = false;
  std::vector<ParameterSpec> parameters;
  /// The Ids of the steps that the test verifies. Only schema 2.2 records them.
  Strings steps;
  /// The reason code with which check 1 rejects the test's file, if any.
  std::optional<ReasonCode> file_error;

  TestBehavior behavior = TestBehavior::Passes;
  bool is_family = false;
  SourceBehavior source_behavior = SourceBehavior::ListsInstances;
  std::vector<InstanceSpec> instances;
  Strings diagnostics;
  /// The keys in GlobalSettings that the test reads while it runs, sorted.
  Strings settings_read;
  /// Appended to the ReasonDetail of rows that have one.
  std::string reason_suffix;
  /// If true, the test's rows have a member that the specification does not define.
  bool has_unknown_member = false;
  int duration_ms = 0;
  /// The number of sentences in the test's description, which determines the size of its row.
  int sentence_count = 1;

  bool operator==(const TestSpec&) const = default;
};

using ParameterValues = std::map<std::string, std::variant<std::int64_t, std::string>>;

struct SettingSpec {
  std::string id;
  std::optional<bool> enabled;
  std::string severity;
  ParameterValues parameters;

  bool operator==(const SettingSpec&) const = default;
};

struct ConfigSpec {
  SelectorMap<Strings> selectors;
  bool skips_unlisted = false;
  bool include_preview = false;
  bool include_long_running = false;
  bool include_prerequisites = false;
  Enforcement enforce;
  bool errors_as_failures = false;
  std::string run_id;
  std::vector<SettingSpec> settings;
  ParameterValues global_settings;
  bool measures_enabled = true;
  /// Measures.MinimumShare, by the key of a measure.
  std::map<std::string, std::int64_t> minimum_shares;
  /// If true, members with default values are omitted, as in a user's configuration file. A result never omits them.
  bool omits_defaults = false;

  bool operator==(const ConfigSpec&) const = default;
};

struct ContextSpec {
  std::string tenant_id = "00000000-0000-4000-8000-000000000001";
  std::string tenant_type = "Workforce";
  std::string cloud = "Commercial";
  std::string platform = "Linux";
  /// The connected services. All other registry services are not connected.
  Strings connected_services{"Graph"};
  /// std::nullopt if the tenant's licenses could not be read.
  std::optional<Strings> licenses;
  /// std::nullopt if it could not be read. Only schema 2.2 records it.
  std::optional<bool> hybrid_identity;

  bool operator==(const ContextSpec&) const = default;
};

struct PackSpec {
  std::string id;
  std::string code;
  PackStatus status = PackStatus::Ready;

  bool operator==(const PackSpec&) const = default;
};

/// A measure's definition, and what a run reads for it.
struct MeasureSpec {
  std::string key;
  std::int64_t minimum_share = 95;
  std::int64_t count = 0;
  std::int64_t total = 0;
  /// Why the run cannot read the measure, if it cannot.
  std::optional<MeasureCode> error;

  bool operator==(const MeasureSpec&) const = default;
};

/// An entry of the step catalog. `id` has the form <product>.<name>.
struct StepSpec {
  std::string id;
  Strings required;
  std::vector<Strings> required_one_of;
  Strings recommended_first, conflicts, only_when;
  std::optional<MeasureSpec> measure;

  bool operator==(const StepSpec&) const = default;
};

/// A goal consists of `step` and its transitive prerequisites.
struct GoalSpec {
  std::string id;
  std::string step;

  bool operator==(const GoalSpec&) const = default;
};

struct Scenario {
  std::vector<TestSpec> tests;
  std::vector<StepSpec> steps;
  std::vector<GoalSpec> goals;
  std::vector<PackSpec> packs;
  ConfigSpec config;
  Invocation command;
  ContextSpec context;
  std::string catalog_version = "3.0.0";
  Instant executed_at{1'793'000'000 * ticks_per_second};
  /// Schema 2.1 or later.
  SchemaVersion version = SchemaVersion::V2_1;
  /// If true, the result has the members that late 3.0 builds added, such as SettingsRead.
  bool is_late_build = false;
  bool pester_installed = true;
  /// If true, the result summarizes a previous run in which every test passed.
  bool has_previous = false;

  bool operator==(const Scenario&) const = default;
};

}  // namespace conform
