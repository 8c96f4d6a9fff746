#include <gmock/gmock.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "validators/shape_diff/read_side.hpp"
#include "validators/shape_diff/testing/shapes.hpp"
#include "validators/testing/corpus.hpp"

// Pins the results that docs/shape-diff.md states.
namespace conform::shape_diff::testing {
namespace {

class ShapeCorpus : public conform::testing::Corpus {
 protected:
  static Shape read_shape(const std::string& path) {
    Side side = read_side(path, false);
    EXPECT_TRUE(side.report.findings.empty()) << path;
    return std::move(side.shape);
  }

  static std::vector<std::string> compare_versions(const std::string& old_version, const std::string& new_version,
                                                   Severity min_severity = Severity::Note) {
    const auto read_version = [](const std::string& version) {
      return read_shape(get_path("v2.0/generated/m" + version + "-p*"));
    };
    const Shape old_shape = read_version(old_version);
    const Shape new_shape = read_version(new_version);
    std::vector<std::string> changes = list_changes(old_shape, new_shape, min_severity);
    EXPECT_EQ(list_changes(convert_to_snapshot(old_shape), new_shape, min_severity), changes);
    return changes;
  }

  /// Compares each file, and its snapshot, with each file.
  static void expect_no_error_in_any_pair(std::vector<std::string> paths) {
    // This file was saved with too small a depth, and has no rows.
    std::erase_if(paths, [](const std::string& path) { return path.ends_with("depth2.json"); });
    std::vector<Shape> shapes;
    shapes.reserve(paths.size());
    for (const std::string& path : paths) shapes.push_back(read_shape(path));
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const Shape snapshot = convert_to_snapshot(shapes[i]);
      for (std::size_t j = 0; j < paths.size(); ++j) {
        EXPECT_THAT(list_changes(shapes[i], shapes[j], Severity::Error), ::testing::IsEmpty())
            << paths[i] << ' ' << paths[j];
        EXPECT_THAT(list_changes(snapshot, shapes[j], Severity::Error), ::testing::IsEmpty())
            << "snapshot of " << paths[i] << ' ' << paths[j];
      }
    }
  }
};

TEST_F(ShapeCorpus, FindsTheChangesBetweenReleases) {
  using ::testing::UnorderedElementsAre;
  EXPECT_THAT(compare_versions("1.0.0", "1.3.0", Severity::Warning), UnorderedElementsAre("shape-type /Tests/*/Tag"));
  EXPECT_THAT(compare_versions("1.3.0", "2.0.0", Severity::Warning), ::testing::IsEmpty());
  EXPECT_EQ(compare_versions("1.0.0", "1.3.0").size(), 1U + 12U);
  EXPECT_EQ(compare_versions("1.3.0", "2.0.0").size(), 16U);
  EXPECT_THAT(compare_versions("2.0.0", "2.1.0"),
              UnorderedElementsAre("shape-type /CurrentVersion", "shape-added /MaesterConfig/ConfigSource"));
  EXPECT_THAT(
      compare_versions("2.1.0", "2.2.0"),
      UnorderedElementsAre("shape-format /Tests/*/Duration", "shape-added /OutputFiles/OutputMarkdownSummaryFile"));
}

TEST_F(ShapeCorpus, FindsNoErrorBetweenRunsOfOneRelease) {
  for (const std::string version : {"1.0.0", "1.3.0", "2.0.0", "2.2.0"}) {
    std::vector<std::string> paths = find_files("v2.0/generated/m" + version + "*.json");
    if (version == "1.3.0" || version == "2.2.0")
      paths.append_range(find_files("v2.0/generated/m" + version + "*.html"));
    expect_no_error_in_any_pair(paths);
  }
  expect_no_error_in_any_pair(find_files("v2.0/published/maester-ad-*.json"));
}

TEST_F(ShapeCorpus, FindsNoErrorBetweenRunsDryRunsAndMergesOfSchema21) {
  expect_no_error_in_any_pair(find_files("v2.1/*.json"));
}

}  // namespace
}  // namespace conform::shape_diff::testing
