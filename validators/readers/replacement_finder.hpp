#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/readers/comparison.hpp"

namespace conform::readers {

/// The fields that are searched for a replacement, most likely first.
inline constexpr auto replacement_fields = std::to_array<std::string_view>(
    {"Source", "Suite", "Benchmark.Level", "Benchmark.Framework", "Benchmark.Profile", "Benchmark.Criticality",
     "Product", "Feature", "Area", "Severity", "Lifecycle", "Service", "ParentId", "Id", "Block", "Tag"});

/// Removes the prefix from a value such as Severity:High, the tag that 2.x wrote for a severity.
inline std::string_view strip_tag_prefix(std::string_view value) { return value.substr(value.find(':') + 1); }

/// A filter on the new result that replaces one on the earlier result.
struct Replacement {
  std::string filter;
  /// The number of shared tests that only the old filter selects, and that only `filter` selects.
  std::size_t omitted_count = 0, added_count = 0;
  /// True if `filter` comes from the legacy tables and was not applied to a real result.
  bool is_predicted = false;

  bool is_exact() const { return !is_predicted && omitted_count + added_count == 0; }
};

/// Finds replacement filters in an inverted index of the shared tests, which it builds on first use. Thread-safe.
class ReplacementFinder {
 public:
  explicit ReplacementFinder(const Comparison& comparison) : comparison_(comparison) {}

  /// Returns std::nullopt if no filter selects nearly the same tests as `old_filter` did.
  std::optional<Replacement> find_for_filter(const Filter& old_filter);
  /// Like `find_for_filter` for `field`=`old_value`, which selected the ascending `pair_indexes` of
  /// Comparison::test_pairs. Takes time linear in their number.
  std::optional<Replacement> find_for_value(std::string_view field, std::string_view old_value,
                                            std::span<const std::uint32_t> pair_indexes);
  /// Replaces each tag of `old_filter` as the legacy tables say. Returns std::nullopt if they cannot replace them all.
  std::optional<Replacement> find_in_tables(const Filter& old_filter) const;

 private:
  /// FIELD=VALUE on the new result.
  struct Condition {
    std::size_t field_index;
    std::string_view value;
    /// The shared tests that it selects.
    std::vector<std::uint32_t> pair_indexes;
    std::optional<bool> is_displayable;
    /// Scratch space of `count_matches`.
    std::size_t match_count = 0;
  };
  struct ConditionMatch {
    Condition* condition;
    std::size_t test_count;
  };

  void build_index();
  /// Returns each condition that selects any of `pair_indexes`, and how many.
  std::vector<ConditionMatch> count_matches(std::span<const std::uint32_t> pair_indexes);
  std::optional<Replacement> find_in_index(std::string_view old_value, std::span<const std::uint32_t> pair_indexes);
  std::optional<Replacement> find_conjunction(std::span<const ConditionMatch> matches, std::size_t selected_count);
  static bool can_display(Condition& condition);
  static std::string format_condition(const Condition& condition);

  const Comparison& comparison_;
  std::mutex mutex_;
  std::vector<Condition> conditions_;
  /// The indexes in `conditions_` for test pair i are those from `condition_offsets_[i]` to `condition_offsets_[i +
  /// 1]`.
  std::vector<std::uint32_t> condition_indexes_;
  std::vector<std::size_t> condition_offsets_;
};

}  // namespace conform::readers
