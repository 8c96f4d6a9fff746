#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema_diff/container_search.hpp"
#include "validators/schema_diff/scalar_search.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;
using Op = Term::Op;
/// The goal for each member that the object must have.
using MemberGoals = std::map<std::string, Literals>;

class ObjectSearch {
 public:
  ObjectSearch(Solver& solver, const Literals& conditions)
      : solver_(solver), terms_(solver.get_terms()), size_bounds_(terms_, conditions) {
    solver.count_steps(5 * conditions.size());
    for (const Literal literal : conditions) {
      const Term& term = terms_[literal];
      if (term.op == Op::Member) {
        Literals& member_goal = goals_if_present_[term.text];
        if (literal.is_negated()) {
          required_members_[term.text].push_back(~term.operands[0]);
        } else {
          member_goal.push_back(term.operands[0]);
        }
      } else if (term.op == Op::Members) {
        (literal.is_negated() ? existential_terms_ : universal_terms_).push_back(&term);
        name_conditions_.push_back(term.operands[1]);
      }
    }
  }

  SolverResult run() {
    if (size_bounds_.min_size > size_bounds_.max_size) return {};
    SolverResult result = assign_existential_terms(0, required_members_);
    // An undecided member name invalidates both a solution and a proof of unsatisfiability.
    return undecided_reason_ ? SolverResult{nullptr, 0, undecided_reason_} : result;
  }

 private:
  SolverResult find_name(Literals goal) {
    goal.push_back(terms_.make_type_constraint(JsonType::String));
    SolverResult result = solver_.solve(std::move(goal));
    if (result.undecided_reason) undecided_reason_ = result.undecided_reason;
    return result;
  }

  bool name_satisfies(const std::string& name, Literal name_condition) {
    return evaluate_on_string(solver_, name_condition, name);
  }

  SolverResult solve_member(const std::string& name, Literals goal) {
    if (const auto member_goal = goals_if_present_.find(name); member_goal != goals_if_present_.end()) {
      goal.append_range(member_goal->second);
    }
    for (const Term* term : universal_terms_) {
      if (name_satisfies(name, term->operands[1])) goal.push_back(term->operands[0]);
    }
    return solver_.solve_child(name, std::move(goal));
  }

  /// Names that satisfy the same name conditions are equivalent, so one unused name represents each combination.
  void add_unused_names(const Literals& goal, std::size_t condition_index, std::vector<std::string>& names) {
    const SolverResult name = find_name(goal);
    if (!name.value) return;
    const auto extend_goal = [&](Literal literal) {
      Literals extended_goal = goal;
      extended_goal.push_back(literal);
      return extended_goal;
    };
    if (condition_index == name_conditions_.size()) {
      const SolverResult non_empty_name = find_name(extend_goal(terms_.make_min_size(JsonType::String, 1)));
      names.push_back(*(non_empty_name.value ? non_empty_name : name).value);
      return;
    }
    add_unused_names(extend_goal(name_conditions_[condition_index]), condition_index + 1, names);
    add_unused_names(extend_goal(~name_conditions_[condition_index]), condition_index + 1, names);
  }

  std::vector<std::string> list_candidate_names(const MemberGoals& members, Literal name_condition) {
    std::set<std::string> known_names;
    known_names.insert_range(std::views::keys(goals_if_present_));
    known_names.insert_range(std::views::keys(members));
    solver_.count_steps(20 * known_names.size());
    std::vector<std::string> names;
    std::ranges::copy_if(known_names, std::back_inserter(names), [&](const std::string& name) {
      return name_condition == always_true || name_satisfies(name, name_condition);
    });
    add_unused_names({name_condition, ~terms_.make_enum(std::vector<Json>(std::from_range, known_names))}, 0, names);
    return names;
  }

  SolverResult assign_existential_terms(std::size_t term_index, const MemberGoals& members) {
    if (members.size() > size_bounds_.max_size) return {};
    if (term_index == existential_terms_.size()) return build_object(members);
    SolverResult result;
    for (const std::string& name : list_candidate_names(members, existential_terms_[term_index]->operands[1])) {
      solver_.count_steps(5 * members.size());
      MemberGoals extended_members = members;
      extended_members[name].push_back(~existential_terms_[term_index]->operands[0]);
      if (!solve_member(name, extended_members[name]).is_unsatisfiable() &&
          result.merge_alternative(assign_existential_terms(term_index + 1, extended_members))) {
        break;
      }
    }
    return result;
  }

  /// Adds one permitted member to `members`. Returns false if there is none.
  bool add_filler_member(MemberGoals& members) {
    // The cost of a name search grows with the number of used names, and a counter usually yields a valid name.
    constexpr std::size_t min_size_for_counter_names = 16;
    if (const std::string name = std::to_string(members.size());
        members.size() >= min_size_for_counter_names && !members.contains(name) && solve_member(name, {}).value) {
      members[name];
      return true;
    }
    for (const std::string& name : list_candidate_names(members, always_true)) {
      if (members.contains(name) || solve_member(name, {}).is_unsatisfiable()) continue;
      members[name];
      return true;
    }
    return false;
  }

  SolverResult build_object(MemberGoals members) {
    std::map<std::string, SolverResult> member_results;
    for (const auto& [name, goal] : members) {
      member_results[name] = solve_member(name, goal);
      if (member_results[name].is_unsatisfiable()) return {};
    }
    while (members.size() < size_bounds_.min_size) {
      if (!add_filler_member(members)) return {};
    }
    Json object = Json::object();
    std::size_t byte_count = 2;
    for (const auto& [name, goal] : members) {
      SolverResult member_result = member_results.contains(name) ? member_results[name] : solve_member(name, goal);
      if (!member_result.value) return member_result;
      byte_count += name.size() + member_result.byte_count;
      if (byte_count > Solver::max_value_bytes) return solver_.make_size_limit_result();
      object[name] = *member_result.value;
    }
    return solver_.make_solution(std::move(object), byte_count);
  }

  Solver& solver_;
  TermTable& terms_;
  SizeBounds size_bounds_;
  /// For each member name in the conditions, the literals that the member must satisfy if it is present.
  MemberGoals goals_if_present_;
  MemberGoals required_members_;
  /// Conditions that every matching member must satisfy.
  std::vector<const Term*> universal_terms_;
  /// Negated conditions, each of which some member must violate.
  std::vector<const Term*> existential_terms_;
  Literals name_conditions_;
  std::optional<UndecidedReason> undecided_reason_;
};

}  // namespace

SolverResult find_object(Solver& solver, const Literals& conditions) { return ObjectSearch(solver, conditions).run(); }

}  // namespace conform::schema_diff
