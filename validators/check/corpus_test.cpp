#include "validators/testing/corpus.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/check/check_files.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/collation.hpp"

namespace conform::testing {
namespace {

/// Returns the rule id of each finding that fails under --strict.
std::vector<std::string_view> get_failing_rule_ids(const CheckRequest& request) {
  std::vector<std::string_view> rule_ids;
  for (const Finding& finding : check_files(request).findings) {
    if (finding.severity != Severity::Note) rule_ids.push_back(finding.rule->id);
  }
  return rule_ids;
}

TEST_F(Corpus, RealResultsAreValidExceptTwoKnownInvalidFiles) {
  for (const std::string& file : find_files("v2.?/*/*.json")) {
    std::vector<std::string_view> expected;
    if (file.ends_with("maester-aitools.json")) expected = {"counter"};
    if (file.ends_with("merge-depth2.json")) expected = {"flattened"};
    if (file.contains("-zero-") || file.contains("-emptyblock-")) expected = {"no-tests"};
    // The items of one data-driven test share an Id.
    if (file.contains("-mixed-")) expected = {"opposite-verdicts"};
    EXPECT_EQ(get_failing_rule_ids({.paths = {file}}), expected) << file;
  }
}

TEST_F(Corpus, EveryResultPassesWithItsXml) {
  const Report report = check_files({.paths = {get_path("v2.1"), get_path("v2.0/generated")}});
  EXPECT_EQ(report.xml_pairings.size(), find_files("v2.?/*.xml").size() - 2);
  std::vector<std::string> failing_files;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::Error) failing_files.push_back(std::filesystem::path(finding.file).filename());
  }
  EXPECT_EQ(failing_files, (std::vector<std::string>{"m2.2.0-merge-depth2.json", "m2.2.0-p5.7.1-escapes-junit.xml",
                                                     "m2.2.0-p5.7.1-escapes-nunit.xml"}));
}

TEST_F(Corpus, EveryPesterExportPassesWithItsXml) {
  for (const std::string& file : find_files("pester/*.json")) {
    const std::string stem = std::filesystem::path(file).stem().stem();
    if (file.ends_with(".tests.json") || file.ends_with("pester4.json")) {
      EXPECT_EQ(get_failing_rule_ids({.paths = {file}}), std::vector<std::string_view>{"unsupported-form"}) << file;
      continue;
    }
    if (stem.ends_with("skiprun")) {
      EXPECT_EQ(
          get_failing_rule_ids({.paths = {file}, .related_files = {.xml = find_files("*/" + stem + ".?unit*.xml")}}),
          std::vector<std::string_view>(3, "xml-no-cases"));
      continue;
    }
    const std::vector<std::string> xml =
        stem.ends_with("plain") ? std::vector<std::string>() : find_files("*/" + stem + ".?unit*.xml");
    std::vector<std::string_view> expected;
    if (stem.contains("-zero-")) expected = {"no-tests"};
    EXPECT_EQ(get_failing_rule_ids({.paths = {file}, .related_files = {.xml = xml}}), expected) << file;
  }
  EXPECT_EQ(get_failing_rule_ids({.paths = find_files("pester/published/*.xml")}),
            std::vector<std::string_view>(2, "xml-no-cases"));
}

TEST_F(Corpus, EachMergePassesWithItsPartsAndMatchesTheReferenceMerge) {
  for (const std::string directory : {"v2.1/native/", "v2.1/mixed/", "v2.1/packs/"}) {
    std::vector<std::string> parts = find_files(directory + "part-*.json");
    std::vector<std::string> command{"reference", "merge"};
    command.append_range(parts);
    const LoadedResult reference_merge = load_result(Source::from_bytes("ours", Workspace().run(command).out));
    const LoadedResult maester_merge = load_result(Source::from_file(get_path(directory + "merged.json")));
    ASSERT_EQ(reference_merge.result.rows.size(), maester_merge.result.rows.size());
    FragmentParser parser;
    for (std::size_t i = 0; i < reference_merge.result.rows.size(); ++i) {
      const std::uint64_t expected = compute_digest(maester_merge.parse_row(parser, i));
      EXPECT_EQ(compute_digest(reference_merge.parse_row(parser, i)), expected) << directory << i;
    }
    std::ranges::reverse(parts);
    EXPECT_EQ(get_failing_rule_ids({.paths = {maester_merge.get_file_name()}, .related_files = {.parts = parts}}),
              std::vector<std::string_view>());
  }
}

TEST_F(Corpus, PlanCheckDetectsMissingPart) {
  for (const auto& [real_run, plan] : {std::pair("native/whole", "native/dry-run"),
                                       {"native/merged", "native/dry-run"},
                                       {"native/whole-errors-as-failures", "native/dry-run"},
                                       {"mixed/whole", "mixed/dry-run"},
                                       {"mixed/pester-only", "mixed/pester-only-dry-run"}}) {
    const auto get_result_path = [](const std::string& name) { return get_path("v2.1/" + name + ".json"); };
    EXPECT_EQ(get_failing_rule_ids(
                  {.paths = {get_result_path(real_run)}, .related_files = {.plans = {get_result_path(plan)}}}),
              std::vector<std::string_view>())
        << real_run;
  }
  const Workspace workspace;
  workspace.write_text(
      "two.json",
      workspace.run({"reference", "merge", get_path("v2.1/native/part-1.json"), get_path("v2.1/native/part-2.json")})
          .out);
  EXPECT_EQ(get_failing_rule_ids({.paths = {workspace.get_directory() / "two.json"},
                                  .related_files = {.plans = {get_path("v2.1/native/dry-run.json")}}}),
            std::vector<std::string_view>(6, "plan-not-run"));
}

TEST_F(Corpus, TheReferenceXmlOfEachRunPasses) {
  const Workspace workspace;
  for (const std::string& file : find_files("v2.1/*.json")) {
    if (file.contains("dry-run")) continue;
    for (const char* format : {"NUnitXml", "JUnitXml"}) {
      workspace.write_text("r.xml", workspace.run({"reference", "xml", "--format", format, file}).out);
      EXPECT_EQ(workspace.run({"check", file, "--xml", "r.xml"}).exit_code, 0) << file << format;
    }
  }
}

TEST_F(Corpus, HtmlReportsPassWithTheRowsOfTheirJsonFiles) {
  for (const std::string& file : find_files("*.excerpt.html")) {
    EXPECT_EQ(get_failing_rule_ids({.paths = {file}}), std::vector<std::string_view>()) << file;
    const auto count_rows = [](const std::string& path) {
      std::vector<std::size_t> row_counts;
      for (const ValidatedInput& input : check_files({.paths = {path}}).inputs) row_counts.push_back(input.row_count);
      return row_counts;
    };
    EXPECT_EQ(count_rows(file), count_rows(replace_first(file, ".excerpt.html", ".json"))) << file;
  }
}

TEST_F(Corpus, ClixmlFilesAreRejectedAsUnsupported) {
  for (const std::string& file : find_files("*.clixml*.xml")) {
    EXPECT_EQ(get_failing_rule_ids({.paths = {file}}), std::vector<std::string_view>{"unsupported-form"}) << file;
  }
}

TEST_F(Corpus, CollationMatchesPowerShellSortOrder) {
  FragmentParser parser;
  const Source source = Source::from_file(get_path("v2.0/sort-order.json"));
  std::vector<std::pair<std::string_view, std::int64_t>> ranked_names;
  for (const JsonValue entry : as_array(parser.parse(source.get_text()).value())) {
    ranked_names.emplace_back(as_string(entry["Name"].value()), entry["EnUS"].get_int64().value());
  }
  ASSERT_EQ(ranked_names.size(), 300);
  for (const auto& [left, left_rank] : ranked_names) {
    for (const auto& [right, right_rank] : ranked_names)
      ASSERT_TRUE(compare_collated(left, right) == (left_rank <=> right_rank)) << left << " | " << right;
  }
}

}  // namespace
}  // namespace conform::testing
