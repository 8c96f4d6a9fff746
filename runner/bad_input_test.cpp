#include <gmock/gmock.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/check/validate_file.hpp"
#include "validators/input/limits.hpp"
#include "validators/support/platform/output_file.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string repeat_text(std::string_view text, std::size_t count) {
  std::string output;
  for (std::size_t i = 0; i < count; ++i) output += text;
  return output;
}

class BadInput : public ::testing::Test, public Workspace {
 protected:
  const std::string valid_result = read_example("run.json");
  const std::string invalid_result = replace_first(valid_result, "\"FailedCount\": 1", "\"FailedCount\": 2");

  ProgramRun check_with_memory_limit(const std::string& arguments, int megabytes = 2000) const {
    return run_with_memory_limit("$PROGRAM check --jobs 2 " + arguments, megabytes);
  }

  void expect_limit_error(std::string_view text, const std::string& expected_message) const {
    write_text("r.json", text);
    const ProgramRun rejected = check_with_memory_limit("r.json");
    EXPECT_EQ(rejected.exit_code, 2);
    EXPECT_THAT(rejected.out, AllOf(HasSubstr(expected_message), HasSubstr("[limit]")));
  }

  std::string prepend_rows(const std::string& rows) const {
    return replace_first(valid_result, "\"Tests\": [", "\"Tests\": [" + rows);
  }

  /// Returns the IDs of the rules violated by a file containing `text`, if `modify_file` runs after it is opened and
  /// before it is validated.
  std::vector<std::string> validate_after_modification(std::string_view text, auto modify_file) const {
    write_text("r.json", text);
    const std::filesystem::path path = get_directory() / "r.json";
    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
    const Source source = Source::from_file(path);
    modify_file(path);
    const ValidatedFile file = validate_source(source, {});
    std::vector<std::string> rule_ids;
    for (const Finding& finding : file.findings.get_items()) {
      if (finding.severity != Severity::Note) rule_ids.emplace_back(finding.rule->id);
    }
    return rule_ids;
  }
};

TEST_F(BadInput, RejectsOversizedFileWithoutReadingIt) {
  write_text("huge.json", valid_result);
  write_text("bad.json", invalid_result);
  std::filesystem::resize_file(get_directory() / "huge.json", max_file_size + 1);
  const ProgramRun checked = check_with_memory_limit("huge.json bad.json");
  EXPECT_EQ(checked.exit_code, 2);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("exceeds the size limit of 2 GiB"), HasSubstr("[counter]")));
}

TEST_F(BadInput, EnforcesNestingLimit) {
  const auto make_nested_array = [](std::size_t depth) {
    return std::string(depth, '[') + '1' + std::string(depth, ']');
  };
  const auto make_result_with_depth = [&](std::size_t depth) {
    return replace_first(valid_result, "{", "{\"Deep\": " + make_nested_array(depth - 1) + ',');
  };
  write_text("r.json", make_result_with_depth(max_nesting));
  EXPECT_EQ(run({"check", "r.json"}).exit_code, 0);
  for (const std::string& text : {make_result_with_depth(max_nesting + 1), make_result_with_depth(1'000'000),
                                  prepend_rows(make_nested_array(1'000'000) + ','), std::string(1'000'000, '['),
                                  repeat_text("<testsuite>", 100'000)}) {
    expect_limit_error(text, "deeper than the limit of 256 levels");
  }
}

TEST_F(BadInput, EnforcesRowTenantAndFindingLimits) {
  expect_limit_error(prepend_rows(repeat_text("{},", max_rows)), "rows in the file exceeds the limit");
  expect_limit_error(prepend_rows(repeat_text("{},", max_findings / 20)), "findings in the file exceeds the limit");
  expect_limit_error(replace_first(valid_result, "\"Blocks\": [", "\"Blocks\": [" + repeat_text("{},", max_findings)),
                     "findings in the file exceeds the limit");
  expect_limit_error(replace_first(read_example("tenants.json"), "[", '[' + repeat_text("{},", max_tenants)),
                     "tenants in the file exceeds the limit");
}

TEST_F(BadInput, RejectsInfiniteStream) {
  if (!can_limit_memory) GTEST_SKIP();
  const ProgramRun checked = check_with_memory_limit("- </dev/zero", 300);
  EXPECT_EQ(checked.exit_code, 2);
  EXPECT_THAT(checked.out, HasSubstr("[limit]"));
}

TEST_F(BadInput, RejectsFileModifiedDuringValidation) {
  const auto overwrite = [](const std::filesystem::path& path) { std::fstream(path) << "{ "; };
  const auto append = [](const std::filesystem::path& path) { std::ofstream(path, std::ios::app) << ' '; };
  // A small file is copied into memory, and a large file is memory-mapped.
  for (const std::string& text : {valid_result, valid_result + std::string(1 << 20, ' ')}) {
    EXPECT_THAT(validate_after_modification(text, overwrite), ElementsAre("unreadable"));
    EXPECT_THAT(validate_after_modification(text, append), ElementsAre("unreadable"));
  }
}

TEST_F(BadInput, ValidatesOriginalContentOfDeletedOrReplacedFile) {
  const std::string large_result = invalid_result + std::string(1 << 20, ' ');
  EXPECT_THAT(validate_after_modification(large_result, [](const auto& path) { std::filesystem::remove(path); }),
              ElementsAre("counter"));
  EXPECT_THAT(validate_after_modification(large_result, [&](const auto& path) { replace_file(path, valid_result); }),
              ElementsAre("counter"));
}

TEST_F(BadInput, ExitsWithTwoIfMappedFileIsTruncated) {
  write_text("r.json", valid_result + std::string(1 << 20, ' '));
  const auto validate_truncated_file = [&] {
    install_signal_handlers(2);
    const Source source = Source::from_file(get_directory() / "r.json");
    std::filesystem::resize_file(get_directory() / "r.json", 0);
    validate_source(source, {});
  };
  EXPECT_EXIT(validate_truncated_file(), ::testing::ExitedWithCode(2), "a file was truncated");
}

TEST_F(BadInput, ReportsFileDeletedBeforeItIsOpened) {
  write_text("out/TestResults-1.json", valid_result + std::string(9 << 20, ' '));
  write_text("r.json", valid_result);
  // The program opens the FIFO after listing the directory and before opening the large file that follows it.
  const ProgramRun checked =
      run_shell("mkfifo first; (exec >first; rm out/*; cat r.json) & $PROGRAM check --jobs 1 first out");
  EXPECT_EQ(checked.exit_code, 2);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("TestResults-1.json: error: cannot read"), HasSubstr("checked 1 file")));
}

TEST_F(BadInput, TerminatesOnSymlinkLoops) {
  write_text("out/TestResults-1.json", valid_result);
  run_shell("ln -s .. out/up; ln -s . out/here; ln -s loop out/loop; ln -s a.json b.json; ln -s b.json a.json");
  const ProgramRun directory_run = run({"check", "out"});
  EXPECT_EQ(directory_run.exit_code, 0);
  EXPECT_THAT(directory_run.out, HasSubstr("checked 1 file"));
  for (const char* path : {"a.json", "out/loop", "."}) {
    const ProgramRun loop_run = run({"check", path});
    EXPECT_EQ(loop_run.exit_code, 2) << path;
    EXPECT_THAT(loop_run.out, HasSubstr("symbolic links")) << path;
  }
}

TEST_F(BadInput, ReadsFifoArgumentButSkipsFifoInDirectory) {
  write_text("out/r.json", invalid_result);
  run_shell("mkfifo out/TestResults-2.json");
  EXPECT_EQ(run_shell("timeout 60 $PROGRAM check out").exit_code, 1);
  for (const std::string option : {"", "--latest "}) {
    const ProgramRun piped = run_shell("cat out/r.json >out/TestResults-2.json & timeout 60 $PROGRAM check " + option +
                                       "out/TestResults-2.json");
    EXPECT_THAT(piped.out, HasSubstr("TestResults-2.json:2:38: error"));
  }
  EXPECT_THAT(run_shell("head -c 900 out/r.json | $PROGRAM check -").out, HasSubstr("the file is truncated"));
  EXPECT_EQ(run_shell("$PROGRAM check - <&-").exit_code, 2);
}

TEST_F(BadInput, FailedWriteLeavesFileUnchanged) {
  run_shell("$PROGRAM generate --rows 1 --parts 1 --save-parts parts");
  const std::string before = read_text("parts/part-1.json");
  const ProgramRun failed = run_shell("ulimit -f 4; $PROGRAM generate --parts 2 --save-parts parts");
  EXPECT_EQ(failed.exit_code, 2);
  EXPECT_THAT(failed.err, HasSubstr("cannot write parts/part-1.json"));
  EXPECT_EQ(run_shell("LC_ALL=C ls -A parts; cat parts/*").out, ".maester-conform-parts\npart-1.json\n" + before);
}

TEST_F(BadInput, FindingsInDuplicateTestsMemberAreNotAttributedToRows) {
  write_text("dry.json", read_example("dry-run.json"));
  for (const std::string& duplicate_value :
       {'[' + repeat_text("{\"Id\": 1},", 5000) + "{}]", std::string(R"({"a": {"b": 1, "b": 1}})")}) {
    write_text("r.json", replace_first(valid_result, "\"Blocks\":", "\"Tests\":\n" + duplicate_value + ",\"Blocks\":"));
    const ProgramRun checked = run({"check", "r.json", "--plan", "dry.json"});
    EXPECT_EQ(checked.exit_code, 1) << checked.err;
    EXPECT_THAT(checked.out, HasSubstr("[repeated-key]"));
    EXPECT_EQ(run({"readers", "r.json"}).exit_code, 1);
  }
}

TEST_F(BadInput, FindsSyntaxErrorInArrayNotValidatedAsRows) {
  // In the first input, misleading indentation ends the row early, so its Tests member looks like the top-level one.
  for (const char* text :
       {"{\"EndOfJson\": 1, \"Tenants\": [{\"Tests\": [\n {\n\"a\": [{\"b\": [{\n }]}], \"Tests\": [x]}]}]}",
        R"({"Result": 1, "FailedCount": 1, "TotalCount": 1, "Tenants": [{"Tests": [x]}]})"}) {
    write_text("r.json", text);
    EXPECT_THAT(run({"check", "r.json"}).out, HasSubstr("[json-malformed]")) << text;
    EXPECT_EQ(run({"check", "r.json"}).exit_code, 1);
  }
}

TEST_F(BadInput, IdentifiesCommonNonJsonSyntax) {
  for (const auto& [text, expected_cause] : {std::pair("// Monday\n" + valid_result, "a comment"),
                                             {"```json\n" + valid_result + "```", "a Markdown code fence"},
                                             {replace_first(valid_result, "\"Index\": 9", "\"Index\": NaN"), "NaN"}}) {
    write_text("r.json", text);
    EXPECT_THAT(run({"check", "r.json"}).out,
                HasSubstr(std::string("not well-formed JSON: it contains ") + expected_cause));
  }
}

TEST_F(BadInput, XmlEntitiesAreNeitherExpandedNorRead) {
  write_text("secret.txt", "classified");
  for (const std::string doctype : {R"([<!ENTITY e SYSTEM "secret.txt">])", R"(SYSTEM "secret.txt")",
                                    R"([<!ENTITY a "classified"><!ENTITY e "&a;&a;&a;">])"}) {
    write_text("r.xml",
               "<!DOCTYPE testsuite " + doctype + R"(><testsuite tests="&e;"><testcase name="&e;"/></testsuite>)");
    const ProgramRun rejected = run({"check", "r.xml"});
    EXPECT_EQ(rejected.exit_code, 1);
    EXPECT_THAT(rejected.out, AllOf(HasSubstr("has a DOCTYPE"), Not(HasSubstr("classified"))));
  }
}

TEST_F(BadInput, XmlPositionsAreIndependentOfDeclaredEncoding) {
  const std::string text = replace_first(replace_first(read_example("run.junit.xml"), "Maester", repeat_text("é", 50)),
                                         "tests=\"1\"", "tests=\"2\"");
  const auto get_report = [&](const std::string& encoding) {
    write_text("utf8", replace_first(text, "utf-8", encoding));
    return run_shell("iconv -f UTF-8 -t " + encoding + " utf8 >r.xml; $PROGRAM check r.xml").out;
  };
  const std::string expected = get_report("UTF-8");
  ASSERT_THAT(expected, HasSubstr("r.xml:10:3: error"));
  for (const char* encoding : {"ISO-8859-1", "UTF-16", "UTF-16LE"})
    EXPECT_EQ(get_report(encoding), expected) << encoding;
}

TEST_F(BadInput, ConcatenatesXmlMessageFragments) {
  write_text("r.json", valid_result);
  write_text("r.xml",
             replace_first(read_example("run.nunit.xml"), "not connected", "<![CDATA[not con]]>nec<!-- -->ted"));
  const ProgramRun checked = run({"check", "--strict", "r.json", "--xml", "r.xml"});
  EXPECT_EQ(checked.exit_code, 0) << checked.out;
}

TEST_F(BadInput, OutputIsIndependentOfLocaleAndTimeZone) {
  write_text("résultats du jour/r.json", invalid_result);
  write_text("résultats du jour/r.xml", read_example("run.nunit.xml"));
  const auto get_report = [&](const std::string& variables) {
    return run_shell(variables + " $PROGRAM check --pedantic --format json 'résultats du jour'").out;
  };
  const std::string expected = get_report("LC_ALL=C TZ=UTC");
  ASSERT_THAT(expected, AllOf(HasSubstr("counter"), HasSubstr("résultats du jour/r.xml")));
  for (const char* variables :
       {"LC_ALL=tr_TR.UTF-8 TZ=XXX-14", "LC_ALL=de_DE.ISO-8859-1 TZ=XXX+9:30", "LC_ALL=sv_SE LANG=none"}) {
    EXPECT_EQ(get_report(variables), expected) << variables;
  }
}

}  // namespace

}  // namespace conform::testing
