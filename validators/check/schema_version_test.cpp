#include "validators/model/schema_version.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "generated/departure_rules.hpp"
#include "generated/result_rules.hpp"
#include "validators/json/json_document.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

DetectedVersion detect_version_in(const std::string& text, BareLabelPolicy policy = BareLabelPolicy::Ignore) {
  const JsonDocument document(Source::from_bytes("result.json", text), RowSplitMode::None);
  return detect_version(document.get_root(), policy);
}

DetectedVersion detect_declared_version(std::string_view name) {
  return detect_version_in(nlohmann::json{{"SchemaVersion", name}, {"Selection", nullptr}}.dump());
}

TEST(SchemaVersions, DetectsEachKnownVersion) {
  for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
    if (version == SchemaVersion::Legacy) continue;
    const DetectedVersion detected = detect_declared_version(get_name(version));
    EXPECT_EQ(detected.version, version);
    EXPECT_FALSE(detected.is_newer_than_known);
  }
}

TEST(SchemaVersions, ClampsUnknownMinorVersionsAndRejectsOtherMajorVersions) {
  EXPECT_EQ(detect_declared_version("2.0").version, SchemaVersion::V2_1);
  EXPECT_EQ(detect_declared_version("2.100").version, latest_version);
  EXPECT_TRUE(detect_declared_version("2.100").is_newer_than_known);
  EXPECT_THROW(detect_declared_version("3.0"), InputError);
}

TEST(SchemaVersions, MembersDecideIfTheLabelDisagrees) {
  const std::string bare_label = R"({"SchemaVersion": "2.1"})";
  EXPECT_EQ(detect_version_in(bare_label).version, SchemaVersion::Legacy);
  EXPECT_EQ(detect_version_in(bare_label, BareLabelPolicy::Trust).version, SchemaVersion::V2_1);
  EXPECT_EQ(detect_version_in(R"({"Selection": 1, "Packs": 1})").version, SchemaVersion::Legacy);
  EXPECT_EQ(detect_version_in(R"({"Selection": 1, "Packs": 1, "Taxonomy": 1})").version, SchemaVersion::V2_1);
}

TEST(SchemaVersions, SchemasHaveAnAddedMemberFromItsVersionOn) {
  for (const SchemaVersion first_version : get_enum_values<SchemaVersion>()) {
    for (const std::string_view member : get_version_info(first_version).added_members) {
      for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
        EXPECT_EQ(contains(get_result_schema(version).member_names.get_keys(), member), version >= first_version)
            << member << " in " << get_name(version);
      }
    }
  }
}

TEST(SchemaVersions, SchemasListAReasonCodeFromItsVersionOn) {
  for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
    const VersionInfo& info = get_version_info(version);
    if (!info.has_reason_codes) continue;
    const auto schema = nlohmann::json::parse(get_embedded_text("schemas/" + std::string(info.schema_file)));
    const nlohmann::json& codes = schema["definitions"]["row"]["properties"]["ReasonCode"]["enum"];
    for (const ReasonCode code : get_enum_values<ReasonCode>()) {
      EXPECT_EQ(std::ranges::contains(codes, nlohmann::json(get_name(code))), get_reason_info(code).since <= version)
          << get_name(code) << " in " << info.name;
    }
  }
}

TEST(SchemaVersions, ReasonCodeIsAnErrorBeforeItsVersion) {
  for (const SchemaVersion version : get_enum_values<SchemaVersion>()) {
    Row row;
    row.reason = ReasonCode::Timeout;
    Findings findings;
    check_reason_version(row, version, FindingReporter(findings, row, 0));
    EXPECT_EQ(findings.has_error_under("/Tests/0/ReasonCode"), version == SchemaVersion::Legacy);
    EXPECT_EQ(row.reason.is_invalid(), version == SchemaVersion::Legacy);
  }
}

TEST(SchemaVersions, RulesAndDeviationsAreNotReportedBeforeTheirVersion) {
  Findings findings;
  for (const Rule* reported_rule :
       {&rule::taxonomy_entry, &rule::departure_pack_codes, &rule::counter, &rule::departure_end_of_json})
    findings.add(*reported_rule, "", "");
  remove_inapplicable_findings(findings, SchemaVersion::V2_1);
  EXPECT_EQ(findings.get_items().size(), 4U);
  remove_inapplicable_findings(findings, SchemaVersion::Legacy);
  ASSERT_EQ(findings.get_items().size(), 2U);
  EXPECT_TRUE(findings.has_finding(rule::counter));
  EXPECT_TRUE(findings.try_aggregate(rule::departure_end_of_json));
}

TEST(SchemaVersions, EveryRuleAppliesToTheLatestVersion) {
  for (const Rule* known_rule : get_all_rules()) EXPECT_TRUE(applies_to(*known_rule, latest_version)) << known_rule->id;
}

}  // namespace
}  // namespace conform
