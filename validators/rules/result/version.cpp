#include <algorithm>
#include <format>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/result/document_rules.hpp"

namespace conform {
namespace {

void check_legacy_label(const LoadedResult& loaded, const FindingReporter& reporter) {
  const std::span<const Row> rows = loaded.result.rows;
  const std::vector<AddedMember> added_members = find_added_members(loaded.envelope);
  const auto has_schema_2_1_members = [](const Row& row) { return row.format.is_known() || row.reason.is_known(); };
  if (find_member(loaded.envelope, "SchemaVersion")) {
    reporter.report(rule::schema_version, "SchemaVersion",
                    "the result has a SchemaVersion, but none of the members that schema 2.1 adds; it was checked as a "
                    "Maester 2.x result");
  } else if (!added_members.empty()) {
    reporter.report(rule::schema_version, added_members.front().name,
                    "the result has the schema {1} member {0}, but no SchemaVersion", added_members.front().name,
                    get_name(added_members.front().version));
  } else if (const auto row = std::ranges::find_if(rows, has_schema_2_1_members); row != rows.end()) {
    reporter.report(rule::schema_version, std::format("Tests/{}", row - rows.begin()),
                    "{} has members of schema 2.1, but the result has no SchemaVersion",
                    format_row_label(*row, row - rows.begin()));
  }
}

/// Unknown members are allowed, but one that a later version defines suggests a wrong SchemaVersion.
void check_later_members(const LoadedResult& loaded, const FindingReporter& reporter) {
  for (const AddedMember& member : find_added_members(loaded.envelope)) {
    if (member.version <= loaded.result.version) continue;
    reporter
        .report(rule::schema_version, member.name,
                "the result has the schema {} member {}, which was not checked, because SchemaVersion is {}",
                get_name(member.version), member.name, quote_or_redact("/SchemaVersion", *loaded.result.schema_version))
        .warn_unless(false);
    return;
  }
}

}  // namespace

void check_version(const LoadedResult& loaded, const std::optional<VersionRequirement>& expected_version,
                   bool has_custom_schema, Findings& findings) {
  const Result& result = loaded.result;
  const FindingReporter reporter(findings);
  if (result.version == SchemaVersion::Legacy) check_legacy_label(loaded, reporter);
  if (result.version != SchemaVersion::Legacy && result.schema_version.is_set() && !has_custom_schema)
    check_later_members(loaded, reporter);
  if (result.is_newer_than_known && result.schema_version.is_set() && !has_custom_schema) {
    reporter.report(rule::later_version, "SchemaVersion",
                    "SchemaVersion is {}, which is newer than maester-conform supports; the result was checked as {}, "
                    "and newer members were ignored",
                    quote_or_redact("/SchemaVersion", *result.schema_version), get_name(result.version));
  }
  if (expected_version && !result.schema_version.is_invalid() &&
      !(result.schema_version.is_set() && expected_version->is_met_by(*result.schema_version))) {
    reporter.report(rule::expected_version, result.version == SchemaVersion::Legacy ? "" : "SchemaVersion",
                    "SchemaVersion is {}; expected {}{} (--expect)",
                    quote_field("/SchemaVersion", result.schema_version),
                    quote_or_redact("/SchemaVersion", expected_version->get_version()),
                    expected_version->is_minimum() ? " or later" : "");
  }
}

}  // namespace conform
