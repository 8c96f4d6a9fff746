#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "validators/findings/outcome_counts.hpp"
#include "validators/support/field.hpp"
#include "validators/text/time.hpp"

// The records that schema 2.2 adds to a result. Data members are named after the JSON members.
namespace conform {

enum class StepStatus : std::uint8_t { Done, NotDone, Unknown, NotChecked, NotApplicable };
constexpr auto get_enum_names(StepStatus) {
  return std::to_array<std::string_view>({"Done", "NotDone", "Unknown", "NotChecked", "NotApplicable"});
}

enum class Readiness : std::uint8_t { Ready, Unconfirmed, Blocked };
constexpr auto get_enum_names(Readiness) {
  return std::to_array<std::string_view>({"Ready", "Unconfirmed", "Blocked"});
}

enum class GoalStatus : std::uint8_t { Done, InProgress, NotStarted, NotApplicable };
constexpr auto get_enum_names(GoalStatus) {
  return std::to_array<std::string_view>({"Done", "InProgress", "NotStarted", "NotApplicable"});
}

/// Why a measure was not read.
enum class MeasureCode : std::uint8_t {
  MeasureOff,
  NotRead,
  ServiceNotConnected,
  LicenseNotFound,
  PermissionNotGranted,
  MeasureError,
};
constexpr auto get_enum_names(MeasureCode) {
  return std::to_array<std::string_view>(
      {"MeasureOff", "NotRead", "ServiceNotConnected", "LicenseNotFound", "PermissionNotGranted", "MeasureError"});
}

/// The ReasonCode of an entry of a step's Tests that has no row.
inline constexpr std::string_view not_in_run_code = "NotInRun";

/// An entry of a step's Tests.
struct StepTest {
  StringField id;
  Field<Outcome> result;
  /// The name of a ReasonCode, `not_in_run_code`, or null.
  StringField reason;
};

/// A member of Previous.LastKnown; `test.id` is its key.
struct LastKnownResult {
  StepTest test;
  Field<Instant> executed_at;
  StringField file;
};

struct EarlierStatus {
  Field<StepStatus> status;
  Field<Instant> executed_at;
  StringField file;
};

struct Measure {
  StringField key;
  Field<std::int64_t> count, total, share, minimum_share, object_count;
  Field<bool> met;
  Field<Instant> read_at;
  /// The number of items of Objects.
  Field<std::int64_t> listed_object_count;
  /// Null if the measure was read.
  Field<MeasureCode> reason;
};

struct Step {
  StringField id, product;
  StringListField goals;
  Field<StepStatus> status;
  StringField reason;
  Field<Readiness> readiness;
  StringListField blocked_by, unconfirmed, unlocks;
  Field<std::int64_t> rank;
  ListField<StepTest> tests;
  Field<EarlierStatus> earlier;
  Field<Measure> measure;
  /// Requires, which is a C++ keyword in lowercase.
  StringListField required;
  ListField<StringListField> required_one_of;
  StringListField recommended_first, conflicts, only_when;
};

struct Goal {
  StringField id, step;
  StringListField steps;
  Field<std::int64_t> done, applicable, unknown, not_checked;
  Field<GoalStatus> status;
};

}  // namespace conform
