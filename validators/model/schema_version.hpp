#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "validators/findings/finding.hpp"
#include "validators/support/enum.hpp"

namespace conform {

/// In ascending order. Legacy is a result of Maester 1.x or 2.x, which has no SchemaVersion.
enum class SchemaVersion : std::uint8_t { Legacy, V2_1, V2_2 };

/// The data of one schema version. A rule that differs between versions in one detail reads a flag.
struct VersionInfo {
  /// The value of SchemaVersion, and of `since` in schemas/.
  std::string_view name;
  /// The built-in JSON schema, relative to schemas/.
  std::string_view schema_file;
  /// The top-level members that identify a result of this version, except SchemaVersion.
  std::span<const std::string_view> added_members;
  /// Rows have Format and ReasonCode, and the reason codes, not Pester, decide the run's Result.
  bool has_reason_codes = false;
  /// Blocks is computed from the rows, so every Block has an entry with a derived Result and tags.
  bool derives_blocks_from_rows = false;
  /// Maester, not Pester, writes the NUnit 2.5 or JUnit file, as MaesterConfig.Output configures it.
  bool writes_own_xml = false;
};

inline constexpr auto members_added_in_2_1 =
    std::to_array<std::string_view>({"CatalogVersion", "TenantContext", "Taxonomy", "RunMetadata", "Selection",
                                     "Frameworks", "Packs", "Previous", "Partitions"});
inline constexpr auto members_added_in_2_2 = std::to_array<std::string_view>({"Steps", "Goals"});

/// One row per SchemaVersion, in the same order.
inline constexpr auto version_table = std::to_array<VersionInfo>({
    {.name = "2.x", .schema_file = "result-2.x.schema.json"},
    {.name = "2.1",
     .schema_file = "result-2.1.schema.json",
     .added_members = members_added_in_2_1,
     .has_reason_codes = true,
     .derives_blocks_from_rows = true,
     .writes_own_xml = true},
    {.name = "2.2",
     .schema_file = "result-2.2.schema.json",
     .added_members = members_added_in_2_2,
     .has_reason_codes = true,
     .derives_blocks_from_rows = true,
     .writes_own_xml = true},
});

inline constexpr auto latest_version = static_cast<SchemaVersion>(version_table.size() - 1);

constexpr const VersionInfo& get_version_info(SchemaVersion version) { return version_table[get_index(version)]; }

constexpr auto get_enum_names(SchemaVersion) {
  std::array<std::string_view, version_table.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = version_table[i].name;
  return names;
}

/// An inclusive range of versions.
struct VersionRange {
  SchemaVersion first;
  SchemaVersion last;

  constexpr bool contains(SchemaVersion version) const { return first <= version && version <= last; }
};

constexpr VersionRange only(SchemaVersion version) { return {version, version}; }
constexpr VersionRange since(SchemaVersion version) { return {version, latest_version}; }
inline constexpr VersionRange all_versions = since(SchemaVersion::Legacy);

/// Returns false if `rule.since` is later than `version`.
bool applies_to(const Rule& rule, SchemaVersion version);

/// Removes the findings of the rules that do not apply to `version`.
void remove_inapplicable_findings(Findings& findings, SchemaVersion version);

}  // namespace conform
