#pragma once

#include <tsl/robin_map.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace conform {

/// How the name of an XML test case derives from the name of its test.
enum class CaseNaming : std::uint8_t {
  /// Maester's naming: the two are equal.
  Exact,
  /// The names of outer blocks, each followed by a dot, may precede the test's name.
  Qualified,
  /// Pester's naming: like Qualified, but a help link or the test's data in parentheses may follow, and both names are
  /// compared after `normalize_xml_text`.
  Pester,
};

/// Removes white space and control characters from `text` for comparison. XML normalizes line endings, and all white
/// space in attributes. Pester 6 replaces a control character with its Unicode control picture, and Maester drops it.
std::string normalize_xml_text(std::string_view text);

/// Finds the tests that an XML test case can belong to, by the case's name. Tests with the same name form a group: a
/// linked list of test indexes in ascending order, identified by the index of its initial first test.
class CaseNameIndex {
 public:
  static constexpr std::size_t end_of_group = SIZE_MAX;

  struct Match {
    std::size_t group;
    /// The part of the case's name before the test's name, without the last dot. Normalized for CaseNaming::Pester.
    std::string block_path;
  };

  /// Indexes the tests 0 to `test_count` - 1, except those for which `get_name` returns std::nullopt. The names must
  /// outlive the index.
  CaseNameIndex(CaseNaming naming, std::size_t test_count,
                const std::function<std::optional<std::string_view>(std::size_t)>& get_name);
  CaseNameIndex(const CaseNameIndex&) = delete;
  CaseNameIndex& operator=(const CaseNameIndex&) = delete;

  /// Returns the non-empty group with the longest name that matches `case_name`.
  std::optional<Match> find_group(std::string_view case_name) const;
  std::size_t get_first_test(std::size_t group) const { return first_tests_[group]; }
  /// Returns `end_of_group` after the last test of a group.
  std::size_t get_next_test(std::size_t test_index) const { return next_tests_[test_index]; }
  /// `test_index` must be in `group`. Takes time proportional to its position in the group.
  void remove_test(std::size_t group, std::size_t test_index);

 private:
  std::optional<Match> find_by_name(std::string_view name, std::string_view block_path) const;
  std::optional<Match> find_by_suffix(std::string_view name) const;
  std::optional<Match> find_by_pester_name(std::string_view case_name) const;

  CaseNaming naming_;
  /// Storage for the keys of `groups_by_name_`, for CaseNaming::Pester.
  std::vector<std::string> normalized_names_;
  tsl::robin_map<std::string_view, std::size_t> groups_by_name_;
  std::vector<std::size_t> first_tests_;
  std::vector<std::size_t> next_tests_;
};

}  // namespace conform
