#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema_diff/container_search.hpp"
#include "validators/schema_diff/match_counts.hpp"
#include "validators/schema_diff/scalar_search.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;
using Op = Term::Op;
/// The goal for each item that the array must have.
using ItemGoals = std::vector<Literals>;

class ArraySearch {
 public:
  ArraySearch(Solver& solver, const Literals& conditions)
      : solver_(solver), terms_(solver.get_terms()), size_bounds_(terms_, conditions) {
    for (const Literal literal : conditions) {
      const Term& term = terms_[literal];
      if (term.op == Op::Unique) must_be_unique_ = !literal.is_negated();
      if (term.op == Op::MinMatches) match_counts_.add_condition(term, literal.is_negated());
      if (term.op != Op::Item && term.op != Op::Items) continue;
      tail_start_ = std::max(tail_start_, term.count + (term.op == Op::Item ? 1 : 0));
      (literal.is_negated() ? existential_terms_ : universal_terms_).push_back(&term);
    }
  }

  SolverResult run() {
    return size_bounds_.min_size > size_bounds_.max_size ? SolverResult() : assign_existential_terms(0, {});
  }

 private:
  Literals make_item_goal(std::size_t index, const ItemGoals& item_goals) {
    solver_.count_steps(universal_terms_.size());
    Literals goal = index < item_goals.size() ? item_goals[index] : Literals();
    for (const Term* term : universal_terms_) {
      if (term->op == Op::Item ? index == term->count : index >= term->count) goal.push_back(term->operands[0]);
    }
    return goal;
  }

  SolverResult solve_item(std::size_t index, Literals goal) {
    return solver_.solve_child(std::to_string(index), std::move(goal));
  }

  SolverResult assign_existential_terms(std::size_t term_index, const ItemGoals& item_goals) {
    if (term_index == existential_terms_.size()) {
      return must_be_unique_ == false ? build_array_with_duplicate(item_goals) : assign_matches(item_goals, {});
    }
    const Term& term = *existential_terms_[term_index];
    // All indexes from `tail_start_` are equivalent, so only one unused index is tried.
    const std::size_t last_index = term.op == Op::Item ? term.count : std::max(tail_start_, item_goals.size());
    SolverResult result;
    for (std::size_t index = term.count; index <= last_index && index < size_bounds_.max_size; ++index) {
      solver_.count_steps(item_goals.size());
      ItemGoals extended_goals = item_goals;
      extended_goals.resize(std::max(item_goals.size(), index + 1));
      extended_goals[index].push_back(~term.operands[0]);
      if (!solve_item(index, make_item_goal(index, extended_goals)).is_unsatisfiable() &&
          result.merge_alternative(assign_existential_terms(term_index + 1, extended_goals))) {
        break;
      }
    }
    return result;
  }

  SolverResult build_array_with_duplicate(const ItemGoals& item_goals) {
    SolverResult result;
    for (std::size_t second = 1;
         second <= std::max(tail_start_, item_goals.size()) + 1 && second < size_bounds_.max_size; ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        if (result.merge_alternative(assign_duplicate_matches(item_goals, first, second))) return result;
      }
    }
    return result;
  }

  /// Two equal items are counted by the same `minContains` and `maxContains` conditions.
  SolverResult assign_duplicate_matches(const ItemGoals& item_goals, std::size_t first, std::size_t second) {
    SolverResult result;
    for (const Literals& item_class : match_counts_.get_item_classes(solver_)) {
      ItemGoals extended_goals = item_goals;
      extended_goals.resize(std::max(item_goals.size(), second + 1));
      const Literals goal{terms_.make_and(make_item_goal(first, item_goals)),
                          terms_.make_and(make_item_goal(second, item_goals)), terms_.make_and(item_class)};
      extended_goals[first] = extended_goals[second] = goal;
      if (result.merge_alternative(assign_matches(extended_goals, {first, second}))) break;
    }
    return result;
  }

  /// Decides which items the `minContains` and `maxContains` conditions count, and builds the array.
  SolverResult assign_matches(ItemGoals item_goals, const std::vector<std::size_t>& equal_indexes) {
    if (match_counts_.is_empty()) return build_array(item_goals, equal_indexes);
    const std::size_t min_length = std::max(size_bounds_.min_size, item_goals.size());
    const auto can_satisfy = [&](std::size_t index, const Literals& item_class) {
      Literals goal = make_item_goal(index, item_goals);
      goal.append_range(item_class);
      return !solve_item(index, std::move(goal)).is_unsatisfiable();
    };
    const std::optional<ItemGoals> item_classes =
        match_counts_.assign_item_classes(solver_, min_length, size_bounds_.max_size, tail_start_, can_satisfy);
    if (!item_classes) return {};
    item_goals.resize(item_classes->size());
    for (std::size_t i = 0; i < item_goals.size(); ++i) item_goals[i].append_range((*item_classes)[i]);
    const SolverResult result = build_array(item_goals, equal_indexes);
    // Another assignment of classes might have enough distinct values.
    return result.is_unsatisfiable()
               ? solver_.make_undecided_result("uniqueItems restricts the items that minContains or maxContains counts")
               : result;
  }

  /// `equal_indexes` is empty, or holds the indexes of two items that must be equal and have equivalent goals.
  SolverResult build_array(const ItemGoals& item_goals, const std::vector<std::size_t>& equal_indexes) {
    constexpr std::size_t max_length = 100'000;
    const std::size_t length = std::max(size_bounds_.min_size, item_goals.size());
    ItemGoals goals;
    for (std::size_t index = 0; index < std::min(length, max_length); ++index) {
      goals.push_back(make_item_goal(index, item_goals));
    }
    std::vector<SolverResult> item_results;
    for (const Literals& goal : goals) {
      if (item_results.emplace_back(solve_item(item_results.size(), goal)).is_unsatisfiable()) return {};
    }
    if (must_be_unique_ == true && !assign_distinct_values(goals, item_results)) return {nullptr, 0, undecided_reason_};
    if (length > max_length) return solver_.make_size_limit_result();
    // A recursive goal can have a different solution on each call.
    if (!equal_indexes.empty()) item_results[equal_indexes[1]] = item_results[equal_indexes[0]];
    Json array = Json::array();
    std::size_t byte_count = 2;
    for (const SolverResult& item_result : item_results) {
      if (!item_result.value) return item_result;
      byte_count += item_result.byte_count;
      if (byte_count > Solver::max_value_bytes) return solver_.make_size_limit_result();
      array.push_back(*item_result.value);
    }
    return solver_.make_solution(std::move(array), byte_count);
  }

  /// Returns distinct solution number `ordinal` of `goal`. Solutions are computed lazily, in order.
  SolverResult get_nth_solution(std::size_t index, Literals goal, std::size_t ordinal) {
    std::vector<SolverResult>& solutions = solutions_by_goal_[goal];
    if (ordinal < solutions.size()) return solutions[ordinal];
    std::vector<Json> previous_values;
    previous_values.reserve(solutions.size());
    for (const SolverResult& result : solutions) previous_values.push_back(*result.value);
    solver_.count_steps(20 * previous_values.size());
    goal.push_back(~terms_.make_enum(previous_values));
    SolverResult result = solve_item(index, std::move(goal));
    if (result.undecided_reason) undecided_reason_ = result.undecided_reason;
    if (result.value) solutions.push_back(result);
    return result;
  }

  /// Bipartite matching of items to values by augmenting paths: an item takes an unused value, or a value whose owner
  /// can be reassigned.
  bool assign_distinct_values(const ItemGoals& goals, std::vector<SolverResult>& item_results) {
    std::map<Json, std::size_t> owners;
    std::set<Json> visited_values;
    const std::function<bool(std::size_t)> assign_value = [&](std::size_t index) {
      for (const bool can_reassign : {false, true}) {
        for (std::size_t ordinal = 0;; ++ordinal) {
          solver_.count_steps(20);
          const SolverResult item_result = get_nth_solution(index, goals[index], ordinal);
          if (!item_result.value) break;
          const auto owner = owners.find(*item_result.value);
          if (owner != owners.end() &&
              !(can_reassign && visited_values.insert(*item_result.value).second && assign_value(owner->second))) {
            continue;
          }
          owners[*item_result.value] = index;
          item_results[index] = item_result;
          return true;
        }
      }
      return false;
    };
    for (std::size_t index = 0; index < goals.size(); ++index) {
      visited_values.clear();
      if (!assign_value(index)) return false;
    }
    return true;
  }

  Solver& solver_;
  TermTable& terms_;
  SizeBounds size_bounds_;
  /// Conditions that every matching item must satisfy.
  std::vector<const Term*> universal_terms_;
  /// Negated conditions, each of which some item must violate.
  std::vector<const Term*> existential_terms_;
  MatchCounts match_counts_;
  /// The same conditions apply to all items from this index.
  std::size_t tail_start_ = 0;
  /// True if the items must be distinct, false if two must be equal, std::nullopt if unconstrained.
  std::optional<bool> must_be_unique_;
  std::map<Literals, std::vector<SolverResult>> solutions_by_goal_;
  std::optional<UndecidedReason> undecided_reason_;
};

}  // namespace

SolverResult find_array(Solver& solver, const Literals& conditions) { return ArraySearch(solver, conditions).run(); }

}  // namespace conform::schema_diff
