#include <gmock/gmock.h>

#include <chrono>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

#include "reports/testing/report_workspace.hpp"
#include "validators/input/input_digests.hpp"
#include "validators/input/source.hpp"
#include "validators/testing/directories.hpp"

namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class HtmlEvidence : public ::testing::Test, public ReportWorkspace {
 protected:
  std::string run_html(const std::string& command, const std::string& arguments) const {
    return run_shell(std::format("SOURCE_DATE_EPOCH=1800000000 $PROGRAM {} --format html {}", command, arguments)).out;
  }

  std::string compute_sha256(const std::string& file) const { return run_shell("sha256sum " + file).out.substr(0, 64); }

  /// Returns the table row of `html` that starts with the cell `name`.
  static std::string find_row(const std::string& html, const std::string& name) {
    const std::size_t start = html.find("<tr><td>" + name + '<');
    return start == std::string::npos ? "" : html.substr(start, html.find('\n', start) - start);
  }
};

TEST_F(HtmlEvidence, FiltersInABrowser) {
  if (run_shell("command -v chromium").exit_code != 0) GTEST_SKIP() << "no chromium";
  const auto render_filtered = [&](const std::string& command, const std::string& search_text) {
    write_text("r.html", run_shell(command + " | $PROGRAM check - --format html").out +
                             "<script>const box = document.querySelector('[type=search]'); box.value = '" +
                             search_text +
                             "'; box.dispatchEvent(new Event('input', {bubbles: true})); "
                             "document.querySelector('[value=note]').click()</script>");
    return run_shell(
               "chromium --headless $([ $(id -u) != 0 ] || echo --no-sandbox) --disable-background-networking "
               "--host-resolver-rules='MAP * "
               "~NOTFOUND' --user-data-dir=browser --dump-dom r.html | grep -o '<h1>[a-z]*\\|<output>[^<]*\\|None\\.'")
        .out;
  };
  EXPECT_EQ(render_filtered("cat run.json", ""), "<h1>pass\nNone.\n");
  EXPECT_THAT(render_filtered("$PROGRAM generate --rows 5 | sed 's/\"ShimOf\": null/\"ShimOf\": 1/'", ""),
              HasSubstr("<h1>fail\n<output>5 of "));
  EXPECT_THAT(
      render_filtered("$PROGRAM generate --rows 5000 | sed 's/\"ShimOf\": null/\"ShimOf\": 1/'", "SCHEMA-type mt.1003"),
      HasSubstr("<output>1 of 500"));
}

TEST_F(HtmlEvidence, StatesVersionsDateAndOptions) {
  EXPECT_THAT(run_html("check", "run.json --strict --expect 2.1 --jobs 2"),
              AllOf(HasSubstr("<dt>Producer version<dd><span>3.0.0"), HasSubstr("<dt>Schema version<dd><span>2.1<"),
                    HasSubstr("<dt>Date<dd><span>2027-01-15 08:00:00 UTC<"),
                    HasSubstr("<code>maester-conform check run.json --expect 2.1 --strict</code>")));
}

TEST_F(HtmlEvidence, IsReproducibleWithSourceDateEpoch) {
  EXPECT_EQ(run_html("check", "examples --jobs 1"), run_html("check", "examples --jobs 4 --report json=r.json"));
}

TEST_F(HtmlEvidence, DateDefaultsToTheCurrentTime) {
  const auto format_today = [] { return std::format("{:%F}", std::chrono::system_clock::now()); };
  const std::string day_before_run = format_today();
  const std::string html = run_shell("SOURCE_DATE_EPOCH= $PROGRAM check run.json --format html").out;
  EXPECT_TRUE(html.contains("<span>" + day_before_run) || html.contains("<span>" + format_today()));
}

TEST_F(HtmlEvidence, InvalidSourceDateEpochIsAnErrorOnlyForHtml) {
  for (const char* value : {"yesterday", "-1", "1.5", "999999999999"}) {
    const ProgramRun result =
        run_shell(std::format("SOURCE_DATE_EPOCH={} $PROGRAM check run.json --format html", value));
    EXPECT_EQ(result.exit_code, 2) << value;
    EXPECT_THAT(result.err, HasSubstr("SOURCE_DATE_EPOCH is"));
  }
  EXPECT_EQ(run_shell("SOURCE_DATE_EPOCH=yesterday $PROGRAM check run.json").exit_code, 0);
}

TEST_F(HtmlEvidence, ListsTheDigestAndStatusOfEachInput) {
  run_shell(
      "iconv -t UTF-16 run.json >utf16.json; echo '{' >broken.json; mkdir in; cp part-1.json in; echo {} "
      ">in/other.json");
  const std::string html = run_html("check", "utf16.json bad.json broken.json absent.json in - <part-2.json");
  EXPECT_THAT(find_row(html, "utf16.json"), AllOf(HasSubstr(compute_sha256("utf16.json")), HasSubstr(">passed<")));
  EXPECT_THAT(find_row(html, "bad.json"), AllOf(HasSubstr(compute_sha256("bad.json")), HasSubstr(">failed<")));
  EXPECT_THAT(find_row(html, "broken.json"), AllOf(HasSubstr(compute_sha256("broken.json")), HasSubstr(">failed<")));
  EXPECT_THAT(find_row(html, "absent.json"), AllOf(Not(HasSubstr("<code>")), HasSubstr(">not checked<")));
  EXPECT_THAT(find_row(html, "&lt;stdin&gt;"), HasSubstr(compute_sha256("part-2.json")));
  EXPECT_EQ(find_row(html, "in/other.json"), "");
}

TEST(InputHashing, IsOffUnlessEnabled) {
  Source::from_file((get_source_directory() / "fixtures/examples/run.json").string());
  EXPECT_TRUE(get_input_digests().empty());
}

TEST_F(HtmlEvidence, ListsTheFilesThatServedToCheckOthers) {
  EXPECT_THAT(find_row(run_html("schema-diff", "old.json new.json"), "old.json"),
              HasSubstr(compute_sha256("old.json")));
  EXPECT_THAT(find_row(run_html("check", "bad.json --baseline b.json"), "b.json"), HasSubstr(compute_sha256("b.json")));
  EXPECT_THAT(find_row(run_html("readers", "run.json --before maester-2.2.json"), "maester-2.2.json"),
              HasSubstr(compute_sha256("maester-2.2.json")));
}

TEST_F(HtmlEvidence, ListsABaselineThatTheDirectorySearchSkips) {
  run_shell("mkdir in; cp bad.json b.json in");
  EXPECT_THAT(find_row(run_html("check", "in --baseline in/b.json"), "in/b.json"), HasSubstr(compute_sha256("b.json")));
}

TEST_F(HtmlEvidence, ListsEachLawWithItsCasesAndWithholdsTheAdapterArguments) {
  const std::string html = run_html(
      "certify", "--only xml --cases 2 --seed 7 --report json=r.json -- env TOKEN=hunter2 $PROGRAM reference serve");
  EXPECT_THAT(html, AllOf(HasSubstr("--only xml -- env (4 arguments withheld)</code>"), Not(HasSubstr("hunter2")),
                          HasSubstr("<dt>Seed<dd><span>7<"), HasSubstr("<dt>Schema version<dd><span>2.")));
  const nlohmann::json laws = nlohmann::json::parse(read_text("r.json"))["certification"]["laws"];
  ASSERT_FALSE(laws.empty());
  for (const nlohmann::json& law : laws)
    EXPECT_THAT(find_row(html, law["law"]), HasSubstr(std::format("<td class=\"number\">{}<", law["tried"].dump())));
}

TEST_F(HtmlEvidence, WithholdsFilterValuesThatMayBeTenantData) {
  const std::string html =
      run_html("readers", "run.json --before maester-2.2.json --filter Tag=Entra --filter Name=ann@contoso.example");
  EXPECT_THAT(html, AllOf(HasSubstr("--filter Tag=Entra --filter Name=(withheld)"), Not(HasSubstr("contoso"))));
}

TEST_F(HtmlEvidence, DrawsTheTenantsOfAMultiTenantFileByStatus) {
  run_shell(
      R"(jq -s '{Tenants: [.[0], (.[1] | .TenantId = "b" | .TenantContext.TenantId = "b")], CurrentVersion: "3.0.0",
            LatestVersion: "3.0.0", EndOfJson: "EndOfJson"}' run.json bad.json >fleet.json)");
  EXPECT_THAT(run_html("check", "fleet.json"),
              AllOf(HasSubstr(R"(<li class="passed" title="fleet.json, tenant 0"><b>tenant 0</b>)"),
                    HasSubstr(R"(<li class="failed" title="fleet.json, tenant 1"><b>tenant 1</b>)")));
}

Report make_upgrade_report(ReaderSummary summary) {
  return {.command = "readers", .reader_summary = std::move(summary)};
}

TEST(HtmlUpgrade, DrawsAFleetAsAGridWithTheWorstStatusFirst) {
  const std::string html = format_report(
      make_upgrade_report(
          {.tenants = {{.file = "new/a/r.json", .shared_test_count = 5},
                       {.file = "new/<b>/r.json", .status = TenantStatus::Drifts, .lost_verdict_count = 2},
                       {.file = "new/c/r.json", .status = TenantStatus::Breaks}}}),
      ReportFormat::Html);
  EXPECT_THAT(html, AllOf(HasSubstr("<b>a</b>5 tests"), HasSubstr("<b>&lt;b&gt;</b>2 verdicts lost")));
  EXPECT_THAT(html, HasSubstr(R"(<tr><td>new/c/r.json<td><td><span class="badge failed">breaks<)"));
  EXPECT_LT(html.find(">breaks</span> 1"), html.find(">drifts</span> 1"));
  EXPECT_LT(html.find(">drifts</span> 1"), html.find(">fine</span> 1"));
}

TEST(HtmlUpgrade, TenantLabelsOmitWhatMostPathsShare) {
  ReaderSummary summary{
      .tenants = {{.before_file = "old/e/TestResults-2026-10-01-091240.json", .status = TenantStatus::Missing}}};
  for (const int i : {1, 2, 3, 4})
    summary.tenants.push_back({.file = std::format("new/t{0}/TestResults-2026-10-2{0}-091240.json", i)});
  EXPECT_THAT(format_report(make_upgrade_report(summary), ReportFormat::Html),
              AllOf(HasSubstr("<b>old/e</b>"), HasSubstr("<b>t1</b>")));
}

TEST(HtmlUpgrade, HoldsEveryTransitionAndMapping) {
  ReaderSummary summary{.transitions = {{Outcome::Failed, Outcome::Error, "TestError", true, 3, {"MT.1", "MT.2"}},
                                        {Outcome::Passed, std::nullopt, "", true, 1, {"MT.3"}}}};
  for (int i = 0; i < 1000; ++i) summary.mappings.push_back({"Tag", std::format("tag-{}", i), "", "Product=entra"});
  const std::string html = format_report(make_upgrade_report(summary), ReportFormat::Html);
  EXPECT_THAT(html, AllOf(HasSubstr("Failed&nbsp;&rarr; Error<small>TestError"), HasSubstr("MT.1, MT.2"),
                          HasSubstr("Passed&nbsp;&rarr; missing")));
  EXPECT_EQ(count_occurrences(html, "<td>Product=entra"), 1000);
}

TEST(HtmlUpgrade, PassingSurveyLeadsWithItsDrift) {
  const Report report =
      make_upgrade_report({.readers = {{.name = "a", .verdict = ReaderVerdict::Drifts}}, .is_forecast = true});
  EXPECT_THAT(format_report(report, ReportFormat::Html), HasSubstr(R"(<header class="warned"><h1>drift (forecast)<)"));
  EXPECT_THAT(format_report(report, ReportFormat::Markdown),
              HasSubstr("⚠️ maester-conform readers: drift (forecast)\n"));
  EXPECT_THAT(format_report(report, ReportFormat::Text), ::testing::StartsWith("drift: "));
  EXPECT_THAT(format_report(report, ReportFormat::Json), HasSubstr(R"("verdict": "pass")"));
}

}  // namespace
}  // namespace conform::testing
