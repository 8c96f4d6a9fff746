#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/model/counters.hpp"
#include "validators/model/row.hpp"
#include "validators/model/schema_version.hpp"
#include "validators/model/step.hpp"
#include "validators/support/arena.hpp"
#include "validators/support/tribool.hpp"

// A result as typed records. Data members are named after the JSON members.
namespace conform {

struct Block {
  StringField name;
  Field<Outcome> result;
  Counters counters;
  StringListField tags;
  bool tags_are_array = true;
};

enum class FactSource : std::uint8_t { Detected, Assumed, Config, Unknown };
constexpr auto get_enum_names(FactSource) {
  return std::to_array<std::string_view>({"Detected", "Assumed", "Config", "Unknown"});
}

struct ServiceState {
  std::string_view name;
  Tribool connected;
};

struct Licenses {
  Field<bool> known;
  StringListField plan_names, plan_ids, sku_ids;
  Field<FactSource> source;
};

struct TenantContext {
  StringField tenant_id, tenant_name, account, tenant_type, cloud, platform;
  Field<FactSource> tenant_type_source, cloud_source;
  ListField<ServiceState> services;
  Licenses licenses;
  bool scopes_are_scalar = false;
  StringField auth_type;
  /// Added in schema 2.2.
  Field<bool> hybrid_identity;
};

/// The value of Enabled in a TestSettings entry.
enum class Enablement : std::uint8_t { Unset, On, Off, Unknown };

struct ParameterValue {
  std::string_view name;
  /// For a value that is neither an integer nor a string, `integer_value` is unset and `is_string` is false.
  Field<std::int64_t> integer_value;
  bool is_string = false;
};

struct Setting {
  StringField id, title, severity, reason;
  FieldState default_severity;
  ListField<ParameterValue> parameters;
  Enablement enabled = Enablement::Unset;
};

/// The applicability checks that a configuration can enable or disable.
struct Enforcement {
  Tribool service = Tribool::True;
  Tribool license = Tribool::True;
  Tribool tenant_type = Tribool::False;
  Tribool cloud = Tribool::False;

  bool operator==(const Enforcement&) const = default;
};

inline constexpr auto enforcement_switches =
    std::to_array<std::pair<std::string_view, Tribool Enforcement::*>>({{"Service", &Enforcement::service},
                                                                        {"License", &Enforcement::license},
                                                                        {"TenantType", &Enforcement::tenant_type},
                                                                        {"Cloud", &Enforcement::cloud}});

/// The selectors that both the configuration and the command line accept.
enum class SelectorName : std::uint8_t {
  Tag,
  ExcludeTag,
  TestId,
  ExcludeTestId,
  Product,
  ExcludeProduct,
  Feature,
  Area,
  Severity,
  Suite,
  Pack,
  Step,
};
constexpr auto get_enum_names(SelectorName) {
  return std::to_array<std::string_view>({"Tag", "ExcludeTag", "TestId", "ExcludeTestId", "Product", "ExcludeProduct",
                                          "Feature", "Area", "Severity", "Suite", "Pack", "Step"});
}

template <class T>
struct SelectorMap : std::array<T, enum_names<SelectorName>.size()> {
  T& operator()(SelectorName name) { return (*this)[get_index(name)]; }
  const T& operator()(SelectorName name) const { return (*this)[get_index(name)]; }
};

/// An entry of Measures.MinimumShare.
struct MinimumShareOverride {
  std::string_view key;
  Field<std::int64_t> share;
};

struct Config {
  SelectorMap<StringListField> selectors;
  StringField built_in, default_action, on_unknown_id;
  Tribool include_preview = Tribool::Unknown;
  Tribool include_long_running = Tribool::Unknown;
  /// The overrides in Environment. A member whose value is "Auto" is treated as absent.
  StringField tenant_type, cloud, platform;
  StringListField licenses;
  ListField<ServiceState> services;
  Enforcement enforce;
  Tribool errors_as_failures = Tribool::Unknown;
  StringField xml_format, xml_path;
  Field<std::uint64_t> metadata_digest;
  ListField<Setting> settings;
  FieldState selection;
  /// The keys of GlobalSettings.
  StringListField global_setting_keys;

  // Added in schema 2.2.
  Tribool include_prerequisites = Tribool::False;
  Tribool measures_enabled = Tribool::True;
  ListField<MinimumShareOverride> minimum_shares;
};

struct TaxonomyEntry {
  std::string_view key;
  std::string_view name;
  /// Set only for a feature.
  std::string_view product;
  /// Set only for a technique.
  StringSpan tactics;
};

struct Taxonomy {
  ListField<TaxonomyEntry> products, features, areas, resource_types, techniques, tactics;
};

enum class UpstreamStatus : std::uint8_t { Current, Moved, Removed, NotFound, Deprecated };
constexpr auto get_enum_names(UpstreamStatus) {
  return std::to_array<std::string_view>({"Current", "Moved", "Removed", "NotFound", "Deprecated"});
}

struct Upstream {
  Field<UpstreamStatus> status;
  bool has_id, has_from, has_reason;
};

struct Requirement {
  std::string_view id;
  std::span<const MemberDigest> member_digests;
  StringField level, criticality;
  Field<Upstream> upstream;
  bool has_title_and_family;
};

struct Framework {
  std::string_view key;
  std::string_view version;
  bool complete;
  std::span<const Requirement> requirements;
};

struct Pack {
  StringField id, code, name, version, publisher, risk;
  Field<bool> built_in, has_reason;
  Field<PackStatus> status;
  Field<ReasonCode> reason;
};

enum class MatchedBy : std::uint8_t { BuiltInId, PreviousId, FamilyPrefix, NativeTest };
constexpr auto get_enum_names(MatchedBy) {
  return std::to_array<std::string_view>({"BuiltInId", "PreviousId", "FamilyPrefix", "NativeTest"});
}

struct Superseded {
  StringField id;
  Field<MatchedBy> matched_by;
};

struct Selection {
  Field<bool> has_built_ins, dry_run;
  StringListField unknown_ids, include_tags, exclude_tags;
  ListField<Superseded> superseded;
};

struct HistoryEntry {
  Field<Instant> executed_at;
  Counters counters;
};

struct PreviousOutcome {
  std::string_view id;
  Field<Outcome> result;
};

struct Previous {
  Field<Instant> executed_at;
  StringField file;
  ListField<PreviousOutcome> results;
  ListField<HistoryEntry> history;
  /// Added in schema 2.2.
  ListField<LastKnownResult> last_known;
};

struct Partition {
  StringField tenant_id, invoke_command;
  TenantContext context;
  Field<Instant> executed_at;
  Field<Duration> total_duration;
  Field<Outcome> result;
  Field<std::int64_t> total_count;
};

struct Result {
  /// Selects the members to parse and the rules to run. With the default, every known member is parsed.
  SchemaVersion version = latest_version;
  bool is_newer_than_known = false;
  bool is_new_major = false;
  /// The top-level keys, in document order.
  std::vector<std::string_view> keys;

  Field<Outcome> result;
  Counters counters;
  Field<Instant> executed_at;
  /// The total, user, discovery and framework durations, in the order of `duration_keys`.
  std::array<Field<Duration>, 4> durations;
  StringField tenant_id, tenant_name, account, invoke_command;
  /// CurrentVersion as a string, whichever JSON type it has.
  StringField current_version;
  StringField os_platform, graph_environment, graph_tenant_id, graph_auth_type;
  FieldState pester_config;
  /// The format and path of Pester's XML output, if PesterConfig enables it.
  StringField pester_xml_format, pester_xml_path;
  Field<Config> config;
  FieldState tests;
  std::span<Row> rows;
  ListField<Block> blocks;

  // Added in schema 2.1.
  StringField schema_version, catalog_version, run_id;
  Field<std::uint64_t> metadata_digest;
  TenantContext context;
  Taxonomy taxonomy;
  Selection selection;
  ListField<Framework> frameworks;
  ListField<Pack> packs;
  Field<Previous> previous;
  ListField<Partition> partitions;

  // Added in schema 2.2.
  ListField<Step> steps;
  ListField<Goal> goals;

  /// Owns the memory that the records above point into.
  std::deque<Arena> arenas;

  /// Counts the rows by outcome, ignoring rows without a valid Result.
  OutcomeCounts count_outcomes() const {
    OutcomeCounts counts;
    for (const Row& row : rows) counts[*row.result] += row.result.is_set() ? 1 : 0;
    return counts;
  }

  const VersionInfo& get_version_info() const { return conform::get_version_info(version); }
  bool is_merged() const { return !partitions.is_absent(); }
};

inline constexpr auto duration_keys =
    std::to_array<std::string_view>({"TotalDuration", "UserDuration", "DiscoveryDuration", "FrameworkDuration"});

}  // namespace conform
