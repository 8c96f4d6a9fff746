#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "validators/testing/workspace.hpp"

namespace conform::readers {
namespace {

void write_result_with_version(const testing::Workspace& workspace, const std::string& version) {
  auto result = nlohmann::ordered_json::parse(testing::read_example("run.json"));
  result["SchemaVersion"] = version;
  workspace.write_text("result.json", result.dump());
}

TEST(ResultForm, CheckAndReadersNameTheDeclaredVersion) {
  const testing::Workspace workspace;
  for (const std::string version : {"2.1", "2.2", "2.3", "2.10"}) {
    write_result_with_version(workspace, version);
    for (const std::string command : {"check", "readers"}) {
      const auto report = nlohmann::json::parse(workspace.run({command, "result.json", "--format", "json"}).out);
      EXPECT_EQ(report.at("judged").at(0).at("form"), "schema " + version + " result") << command;
    }
  }
}

TEST(ResultForm, TwoNewerResultsAreNotCalledSchema21) {
  const testing::Workspace workspace;
  write_result_with_version(workspace, "2.2");
  EXPECT_THAT(workspace.run({"readers", "result.json", "--before", "result.json"}).out,
              ::testing::HasSubstr("schema 2.1 or later"));
}

}  // namespace
}  // namespace conform::readers
