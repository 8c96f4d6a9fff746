#include "validators/schema_diff/match_counts.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

namespace conform::schema_diff {

void MatchCounts::add_condition(const Term& term, bool is_negated) {
  CountBounds& bounds = bounds_[term.operands[0]];
  if (is_negated) {
    bounds.max_count = std::min(bounds.max_count, term.count - 1);
  } else {
    bounds.min_count = std::max(bounds.min_count, term.count);
  }
}

std::vector<Literals> MatchCounts::get_item_classes(Solver& solver) const {
  std::vector<Literals> item_classes(1);
  for (const Literal literal : std::views::keys(bounds_)) {
    solver.count_steps(100 * item_classes.size());
    for (Literals& item_class : std::exchange(item_classes, {})) {
      item_class.push_back(literal);
      item_classes.push_back(item_class);
      item_class.back() = ~literal;
      item_classes.push_back(std::move(item_class));
    }
  }
  return item_classes;
}

/// Returns std::nullopt if a count exceeds its maximum. Without a maximum, a count stops at its minimum.
std::optional<MatchCounts::Counts> MatchCounts::add_item(Counts counts, const Literals& item_class) const {
  for (auto&& [count, item_literal, entry] : std::views::zip(counts, item_class, bounds_)) {
    const auto& [literal, bounds] = entry;
    if (item_literal != literal || (bounds.max_count == SIZE_MAX && count == bounds.min_count)) continue;
    if (++count > bounds.max_count) return std::nullopt;
  }
  return counts;
}

std::optional<std::vector<Literals>> MatchCounts::assign_item_classes(Solver& solver, std::size_t min_length,
                                                                      std::size_t max_length, std::size_t tail_start,
                                                                      const ItemPredicate& can_satisfy) const {
  struct ArrayPrefix {
    std::size_t length;
    Counts counts;
    std::size_t previous_index;
    const Literals* last_class;
  };
  const auto is_contradictory = [](const CountBounds& bounds) { return bounds.min_count > bounds.max_count; };
  if (std::ranges::any_of(std::views::values(bounds_), is_contradictory)) return std::nullopt;
  const auto has_min_count = [](std::size_t count, const CountBounds& bounds) { return count >= bounds.min_count; };
  const std::vector<Literals> item_classes = get_item_classes(solver);
  // A breadth-first search, in which two prefixes that end in the tail are equivalent if they have the same counts.
  std::vector<ArrayPrefix> prefixes{{0, Counts(bounds_.size()), 0, nullptr}};
  std::set<std::pair<std::size_t, Counts>> visited;
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    const ArrayPrefix prefix = prefixes[i];
    if (prefix.length >= min_length && std::ranges::equal(prefix.counts, std::views::values(bounds_), has_min_count)) {
      std::vector<Literals> assigned_classes(prefix.length);
      for (std::size_t index = i; index != 0; index = prefixes[index].previous_index) {
        assigned_classes[prefixes[index].length - 1] = *prefixes[index].last_class;
      }
      return assigned_classes;
    }
    if (prefix.length >= max_length) continue;
    for (const Literals& item_class : item_classes) {
      solver.count_steps(50);
      std::optional<Counts> counts = add_item(prefix.counts, item_class);
      if (counts && can_satisfy(prefix.length, item_class) &&
          visited.emplace(std::min(prefix.length + 1, std::max(min_length, tail_start)), *counts).second) {
        prefixes.emplace_back(prefix.length + 1, std::move(*counts), i, &item_class);
      }
    }
  }
  return std::nullopt;
}

}  // namespace conform::schema_diff
