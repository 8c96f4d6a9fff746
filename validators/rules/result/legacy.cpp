#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using MaesterVersion = std::array<int, 3>;

std::string format_maester_version(const MaesterVersion& version) {
  return std::format("{}.{}.{}", version[0], version[1], version[2]);
}

struct VersionedKey {
  std::string_view key;
  MaesterVersion since;
};

/// The top-level members added after Maester 1.0.0, each with the first version that wrote it.
constexpr auto versioned_keys = std::to_array<VersionedKey>({{"TotalDuration", {1, 0, 58}},
                                                             {"UserDuration", {1, 0, 58}},
                                                             {"DiscoveryDuration", {1, 0, 58}},
                                                             {"FrameworkDuration", {1, 0, 58}},
                                                             {"NotRunCount", {1, 3, 41}},
                                                             {"ErrorCount", {1, 3, 89}},
                                                             {"OutputFiles", {1, 3, 118}},
                                                             {"TenantLogos", {1, 3, 128}},
                                                             {"SystemInfo", {1, 3, 128}},
                                                             {"PowerShellInfo", {1, 3, 128}},
                                                             {"LoadedModules", {1, 3, 128}},
                                                             {"InvokeCommand", {1, 3, 128}},
                                                             {"MgContext", {1, 3, 128}},
                                                             {"PesterConfig", {1, 3, 128}},
                                                             {"MaesterConfig", {1, 3, 128}},
                                                             {"EndOfJson", {1, 3, 128}},
                                                             {"InvestigateCount", {1, 3, 135}}});

struct VersionedRowMember {
  std::string_view key;
  MaesterVersion since;
  bool (*is_absent)(const Row&);
};

constexpr auto versioned_row_members = std::to_array<VersionedRowMember>({
    {"Duration", {1, 0, 58}, [](const Row& row) { return row.duration.is_absent(); }},
    {"Id", {1, 0, 67}, [](const Row& row) { return row.id.is_absent(); }},
    {"Title", {1, 0, 67}, [](const Row& row) { return row.title.is_absent(); }},
    {"Severity", {1, 0, 72}, [](const Row& row) { return row.severity.is_absent(); }},
    {"Index", {1, 0, 87}, [](const Row& row) { return row.index.is_absent(); }},
    {"ResultDetail.TestInvestigate",
     {1, 3, 135},
     [](const Row& row) { return row.detail.is_set() && row.detail->investigate.is_absent(); }},
});

constexpr MaesterVersion tag_lists_since{1, 1, 0};
constexpr MaesterVersion error_rows_since{1, 3, 75};
constexpr MaesterVersion error_count_since{1, 3, 89};
constexpr MaesterVersion investigate_since{1, 3, 135};
constexpr MaesterVersion string_latest_version_since{2, 1, 0};

/// Returns the minimum Maester version that can have written `result`. Every development build has CurrentVersion Next
/// or 0.1.0, so the top-level keys are considered as well.
MaesterVersion infer_maester_version(const Result& result) {
  MaesterVersion version{};
  const std::vector<std::string_view> components = split(*result.current_version, '.');
  for (std::size_t i = 0; i < std::min(components.size(), version.size()); ++i) {
    std::from_chars(components[i].data(), components[i].data() + components[i].size(), version[i]);
  }
  for (const VersionedKey& versioned_key : versioned_keys) {
    if (contains(result.keys, versioned_key.key)) version = std::max(version, versioned_key.since);
  }
  return version;
}

void check_versioned_keys(const Result& result, MaesterVersion version, Findings& findings) {
  const auto has_substitute = [&](std::string_view key) {
    // A fork that renames the product also renames MaesterConfig.
    const auto is_fork_config = [](std::string_view actual_key) {
      return actual_key.ends_with("Config") && actual_key != "PesterConfig";
    };
    const auto is_typo = [&](std::string_view actual_key) {
      return actual_key != "PesterConfig" && actual_key != "MaesterConfig" &&
             find_closest_match(actual_key, StringSpan(&key, 1));
    };
    return std::ranges::any_of(result.keys, is_typo) ||
           (key == "MaesterConfig" && std::ranges::any_of(result.keys, is_fork_config));
  };
  for (const VersionedKey& versioned_key : versioned_keys) {
    // OutputFiles is added after the result is built, and is optional in the specification.
    if (version < versioned_key.since || versioned_key.key == "OutputFiles" ||
        contains(result.keys, versioned_key.key) || has_substitute(versioned_key.key))
      continue;
    FindingReporter(findings).report(rule::legacy_member, "", "the result lacks {}, which Maester has written since {}",
                                     versioned_key.key, format_maester_version(versioned_key.since));
  }
}

void check_versioned_row_members(const Result& result, MaesterVersion version, Findings& findings) {
  for (const VersionedRowMember& member : versioned_row_members) {
    const auto missing_count = static_cast<std::size_t>(std::ranges::count_if(result.rows, member.is_absent));
    const bool is_optional = member.key.starts_with("ResultDetail");
    if (missing_count == 0 || (version < member.since && (is_optional || missing_count == result.rows.size())))
      continue;
    if (missing_count == result.rows.size() && missing_count > 1) {
      FindingReporter(findings).report(rule::legacy_member, "Tests",
                                       "no row of Tests has {}, which Maester has written since {}", member.key,
                                       format_maester_version(member.since));
      continue;
    }
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      if (member.is_absent(result.rows[i]))
        FindingReporter(findings, result.rows[i], i)
            .report(rule::legacy_member, "", "lacks {}, which Maester has written since {}", member.key,
                    format_maester_version(member.since));
    }
  }
}

void check_tag_lists(const Result& result, MaesterVersion version, Findings& findings) {
  for (std::size_t i = 0; version >= tag_lists_since && i < result.rows.size(); ++i) {
    if (!result.rows[i].tags_are_scalar) continue;
    FindingReporter(findings, result.rows[i], i)
        .report(rule::bare_list, "Tag", "has a Tag that is not an array; Maester has written an array since 1.1.0");
  }
}

void check_versioned_counters(const Result& result, MaesterVersion version, Findings& findings) {
  for (std::size_t i = 0; i < result.blocks.size(); ++i) {
    for (const auto& [outcome, since] :
         {std::pair(Outcome::Error, error_count_since), std::pair(Outcome::Investigate, investigate_since)}) {
      if (version < since || !result.blocks[i].counters[outcome].is_absent()) continue;
      FindingReporter(findings, "/Blocks", i)
          .report(rule::legacy_member, "", "block {} lacks {}Count, which Maester has written since {}",
                  quote_or_redact("/Tests/*/Block", *result.blocks[i].name), get_name(outcome),
                  format_maester_version(since));
    }
  }
}

void check_versioned_outcomes(Result& result, MaesterVersion version, Findings& findings) {
  const bool is_release_version =
      version[0] >= 1 && !(*result.current_version).starts_with('0') && !result.current_version.equals("Next");
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    Row& row = result.rows[i];
    const bool is_error = row.result.equals(Outcome::Error);
    if ((is_error && is_release_version && version < error_rows_since) ||
        (row.result.equals(Outcome::Investigate) && version < investigate_since)) {
      FindingReporter(findings, row, i)
          .report(rule::legacy_member, "Result",
                  "has Result {}, which was introduced in Maester {}, but the file is from an earlier version",
                  get_name(*row.result), format_maester_version(is_error ? error_rows_since : investigate_since));
      row.result.mark_invalid();
    } else if (version >= error_count_since && row.detail->has_skip_code("Error") && row.result.is_set() && !is_error &&
               !row.result.equals(Outcome::Investigate)) {
      FindingReporter(findings, row, i)
          .report(rule::skip_code, "Result",
                  "has ResultDetail.TestSkipped \"Error\", but its Result is {}; expected Error",
                  get_name(*row.result));
      row.result.mark_invalid();
    } else if (is_error && version < error_count_since) {
      // These versions change Result to Error but count the row under its original Pester result.
      row.result.mark_invalid();
    }
  }
}

}  // namespace

bool has_pester_block_counts(const Result& result) {
  return !result.get_version_info().derives_blocks_from_rows && infer_maester_version(result) < error_count_since;
}

bool allows_non_string_latest_version(const Result& result) {
  return result.version == SchemaVersion::Legacy && infer_maester_version(result) < string_latest_version_since;
}

void check_legacy_row(Row& row, const FindingReporter& reporter) {
  check_split_name(row, reporter);
  check_severity(row, reporter);
  if (row.detail.is_null() || !row.detail->investigate.is_absent()) check_investigation(row, reporter);
  if (row.result.equals(Outcome::Inconclusive)) {
    reporter.report_deviation(
        rule::departure_inconclusive, "Result",
        "has Result Inconclusive, which the specification does not list and only TotalCount counts");
  }
}

void check_legacy(Result& result, Findings& findings) {
  const MaesterVersion version = infer_maester_version(result);
  check_versioned_keys(result, version, findings);
  check_versioned_row_members(result, version, findings);
  check_tag_lists(result, version, findings);
  check_versioned_counters(result, version, findings);
  check_versioned_outcomes(result, version, findings);
}

}  // namespace conform
