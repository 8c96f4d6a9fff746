#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

/// The bounds that `minContains` and `maxContains` put on the number of items that satisfy a literal. An item class has
/// each counted literal or its negation, so every value is in exactly one class.
class MatchCounts {
 public:
  /// Returns whether the item at `index` can be in `item_class`.
  using ItemPredicate = std::function<bool(std::size_t index, const Literals& item_class)>;

  /// `term` is a MinMatches term.
  void add_condition(const Term& term, bool is_negated);
  bool is_empty() const { return bounds_.empty(); }

  /// Both functions throw StepLimitExceeded.
  std::vector<Literals> get_item_classes(Solver& solver) const;
  /// Returns the class of each item of a shortest array that satisfies all bounds, or std::nullopt if there is none.
  /// `can_satisfy` must be the same for all indexes from the greater of `min_length` and `tail_start`.
  std::optional<std::vector<Literals>> assign_item_classes(Solver& solver, std::size_t min_length,
                                                           std::size_t max_length, std::size_t tail_start,
                                                           const ItemPredicate& can_satisfy) const;

 private:
  struct CountBounds {
    std::size_t min_count = 0;
    std::size_t max_count = SIZE_MAX;
  };
  /// One count for each entry of `bounds_`.
  using Counts = std::vector<std::size_t>;

  std::optional<Counts> add_item(Counts counts, const Literals& item_class) const;

  std::map<Literal, CountBounds> bounds_;
};

}  // namespace conform::schema_diff
