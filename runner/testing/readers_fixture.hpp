#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "validators/testing/workspace.hpp"

namespace conform::testing {

inline nlohmann::json run_readers_json(const Workspace& workspace, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"readers", "--format", "json"});
  const ProgramRun run = workspace.run(arguments);
  EXPECT_EQ(run.err, "");
  return nlohmann::json::parse(run.out);
}

inline nlohmann::json find_first_by_member(const nlohmann::json& list, const std::string& key,
                                           const std::string& value) {
  const auto match = std::ranges::find_if(list, [&](const nlohmann::json& item) { return item[key] == value; });
  if (match == list.end()) throw std::runtime_error("no " + value + " in " + list.dump());
  return *match;
}

inline std::string get_reader_verdict(const nlohmann::json& report, const std::string& reader) {
  return find_first_by_member(report["readers"], "name", reader)["verdict"];
}

class Readers : public ::testing::Test {
 protected:
  void SetUp() override {
    workspace_.write_text("new.json", read_example("run.json"));
    workspace_.write_text("old.json", read_example("maester-2.2.json"));
  }

  nlohmann::json run_comparison(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"new.json", "--before", "old.json"});
    return run_readers_json(workspace_, arguments);
  }

  /// Returns the report for a reader that is the shell script `script`, which receives the file as $1.
  nlohmann::json run_script_reader(const std::string& script, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(), {"--", "sh", "-c", script, "reader", "{}"});
    return run_comparison(arguments);
  }

  static std::vector<std::string> collect_messages(const nlohmann::json& report) {
    std::vector<std::string> messages;
    for (const nlohmann::json& finding : report["findings"]) messages.push_back(finding["message"]);
    return messages;
  }

  Workspace workspace_;
};

}  // namespace conform::testing
