#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/testing/directories.hpp"
#include "validators/testing/workspace.hpp"

namespace conform::testing::layers {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using StringList = std::vector<std::string>;

/// Splits a CMake file at white space, and makes each parenthesis a token. Comments are dropped.
StringList read_cmake_tokens(const fs::path& path) {
  std::stringstream spaced;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line); spaced << '\n') {
    for (const char character : line.substr(0, line.find('#')))
      spaced << (character == '(' || character == ')' ? std::format(" {} ", character) : std::string(1, character));
  }
  return {std::istream_iterator<std::string>(spaced), {}};
}

/// Returns the values of `set(variable ...)`.
StringList get_cmake_list(const StringList& tokens, const std::string& variable) {
  const auto start = std::ranges::search(tokens, StringList{"set", "(", variable}).end();
  return {start, std::ranges::find(start, tokens.end(), ")")};
}

std::string get_directory(const fs::path& path) { return path.parent_path().generic_string(); }
bool is_test_support(const std::string& path) { return path.contains("/testing/"); }
bool is_test_code(const std::string& path) { return path.ends_with("_test.cpp") || is_test_support(path); }

/// Checks a source tree against its cmake/layers.cmake. All paths are relative to the root of the tree.
class LayerChecker {
 public:
  LayerChecker(const fs::path& source_root, fs::path build_root)
      : source_root_(source_root), build_root_(std::move(build_root)) {
    const StringList tokens = read_cmake_tokens(source_root / "cmake/layers.cmake");
    layers_ = get_cmake_list(tokens, "layers");
    independent_layers_ = get_cmake_list(tokens, "independent_layers");
    last_layer_for_reports_ = get_cmake_list(tokens, "last_layer_for_reports").at(0);
    std::set<fs::path> top_directories{"bench", "fuzz"};
    for (const std::string& layer : layers_) top_directories.insert(layer.substr(0, layer.find('/')));
    for (const fs::path& directory : top_directories) {
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_root / directory)) {
        const fs::path& path = entry.path();
        if (path.extension() == ".cpp" || path.extension() == ".hpp")
          includes_[path.lexically_relative(source_root).generic_string()] = read_includes(path);
      }
    }
  }

  StringList find_violations() const {
    StringList violations;
    DirectoryGraph graph;
    for (const auto& [source, headers] : includes_) {
      if (!is_listed(source)) violations.push_back(std::format("{}: no target lists it", source));
      for (const std::string& header : headers) {
        if (is_test_code(source) && is_test_support(header)) continue;
        if (const std::string_view error = check_include(source, header); !error.empty())
          violations.push_back(std::format("{} includes {}: {}", source, header, error));
        else if (get_directory(source) != get_directory(header))
          graph[get_directory(source)].insert(get_directory(header));
      }
    }
    for (const std::string& directory : std::views::keys(graph)) {
      if (find_reachable(graph, directory).contains(directory))
        violations.push_back(std::format("{}: part of a directory cycle", directory));
    }
    return violations;
  }

 private:
  using DirectoryGraph = std::map<std::string, std::set<std::string>>;

  static std::set<std::string> find_reachable(const DirectoryGraph& graph, const std::string& start) {
    std::set<std::string> reachable;
    for (StringList pending{start}; !pending.empty();) {
      const auto node = graph.find(pending.back());
      pending.pop_back();
      if (node == graph.end()) continue;
      for (const std::string& successor : node->second) {
        if (reachable.insert(successor).second) pending.push_back(successor);
      }
    }
    return reachable;
  }

  /// Returns the quoted includes of `path`. A generated header is replaced by its own includes.
  StringList read_includes(const fs::path& path) const {
    constexpr std::string_view prefix = "#include \"";
    StringList headers;
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(prefix)) continue;
      const std::string header = line.substr(prefix.size(), line.find('"', prefix.size()) - prefix.size());
      headers.append_range(header.starts_with("generated/") ? read_includes(build_root_ / header) : StringList{header});
    }
    return headers;
  }

  /// Whether the nearest CMakeLists.txt names `source`.
  bool is_listed(const fs::path& source) const {
    fs::path directory = source.parent_path();
    while (!directory.empty() && !fs::exists(source_root_ / directory / "CMakeLists.txt"))
      directory = directory.parent_path();
    return std::ranges::contains(read_cmake_tokens(source_root_ / directory / "CMakeLists.txt"),
                                 source.lexically_relative(directory).generic_string());
  }

  /// Returns `layers_.end()` if `path` is in no layer, so that such a file may include every layer.
  StringList::const_iterator find_layer(const std::string& path) const {
    return std::ranges::find_if(layers_, [&](const std::string& layer) { return path.starts_with(layer + '/'); });
  }

  /// Returns why `source` must not include `header`, or an empty string.
  std::string_view check_include(const std::string& source, const std::string& header) const {
    if (!includes_.contains(header)) return "not a path from the repository root";
    const auto source_layer = find_layer(source);
    const auto header_layer = find_layer(header);
    if (header_layer > source_layer) return "against the layer order";
    if (header_layer == source_layer || source_layer == layers_.end()) return {};
    if (std::ranges::contains(independent_layers_, *source_layer) &&
        std::ranges::contains(independent_layers_, *header_layer))
      return "the layers are independent";
    if (*source_layer == "reports" && !is_test_code(source) &&
        header_layer > std::ranges::find(layers_, last_layer_for_reports_))
      return "after the last layer for reports";
    return {};
  }

  fs::path source_root_;
  fs::path build_root_;
  StringList layers_;
  StringList independent_layers_;
  std::string last_layer_for_reports_;
  std::map<std::string, StringList> includes_;
};

TEST(Layers, SourceTreeHasNoViolation) {
  EXPECT_THAT(LayerChecker(get_source_directory(), get_build_directory()).find_violations(), IsEmpty());
}

/// A valid tree, to which each test adds one violation.
class LayerViolations : public ::testing::Test {
 protected:
  LayerViolations() {
    workspace_.write_text("cmake/layers.cmake",
                          "set(layers low left right reports)\nset(independent_layers left right)\n"
                          "set(last_layer_for_reports low)\n");
    for (const std::string directory : {"low", "left", "right", "reports", "bench", "fuzz"}) {
      workspace_.write_text(directory + "/CMakeLists.txt", "target_sources(x a.hpp b.hpp sub/a.hpp)\n# c.hpp");
      workspace_.write_text(directory + "/a.hpp", "");
      add_include(directory + "/b.hpp", "low/a.hpp");
    }
  }

  void add_include(const std::string& source, std::string_view header) const {
    workspace_.write_text(source, std::format("#include \"{}\"\n", header));
  }

  StringList find_violations() const {
    return LayerChecker(workspace_.get_directory(), workspace_.get_directory()).find_violations();
  }

 private:
  Workspace workspace_;
};

TEST_F(LayerViolations, ValidTree) { EXPECT_THAT(find_violations(), IsEmpty()); }

TEST_F(LayerViolations, IncludeAgainstOrder) {
  add_include("low/b.hpp", "left/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("low/b.hpp includes left/a.hpp: against the layer order"));
}

TEST_F(LayerViolations, IncludeThroughGeneratedHeader) {
  add_include("generated/a.hpp", "left/a.hpp");
  add_include("low/b.hpp", "generated/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("low/b.hpp includes left/a.hpp: against the layer order"));
}

TEST_F(LayerViolations, RelativeInclude) {
  add_include("low/b.hpp", "../left/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("low/b.hpp includes ../left/a.hpp: not a path from the repository root"));
}

TEST_F(LayerViolations, IncludeBetweenIndependentLayers) {
  add_include("right/b.hpp", "left/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("right/b.hpp includes left/a.hpp: the layers are independent"));
}

TEST_F(LayerViolations, ReportsIncludeLateLayer) {
  add_include("reports/b.hpp", "left/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("reports/b.hpp includes left/a.hpp: after the last layer for reports"));
}

TEST_F(LayerViolations, DirectoryCycleInsideLayer) {
  add_include("low/b.hpp", "low/sub/a.hpp");
  add_include("low/sub/a.hpp", "low/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("low: part of a directory cycle", "low/sub: part of a directory cycle"));
}

TEST_F(LayerViolations, UnlistedSource) {
  add_include("left/c.hpp", "low/a.hpp");
  EXPECT_THAT(find_violations(), ElementsAre("left/c.hpp: no target lists it"));
}

}  // namespace
}  // namespace conform::testing::layers
