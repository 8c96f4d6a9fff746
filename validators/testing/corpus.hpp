#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "validators/testing/directories.hpp"
#include "validators/text/wildcard.hpp"

namespace conform::testing {

/// Fixture for tests on the corpus of real files. They are skipped if the corpus is absent.
class Corpus : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(get_corpus_directory())) GTEST_SKIP() << "no corpus at " << get_corpus_directory();
  }

  static std::string get_path(const std::string& name) { return get_corpus_directory() / name; }

  /// Returns the sorted files whose corpus-relative path matches `pattern`. Fails the test if there are none.
  static std::vector<std::string> find_files(std::string_view pattern) {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(get_corpus_directory())) {
      if (matches_wildcard(entry.path().lexically_relative(get_corpus_directory()).string(), pattern))
        paths.push_back(entry.path());
    }
    EXPECT_FALSE(paths.empty()) << pattern;
    std::ranges::sort(paths);
    return paths;
  }
};

}  // namespace conform::testing
