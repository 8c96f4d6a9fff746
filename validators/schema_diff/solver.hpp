#pragma once

#include <tsl/robin_set.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/schema_diff/term_table.hpp"

namespace conform::schema_diff {

/// The reason why a goal is undecided, and the JSON Pointer of the affected value.
struct UndecidedReason {
  std::string message;
  std::string pointer;
};

/// Thrown when the step limit or the reference depth limit is exceeded. The Solver must not be used afterwards.
struct StepLimitExceeded {
  UndecidedReason reason;
};

/// Holds a `value` that satisfies the goal, or an `undecided_reason`, or neither if the goal is unsatisfiable.
struct SolverResult {
  std::shared_ptr<const nlohmann::json> value;
  /// The approximate size of `value` as JSON text.
  std::size_t byte_count = 0;
  std::optional<UndecidedReason> undecided_reason;

  bool is_unsatisfiable() const { return !value && !undecided_reason; }
  /// Keeps the better of this result and `other`: a value, then undecided, then unsatisfiable. Returns whether the
  /// result has a value, which ends a search over alternatives.
  bool merge_alternative(SolverResult other) {
    if (other.value || is_unsatisfiable()) *this = std::move(other);
    return value != nullptr;
  }
};

/// Finds a JSON value that satisfies a conjunction of literals. For each type, it backtracks over the disjunctions
/// until only atomic conditions remain; find_scalar, find_object and find_array solve those.
class Solver {
 public:
  static constexpr std::size_t max_value_bytes = 2'000'000;

  /// The step limit grows with `schema_size`, the number of JSON values in the schemas.
  explicit Solver(TermTable& terms, std::size_t schema_size = 0);

  /// Throws StepLimitExceeded.
  SolverResult solve(Literals goal);
  /// Solves `goal` for the member or item `token` of the value under construction.
  SolverResult solve_child(std::string_view token, Literals goal);

  TermTable& get_terms() { return terms_; }
  /// Adds `step_count` to the total. Throws StepLimitExceeded if the total exceeds the limit.
  void count_steps(std::size_t step_count);
  SolverResult make_solution(nlohmann::json value, std::size_t byte_count);
  SolverResult make_undecided_result(std::string message) const {
    return {nullptr, 0, UndecidedReason{std::move(message), pointer_}};
  }
  SolverResult make_size_limit_result() const {
    return make_undecided_result("a counterexample would exceed the size limit");
  }

 private:
  /// A partial assignment: the literals that are assumed on the current search path.
  struct Assignment {
    JsonType type;
    tsl::robin_set<std::uint32_t> assumed_codes;
    Literals conditions;
    /// Negated And terms, of which at least one operand must be false.
    Literals disjunctions;
  };
  struct CacheEntry {
    std::optional<SolverResult> result;
    bool was_assumed_unsatisfiable = false;
  };
  using GoalCache = std::map<Literals, CacheEntry>;

  std::optional<bool> evaluate_literal(const Assignment& assignment, Literal literal, int depth);
  bool assume_literals(Assignment& assignment, Literals literals);
  std::optional<Literals> find_undecided_options(const Assignment& assignment, Literal disjunction);
  SolverResult search_assignments(Assignment assignment, Literals literals);

  TermTable& terms_;
  std::size_t max_step_count_;
  GoalCache goal_cache_;
  /// The goals that were proved unsatisfiable, in order of proof.
  std::vector<GoalCache::iterator> unsatisfiable_goals_;
  /// For each disjunction, the number of times that all its options were unsatisfiable.
  std::map<Literal, std::size_t> conflict_counts_;
  std::string pointer_;
  std::size_t nesting_depth_ = 0;
  std::size_t decision_depth_ = 0;
  std::size_t step_count_ = 0;
};

}  // namespace conform::schema_diff
