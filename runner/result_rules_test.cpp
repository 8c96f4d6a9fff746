#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "validators/testing/workspace.hpp"

// Cases that fixtures/cases cannot express.
namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(ResultRules, RevealDoesNotShowACredential) {
  const std::string token = "eyJhbGciOiJub25lIn0.c2VjcmV0.c2ln";
  auto result = nlohmann::ordered_json::parse(read_example("run.json"));
  result["MgContext"]["AccessToken"] = token;
  // This is also an error whose message would show the value.
  result["Tests"][0]["Duration"] = token;
  const Workspace workspace;
  workspace.write_text("result.json", result.dump(2));
  for (const char* format : {"text", "json", "sarif", "html"}) {
    const ProgramRun run = workspace.run({"check", "result.json", "--reveal", "--format", format});
    EXPECT_THAT(run.out, HasSubstr("MgContext.AccessToken contains a JSON Web Token")) << format;
    EXPECT_THAT(run.out + run.err, Not(HasSubstr("eyJhbGci"))) << format;
  }
}

TEST(ResultRules, WrapperOfRecentTenantsRequiresAStringLatestVersion) {
  const nlohmann::ordered_json wrapper{
      {"Tenants", nlohmann::ordered_json::array({nlohmann::ordered_json::parse(read_example("maester-2.2.json"))})},
      {"CurrentVersion", "2.2.0"},
      {"LatestVersion", nullptr},
      {"EndOfJson", "EndOfJson"}};
  const Workspace workspace;
  workspace.write_text("tenants.json", wrapper.dump(2));
  const ProgramRun run = workspace.run({"check", "tenants.json"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.out, HasSubstr("LatestVersion is null, which only Maester before 2.1 writes"));
}

nlohmann::ordered_json make_result_with_wrong_step() {
  auto result = nlohmann::ordered_json::parse(read_example("steps.json"));
  result["Steps"][5]["Status"] = "Done";
  return result;
}

TEST(ResultRules, EachTenantIsCheckedAsItsOwnSchemaVersion) {
  auto other_tenant = nlohmann::ordered_json::parse(read_example("maester-2.2.json"));
  other_tenant["TenantId"] = "another";
  const nlohmann::ordered_json wrapper{
      {"Tenants", nlohmann::ordered_json::array({other_tenant, make_result_with_wrong_step()})},
      {"CurrentVersion", "3.0.0"},
      {"LatestVersion", "3.0.0"},
      {"EndOfJson", "EndOfJson"}};
  const Workspace workspace;
  workspace.write_text("tenants.json", wrapper.dump(2));
  const auto report = nlohmann::json::parse(workspace.run({"check", "tenants.json", "--format", "json"}).out);
  ASSERT_EQ(report["findings"].size(), 1U) << report["findings"];
  EXPECT_EQ(report["findings"][0]["pointer"], "/Tenants/1/Steps/5/Status");
}

TEST(ResultRules, StepsOfAnHtmlReportAreChecked) {
  const Workspace workspace;
  workspace.write_text("report.html",
                       "<html><script>var a=" + make_result_with_wrong_step().dump() + ";</script></html>");
  EXPECT_THAT(workspace.run({"check", "report.html"}).out,
              AllOf(HasSubstr("[step-status]"), HasSubstr(" 1 error, 0 warnings")));
}

TEST(ResultRules, BaselineAcceptsAStepFindingOnlyForThatStep) {
  const Workspace workspace;
  nlohmann::ordered_json result = make_result_with_wrong_step();
  workspace.write_text("result.json", result.dump(2));
  workspace.run({"check", "result.json", "--write-baseline", "baseline.json"});
  EXPECT_EQ(workspace.run({"check", "result.json", "--baseline", "baseline.json"}).exit_code, 0);
  result["Steps"][5]["Status"] = result["Steps"][6]["Status"] = "NotDone";
  workspace.write_text("result.json", result.dump(2));
  EXPECT_EQ(workspace.run({"check", "result.json", "--baseline", "baseline.json"}).exit_code, 1);
}

TEST(ResultRules, MalformedMinimumVersionIsAUsageError) {
  const Workspace workspace;
  workspace.write_text("result.json", read_example("run.json"));
  for (const char* requirement : {">2.0", ">=", ">=2", ">=2.x", "<=2.1"}) {
    const ProgramRun run = workspace.run({"check", "result.json", "--expect", requirement});
    EXPECT_EQ(run.exit_code, 2) << requirement;
    EXPECT_THAT(run.err, HasSubstr("or a minimum such as '>=2.1'")) << requirement;
  }
}

}  // namespace
}  // namespace conform::testing
