#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/schema/keywords.hpp"
#include "validators/schema_diff/testing/run_diff.hpp"
#include "validators/support/parallel.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Returns the released schema at `path` with its recorded widenings applied. Each must accept every stored document.
Json load_widened_schema(const std::filesystem::path& path) {
  Json schema = Json::parse(read_file(path));
  const Json widenings = Json::parse(read_file(get_source_directory() / "fixtures/released-widenings.json"));
  for (const Json& widening : widenings) {
    if (!std::ranges::contains(widening.at("schemas"), Json(path.filename().string()))) continue;
    const Json widened_schema = schema.patch(widening.at("patch"));
    const Report report =
        diff_schemas(make_schema_file(schema), make_schema_file(widened_schema), CompatibilityDirection::Stored);
    EXPECT_EQ(report.compute_verdict(), Verdict::Pass) << widening.at("reason");
    schema = widened_schema;
  }
  return schema;
}

TEST(ReleasedSchemas, HaveNoBreakingEdit) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(get_source_directory() / "fixtures/released")) {
    const Report report = run_diff(load_widened_schema(entry.path()), load_embedded_schema(entry.path().filename()));
    for (const Finding& finding : report.findings) {
      EXPECT_EQ(finding.severity, Severity::Note) << entry.path().filename() << ": " << finding.message << '\n'
                                                  << finding.witness.get();
    }
    ++count;
  }
  EXPECT_GE(count, 4);
}

TEST(ReleasedSchemas, DiffMatchesDocumentedHeadline) {
  const Report report =
      run_diff(load_embedded_schema("result-2.x.schema.json"), load_embedded_schema("result-2.1.schema.json"));
  EXPECT_THAT(read_file(get_source_directory() / "docs/schema-diff.md"),
              HasSubstr(report.headline.substr(report.headline.find(" is "))));
}

Json make_draft_2_2_schema() {
  Json draft = load_embedded_schema("result-2.1.schema.json");
  draft["properties"]["SchemaVersion"] = {{"const", "2.2"}};
  draft["properties"]["Steps"] = draft["properties"]["Goals"] =
      Json::parse(R"({"type": "array", "items": {"type": "object", "required": ["Id"]}})");
  draft["properties"]["Previous"]["properties"]["LastKnown"] = {{"type", "object"}};
  draft["definitions"]["row"]["properties"]["Step"] = {{"type", Json::array({"string", "null"})}};
  draft["definitions"]["tenantContext"]["properties"]["HybridIdentity"] = {{"type", "object"}};
  return draft;
}

TEST(SchemaDiff, Draft22IsCompatibleUntilReasonCodeIsAdded) {
  Json draft = make_draft_2_2_schema();
  const Report report = run_diff(load_embedded_schema("result-2.1.schema.json"), draft);
  EXPECT_EQ(report.compute_verdict(), Verdict::Pass);
  EXPECT_THAT(
      report.remarks,
      ElementsAre(
          "new optional fields: Goals, Steps, Previous.LastKnown, TenantContext.HybridIdentity and Tests[].Step",
          "SchemaVersion increases to 2.2"));
  draft["definitions"]["row"]["properties"]["ReasonCode"]["enum"].push_back("GoalMet");
  const Report breaking_report = run_diff(load_embedded_schema("result-2.1.schema.json"), draft);
  EXPECT_THAT(list_errors(breaking_report), ElementsAre("breaks-readers /definitions/row/properties/ReasonCode/enum"));
  EXPECT_THAT(breaking_report.findings[0].message, HasSubstr("in Tests[0].ReasonCode, enum gains \"GoalMet\""));
}

/// Appends JSON Patch operations that each widen an enum or a type, or remove a required name.
void collect_widening_patches(const SchemaLocation& location, std::vector<Json>& patches) {
  const auto add_replace_patch = [&](const char* keyword, const Json& value) {
    patches.push_back({{"op", "replace"}, {"path", (location / keyword).pointer}, {"value", value}});
  };
  for (const auto& [name, argument] : location.schema->items()) {
    if (name == "enum" || name == "type") {
      Json wider = argument.is_array() ? argument : Json::array({argument});
      wider.push_back(name == "enum"                                  ? "Another"
                      : std::ranges::contains(wider, Json("boolean")) ? "integer"
                                                                      : "boolean");
      add_replace_patch(name.c_str(), wider);
    }
    for (std::size_t i = 0; name == "required" && i < argument.size(); ++i) {
      patches.push_back({{"op", "remove"}, {"path", (location / name / i).pointer}});
    }
    const Keyword definitions{"definitions", KeywordArgumentKind::SchemaMap};
    if (const Keyword* keyword = name == "definitions" ? &definitions : find_keyword(name)) {
      for (const SchemaLocation& subschema : get_subschemas(location, *keyword)) {
        collect_widening_patches(subschema, patches);
      }
    }
  }
}

TEST(SchemaDiff, ReportsEachWideningOfSchema21Once) {
  const Json released = load_embedded_schema("result-2.1.schema.json");
  const SchemaFile old_schema = make_schema_file(released);
  std::vector<Json> patches;
  collect_widening_patches({&released}, patches);
  EXPECT_GT(patches.size(), 450U);
  parallel_for(patches.size(), [&](std::size_t i) {
    const Report report = diff_schemas(old_schema, make_schema_file(released.patch(Json::array({patches[i]}))),
                                       CompatibilityDirection::Readers);
    const std::string path = patches[i]["path"];
    EXPECT_THAT(
        list_errors(report),
        ElementsAre("breaks-readers " + (patches[i]["op"] == "remove" ? path.substr(0, path.rfind('/')) : path)));
  });
}

}  // namespace
}  // namespace conform::testing
