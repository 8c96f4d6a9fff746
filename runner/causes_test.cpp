#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "validators/testing/workspace.hpp"

// Each input has one cause of damage, which must produce one finding that names it.
namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// Converts the arrays and objects below `depth` to strings, as ConvertTo-Json does for PSCustomObjects.
void flatten_below_depth(nlohmann::ordered_json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth >= 0) {
    for (nlohmann::ordered_json& child : value) flatten_below_depth(child, depth - 1);
    return;
  }
  if (value.is_object()) {
    value = "@{Name=Value}";
    return;
  }
  std::string joined;
  for (const nlohmann::ordered_json& item : value) joined += ' ' + (item.is_string() ? item.get<std::string>() : "");
  value = joined.empty() ? joined : joined.substr(1);
}

std::string read_flattened_example(const std::string& name, int depth) {
  auto document = nlohmann::ordered_json::parse(read_example(name));
  flatten_below_depth(document, depth);
  return document.dump(2);
}

class Causes : public ::testing::Test, public Workspace {
 protected:
  const std::string result = read_example("run.json");

  std::string expect_one_error(std::string_view content, const std::string& expected_text, int exit_code = 1) const {
    write_text("r.json", content);
    const ProgramRun checked = run({"check", "r.json"});
    EXPECT_EQ(checked.exit_code, exit_code) << checked.out;
    EXPECT_THAT(checked.out, AllOf(HasSubstr(expected_text), HasSubstr("; 1 error, 0 warnings")));
    return checked.out;
  }
};

TEST_F(Causes, EveryInsufficientDepthIsOneError) {
  for (const auto& [name, max_depth] : {std::pair("run.json", 4),
                                        {"merged.json", 4},
                                        {"maester-1.0.json", 2},
                                        {"maester-2.2.json", 2},
                                        {"tenants.json", 4}}) {
    for (int depth = 0; depth <= max_depth; ++depth) {
      SCOPED_TRACE(std::string(name) + " at depth " + std::to_string(depth));
      expect_one_error(read_flattened_example(name, depth), "-Depth was too small");
    }
  }
}

TEST_F(Causes, EveryInsufficientDepthOfAPesterExportIsOneWarning) {
  for (int depth = 0; depth <= 5; ++depth) {
    write_text("r.json", read_flattened_example("pester.json", depth));
    EXPECT_THAT(run({"check", "r.json"}).out, AllOf(HasSubstr("[flattened]"), HasSubstr("0 errors, 1 warning")))
        << depth;
  }
}

TEST_F(Causes, FlattenedResultIsNotComparedWithOtherFiles) {
  for (const char* name : {"part-1.json", "part-2.json", "dry-run.json", "run.nunit.xml"})
    write_text(name, read_example(name));
  write_text("merged.json", read_flattened_example("merged.json", 2));
  write_text("run.json", read_flattened_example("run.json", 2));
  EXPECT_THAT(run({"check", "merged.json", "--part", "part-1.json", "--part", "part-2.json"}).out,
              HasSubstr("1 error, 0 warnings"));
  EXPECT_THAT(run({"check", "run.json", "--plan", "dry-run.json", "--xml", "run.nunit.xml"}).out,
              HasSubstr("1 error, 0 warnings"));
}

TEST_F(Causes, NamesTextAroundTheJson) {
  expect_one_error("\x1B[33;1mWARNING: {\"a\x1B[0m\n" + result, "a PowerShell warning before the JSON");
  expect_one_error("[09:00] " + std::string(100'000, 'x') + '\n' + result, "before the JSON, which starts on line 2");
  expect_one_error("{\"level\": \"info\"}\n" + result, "log output, before the JSON");
  expect_one_error(result + std::string(22, '*') + "\nEnd\n", "a PowerShell transcript after the end of the JSON");
  expect_one_error(replace_first(result, "\"Tests\":", "VERBOSE: x\n\"Tests\":"), "verbose output inside the JSON");
  expect_one_error("WARNING: x\n" + result.substr(0, 900), "and no complete result");
  expect_one_error(result + result + result, "3 concatenated results");
  expect_one_error("<<<<<<< HEAD\n" + result + "=======\n>>>>>>> main\n", "r.json:1:1: error: the file contains merge");
  expect_one_error(replace_first(result, "\"EndOfJson\": \"EndOfJson\"", "\"EndOfJson\": \"EndOfJson\","),
                   "a trailing comma");
  expect_one_error(result + '}', "unexpected '}'");
}

TEST_F(Causes, NamesInvisibleCharacters) {
  expect_one_error(replace_first(result, ": ", ":\u00A0"), "U+00A0 (no-break space) outside a string");
  expect_one_error(result + '\x1A', "U+001A");
  expect_one_error(replace_first(result, "\"Failed\"", "\"Fai\u200Bled\""), "U+200B (zero-width space) at character 4");
  expect_one_error(replace_first(result, "\"Failed\"", "\"Failed \""), "U+0020 (space) at character 7");
}

TEST_F(Causes, NamesBinaryContent) {
  expect_one_error(std::string(4096, '\0'), "zero-filled (4096 NUL bytes)");
  expect_one_error(result.substr(0, 900) + std::string(99, '\0'), "zero-filled here (99 NUL bytes)");
  for (const auto& [content, format] : {std::pair<std::string, std::string>("\x1F\x8B\x08", "gzip"),
                                        {"PK\x03\x04", "zip archive"},
                                        {"BZh91AY&SY", "bzip2"},
                                        {std::string(257, '\0') + "ustar" + '\0', "tar archive"}}) {
    expect_one_error(content, format, 2);
  }
}

TEST_F(Causes, NamesWhatWrapsAResult) {
  expect_one_error('[' + result + ']', "inside an array, as ConvertTo-Json -AsArray");
  expect_one_error('[' + result + ',' + read_example("tenants.json") + ']', "2 results inside an array");
  expect_one_error(R"({"Body": {"Run": )" + result + "}}", "at Body.Run");
  expect_one_error(nlohmann::json(result).dump(), "serialized twice");
  EXPECT_THAT(run({"readers", "r.json"}).out, HasSubstr("serialized twice"));
}

TEST_F(Causes, FoldsARepeatedCauseIntoOneFindingWithACount) {
  const std::string tenants = replace_first(replace_first(read_example("tenants.json"), "+11:00", ""), "+11:00", "");
  EXPECT_THAT(expect_one_error(tenants, "lacks a UTC offset"), HasSubstr("(2 values are affected)"));
  expect_one_error(replace_first(replace_first(read_example("tenants.json"), "10T09", "10 09"), "10T09", "10 09"),
                   "a space instead of T");
  expect_one_error(replace_first(replace_first(result, "\"FailedCount\": 1", R"("FailedCount": "1")"), "\"Index\": 3",
                                 R"("Index": "3")"),
                   "a string of digits");
}

TEST_F(Causes, QuotesAnOversizedCounterAsTheFileHasIt) {
  EXPECT_THAT(expect_one_error(replace_first(result, "\"FailedCount\": 1", "\"FailedCount\": 7000000000001"),
                               "FailedCount is 7000000000001"),
              Not(HasSubstr("1000000000000")));
}

}  // namespace
}  // namespace conform::testing
