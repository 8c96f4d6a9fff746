#include <gtest/gtest.h>
#include <re2/re2.h>

#include <cstddef>
#include <filesystem>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "reports/report_format.hpp"
#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"
#include "validators/text/strings.hpp"

// Replaces each string of the example files with a marker in turn, and searches all command output for that marker.
namespace conform::testing {
namespace {

/// Has the syntax of an ID, an enum value and a tag, so it can be redacted only on the basis of its JSON pointer.
constexpr std::string_view word_marker = "zq7marker";
constexpr std::string_view sign_in_marker = "zq7marker@tenant.example";

/// Whether a test's author defines the value at `pointer`. Maintained independently of the program's allow list.
bool is_public_pointer(const std::string& pointer) {
  static const re2::RE2 pattern(
      R"((/Tenants/\d+|/Partitions/\d+)?/()"
      R"(Result|ExecutedAt|\w*Duration|\w*Version|EndOfJson|SystemInfo/OSPlatform|Previous/(.*/)?ExecutedAt|)"
      R"(Previous/Results/.*|(TenantContext|MaesterConfig/Environment)/(TenantType\w*|Cloud\w*|Platform)|)"
      R"(TenantContext/Licenses/(State|Source)|(MaesterConfig/)?Selection/(\w+(/\d+)?|Superseded/\d+/(Id|MatchedBy))|)"
      R"(MaesterConfig/Output/TestResult/Format|MaesterConfig/TestSettings/\d+/(Id|\w*Severity)|Taxonomy/.*|)"
      R"(Frameworks/\d+/(Key|Version|Requirements/\d+/(Id|Level|Criticality|Upstream/Status))|)"
      R"(Packs/\d+/(Id|Code|Version|Risk|Status|ReasonCode)|Blocks/\d+/(Name|Result|Tag(/\d+)?)|)"
      R"(Previous/LastKnown/.*/(Result|ReasonCode)|Goals/\d+/(Id|Step|Steps/\d+|Status)|)"
      R"(Steps/\d+/(Id|Product|Status|Reason|Readiness|Tests/.*|Earlier/(Status|ExecutedAt)|Sources/\d+/Reviewed|)"
      R"(Measure/(Key|ReadAt|ReasonCode)|(Goals|BlockedBy|Unconfirmed|Unlocks|Re(quires|commended)\w*|Conflicts|OnlyWhen)/.*)|)"
      R"(Containers/\d+(/Blocks/\d+(/Tests/\d+)?)?/Result|.*@result|)"
      R"(Tests/\d+/((Parent|Instance)?Id|ReplacedBy|ShimOf|Result|Severity|Duration|Source|Suite|Block|Format|)"
      R"(ReasonCode|Product|Feature|Area|ResourceType|UserImpact|ImplementationCost|Lifecycle|Benchmark/.*|)"
      R"((Tag|RelatedProduct|Mitre|Control|Service|License|Permission|Step|SettingsRead)(/\d+)?|Package/(Id|Version)|)"
      R"(Parameters/\d+/(Name|Source|Setting)|ResultDetail/(TestSkipped|Severity))))");
  return re2::RE2::FullMatch(pointer, pattern);
}

/// Whether the value at `pointer` is redacted even with --reveal.
bool is_secret_pointer(const std::string& pointer) {
  static const re2::RE2 pattern(
      R"(.*/(Account|TenantId|TenantName|PrimaryDomain|ReasonDetail|ErrorRecord/.*|Measure/Objects/.*|@message|message|)"
      R"(ResultDetail/(TestTitle|TestDescription|TestResult|SkippedReason)))");
  return re2::RE2::FullMatch(pointer, pattern);
}

/// Rejects the marker wherever it is, so that a schema violation is reported for each string.
constexpr std::string_view marker_rejecting_schema =
    R"({"not": {"type": "string", "pattern": "zq7marker"}, "items": {"$ref": "#"}, "additionalProperties": {"$ref": "#"}})";

struct MarkedFile {
  std::string pointer;
  std::string content;
};

std::vector<MarkedFile> mark_each_json_string(const std::string& content, std::string_view marker) {
  using Json = nlohmann::ordered_json;
  const Json document = Json::parse(content);
  const Json values = document.flatten();
  std::vector<MarkedFile> files;
  for (const auto& [pointer, value] : values.items()) {
    if (!value.is_string()) continue;
    Json marked = document;
    marked[Json::json_pointer(pointer)] = marker;
    files.push_back({pointer, marked.dump(2)});
  }
  return files;
}

std::vector<MarkedFile> mark_each_xml_string(const std::string& content, std::string_view marker) {
  pugi::xml_document document;
  document.load_string(content.c_str());
  std::vector<MarkedFile> files;
  const auto add_marked_file = [&](auto xml_item, const std::string& pointer) {
    const std::string original = xml_item.value();
    xml_item.set_value(std::string(marker).c_str());
    std::ostringstream marked;
    document.save(marked);
    files.push_back({pointer, marked.str()});
    xml_item.set_value(original.c_str());
  };
  for (const pugi::xpath_node& match : document.select_nodes("//@* | //text()")) {
    if (match.attribute().empty()) {
      add_marked_file(match.node(), match.parent().path());
    } else {
      add_marked_file(match.attribute(), match.parent().path() + "/@" + match.attribute().name());
    }
  }
  return files;
}

class TenantDataWorkspace : public Workspace {
 public:
  TenantDataWorkspace() {
    std::filesystem::copy(get_source_directory() / "fixtures/examples", get_directory());
    write_text("any.schema.json", "{}");
    write_text("strict.schema.json", marker_rejecting_schema);
  }

  /// Runs each command in all formats and with a new baseline. Returns their combined output in lowercase.
  std::string collect_output(const std::vector<std::string>& commands, const std::string& flags = "") const {
    std::string script;
    for (std::size_t i = 0; i < commands.size(); ++i) {
      const std::string prefix = "out/" + std::to_string(i);
      std::string report_options;
      for (const std::string_view format : enum_names<ReportFormat>)
        report_options.append(" --report ").append(format).append("=" + prefix + ".").append(format);
      // Two separate runs, because most formats omit the findings that a baseline accepts.
      for (const std::string& options : {report_options, " --write-baseline " + prefix + ".baseline"})
        script +=
            std::format("\"$PROGRAM\" {}; ", replace_first(commands[i], " ", std::format("{} {} ", options, flags)));
      script += "test -s " + prefix + ".json || exit 9; ";
    }
    const ProgramRun run = run_shell(script + "cat out/* && rm -r out");
    EXPECT_EQ(run.exit_code, 0) << run.err;
    return fold_case(run.out + run.err);
  }
};

struct MarkerTarget {
  std::string name;
  std::string file;
  std::vector<std::string> commands;
  /// Only the strings whose pointer contains a match are replaced.
  std::string pointer_pattern;
};

std::vector<MarkerTarget> list_marker_targets() {
  const std::string check_nunit =
      "check run.json --pedantic --xml run.nunit.xml --plan dry-run.json --previous maester-2.2.json";
  const std::string check_junit = "check run.json --xml run.junit.xml";
  const std::string check_legacy = "check maester-2.2.json --pedantic --xml maester-2.2.nunit.xml";
  const std::string check_pester = "check pester.json --pedantic --xml pester.junit.xml";
  const std::string readers_command =
      "readers run.json --before maester-2.2.json --before-xml maester-2.2.nunit.xml --reader maester-html --reader "
      "maester-compare --reader maester-csv --key Id,Name,Title,HelpUrl,ScriptBlock,ScriptBlockFile,Block,Tag --key "
      "ResultDetail,ErrorRecord,ReasonDetail,Fields,Package,Block --key xml.name,xml.classname,xml.outcome --xml ";
  const auto add_schema_commands = [](const std::string& file, std::vector<std::string> commands) {
    commands.push_back("check " + file + " --schema strict.schema.json");
    commands.push_back("schema-diff any.schema.json strict.schema.json --corpus " + file);
    return commands;
  };
  return {
      {"Result", "run.json", add_schema_commands("run.json", {check_nunit, readers_command + "run.nunit.xml"})},
      {"Steps", "steps.json", add_schema_commands("steps.json", {"check steps.json"}),
       "^/(Steps/[125]|Goals/1|Tests/2/Step|Previous/LastKnown)/"},
      {"LegacyResult", "maester-2.2.json",
       add_schema_commands("maester-2.2.json", {check_legacy, check_nunit, readers_command + "run.nunit.xml"})},
      {"Merge", "merged.json", {"check merged.json --part part-1.json --part part-2.json --plan dry-run.json"}},
      {"Tenants", "tenants.json", add_schema_commands("tenants.json", {"check tenants.json"})},
      {"PesterResult",
       "pester.json",
       {check_pester, "schema-diff any.schema.json strict.schema.json --corpus pester.json"}},
      {"NUnit", "run.nunit.xml", {check_nunit, readers_command + "run.nunit.xml"}},
      {"JUnit", "run.junit.xml", {check_junit, readers_command + "run.junit.xml"}},
      {"LegacyNUnit", "maester-2.2.nunit.xml", {check_legacy, readers_command + "run.nunit.xml"}},
      {"PesterJUnit", "pester.junit.xml", {check_pester}},
  };
}

class TenantData : public ::testing::TestWithParam<MarkerTarget> {
 protected:
  /// Expects that no output contains `marker` when it is inserted at a pointer for which `is_redacted` returns true.
  static void expect_marker_redacted(std::string_view marker, const std::string& flags, auto is_redacted) {
    const auto& [name, file, commands, pointer_pattern] = GetParam();
    const re2::RE2 pattern(pointer_pattern);
    const TenantDataWorkspace workspace;
    const auto mark_each_string = file.ends_with(".xml") ? mark_each_xml_string : mark_each_json_string;
    for (const auto& [pointer, content] : mark_each_string(read_example(file), marker)) {
      if (!is_redacted(pointer) || !re2::RE2::PartialMatch(pointer, pattern)) continue;
      workspace.write_text(file, content);
      EXPECT_FALSE(workspace.collect_output(commands, flags).contains(word_marker)) << pointer;
    }
  }
};

TEST_P(TenantData, IsRedactedOutsideTheAllowList) {
  expect_marker_redacted(word_marker, "", std::not_fn(is_public_pointer));
}

TEST_P(TenantData, IsRedactedInsideTheAllowListIfItIsASignInName) {
  expect_marker_redacted(sign_in_marker, "", is_public_pointer);
}

TEST_P(TenantData, IsRedactedWithRevealIfItIsSecret) {
  expect_marker_redacted(word_marker, "--reveal", is_secret_pointer);
}

INSTANTIATE_TEST_SUITE_P(Files, TenantData, ::testing::ValuesIn(list_marker_targets()),
                         [](const auto& target) { return target.param.name; });

TEST(Reveal, ShowsNamesOnEveryCommand) {
  const TenantDataWorkspace workspace;
  const std::string name = "MT.1003: Owners are reviewed";
  const std::string marked = replace_first(read_example("run.json"), name, name + ' ' + std::string(sign_in_marker));
  workspace.write_text("run.json", marked);
  const nlohmann::json request{
      {"op", "xml"}, {"format", "JUnitXml"}, {"errorsAsFailures", false}, {"result", nlohmann::json::parse(marked)}};
  workspace.write_text("case.json", nlohmann::json{{"format", 1}, {"request", request}}.dump());
  for (const std::string command :
       {"check run.json", "check run.json --xml run.junit.xml", "readers run.json --before maester-2.2.json --key Name",
        "schema-diff any.schema.json strict.schema.json --corpus run.json",
        R"(certify --replay case.json -- sh -c '"$PROGRAM" reference serve | sed -u s/zq7marker/zq7markers/')"}) {
    EXPECT_FALSE(workspace.collect_output({command}).contains(word_marker)) << command;
    EXPECT_TRUE(workspace.collect_output({command}, "--reveal").contains(word_marker)) << command;
  }
}

TEST(Reveal, ShowsTheClassNameOfALegacyCaseInHistoryKeys) {
  const TenantDataWorkspace workspace;
  workspace.write_text(
      "old.xml",
      R"(<testsuite name="s" tests="1"><testcase classname="/home/zq7marker/A.Tests.ps1" name="Site.)" +
          nlohmann::json::parse(read_example("pester-only-2.2.json"))["Tests"][0]["Name"].get<std::string>() +
          R"("/></testsuite>)");
  const std::string command =
      "readers pester-only.json --before pester-only-2.2.json --xml pester-only.junit.xml --before-xml old.xml";
  EXPECT_FALSE(workspace.collect_output({command}).contains(word_marker));
  EXPECT_TRUE(workspace.collect_output({command}, "--reveal").contains("/home/zq7marker/a.tests.ps1"));
}

TEST(Reveal, ShowsKeysThatAreData) {
  const TenantDataWorkspace workspace;
  nlohmann::ordered_json result = nlohmann::ordered_json::parse(read_example("run.json"));
  result["Previous"]["Results"][sign_in_marker] = 1;
  result["Tests"][0]["Fields"] = {{sign_in_marker, {{"a", 1}}}};
  result[sign_in_marker] = 1;
  workspace.write_text("run.json", result.dump(2));
  const std::vector<std::string> commands{"check run.json --pedantic",
                                          R"(readers run.json -- jq 'keys | map(select(contains("@")))' {})"};
  EXPECT_FALSE(workspace.collect_output(commands).contains(word_marker));
  EXPECT_TRUE(workspace.collect_output(commands, "--reveal").contains(word_marker));
}

class RedactedId : public ::testing::Test {
 protected:
  RedactedId() {
    nlohmann::ordered_json result = nlohmann::ordered_json::parse(read_example("maester-2.2.json"));
    for (const char* member : {"Id", "Title", "Name"}) result["Tests"][0][member] = sign_in_marker;
    result["Tests"][0]["Duration"] = 1;
    workspace_.write_text("result.json", result.dump(2));
  }

  /// The start of `printf zq7marker@tenant.example | sha256sum`.
  static constexpr std::string_view id_digest = "sha256:649ec8f39a887475";
  const Workspace workspace_;
};

TEST_F(RedactedId, IsADigestInANewBaselineEvenWithReveal) {
  workspace_.run({"check", "result.json", "--reveal", "--write-baseline", "baseline.json"});
  const std::string baseline = workspace_.read_text("baseline.json");
  EXPECT_FALSE(baseline.contains(word_marker));
  EXPECT_TRUE(baseline.contains(id_digest));
  EXPECT_EQ(workspace_.run({"check", "result.json"}).exit_code, 1);
  EXPECT_EQ(workspace_.run({"check", "result.json", "--baseline", "baseline.json"}).exit_code, 0);
}

TEST_F(RedactedId, MatchesAnEntryWithoutADigestAndKeepsItsReasonWhenRewritten) {
  workspace_.write_text("baseline.json", R"({"format": 1, "entries": [{"rule": "schema-type", "reason": "Ticket 7",
      "test": "zq7marker@tenant.example", "field": "/Tests/*/Duration"}]})");
  EXPECT_EQ(workspace_.run({"check", "result.json", "--baseline", "baseline.json"}).exit_code, 0);
  workspace_.run({"check", "result.json", "--write-baseline", "baseline.json"});
  const std::string baseline = workspace_.read_text("baseline.json");
  EXPECT_FALSE(baseline.contains(word_marker));
  EXPECT_TRUE(baseline.contains("Ticket 7"));
}

TEST_F(RedactedId, IsRedactedInStaleEntryWarning) {
  workspace_.write_text("baseline.json",
                        R"({"format": 1, "entries": [{"rule": "counter", "test": "zq7marker@tenant.example"}]})");
  const ProgramRun run = workspace_.run({"check", "result.json", "--baseline", "baseline.json"});
  EXPECT_TRUE(run.out.contains(std::string(id_digest) + " matches no finding")) << run.out;
}

}  // namespace
}  // namespace conform::testing
