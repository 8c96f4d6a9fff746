#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/testing/workspace.hpp"

// Maester's HTML report as an input.
namespace conform::testing {
namespace {

using ReportJson = nlohmann::ordered_json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// Has other JSON, sample data and a stub. The result starts at line 3, column 10.
constexpr std::string_view page_head =
    "<!DOCTYPE html><html><head><title>Maester</title>\n"
    R"(<script>var a={"Result":x=>{}},b={Result:`Failed`,EndOfJson:`EndOfJson`},)"
    R"(c={"Result":"Passed","TotalCount":0,"Tests":[]};)"
    "\n/*é*/q$ =";
constexpr std::string_view page_tail = ";var d={\"e\":\"}\"};</script></head></html>\n";

std::string make_page(std::string_view json) { return std::format("{}{}{}", page_head, json, page_tail); }

ReportJson parse_example(const std::string& name) { return ReportJson::parse(read_example(name)); }

/// Returns the page of a Maester 3 preview for `result`.
std::string make_reduced_page(ReportJson result) {
  for (ReportJson& row : result["Tests"]) {
    row.erase("ErrorRecord");
    if (row["ResultDetail"].is_object()) row["ResultDetail"].erase("RelatedObjects");
  }
  return make_page(result.dump());
}

class HtmlInput : public ::testing::Test, public Workspace {
 protected:
  /// Stores the report in `report`, and returns "rule file pointer" for each error.
  std::vector<std::string> find_errors(const std::string& arguments) {
    const ProgramRun program_run = run_shell("\"$PROGRAM\" " + arguments + " --format json");
    report = ReportJson::parse(program_run.out);
    std::vector<std::string> errors;
    for (const ReportJson& finding : report["findings"]) {
      if (finding["severity"] != "error") continue;
      first_error = errors.empty() ? finding : first_error;
      errors.push_back(std::format("{} {}{}", finding["rule"].get<std::string>(), finding["file"].get<std::string>(),
                                   finding["pointer"].get<std::string>()));
    }
    EXPECT_EQ(program_run.exit_code == 0, errors.empty()) << arguments;
    return errors;
  }

  /// Returns the page that Maester 3 writes for `json`. Its data starts at line 2, column 94.
  std::string make_compressed_page(std::string_view json) const {
    write_text("payload", json);
    return std::format(
        "<!DOCTYPE html><html><title>Maester</title><script>document.getElementById(\"maester-report-data\")</script>\n"
        R"(<script type="application/octet-stream" id="maester-report-data" data-encoding="gzip+base64">{0}</script>)"
        R"(<script id="maester-attachment-a" data-encoding="gzip+base64">{0}</script></html>)",
        run_shell("gzip -n <payload | base64 -w0").out);
  }

  ReportJson report, first_error;
};

TEST_F(HtmlInput, EveryVersionPassesAsAFileAndOnStdin) {
  for (const char* name : {"maester-1.0.json", "maester-2.2.json", "run.json", "tenants.json"}) {
    write_text("r.json", read_example(name));
    ASSERT_THAT(find_errors("check r.json"), IsEmpty());
    const std::size_t input_count = report["judged"].size();
    for (const int indent : {-1, 2}) {
      write_text("p.html", make_page(parse_example(name).dump(indent)));
      for (const char* arguments : {"check p.html", "check - <p.html"}) {
        EXPECT_THAT(find_errors(arguments), IsEmpty()) << name;
        EXPECT_EQ(report["judged"].size(), input_count) << name;
      }
    }
  }
}

TEST_F(HtmlInput, StringsMayContainMarkupAndMarkers) {
  ReportJson result = parse_example("run.json");
  result["TenantName"] = R"(</script> "EndOfJson":"EndOfJson"};var z={"Result":"Passed"} y={)";
  write_text("p.html", make_page(result.dump()));
  EXPECT_THAT(find_errors("check p.html"), IsEmpty());
}

TEST_F(HtmlInput, PositionsAreThoseOfTheHtmlFileInEveryEncoding) {
  ReportJson result = parse_example("run.json");
  result["FailedCount"] = 7;
  write_text("compact.html", make_page(result.dump()));
  write_text("indented.html", make_page(result.dump(2)));
  ASSERT_EQ(run_shell("iconv -f UTF-8 -t UTF-16 compact.html >utf16.html").exit_code, 0);
  const std::size_t compact_column = 10 + result.dump().find('7');
  for (const std::string name : {"compact.html", "utf16.html", "indented.html"}) {
    EXPECT_THAT(find_errors("check " + name), ElementsAre("counter " + name + "/FailedCount"));
    EXPECT_EQ(first_error["line"], name == "indented.html" ? 5 : 3);
    EXPECT_EQ(first_error["column"], name == "indented.html" ? 18 : compact_column);
  }
}

TEST_F(HtmlInput, TruncatedPageIsOneErrorInADirectoryToo) {
  write_text("out/other.json", read_example("run.json"));
  const std::string page = make_page(parse_example("run.json").dump());
  for (const std::size_t size : {60UZ, page_head.size() + 14, page.size() / 2, page.size() - page_tail.size() - 1}) {
    write_text("out/p.html", page.substr(0, size));
    EXPECT_THAT(find_errors("check out"), ElementsAre("json-malformed out/p.html")) << size;
    EXPECT_THAT(first_error["message"].get<std::string>(), HasSubstr("truncated"));
    EXPECT_EQ(first_error["line"], size == 60 ? 2 : 3);
  }
}

TEST_F(HtmlInput, DamagedResultIsOneErrorAtItsPosition) {
  const std::string json = parse_example("run.json").dump();
  for (const std::string& damaged :
       {replace_first(json, R"("Failed",)", R"("Failed,)"), replace_first(json, R"("Tests":[{)", R"("Tests":[)"),
        replace_first(json, R"(,"Blocks":)", R"(},"Blocks":)"), replace_first(json, R"("Index":2)", R"("Index":two)"),
        json.substr(0, json.size() - 1)}) {
    write_text("p.html", make_page(damaged));
    EXPECT_THAT(find_errors("check p.html"), ElementsAre("json-malformed p.html"));
    EXPECT_EQ(first_error["line"], 3);
    const auto offset = std::ranges::mismatch(json, damaged).in1 - json.begin();
    EXPECT_NEAR(first_error["column"].get<double>(), static_cast<double>(10 + offset), 12);
  }
}

TEST_F(HtmlInput, CompressedResultIsCheckedInEveryEncoding) {
  ReportJson result = parse_example("run.json");
  result["Tests"][0].erase("ErrorRecord");
  write_text("p.html", make_compressed_page(result.dump()));
  EXPECT_THAT(find_errors("check --strict p.html"), IsEmpty());
  result["FailedCount"] = 7;
  write_text("p.html", make_compressed_page(result.dump()));
  ASSERT_EQ(run_shell("iconv -f UTF-8 -t UTF-16 p.html >utf16.html").exit_code, 0);
  for (const std::string name : {"p.html", "utf16.html"}) {
    EXPECT_THAT(find_errors("check " + name), ElementsAre("counter " + name + "/FailedCount"));
    EXPECT_EQ(first_error["line"], 2);
    EXPECT_EQ(first_error["column"], 94);
  }
}

TEST_F(HtmlInput, CompressedResultIsComparedWithItsJsonFile) {
  ReportJson result = parse_example("run.json");
  write_text("out/r.json", result.dump());
  write_text("out/r.html", make_compressed_page(result.dump()));
  EXPECT_THAT(find_errors("check out"), IsEmpty());
  result["Tests"][0]["Result"] = "Skipped";
  write_text("out/r.html", make_compressed_page(result.dump()));
  EXPECT_THAT(find_errors("check out"), ElementsAre("html-differs out/r.html/Tests/0/Result"));
}

TEST_F(HtmlInput, DamagedCompressedResultIsOneErrorThatNamesTheDamage) {
  const std::string page = make_compressed_page(read_example("run.json"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {page.substr(0, 400), "is truncated"},
      {replace_first(page, "H4sI", "H4s!I"), "is not Base64"},
      {page.substr(0, 400) + "AAAA" + page.substr(404), "is not valid gzip"},
      {make_compressed_page(read_example("run.nunit.xml")), "is not a JSON object"},
      {make_compressed_page(R"({"Result":?})"), "at line 1, column 11 after decompression"}};
  for (const auto& [damaged, message] : cases) {
    write_text("p.html", damaged);
    EXPECT_THAT(find_errors("check p.html"), ElementsAre("json-malformed p.html"));
    EXPECT_THAT(first_error["message"].get<std::string>(), HasSubstr(message));
    EXPECT_EQ(first_error["line"], 2);
  }
  write_text("p.html", page + page);
  EXPECT_THAT(find_errors("check p.html"), ElementsAre("unsupported-form p.html"));
}

TEST_F(HtmlInput, SearchTakesLinearTime) {
  std::string page = "<html><script>";
  for (int i = 0; i < 200'000; ++i) page += R"(a={"Tests":[{)";
  write_text("p.html", page + "</script></html>");
  EXPECT_EQ(run_shell("timeout 20 \"$PROGRAM\" check p.html").exit_code, 2);
}

TEST_F(HtmlInput, OnlyThePageMayOmitErrorRecord) {
  const std::string page = make_reduced_page(parse_example("run.json"));
  write_text("p.html", page);
  EXPECT_THAT(find_errors("check --strict --pedantic p.html"), IsEmpty());
  write_text("r.json", page.substr(page_head.size(), page.size() - page_head.size() - page_tail.size()));
  EXPECT_THAT(find_errors("check r.json"), Not(IsEmpty()));
  write_text("p.html", replace_first(page, R"("HelpUrl":)", R"("Unknown":)"));
  EXPECT_THAT(find_errors("check p.html"), ElementsAre("schema-required p.html/Tests/0"));
}

TEST_F(HtmlInput, OnlyAnIndentedPageMayBeFlattenedAtDepthThree) {
  ReportJson result = parse_example("maester-2.2.json");
  result["Tests"][0]["ErrorRecord"] = {"Expected 1, but got 2."};
  write_text("indented.html", make_page(result.dump(2)));
  write_text("compact.html", make_page(result.dump()));
  EXPECT_THAT(find_errors("check indented.html"), IsEmpty());
  EXPECT_THAT(find_errors("check compact.html"), ::testing::SizeIs(1));
}

TEST_F(HtmlInput, PagesWorkAsPartsAndPlans) {
  for (const std::string name : {"merged", "part-1", "part-2", "run", "dry-run"}) {
    const std::string directory = name.starts_with("part") ? "parts/" : "";
    write_text(name + ".json", read_example(name + ".json"));
    write_text(directory + name + ".html", make_reduced_page(parse_example(name + ".json")));
  }
  write_text("parts/part-2.json", read_example("part-2.json"));
  EXPECT_THAT(find_errors("check merged.json --part parts"), IsEmpty());
  EXPECT_THAT(find_errors("check merged.html --part part-1.json --part part-2.json"), IsEmpty());
  EXPECT_THAT(find_errors("check run.html --plan dry-run.html"), IsEmpty());
  EXPECT_THAT(run({"reference", "merge", "parts/part-1.html", "part-2.json"}).err, HasSubstr("is an HTML report"));

  ReportJson merged = parse_example("merged.json");
  merged["Tests"][0]["HelpUrl"] = "https://example.com/changed";
  write_text("merged.html", make_reduced_page(merged));
  EXPECT_THAT(find_errors("check merged.html --part part-1.json --part part-2.json"),
              ElementsAre("merge-altered-row merged.html/Tests/0/HelpUrl"));
}

TEST_F(HtmlInput, PageWithoutJsonIsPairedWithItsXmlAndOtherPagesAreSkipped) {
  write_text("out/run.html", make_reduced_page(parse_example("run.json")));
  write_text("out/run.xml", read_example("run.nunit.xml"));
  write_text("out/coverage.html", R"(<!doctype html><script>var files={"a":1}</script>)");
  ASSERT_EQ(run({"check", "out/run.html", "--report", "html=out/conformance.html"}).exit_code, 0);
  for (const char* arguments : {"check out", "check 'out/*'"}) {
    EXPECT_THAT(find_errors(arguments), IsEmpty());
    EXPECT_EQ(report["judged"].size(), 2);
    EXPECT_EQ(report["pairs"].size(), 1);
    EXPECT_EQ(report["skipped"].size(), 2);
  }
}

TEST_F(HtmlInput, PageDoesNotCountAsTheConfiguredXmlFile) {
  ReportJson result = parse_example("run.json");
  result["MaesterConfig"]["Output"]["TestResult"] = {{"Path", "cases.xml"}, {"Format", "NUnitXml"}};
  write_text("out/r.json", result.dump());
  write_text("out/r.html", make_reduced_page(result));
  EXPECT_THAT(run({"check", "out"}).out, HasSubstr("[xml-configured]"));
}

TEST_F(HtmlInput, LatestSelectsAmongPagesAndJsonFiles) {
  ReportJson old_result = parse_example("run.json");
  old_result["ExecutedAt"] = "2020-01-01T00:00:00+00:00";
  old_result["FailedCount"] = 7;
  write_text("a/old.json", old_result.dump());
  write_text("a/old.html", make_reduced_page(old_result));
  write_text("a/new.html", make_reduced_page(parse_example("run.json")));
  write_text("b/old.html", make_reduced_page(old_result));
  write_text("b/new.json", read_example("run.json"));
  for (const std::string directory : {"a", "b"}) {
    EXPECT_THAT(find_errors("check " + directory), Not(IsEmpty()));
    EXPECT_THAT(find_errors("check --latest " + directory), IsEmpty());
    EXPECT_EQ(report["judged"].size(), 1);
  }
}

TEST_F(HtmlInput, EachDifferenceFromTheJsonFileIsOneError) {
  const ReportJson result = parse_example("run.json");
  write_text("out/r.json", result.dump());
  const auto find_errors_after = [&](std::string_view patch) {
    write_text("out/r.html", make_reduced_page(result.patch(ReportJson::parse(patch))));
    return find_errors("check out");
  };
  EXPECT_THAT(find_errors_after("[]"), IsEmpty());
  EXPECT_THAT(find_errors_after(R"([{"op": "replace", "path": "/Tests/0/Result", "value": "Skipped"}])"),
              ElementsAre("html-differs out/r.html/Tests/0/Result"));
  EXPECT_THAT(find_errors_after(R"([{"op": "replace", "path": "/Tests/1/Id", "value": "XY.1"}])"),
              ElementsAre("html-differs out/r.html/Tests/1"));
  EXPECT_THAT(find_errors_after(R"([{"op": "remove", "path": "/Tests/0"}])"),
              ElementsAre("html-differs out/r.html/Tests"));
  EXPECT_THAT(find_errors_after(R"([{"op": "replace", "path": "/TotalCount", "value": 1}])"),
              ElementsAre("html-differs out/r.html/TotalCount"));
  EXPECT_THAT(find_errors_after(R"([{"op": "replace", "path": "/Tests/0/Tag", "value": 1}])"),
              ElementsAre("schema-type out/r.html/Tests/0/Tag"));
  write_text("out/r.html", make_page(read_example("tenants.json")));
  EXPECT_THAT(find_errors("check out"), ElementsAre("html-differs out/r.html"));
}

TEST_F(HtmlInput, ErrorInBothFilesIsReportedForTheJsonFileOnly) {
  ReportJson result = parse_example("run.json");
  result["FailedCount"] = 7;
  write_text("out/r.json", result.dump());
  for (const ReportJson& embedded : {result, parse_example("run.json")}) {
    write_text("out/r.html", make_reduced_page(embedded));
    EXPECT_THAT(find_errors("check out"), ElementsAre("counter out/r.json/FailedCount"));
  }
}

TEST_F(HtmlInput, IdsMayBeRedactedInThePageOnly) {
  const auto rename_first_row = [](const std::string& name) {
    ReportJson result = parse_example("maester-2.2.json");
    for (const char* key : {"Id", "Name", "Title"}) result["Tests"][0][key] = name;
    return result;
  };
  write_text("out/r.json", rename_first_row("Access of a@example.com").dump());
  write_text("out/r.html", make_reduced_page(rename_first_row("Access of object-0123456789abcdef")));
  EXPECT_THAT(find_errors("check out"), IsEmpty());
}

TEST_F(HtmlInput, ReadersDrawNoConclusionFromOmittedMembers) {
  write_text("new.html", "\xEF\xBB\xBF" + make_reduced_page(parse_example("pester-only.json")));
  write_text("old.html", make_page(read_example("pester-only-2.2.json")));
  const ProgramRun program_run = run({"readers", "new.html", "--before", "old.html", "--reader", "maester-csv"});
  EXPECT_EQ(program_run.exit_code, 0) << program_run.out;
  EXPECT_THAT(program_run.out, HasSubstr("not run: file encoding, ErrorRecord and RelatedObjects"));
  EXPECT_THAT(find_errors("readers new.html --before old.html --key ErrorRecord.Exception.Message"),
              ElementsAre("nothing-to-compare new.html"));
}

TEST_F(HtmlInput, ReaderCommandReceivesTheJson) {
  write_text("new.html", make_page(read_example("run.json")));
  const std::string script =
      R"(case $0 in *.json) head -c 1 "$0" >>"$1"; echo >>"$1"; grep -c '"Result": *"Failed"' "$0" || true;; )"
      "*) exit 1;; esac";
  EXPECT_EQ(run({"readers", "new.html", "--", "sh", "-c", script, "{}", get_directory() / "log"}).exit_code, 0);
  EXPECT_THAT(read_text("log"), ::testing::MatchesRegex("([{]\n)+"));
}

}  // namespace
}  // namespace conform::testing
