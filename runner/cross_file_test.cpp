#include <gmock/gmock.h>

#include <format>
#include <string>
#include <utility>

#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class CrossFile : public ::testing::Test, public Workspace {
 protected:
  CrossFile() {
    for (const char* name : {"run.json", "part-1.json", "part-2.json", "dry-run.json"})
      write_text(name, read_example(name));
  }

  static std::string add_xml_output_config(const std::string& result) {
    return replace_first(result, "\"ConfigSource\"",
                         R"("Output": {"TestResult": {"Path": ".\\xml\\ci.xml"}}, "ConfigSource")");
  }
};

TEST_F(CrossFile, PairsFilesByNameAndReportsThePairs) {
  write_text("out/a.json", read_example("run.json"));
  write_text("out/a.xml", read_example("run.nunit.xml"));
  write_text("out/a.junit.xml", read_example("run.junit.xml"));
  write_text("out/coverage.xml", "<report/>");
  EXPECT_THAT(run({"check", "--strict", "out"}).out, AllOf(HasSubstr("paired: out/a.json with out/a.xml\n"),
                                                           HasSubstr("paired: out/a.json with out/a.junit.xml\n"),
                                                           HasSubstr("pass: "), HasSubstr("skipped 1 unrelated file")));
}

TEST_F(CrossFile, PairsConfiguredXmlWithTheNewestRunThatConfiguresIt) {
  write_text("out/json/TestResults-1.json",
             add_xml_output_config(replace_first(read_example("part-1.json"), "2026-10-27", "2026-10-20")));
  write_text("out/json/TestResults-2.json", add_xml_output_config(read_example("run.json")));
  write_text("out/xml/ci.xml", read_example("run.nunit.xml"));
  write_text("out/elsewhere/ci.xml", read_example("run.junit.xml"));
  EXPECT_THAT(run({"check", "out"}).out,
              AllOf(HasSubstr("paired: out/json/TestResults-2.json with out/xml/ci.xml\n"),
                    HasSubstr("elsewhere/ci.xml:2:1: warning"), HasSubstr("0 errors, 1 warning")));
}

TEST_F(CrossFile, PairsConfiguredXmlWithinEachRunDirectory) {
  for (const std::string directory : {"a", "ab", "b/old", "b"}) {
    write_text(directory + "/json/r.json", add_xml_output_config(read_example("run.json")));
    write_text(directory + "/xml/ci.xml", read_example("run.nunit.xml"));
  }
  const ProgramRun checked = run({"check", "--strict", "a", "ab", "b"});
  EXPECT_EQ(checked.exit_code, 0);
  for (const std::string directory : {"a", "ab", "b/old", "b"})
    EXPECT_THAT(checked.out, HasSubstr(std::format("paired: {0}/json/r.json with {0}/xml/ci.xml\n", directory)));
}

TEST_F(CrossFile, AcceptsSpaceInNamespaceUri) {
  write_text("r.xml", replace_first(read_example("run.junit.xml"), "<testsuites ", "<testsuites xmlns:a=\"urn:a b\" "));
  EXPECT_EQ(run({"check", "r.xml"}).exit_code, 0);
}

TEST_F(CrossFile, OptionsRequireExactlyOneResult) {
  const ProgramRun rejected = run({"check", "part-1.json", "part-2.json", "--plan", "dry-run.json"});
  EXPECT_EQ(rejected.exit_code, 2);
  EXPECT_THAT(rejected.err, HasSubstr("require exactly one result"));
}

TEST_F(CrossFile, SummaryListsChecksNotRun) {
  EXPECT_THAT(run({"check", "run.json", "--plan", "dry-run.json"}).out, HasSubstr("; not run: --xml, --previous\n"));
}

TEST_F(CrossFile, ReadsXmlWithAnyEncodingAndLineEnding) {
  write_text("utf8", "\xEF\xBB\xBF" + replace_first(read_example("run.nunit.xml"), "time=\"0.250\"", "time=\"0,250\""));
  const std::string expected = run_shell("cp utf8 r.xml; $PROGRAM check run.json --xml r.xml").out;
  EXPECT_THAT(expected, AllOf(HasSubstr("r.xml:7:11: error"), HasSubstr("has a comma in its time")));
  EXPECT_EQ(run_shell("sed '1s/utf-8/utf-16/; s/$/\\r/' utf8 | iconv -f UTF-8 -t UTF-16LE >r.xml; $PROGRAM check "
                      "run.json --xml r.xml")
                .out,
            expected);
}

TEST_F(CrossFile, ReferenceMergePreservesUnknownMembersAndConforms) {
  write_text("part-1.json", replace_first(replace_first(read_example("part-1.json"), "\"Index\": 2,",
                                                        "\"Index\": 2, \"Weight\": 0.1,"),
                                          "\"TenantName\"", "\"Pipeline\": {\"Stage\": 3}, \"TenantName\""));
  const ProgramRun merged = run({"reference", "merge", "part-*.json"});
  EXPECT_THAT(merged.out, AllOf(HasSubstr("\"Weight\": 0.1,"), HasSubstr("\"Stage\": 3")));
  write_text("merged.json", merged.out);
  EXPECT_EQ(run({"check", "--strict", "merged.json", "--part", "part-2.json", "--part", "part-1.json", "--plan",
                 "dry-run.json"})
                .exit_code,
            0);
  EXPECT_EQ(
      run_shell("$PROGRAM reference merge merged.json run.json | $PROGRAM check - --part merged.json --part run.json")
          .exit_code,
      0);
}

TEST_F(CrossFile, ReferencePrintsNothingForRejectedInput) {
  write_text("other.json", replace_first(replace_first(read_example("part-2.json"), "nightly-1", "nightly-2"),
                                         "nightly-1", "nightly-2"));
  write_text("broken.json", replace_first(read_example("part-2.json"), "\"Index\": 1,", "\"Index\": 7,"));
  for (const auto& [command, expected_message] :
       {std::pair("merge part-1.json other.json", "differ in RunId"),
        {"merge part-1.json broken.json", "[row-index]"},
        {"xml dry-run.json", "is a dry run (Selection.DryRun is true)"},
        {"xml --format NUnit3 run.json", "--format NUnitXml or --format JUnitXml"}}) {
    const ProgramRun rejected = run_shell(std::string("$PROGRAM reference ") + command);
    EXPECT_NE(rejected.exit_code, 0) << command;
    EXPECT_EQ(rejected.out, "");
    EXPECT_THAT(rejected.err, HasSubstr(expected_message));
  }
}

TEST_F(CrossFile, ReferenceXmlDropsInvalidXmlCharacters) {
  write_text("r.json", run_shell("sed 's/Legacy sign-in/Legacy\\\\u0007 <\\&\\\\t sign-in/g' run.json").out);
  for (const std::string format : {"NUnitXml", "JUnitXml"}) {
    write_text("r.xml", run({"reference", "xml", "r.json", "--format", format}).out);
    EXPECT_THAT(read_text("r.xml"), AllOf(HasSubstr("Legacy &lt;&amp;"), Not(HasSubstr("MT.1020"))));
    EXPECT_EQ(run({"check", "--strict", "r.json", "--xml", "r.xml"}).exit_code, 0);
  }
}

}  // namespace
}  // namespace conform::testing
