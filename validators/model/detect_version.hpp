#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_value.hpp"
#include "validators/model/schema_version.hpp"
#include "validators/support/field.hpp"

namespace conform {

struct DetectedVersion {
  SchemaVersion version;
  /// SchemaVersion declares a minor version above `latest_version`.
  bool is_newer_than_known = false;
  /// SchemaVersion declares a major version above 2, which also counts as newer than known.
  bool is_new_major = false;
};

/// The SchemaVersion that a result must have: exactly one, as in "2.1", or at least one, as in ">=2.1".
class VersionRequirement {
 public:
  /// Returns std::nullopt if `text` starts with a comparison operator but is not ">=" and a version number.
  static std::optional<VersionRequirement> parse(std::string_view text);

  bool is_met_by(std::string_view declared_version) const;
  bool is_minimum() const { return is_minimum_; }
  const std::string& get_version() const { return version_; }

 private:
  VersionRequirement(std::string_view version, bool is_minimum) : version_(version), is_minimum_(is_minimum) {}

  std::string version_;
  bool is_minimum_;
};

/// How to classify a result that has a SchemaVersion but none of the members that a schema version added.
enum class BareLabelPolicy : std::uint8_t {
  /// As Legacy, so that a wrong SchemaVersion produces one finding instead of one per row.
  Ignore,
  /// As the version that it declares.
  Trust,
};

struct AddedMember {
  std::string_view name;
  SchemaVersion version;
};

/// Returns the top-level members of `result` that are in the `added_members` of any version, in table order.
std::vector<AddedMember> find_added_members(JsonValue result);

/// The only function that interprets the SchemaVersion member. Returns the newest known version that is not above the
/// declared one, and at least 2.1 unless `result` is Legacy. Throws InputError if the major version is not 2.
DetectedVersion detect_version(JsonValue result, BareLabelPolicy policy = BareLabelPolicy::Ignore);
/// Like `detect_version`, for a result that is checked against a draft schema, which may have a major version above 2.
DetectedVersion detect_draft_version(JsonValue result);

/// Returns the version to show in a report: `declared`, the SchemaVersion member, if it is newer than known and not
/// redacted, and otherwise the name of the detected version.
std::string_view get_display_name(DetectedVersion detected, const StringField& declared);

}  // namespace conform
