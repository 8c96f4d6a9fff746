#include <gmock/gmock.h>

#include <cstddef>
#include <format>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "validators/testing/workspace.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class XmlInput : public ::testing::Test, public Workspace {
 protected:
  /// Writes `text` to r.xml in `encoding`, an iconv name, with `declared` in its XML declaration.
  void write_encoded(const std::string& text, const std::string& encoding, std::string_view declared,
                     bool has_bom) const {
    write_text("utf8", (has_bom ? "\xEF\xBB\xBF" : "") + replace_first(text, "utf-8", declared));
    ASSERT_EQ(run_shell("iconv -f UTF-8 -t " + encoding + " utf8 >r.xml").exit_code, 0) << encoding;
  }

  std::string check_text(const std::string& text) const {
    write_text("r.xml", text);
    return run({"check", "r.xml"}).out;
  }

  std::string junit_ = read_example("run.junit.xml");
};

struct EncodingCase {
  const char* encoding;
  const char* declared;
  bool has_bom;
};

TEST_F(XmlInput, DecodesNamesAndPositionsInEachEncoding) {
  write_text("r.json", replace_first(read_example("run.json"), "\"MT.1001: A policy", "\"MT.1001: A “policy”"));
  // The finding follows non-ASCII characters on its line.
  const std::string text = replace_first(replace_first(junit_, "A policy", "A “policy”"), "time=\"0.250\" />\n    <t",
                                         "time=\"0.250\" /><!-- “” --><t");
  const std::string faulty_text = replace_first(text, "requires MFA\" time=\"0.250\"", "requires MFA\" time=\"0,250\"");
  write_text("r.xml", faulty_text);
  const std::string expected = run({"check", "r.json", "--xml", "r.xml"}).out;
  ASSERT_THAT(expected,
              AllOf(HasSubstr("r.xml:4:94: error"), HasSubstr("[xml-number]"), Not(HasSubstr("[xml-case-name]"))));
  for (const auto& [encoding, declared, has_bom] :
       std::initializer_list<EncodingCase>{{"UTF-16LE", "utf-16", true},
                                           {"UTF-16LE", "utf-16", false},
                                           {"UTF-16BE", "utf-16", true},
                                           {"UTF-16BE", "utf-16BE", false},
                                           {"UTF-16BE", "unicodeFFFE", true},
                                           {"UTF-32LE", "utf-32", true},
                                           {"UTF-32LE", "utf-32", false},
                                           {"UTF-32BE", "utf-32BE", true},
                                           {"UTF-32BE", "utf-32BE", false},
                                           {"CP1252", "Windows-1252", false},
                                           {"CP1251", "windows-1251", false},
                                           {"CP932", "shift_jis", false},
                                           {"MACINTOSH", "macintosh", false}}) {
    write_encoded(faulty_text, encoding, declared, has_bom);
    EXPECT_EQ(run({"check", "r.json", "--xml", "r.xml"}).out, expected) << encoding << ' ' << has_bom;
  }
}

TEST_F(XmlInput, ReadersAndStdinDecodeLikeCheck) {
  write_text("run.json", read_example("run.json"));
  write_text("r.xml", junit_);
  const std::string command = "$PROGRAM readers run.json --xml r.xml && $PROGRAM check --strict - <r.xml";
  const ProgramRun expected = run_shell(command);
  ASSERT_EQ(expected.exit_code, 0) << expected.out;
  write_encoded(junit_, "UTF-32BE", "utf-32BE", false);
  EXPECT_EQ(run_shell(command).out, expected.out);
  write_encoded(junit_, "UTF-16LE", "utf-8", true);
  EXPECT_THAT(run_shell(command).out, HasSubstr("[xml-malformed]"));
}

TEST_F(XmlInput, RejectsADeclarationThatContradictsTheBytes) {
  for (const auto& [encoding, declared, has_bom] :
       std::initializer_list<EncodingCase>{{"UTF-16LE", "utf-8", true},
                                           {"UTF-16LE", "utf-8", false},
                                           {"UTF-16BE", "utf-8", true},
                                           {"UTF-16LE", "utf-16BE", true},
                                           {"UTF-16BE", "unicode", true},
                                           {"UTF-16LE", "windows-1252", true},
                                           {"UTF-16LE", "utf-32", true},
                                           {"UTF-32LE", "utf-8", true},
                                           {"UTF-32LE", "utf-16", false},
                                           {"UTF-8", "utf-16", true},
                                           {"UTF-8", "utf-32", false},
                                           {"UTF-8", "IBM037", false}}) {
    write_encoded(junit_, encoding, declared, has_bom);
    EXPECT_THAT(
        run({"check", "r.xml"}).out,
        AllOf(HasSubstr(std::format("r.xml:1:1: error: the XML declares the encoding \"{}\", but its bytes are {}",
                                    declared, encoding)),
              HasSubstr("Azure DevOps"), HasSubstr("1 error, 0 warnings")));
  }
}

TEST_F(XmlInput, WarnsIfDotNetMisreadsTheDeclaration) {
  write_encoded(junit_, "UTF-32BE", "utf-32", true);
  EXPECT_THAT(run({"check", "r.xml"}).out, AllOf(HasSubstr("little-endian"), HasSubstr("0 errors, 1 warning")));
  write_encoded(replace_first(junit_, "Badges", "Badgés"), "UTF-8", "windows-1252", true);
  EXPECT_THAT(run({"check", "r.xml"}).out, AllOf(HasSubstr("garbles"), HasSubstr("0 errors, 1 warning")));
  write_encoded(junit_, "UTF-8", "windows-1252", true);
  EXPECT_EQ(run({"check", "--strict", "r.xml"}).exit_code, 0);
}

TEST_F(XmlInput, NamesTheCharacterThatCausesASyntaxError) {
  for (const auto& [replacement, cause] : {std::pair("name=\"\x1B[31m", "U+001B"),
                                           {"name=\"&#x1b;", "U+001B"},
                                           {"name=\"&#7;", "U+0007"},
                                           {"name=\"\xEF\xBF\xBE", "U+FFFE"},
                                           {"\xC2\xA0name=\"", "U+00A0"},
                                           {"\xE2\x80\x8Bname=\"", "U+200B"},
                                           {"name=\"\xE9 ", "byte 0xE9"}}) {
    EXPECT_THAT(check_text(replace_first(junit_, "name=\"", replacement)),
                AllOf(HasSubstr("r.xml:2:"), HasSubstr(cause), HasSubstr("[xml-malformed]")));
  }
  EXPECT_THAT(check_text(junit_ + "\xEF\xBB\xBF"), HasSubstr("U+FEFF"));
  EXPECT_THAT(check_text(junit_ + "\x1A"), HasSubstr("U+001A"));
}

TEST_F(XmlInput, NamesAConflictMarkerOnlyIfItCausesTheError) {
  const std::string conflict = "<<<<<<< HEAD\n=======\n>>>>>>> main\n";
  EXPECT_THAT(check_text(conflict + junit_), HasSubstr("r.xml:1:1: error: the XML has a merge conflict marker"));
  EXPECT_THAT(check_text(replace_first(junit_, "  <testsuite ", conflict + "<testsuite ")),
              HasSubstr("r.xml:3:1: error: the XML has a merge conflict marker"));
  const std::string quoted = replace_first(junit_, "<testsuite ", "<![CDATA[\n" + conflict + "]]><testsuite ");
  EXPECT_THAT(check_text(quoted), HasSubstr("pass: "));
  EXPECT_THAT(check_text(quoted + "<extra/>"), AllOf(HasSubstr("[xml-malformed]"), Not(HasSubstr("conflict"))));
}

TEST_F(XmlInput, WarnsAboutTextAboveTheLimitOfLibxml2) {
  constexpr std::size_t limit = 10'000'000;
  const auto check_failure = [&](const std::string& failure) {
    return check_text(R"(<testsuite name="a" tests="1" failures="1">)"
                      "\n"
                      R"(<testcase name="b">)" +
                      failure + "</testcase></testsuite>");
  };
  const std::string half(limit / 2, 'x');
  const auto is_reported = AllOf(HasSubstr("r.xml:2:1: warning"), HasSubstr("10000001 bytes"), HasSubstr("GitLab"));
  EXPECT_THAT(check_failure("<failure>" + half + half + "</failure>"), HasSubstr("0 warnings"));
  EXPECT_THAT(check_failure("<failure>" + half + "&lt;" + half + "</failure>"), is_reported);
  EXPECT_THAT(check_failure("<failure><![CDATA[" + half + "]]><![CDATA[x" + half + "]]></failure>"), is_reported);
  EXPECT_THAT(check_failure("<failure message=\"x" + half + half + "\"/>"), is_reported);
}

TEST_F(XmlInput, NamesTheTestOfAnUnnamedCaseOnlyIfItIsUnambiguous) {
  write_text("run.json", read_example("run.json"));
  const std::string one_unnamed = replace_first(junit_, "Entra ID.MT.1001: A policy requires MFA", "");
  write_text("r.xml", one_unnamed);
  EXPECT_THAT(run({"check", "run.json", "--xml", "r.xml"}).out, HasSubstr("It belongs to MT.1001 [xml-structure]"));
  write_text("r.xml", replace_first(one_unnamed, "Entra ID.CIS.M365.1.1: Administrators use MFA", ""));
  EXPECT_THAT(run({"check", "run.json", "--xml", "r.xml"}).out,
              AllOf(HasSubstr("2 errors"), Not(HasSubstr("belongs"))));
}

TEST_F(XmlInput, ReadersSkipTheTestCaseOfADiscoveryFailure) {
  write_text("run.json", read_example("run.json"));
  std::string suites;
  for (int i = 0; i < 20; ++i) {
    suites +=
        std::format(R"(<testsuite name="/home/ann/{0}.ps1" tests="1" errors="1"><testcase name="/home/ann/{0}.ps1" )"
                    R"(classname="/home/ann/{0}.ps1" status="Failed"><error/></testcase></testsuite>)",
                    i);
  }
  write_text("r.xml", replace_first(replace_first(junit_, "tests=\"8\"", "tests=\"28\""), "</testsuites>",
                                    suites + "</testsuites>"));
  const ProgramRun checked = run({"readers", "run.json", "--xml", "r.xml", "--format", "json"});
  EXPECT_EQ(checked.exit_code, 0) << checked.out;
  EXPECT_THAT(checked.out, Not(HasSubstr("/home/ann")));
}

}  // namespace
}  // namespace conform::testing
