#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "validators/model/reason_code.hpp"
#include "validators/support/field.hpp"
#include "validators/support/index_range.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/time.hpp"

namespace conform {

enum class RowFormat : std::uint8_t { Native, Pester };
constexpr auto get_enum_names(RowFormat) { return std::to_array<std::string_view>({"Native", "Pester"}); }

enum class Lifecycle : std::uint8_t { Preview, Stable, Deprecated };
constexpr auto get_enum_names(Lifecycle) {
  return std::to_array<std::string_view>({"Preview", "Stable", "Deprecated"});
}

enum class ParameterSource : std::uint8_t { Default, Config, Parameter, Setting };
constexpr auto get_enum_names(ParameterSource) {
  return std::to_array<std::string_view>({"Default", "Config", "Parameter", "Setting"});
}

/// The key and value digest of a JSON member that rules only compare for equality.
struct MemberDigest {
  std::string_view key;
  std::uint64_t digest;
};

struct Benchmark {
  std::string_view framework;
  std::string_view version;
  std::string_view requirement;
  /// All other members of the Benchmark object.
  std::span<const MemberDigest> member_digests;
};

struct Package {
  StringField id, name, version, publisher;
  Field<bool> built_in;
};

struct Parameter {
  StringField name;
  Field<ParameterSource> source;
  /// Set only if Value is an integer.
  Field<std::int64_t> integer_value;
  /// The key of GlobalSettings that can supply the value.
  StringField setting;
};

/// A row's ResultDetail, without the strings that no rule reads.
struct ResultDetail {
  StringField skip_code, skipped_reason, severity;
  Field<bool> has_title, investigate;
  FieldState service;

  /// TestSkipped keeps the letter case of the argument of -SkippedBecause, and Maester compares it ignoring case.
  bool has_skip_code(std::string_view code) const { return skip_code.is_set() && equals_ignore_case(*skip_code, code); }
};

/// The members of one element of Tests that rules need; for any other, parse `byte_range` again. Members that one pass
/// over the rows reads are adjacent, because such a pass is bound by memory latency.
struct alignas(64) Row {
  Field<std::int64_t> index;
  Field<Outcome> result;
  Field<RowFormat> format;
  /// Also null if the JSON value is the empty string, in which case `reason_is_empty_string` is true.
  Field<ReasonCode> reason;
  Field<Lifecycle> lifecycle;
  Field<bool> has_script, has_error_record, has_help_url, has_diagnostics;
  Field<const Package*> package;
  StringListField services;

  StringField id, parent_id, instance_id, script_file;
  StringField block, product, feature;
  StringListField related_products;
  StringField area, resource_type;
  StringListField mitre, tags;
  StringField title, severity, suite;
  ListField<Parameter> parameters;
  StringField name, shim_of;
  StringListField controls;
  Field<const Benchmark*> benchmark;

  StringListField licenses;
  /// The member Step, added in schema 2.2.
  StringListField steps;
  Field<ResultDetail> detail;
  FieldState user_impact, implementation_cost, fields;
  bool tags_are_scalar = false;
  bool reason_is_empty_string = false;
  /// True for a Pester test that sets its title at run time. Its Id may then differ from the Id that was selected.
  bool may_be_retitled = false;
  Field<Duration> duration;
  StringField source, replaced_by, reason_detail;
  StringListField permissions, settings_read;
  /// The name of the row in findings. It stays available after `id` is marked invalid.
  std::string_view display_id;
  /// The position of the row's JSON in the source text.
  IndexRange byte_range;

  bool is_native() const { return format.equals(RowFormat::Native); }
  bool is_pester() const { return format.equals(RowFormat::Pester); }
  bool is_instance() const { return instance_id.is_non_empty(); }
  /// Returns true for the single row of a family that was not expanded into instances.
  bool is_unexpanded_family() const { return parent_id.is_non_empty() && instance_id.is_null_or_empty(); }
  bool is_built_in() const { return is_native() && (*script_file).starts_with("tests/") && !package.is_set(); }
  /// Returns true if Maester's engine, not Pester, produced the row.
  bool is_from_engine() const { return is_native() || reason.equals(ReasonCode::PesterNotAvailable); }
  /// Returns true for an Error that the test threw instead of reporting. Pester counts a test that throws as failed,
  /// and one that reports an error as skipped.
  bool is_unreported_error() const { return result.equals(Outcome::Error) && !detail->has_skip_code("Error"); }
  /// Returns the number of the applicability check that stopped the test, or -1 if none did.
  int get_failed_check_number() const { return reason.is_set() ? get_reason_info(*reason).check : -1; }
  /// Returns true if the test's file or pack may have been rejected, so that its attributes may be incomplete.
  bool may_be_rejected() const {
    return reason.is_invalid() || get_failed_check_number() == 0 || get_failed_check_number() == 1;
  }
};

}  // namespace conform
