#include "validators/model/detect_version.hpp"

#include <algorithm>
#include <charconv>
#include <compare>
#include <cstddef>
#include <format>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct VersionNumber {
  int major = 2;
  int minor = 1;

  auto operator<=>(const VersionNumber&) const = default;
};

/// A component that is missing or not a number keeps its default; schema validation reports it.
VersionNumber parse_version_number(std::string_view text) {
  VersionNumber number;
  const char* end = std::to_address(text.end());
  const char* major_end = std::from_chars(std::to_address(text.begin()), end, number.major).ptr;
  if (major_end != end && *major_end == '.') std::from_chars(major_end + 1, end, number.minor);
  return number;
}

std::string_view get_declared_version(JsonValue result) {
  const std::optional<JsonValue> label = find_member(result, "SchemaVersion");
  return label && label->is_string() ? as_string(*label) : "";
}

/// Returns true for two numbers with a dot between them.
bool is_version_number(std::string_view text) {
  constexpr std::size_t max_digit_count = 9;
  const std::vector<std::string_view> components = split(text, '.');
  return components.size() == 2 && std::ranges::all_of(components, [](std::string_view component) {
           return !component.empty() && component.size() <= max_digit_count &&
                  component.find_first_not_of("0123456789") == std::string_view::npos;
         });
}

}  // namespace

std::optional<VersionRequirement> VersionRequirement::parse(std::string_view text) {
  if (text.find_first_of("<=>") != 0) return VersionRequirement(text, false);
  if (!text.starts_with(">=") || !is_version_number(trim(text.substr(2)))) return std::nullopt;
  return VersionRequirement(trim(text.substr(2)), true);
}

bool VersionRequirement::is_met_by(std::string_view declared_version) const {
  if (!is_minimum_) return declared_version == version_;
  return is_version_number(declared_version) &&
         parse_version_number(declared_version) >= parse_version_number(version_);
}

std::vector<AddedMember> find_added_members(JsonValue result) {
  std::vector<AddedMember> members;
  for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
    for (const std::string_view name : get_version_info(version).added_members) {
      if (find_member(result, name)) members.push_back({name, version});
    }
  }
  return members;
}

DetectedVersion detect_version(JsonValue result, BareLabelPolicy policy) {
  const std::optional<JsonValue> label = find_member(result, "SchemaVersion");
  const std::string_view text = get_declared_version(result);
  const VersionNumber declared = parse_version_number(text);
  if (declared.major != 2) {
    throw InputError(rule::unsupported_version, std::format("SchemaVersion is {}; maester-conform supports only 2.x",
                                                            quote_or_redact("/SchemaVersion", text)));
  }
  // With this many added members, a result that lacks SchemaVersion is not Legacy.
  constexpr std::size_t min_members_without_label = 3;
  const std::size_t member_count = find_added_members(result).size();
  if (label ? member_count == 0 && policy == BareLabelPolicy::Ignore : member_count < min_members_without_label)
    return {SchemaVersion::Legacy};
  SchemaVersion version = SchemaVersion::V2_1;
  for (const SchemaVersion candidate : get_enum_values<SchemaVersion>()) {
    if (candidate >= version && parse_version_number(get_name(candidate)) <= declared) version = candidate;
  }
  return {version, declared > parse_version_number(get_name(latest_version))};
}

DetectedVersion detect_draft_version(JsonValue result) {
  if (parse_version_number(get_declared_version(result)).major <= 2) return detect_version(result);
  return {.version = latest_version, .is_newer_than_known = true, .is_new_major = true};
}

std::string_view get_display_name(DetectedVersion detected, const StringField& declared) {
  const bool shows_declared = detected.is_newer_than_known && declared.is_non_empty() &&
                              classify_value("/SchemaVersion", *declared) == Sensitivity::Public;
  return shows_declared ? *declared : get_name(detected.version);
}

}  // namespace conform
