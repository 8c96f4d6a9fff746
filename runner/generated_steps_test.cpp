#include <gmock/gmock.h>

#include <cstddef>
#include <format>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "validators/testing/workspace.hpp"

// Schema 2.2 in generate, reference merge, export and the cross-file options of check.
namespace conform::testing {
namespace {

using StepJson = nlohmann::ordered_json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class GeneratedSteps : public ::testing::Test, public Workspace {
 protected:
  StepJson generate_result(const std::string& options) const {
    return StepJson::parse(run_shell("$PROGRAM generate --schema-version 2.2 " + options).out);
  }

  /// Returns "rule pointer" for each error and warning of `result`, checked with `options`.
  std::vector<std::string> find_problems(const StepJson& result, const std::string& options = "") const {
    write_text("result.json", result.dump());
    const StepJson report = StepJson::parse(run_shell("$PROGRAM check --format json result.json " + options).out);
    std::vector<std::string> problems;
    for (const StepJson& finding : report["findings"]) {
      if (finding["severity"] != "note")
        problems.push_back(finding["rule"].get<std::string>() + ' ' + finding["pointer"].get<std::string>());
    }
    return problems;
  }

  static std::set<std::string> collect_values(const StepJson& items, const std::string& pointer) {
    std::set<std::string> values;
    for (const StepJson& item : items) {
      const StepJson::json_pointer path(pointer);
      if (item.contains(path) && item[path].is_string()) values.insert(item[path].get<std::string>());
    }
    return values;
  }

  static std::string find_step_pointer(const StepJson& result, const std::string& id) {
    std::size_t index = 0;
    while (result["Steps"].at(index)["Id"] != id) ++index;
    return std::format("/Steps/{}", index);
  }
};

TEST_F(GeneratedSteps, OnlySchema21And22CanBeGenerated) {
  EXPECT_THAT(run({"generate", "--rows", "1"}).out, HasSubstr(R"("SchemaVersion": "2.1")"));
  for (const char* version : {"2.x", "2.3", ""}) EXPECT_EQ(run({"generate", "--schema-version", version}).exit_code, 2);
}

TEST_F(GeneratedSteps, FiveRowsReachEveryStatusAndMeasureCode) {
  const StepJson result = generate_result("--rows 5");
  const StepJson& steps = result["Steps"];
  EXPECT_THAT(collect_values(steps, "/Status"),
              UnorderedElementsAre("Done", "NotDone", "Unknown", "NotChecked", "NotApplicable"));
  EXPECT_THAT(collect_values(steps, "/Readiness"), UnorderedElementsAre("Ready", "Unconfirmed", "Blocked"));
  EXPECT_THAT(collect_values(steps, "/Measure/ReasonCode"),
              UnorderedElementsAre("ServiceNotConnected", "LicenseNotFound", "PermissionNotGranted", "MeasureError"));
  EXPECT_THAT(collect_values(result["Goals"], "/Status"),
              UnorderedElementsAre("Done", "InProgress", "NotStarted", "NotApplicable"));
  EXPECT_THAT(collect_values(steps, "/Earlier/Status"), ElementsAre("Done"));
  EXPECT_EQ(result["Previous"]["LastKnown"].size(), 1);
  generate_result("--rows 5 --parts 2 --save-parts parts");
  EXPECT_THAT(read_text("parts/part-2.json"), HasSubstr("MeasureOff"));
}

TEST_F(GeneratedSteps, ResultsAndMergesConformAtEverySize) {
  for (const int row_count : {1, 4, 5, 40, 200}) {
    const std::string options = std::format("--rows {0} --seed {0}", row_count);
    const StepJson result = generate_result(options);
    EXPECT_EQ(result["TotalCount"], row_count);
    EXPECT_THAT(find_problems(result), IsEmpty()) << options;
    const StepJson merged = generate_result(options + " --parts 3 --save-parts parts");
    EXPECT_THAT(find_problems(merged, "--part parts"), IsEmpty()) << options;
    EXPECT_EQ(StepJson::parse(run({"reference", "merge", "parts"}).out), merged) << options;
  }
}

TEST_F(GeneratedSteps, EachChangeToWhatAMergeCopiesIsOneError) {
  const StepJson merged = generate_result("--rows 5 --parts 2 --save-parts parts");
  const std::string measured = find_step_pointer(merged, "intune.example-enrollment");
  const std::string unchecked = find_step_pointer(merged, "entra.example-alerts");
  const std::vector<std::pair<std::string, StepJson>> changes{{measured + "/Title", "Another title"},
                                                              {measured + "/Measure/MinimumShare", 94},
                                                              {measured + "/Measure/ReadAt", "2026-01-01T00:00:00Z"},
                                                              {unchecked + "/Earlier", nullptr},
                                                              {"/Goals/0/Summary", "Another summary"}};
  for (const auto& [pointer, value] : changes) {
    StepJson changed = merged;
    changed.at(StepJson::json_pointer(pointer)) = value;
    EXPECT_THAT(find_problems(changed), IsEmpty());
    EXPECT_THAT(find_problems(changed, "--part parts"), ElementsAre("merge-steps " + pointer));
  }
}

TEST_F(GeneratedSteps, MergeMustNotDropStepsOrGoals) {
  StepJson merged = generate_result("--rows 5 --parts 2 --save-parts parts");
  merged["Goals"].erase(1);
  merged[StepJson::json_pointer(find_step_pointer(merged, "intune.example-enrollment") + "/Goals")].erase(1);
  EXPECT_THAT(find_problems(merged, "--part parts"), ElementsAre("merge-steps /Goals"));
  merged.erase("Steps");
  merged.erase("Goals");
  EXPECT_THAT(find_problems(merged, "--part parts"), ElementsAre("merge-steps "));
}

TEST_F(GeneratedSteps, ExportIncludesTheSchema) {
  ASSERT_EQ(run({"export", "schemas", "out"}).exit_code, 0);
  EXPECT_THAT(find_problems(generate_result("--rows 5"), "--schema out/result-2.2.schema.json"), IsEmpty());
}

}  // namespace
}  // namespace conform::testing
