#include <algorithm>
#include <cstddef>
#include <format>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/text/strings.hpp"

namespace conform {

void check_end_of_json(const Result& result, Findings& findings) {
  const FindingReporter reporter(findings);
  std::vector<std::string_view> misplaced_keys;
  // A version that is newer than known may write its own keys after EndOfJson.
  const auto may_be_newer_key = [&](std::string_view key) {
    return result.is_newer_than_known && !contains(get_result_schema(result.version).member_names.get_keys(), key);
  };
  const auto end_of_json = std::ranges::find(result.keys, "EndOfJson");
  for (auto key = end_of_json; key != result.keys.end(); ++key) {
    const StringSpan tolerated_keys = rule::departure_end_of_json.tolerated_values;
    if (*key == "EndOfJson") continue;
    if (contains(tolerated_keys, *key)) {
      reporter.report_deviation(rule::departure_end_of_json, *key,
                                "{} follows EndOfJson; the specification says that EndOfJson is the last member", *key);
    } else if (!may_be_newer_key(*key) && !find_closest_match(*key, tolerated_keys)) {
      misplaced_keys.push_back(*key);
    }
  }
  if (!misplaced_keys.empty()) {
    // A duplicate key has already been reported.
    const std::set<std::string_view> earlier_keys(result.keys.begin(), end_of_json);
    std::erase_if(misplaced_keys, [&](std::string_view key) { return earlier_keys.contains(key); });
  }
  if (misplaced_keys.empty()) return;
  findings.add(rule::end_of_json, to_pointer_segment(misplaced_keys.front()),
               misplaced_keys.size() == 1 ? std::format("{} follows EndOfJson; move it before EndOfJson",
                                                        format_key("", misplaced_keys.front()))
                                          : std::format("{} and {} follow EndOfJson; move them before EndOfJson",
                                                        format_key("", misplaced_keys.front()),
                                                        format_count(misplaced_keys.size() - 1, "other member")));
}

void check_run_members(const Result& result, Findings& findings) {
  const FindingReporter reporter(findings);
  if (result.catalog_version.is_set() && result.current_version.is_set() &&
      *result.catalog_version != *result.current_version) {
    // A string can have a prerelease suffix, which a version object cannot represent.
    const bool differs_by_suffix = (*result.catalog_version).starts_with(std::string(*result.current_version) + '-');
    reporter
        .report(rule::catalog_version, "CatalogVersion", "CatalogVersion is {}, but CurrentVersion is {}",
                quote_or_redact("/CatalogVersion", *result.catalog_version),
                quote_or_redact("/CurrentVersion", *result.current_version))
        .warn_unless(!differs_by_suffix && *result.current_version != "Next");
  }
  if (result.config.is_set() && result.metadata_digest.is_known() && !result.config->metadata_digest.is_invalid() &&
      result.metadata_digest.to_optional() != result.config->metadata_digest.to_optional()) {
    reporter.report(rule::run_metadata, "RunMetadata",
                    "RunMetadata differs from MaesterConfig.Metadata; expected an exact copy");
  }
  const auto is_from_pester = [](const Row& row) {
    return row.is_pester() && row.reason.is_known() && !row.is_from_engine();
  };
  if (result.pester_config.is_null() && !result.is_merged() && std::ranges::any_of(result.rows, is_from_pester)) {
    reporter.report(rule::pester_row, "PesterConfig",
                    "PesterConfig is null, but Tests has rows that Pester produced; expected an object");
  } else if (result.pester_config.is_null()) {
    reporter.report_deviation(rule::departure_run_members, "PesterConfig",
                              "PesterConfig is null; Maester 2.x always wrote an object");
  }
  for (std::size_t i = 0; i < duration_keys.size(); ++i) {
    if (!result.durations[i].is_set() || result.durations[i]->fraction_digits == 0) continue;
    reporter.report_deviation(rule::departure_run_members, duration_keys[i],
                              "{} has fractional seconds; Maester 2.x wrote hh:mm:ss", duration_keys[i]);
  }
}

}  // namespace conform
