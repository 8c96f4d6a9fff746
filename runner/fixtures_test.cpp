#include <gmock/gmock.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstddef>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reports/recognition.hpp"
#include "reports/report_format.hpp"
#include "validators/findings/rule.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/fixture_cases.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

// Runs the cases of fixtures/cases, whose format fixtures/README.md describes.
namespace conform::testing {
namespace {

using OrderedJson = nlohmann::ordered_json;
using Lines = std::vector<std::string>;

std::string build_file_content(const OrderedJson& file) {
  std::string text = file.contains("text") ? file["text"].get<std::string>() : read_example(file["base"]);
  if (file.contains("patch")) text = OrderedJson::parse(text).patch(file["patch"]).dump(2);
  const Lines edits = file.value("replace", Lines());
  for (std::size_t i = 0; i < edits.size(); i += 2) text = replace_first(text, edits[i], edits[i + 1]);
  return text;
}

std::string format_finding(const OrderedJson& finding, const std::string& main_file) {
  const std::string file = finding["file"];
  const std::string location = (file == main_file ? "" : file) + finding["pointer"].get<std::string>();
  return finding["severity"].get<std::string>() + ' ' + finding["rule"].get<std::string>() +
         (location.empty() ? "" : ' ' + location);
}

int compute_expected_exit_code(const Lines& expected) {
  int exit_code = 0;
  for (const std::string& line : expected) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields[0] == "error")
      exit_code = std::max(exit_code, find_rule(fields[1])->kind == RuleKind::CannotValidate ? 2 : 1);
  }
  return exit_code;
}

std::string get_main_file(const OrderedJson& fixture) { return fixture.value("base", "result.json"); }

/// Runs the fixture's command in `workspace` with `options`, after applying `transform` to the content of each file.
ProgramRun run_fixture(const OrderedJson& fixture, auto transform, const Workspace& workspace = Workspace(),
                       const Lines& options = {"--format", "json"}) {
  const std::string main_file = get_main_file(fixture);
  if (fixture.contains("base") || fixture.contains("text"))
    workspace.write_text(main_file, transform(build_file_content(fixture)));
  const OrderedJson extra_files = fixture.value("with", OrderedJson::object());
  for (const auto& [name, file] : extra_files.items()) workspace.write_text(name, transform(build_file_content(file)));
  Lines arguments = fixture.value("args", Lines{"check", main_file});
  arguments.insert_range(arguments.begin() + 1, options);
  return workspace.run(arguments);
}

void run_case(const OrderedJson& fixture) {
  const std::string main_file = get_main_file(fixture);
  const ProgramRun run = run_fixture(fixture, std::identity());
  ASSERT_THAT(run.out, ::testing::StartsWith("{")) << run.err;
  const OrderedJson report = OrderedJson::parse(run.out);
  Lines actual;
  std::string messages;
  for (const OrderedJson& finding : report["findings"]) {
    actual.push_back(format_finding(finding, main_file));
    messages += finding["message"].get<std::string>() + '\n';
  }
  const Lines expected = fixture["expect"];
  EXPECT_THAT(actual, ::testing::UnorderedElementsAreArray(expected)) << messages;
  EXPECT_EQ(run.exit_code, compute_expected_exit_code(expected));
  for (const char* secret : {"auditor@", "00000000-0000", "door service", "Accepted risk", "What it found"}) {
    EXPECT_THAT(run.out, ::testing::Not(::testing::HasSubstr(secret)));
  }
}

/// Returns the file and name of the case as an identifier, such as run_a_counter_too_high.
std::string format_test_name(const ::testing::TestParamInfo<FixtureCase>& param_info) {
  std::string name = param_info.param.file_stem + ' ' + param_info.param.name;
  static const re2::RE2 separators("[^A-Za-z0-9]+");
  re2::RE2::GlobalReplace(&name, separators, "_");
  return name;
}

class Fixtures : public ::testing::TestWithParam<FixtureCase> {};

TEST_P(Fixtures, ProduceExactlyTheExpectedFindings) { run_case(GetParam().parse()); }

// Embeds a sign-in name in each ID, consistently across files, so that every rule's message contains an ID to redact.
TEST_P(Fixtures, RedactIdsThatContainASignInName) {
  const re2::RE2 id_prefix(R"(\b([A-Z]{2,}[0-9]*\.)([0-9A-Z]))");
  const auto add_sign_in_names = [&](std::string text) {
    re2::RE2::GlobalReplace(&text, id_prefix, R"(\1breakglass@\2)");
    return text;
  };
  nlohmann::ordered_json fixture = GetParam().parse();
  if (fixture.contains("args")) {
    auto arguments = fixture["args"].get<std::vector<std::string>>();
    std::erase(arguments, "--reveal");
    fixture["args"] = arguments;
  }
  EXPECT_THAT(run_fixture(fixture, add_sign_in_names).out, ::testing::Not(::testing::HasSubstr("breakglass")));
}

TEST_P(Fixtures, ProduceARecognizedReportInEveryFormat) {
  const Workspace workspace;
  Lines options;
  for (const std::string_view format : enum_names<ReportFormat>)
    options.append_range(Lines{"--report", std::format("{0}=report.{0}", format)});
  run_fixture(GetParam().parse(), std::identity(), workspace, options);
  for (const ReportFormat format : get_enum_values<ReportFormat>()) {
    const std::string report = workspace.read_text(std::format("report.{}", get_name(format)));
    EXPECT_TRUE(is_report(report, format)) << report;
    EXPECT_FALSE(is_report("Building\n" + report, format)) << report;
    EXPECT_FALSE(is_report(report + "Done\n", format)) << report;
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, Fixtures, ::testing::ValuesIn(load_fixture_cases()), format_test_name);

TEST(Registry, EveryRuleHasAFixtureThatViolatesOnlyIt) {
  // No known input causes this finding, so exceptions_test.cpp injects the exception.
  std::set<std::string> covered_ids{"internal-error"};
  for (const FixtureCase& fixture : load_fixture_cases()) {
    Lines expected = fixture.parse()["expect"];
    // A merged result always has this note.
    std::erase(expected, "note not-checked /Partitions");
    if (expected.size() == 1) covered_ids.emplace(split(expected[0], ' ')[1]);
  }
  for (const Rule* rule : get_all_rules()) {
    EXPECT_TRUE(rule->kind == RuleKind::Law || covered_ids.contains(std::string(rule->id))) << rule->id;
  }
}

TEST(Registry, SpecificationMappingListsEveryRuleAndNoUnknownOne) {
  const std::string mapping = read_file(get_source_directory() / "docs/specification.md");
  std::set<std::string> listed_ids;
  for (const std::string_view line : split(mapping, '\n')) {
    const std::vector<std::string_view> cells = split(line, '|');
    const std::vector<std::string_view> fragments = split(cells.size() < 4 ? "" : cells[cells.size() - 2], '`');
    for (std::size_t i = 1; i < fragments.size(); i += 2) {
      EXPECT_NE(find_rule(fragments[i]), nullptr) << fragments[i];
      listed_ids.emplace(fragments[i]);
    }
  }
  for (const Rule* rule : get_all_rules()) {
    const bool is_from_specification =
        rule->source.starts_with("Result schema") || rule->source.starts_with("Applicability") ||
        rule->source.starts_with("The Result Object") || rule->kind == RuleKind::Deviation;
    EXPECT_TRUE(!is_from_specification || rule->kind == RuleKind::Law || listed_ids.contains(std::string(rule->id)))
        << rule->id;
  }
}

}  // namespace
}  // namespace conform::testing
