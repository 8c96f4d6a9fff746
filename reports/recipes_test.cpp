#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "reports/testing/report_workspace.hpp"
#include "validators/testing/directories.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Stands in for the cmdlets that need a network or a tenant.
constexpr std::string_view maester_stubs = R"(
function Install-PackageProvider {}
function Install-Module {}
function Install-PSResource {}
function Get-AzAccessToken {}
function Connect-MgGraph {}
function Install-MaesterTests {}
function Invoke-Maester($OutputFolder, $OutputFolderFileName) {
  $null = New-Item -ItemType Directory $OutputFolder
  Copy-Item ($env:MAESTER_VERSION -eq '[2.2.0]' ? 'maester-2.2.json' : 'bad.json') "$OutputFolder/$OutputFolderFileName.json"
}
)";

/// A repository with the files that the recipes require. The schema change breaks only stored files, and the new
/// result has an error, so `check` and `schema-diff` must fail and `readers` must pass.
class Recipes : public ::testing::Test, public ReportWorkspace {
 protected:
  Recipes() {
    write_text("released/result-2.1.schema.json", R"({"type": "object", "properties": {"a": {"enum": [1, 2]}}})");
    write_text("schemas/result-2.1.schema.json", R"({"type": "object", "properties": {"a": {"enum": [1]}}})");
    write_text("package/bin/maester-conform", "#!/bin/sh\nexec \"$PROGRAM\" \"$@\"\n");
    run_shell(
        std::format("mkdir tools; chmod +x package/bin/*; tar -czf tools/maester-conform.tar.gz package; "
                    "{} -m zipfile -c tools/maester-conform.zip package",
                    python));
  }

  nlohmann::json read_recipe(const std::string& name) const {
    write_text("recipe.yml", read_file(get_source_directory() / "docs/recipes" / name));
    // BaseLoader reads every scalar as a string.
    return nlohmann::json::parse(
        run_shell(std::format(
                      "{} -c 'import json, yaml; print(json.dumps(yaml.load(open(\"recipe.yml\"), yaml.BaseLoader)))'",
                      python))
            .out);
  }

  bool has_powershell() const { return run_shell("command -v pwsh").exit_code == 0; }

  ProgramRun run_powershell(const std::string& script, const std::string& variables = "") const {
    write_text("step.ps1", "$ErrorActionPreference = 'Stop'\n" + script + "\nexit $LASTEXITCODE\n");
    return run_shell(variables +
                     " POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off pwsh -NoProfile -File step.ps1");
  }

  void run_maester_jobs(const std::string& script, const nlohmann::json& matrix) const {
    for (const nlohmann::json& entry : matrix) {
      const ProgramRun job = run_powershell(
          std::string(maester_stubs) + script,
          std::format(
              "rm -rf maester-tests; AZURE_CLIENT_ID=a AZURE_CLIENT_SECRET=b MAESTER_VERSION={} RESULT_DIRECTORY={}",
              entry.at("MAESTER_VERSION").dump(), entry.at("RESULT_DIRECTORY").dump()));
      EXPECT_EQ(job.exit_code, 0) << job.err;
    }
  }

  static std::string join_lines(const nlohmann::json& lines) {
    return join_strings(lines.get<std::vector<std::string>>(), "\n") + '\n';
  }
};

TEST_F(Recipes, GitHubChecksTheArtifactsOfItsMaesterJobsAndUploadsSarif) {
  const nlohmann::json jobs = read_recipe("github.yml").at("jobs");
  // Maester's action writes test-results.json.
  for (const nlohmann::json& entry : jobs.at("/maester/strategy/matrix/include"_json_pointer)) {
    write_text("artifacts/" + entry.at("artifact").get<std::string>() + "/test-results.json",
               read_text(entry.at("version") == "preview" ? "bad.json" : "maester-2.2.json"));
  }
  const nlohmann::json& job = jobs.at("conform");
  EXPECT_EQ(job.at("strategy").at("fail-fast"), "false");
  EXPECT_EQ(job.at("permissions").at("security-events"), "write");
  std::string arguments;
  std::string sarif_path;
  for (const nlohmann::json& step : job.at("steps")) {
    const std::string action = step.at("uses");
    const nlohmann::json& inputs = step.at("with");
    if (action.contains("download-artifact"))
      run_shell(std::format("cp -r artifacts/{} {}", inputs.at("name").dump(), inputs.at("path").dump()));
    if (action == "./tools/maester-conform") arguments = inputs.at("arguments");
    if (action.contains("upload-sarif")) sarif_path = inputs.at("sarif_file");
    if (action.contains("upload-")) {
      EXPECT_THAT(step.at("if").get<std::string>(), HasSubstr("!cancelled()"));
    }
  }
  std::vector<int> exit_codes;
  for (const nlohmann::json& entry : job.at("/strategy/matrix/include"_json_pointer)) {
    const std::string command = entry.at("command");
    EXPECT_TRUE(std::filesystem::exists(get_directory() / entry.at("archive").get<std::string>()));
    write_text("arguments",
               replace_first(arguments, "${{ matrix.arguments }}", entry.at("arguments").get<std::string>()));
    exit_codes.push_back(run_shell("$PROGRAM " + command + " --format github $(cat arguments)").exit_code);
    EXPECT_THAT(read_text(sarif_path), HasSubstr("\"maester-conform/" + command + "/\""));
  }
  EXPECT_THAT(exit_codes, ElementsAre(1, 1, 0));
}

TEST_F(Recipes, AzureRunsEveryCheckAfterAFailureOnBothAgents) {
  if (!has_powershell()) GTEST_SKIP() << "no pwsh";
  const nlohmann::json jobs = read_recipe("azure-pipelines.yml").at("jobs");
  run_maester_jobs(jobs.at("/0/steps/0/inputs/Inline"_json_pointer), jobs.at("/0/strategy/matrix"_json_pointer));
  const nlohmann::json& steps = jobs.at("/1/steps"_json_pointer);
  for (const char* is_windows : {"$false", "$true"}) {
    const ProgramRun installation = run_powershell(replace_first(steps[0].at("pwsh"), "$IsWindows", is_windows),
                                                   "rm -rf agent conform; AGENT_TEMPDIRECTORY=agent");
    const std::string directory = replace_first(std::string(trim(installation.out)), "##vso[task.prependpath]", "");
    std::vector<int> exit_codes;
    for (const nlohmann::json& step : steps) {
      if (!step.contains("script")) continue;
      EXPECT_EQ(step.at("condition"), "succeededOrFailed()");
      exit_codes.push_back(
          run_shell(std::format("PATH='{}':$PATH; {}", directory, step["script"].get<std::string>())).exit_code);
    }
    EXPECT_THAT(exit_codes, ElementsAre(1, 1, 0));
    EXPECT_EQ(run_shell("ls conform/*.xml | wc -l").out, "3\n");
  }
}

TEST_F(Recipes, GitLabJobsWriteTheReportsThatTheyDeclare) {
  if (!has_powershell()) GTEST_SKIP() << "no pwsh";
  const nlohmann::json recipe = read_recipe("gitlab-ci.yml");
  run_maester_jobs(join_lines(recipe.at("maester").at("script")), recipe.at("/maester/parallel/matrix"_json_pointer));
  std::vector<int> exit_codes;
  for (const char* name : {"check", "schema-diff", "readers"}) {
    const std::string parent = recipe.at(name).at("extends");
    const std::string script =
        join_lines(recipe.at(parent).at("before_script")) + join_lines(recipe.at(name).at("script"));
    run_shell("rm -rf .maester-conform conform");
    exit_codes.push_back((parent == ".windows" ? run_powershell(script) : run_shell("set -e\n" + script)).exit_code);
    for (const nlohmann::json& path : recipe.at("/.conform/artifacts/reports"_json_pointer))
      EXPECT_NE(read_text(path), "") << name;
  }
  EXPECT_THAT(exit_codes, ElementsAre(1, 1, 0));
}

TEST_F(Recipes, NameTheirReadersAndIncludeAWindowsAgent) {
  for (const char* name : {"github.yml", "azure-pipelines.yml", "gitlab-ci.yml"}) {
    EXPECT_THAT(read_recipe(name).dump(),
                ::testing::AllOf(HasSubstr("--reader"), ::testing::ContainsRegex("windows-(latest|medium)"),
                                 ::testing::Not(HasSubstr("sudo")), ::testing::Not(HasSubstr("checkout@v4"))))
        << name;
  }
}

}  // namespace
}  // namespace conform::testing
