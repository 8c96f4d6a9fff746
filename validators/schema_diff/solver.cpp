#include "validators/schema_diff/solver.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/json/json_tree.hpp"
#include "validators/schema_diff/container_search.hpp"
#include "validators/schema_diff/scalar_search.hpp"

namespace conform::schema_diff {
namespace {

using Op = Term::Op;

/// The limit is a step count, not a timeout, so that the result is the same on every machine.
constexpr std::size_t base_step_limit = 60'000'000;
constexpr std::size_t steps_per_schema_value = 500;
constexpr std::size_t max_nesting_depth = 150;
constexpr std::size_t max_decision_depth = 1500;
constexpr int lookahead_depth = 2;

constexpr std::array type_search_order{JsonType::String, JsonType::Integer, JsonType::Number, JsonType::Boolean,
                                       JsonType::Null,   JsonType::Object,  JsonType::Array};

/// Returns the truth value of `term` (not an And) if `type` alone determines it, and std::nullopt otherwise.
std::optional<bool> evaluate_by_type(const Term& term, JsonType type) {
  if (term.op == Op::Type) return term.type == type;
  if (term.op == Op::Values) {
    const auto has_type = [&](const nlohmann::json& value) { return get_tree_type(value) == type; };
    return std::ranges::any_of(term.values, has_type) ? std::nullopt : std::optional(false);
  }
  const bool applies = term.type == type || (term.type == JsonType::Number && type == JsonType::Integer);
  return applies ? std::nullopt : std::optional(true);
}

}  // namespace

Solver::Solver(TermTable& terms, std::size_t schema_size)
    : terms_(terms), max_step_count_(base_step_limit + steps_per_schema_value * schema_size) {}

void Solver::count_steps(std::size_t step_count) {
  step_count_ += step_count;
  if (step_count_ > max_step_count_) throw StepLimitExceeded{{"the search reached its step limit", pointer_}};
}

SolverResult Solver::make_solution(nlohmann::json value, std::size_t byte_count) {
  count_steps(byte_count);
  return byte_count > max_value_bytes
             ? make_size_limit_result()
             : SolverResult{std::make_shared<const nlohmann::json>(std::move(value)), byte_count};
}

SolverResult Solver::solve_child(std::string_view token, Literals goal) {
  const std::size_t parent_length = pointer_.size();
  pointer_ += to_pointer_segment(token);
  SolverResult result = solve(std::move(goal));
  pointer_.resize(parent_length);
  return result;
}

SolverResult Solver::solve(Literals goal) {
  count_steps(20 + goal.size());
  std::erase(goal, always_true);
  std::ranges::sort(goal);
  goal.erase(std::ranges::unique(goal).begin(), goal.end());
  if (nesting_depth_ > max_nesting_depth)
    return make_undecided_result("a counterexample would exceed the nesting depth limit");
  const auto [entry, is_new] = goal_cache_.try_emplace(std::move(goal));
  CacheEntry& cached = entry->second;
  if (cached.result) return *cached.result;
  if (!is_new) {
    // The goal recurs inside itself. A minimal solution has no descendant that is also a solution, so the inner goal
    // can be assumed unsatisfiable.
    cached.was_assumed_unsatisfiable = true;
    return {};
  }
  const std::size_t initial_unsatisfiable_count = unsatisfiable_goals_.size();
  SolverResult result;
  ++nesting_depth_;
  for (const JsonType type : type_search_order) {
    if (result.merge_alternative(search_assignments({type}, entry->first))) break;
  }
  --nesting_depth_;
  if (result.is_unsatisfiable()) {
    unsatisfiable_goals_.push_back(entry);
  } else if (cached.was_assumed_unsatisfiable) {
    // The goals proved unsatisfiable in the meantime may depend on that assumption.
    for (; unsatisfiable_goals_.size() > initial_unsatisfiable_count; unsatisfiable_goals_.pop_back()) {
      goal_cache_.erase(unsatisfiable_goals_.back());
    }
  }
  return *(cached.result = std::move(result));
}

/// Returns the truth value of `literal` under `assignment`, expanding And terms to `depth`; std::nullopt if unknown.
std::optional<bool> Solver::evaluate_literal(const Assignment& assignment, Literal literal, int depth) {
  const Term& term = terms_[literal];
  count_steps(1 + term.values.size() / 8);
  if (assignment.assumed_codes.contains(literal.code)) return true;
  if (assignment.assumed_codes.contains((~literal).code)) return false;
  std::optional<bool> truth_value = term.op == Op::And ? true : evaluate_by_type(term, assignment.type);
  for (std::size_t i = 0; term.op == Op::And && i < term.operands.size() && truth_value != false; ++i) {
    if (depth == 0) return std::nullopt;
    if (const auto operand = evaluate_literal(assignment, term.operands[i], depth - 1); operand != true) {
      truth_value = operand;
    }
  }
  return truth_value ? std::optional(*truth_value != literal.is_negated()) : std::nullopt;
}

/// Adds `literals` to `assignment`. Returns false on a contradiction.
bool Solver::assume_literals(Assignment& assignment, Literals literals) {
  for (std::size_t i = 0; i < literals.size(); ++i) {
    const Literal literal = literals[i];
    const std::optional<bool> truth_value = evaluate_literal(assignment, literal, 0);
    if (truth_value == false) return false;
    if (truth_value == true) continue;
    assignment.assumed_codes.insert(literal.code);
    const Term& term = terms_[literal];
    if (term.op != Op::And) {
      assignment.conditions.push_back(literal);
    } else if (literal.is_negated()) {
      assignment.disjunctions.push_back(literal);
    } else {
      literals.append_range(term.operands);
    }
  }
  return true;
}

/// Returns the options of `disjunction` that are still undecided, or std::nullopt if one is already true.
std::optional<Literals> Solver::find_undecided_options(const Assignment& assignment, Literal disjunction) {
  Literals options;
  for (const Literal operand : terms_[disjunction].operands) {
    const std::optional<bool> truth_value = evaluate_literal(assignment, ~operand, lookahead_depth);
    if (truth_value == true) return std::nullopt;
    if (!truth_value) options.push_back(~operand);
  }
  return options;
}

SolverResult Solver::search_assignments(Assignment assignment, Literals literals) {
  count_steps(10 + assignment.assumed_codes.size() / 4);
  std::vector<std::pair<Literal, Literals>> open_disjunctions;
  do {
    if (!assume_literals(assignment, std::exchange(literals, {}))) return {};
    open_disjunctions.clear();
    for (const Literal disjunction : std::exchange(assignment.disjunctions, {})) {
      std::optional<Literals> options = find_undecided_options(assignment, disjunction);
      if (!options) continue;
      if (options->empty()) return {};
      if (options->size() == 1) {
        literals.push_back(options->front());
      } else {
        assignment.disjunctions.push_back(disjunction);
        open_disjunctions.emplace_back(disjunction, std::move(*options));
      }
    }
  } while (!literals.empty());

  // Also solved before each decision: additional literals cannot make contradictory conditions satisfiable.
  SolverResult result = assignment.type == JsonType::Object ? find_object(*this, assignment.conditions)
                        : assignment.type == JsonType::Array
                            ? find_array(*this, assignment.conditions)
                            : find_scalar(*this, assignment.type, assignment.conditions);
  if (result.is_unsatisfiable() || open_disjunctions.empty()) return result;
  if (decision_depth_ > max_decision_depth)
    return make_undecided_result("the schemas have too many alternative branches to search");

  // Branch on the disjunction with the most conflicts, then the fewest options, so that its conflict is not
  // rediscovered under each of the other disjunctions.
  const auto& [disjunction, options] = *std::ranges::min_element(open_disjunctions, [&](const auto& a, const auto& b) {
    return std::pair(conflict_counts_[b.first], a.second.size()) <
           std::pair(conflict_counts_[a.first], b.second.size());
  });
  result = {};
  ++decision_depth_;
  for (const Literal option : options) {
    if (result.merge_alternative(search_assignments(assignment, {option}))) break;
  }
  --decision_depth_;
  if (result.is_unsatisfiable()) ++conflict_counts_[disjunction];
  return result;
}

}  // namespace conform::schema_diff
