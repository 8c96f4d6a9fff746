#include <gmock/gmock.h>

#include <format>
#include <string>
#include <string_view>

#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

// maester.ps1 against the stand-in module, whose connection probe throws.
namespace conform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class MaesterAdapter : public ::testing::Test, public Workspace {
 protected:
  void SetUp() override {
    if (run_shell("command -v pwsh && unshare -rn true").exit_code != 0)
      GTEST_SKIP() << "no pwsh, or no way to cut off its network";
    ASSERT_EQ(run({"export", "adapters", "."}).exit_code, 0);
    write_text("stand_in.psm1", read_file(get_source_directory() / "properties/testing/stand_in.psm1"));
  }

  /// Sends one plan request with `members`, and a context in which every service is connected.
  ProgramRun request_plan(std::string_view members) const {
    write_text("request", std::format(R"({{"id":1,"op":"plan",{},"packs":{{}},"context":{{"TenantType":"Unknown",)"
                                      R"("Cloud":"Unknown","Platform":"Linux","Services":{{"Azure":true}},)"
                                      R"("Licenses":{{"State":"Unknown"}}}}}})",
                                      members));
    return run_shell(
        "POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off unshare -rn pwsh -NoProfile -File maester.ps1 "
        "-ModulePath ./stand_in.psm1 <request");
  }

  static constexpr std::string_view azure_plan = R"("tests":[{"Id":"ORG.1","Service":["Azure"]}],"config":{})";
};

TEST_F(MaesterAdapter, DoesNotProbeAService) {
  EXPECT_THAT(request_plan(azure_plan).out, HasSubstr(R"("ReasonCode":"DryRun")"));
  write_text("maester.ps1", replace_first(read_text("maester.ps1"), "\nDisable-ConnectionProbe\n", "\n"));
  EXPECT_THAT(request_plan(azure_plan).out, HasSubstr("The probe of Azure would connect."));
}

TEST_F(MaesterAdapter, DoesNotStartIfItCannotDisableTheProbe) {
  write_text("stand_in.psm1", "function Invoke-Maester {}");
  const ProgramRun adapter_run = request_plan(azure_plan);
  EXPECT_EQ(adapter_run.out, "");
  EXPECT_THAT(adapter_run.err, HasSubstr("has no Test-MtConnection"));
}

TEST_F(MaesterAdapter, RunWithoutAResultIsAnErrorAndNotASkip) {
  EXPECT_THAT(request_plan(R"("tests":[{"Id":"ORG.1"}],"config":{"Selection":{"OnUnknownId":"Error"}})").out,
              HasSubstr(R"("error":"Invoke-Maester returned no result. The run was stopped.")"));
}

TEST_F(MaesterAdapter, StagesStepsAndPassesTheSelection) {
  const ProgramRun adapter_run = request_plan(
      R"("tests":[{"Id":"ORG.1","Step":["entra.a"]},{"Id":"ORG.2","Step":["intune.b","entra.c"]},{"Id":"ORG.3"},)"
      R"({"Id":"ORG.4","Step":["intune.b"],"Product":"teams"}],)"
      R"("config":{"Selection":{"Step":["entra.a"],"IncludePrerequisites":true,"ExcludeProduct":["teams"]}},)"
      R"("stepCatalog":{"Steps":[{"Id":"entra.a","RequiresOneOf":[["intune.b"]]},{"Id":"intune.b"}],"Goals":[]})");
  EXPECT_THAT(adapter_run.out, AllOf(HasSubstr(R"("ORG.2","Result":"NotRun","ReasonCode":"DryRun")"),
                                     HasSubstr(R"("ORG.3","Result":"NotRun","ReasonCode":"NotSelected")"),
                                     HasSubstr(R"("ORG.4","Result":"NotRun","ReasonCode":"ExcludedByProduct")")));
}

}  // namespace
}  // namespace conform::testing
