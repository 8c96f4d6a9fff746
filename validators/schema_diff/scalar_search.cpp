#include "validators/schema_diff/scalar_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "validators/json/json_tree.hpp"
#include "validators/schema/decimal.hpp"
#include "validators/schema/pattern.hpp"
#include "validators/schema_diff/string_search.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;
using Op = Term::Op;
using Real = long double;

bool satisfies_term(const Json& value, const Term& term) {
  if (term.op == Op::Values) return std::ranges::binary_search(term.values, value);
  if (value.is_number()) {
    const auto number = value.get<Real>();
    if (term.op == Op::LowerBound) return term.is_exclusive ? number > term.number : number >= term.number;
    return Decimal::from_number(number).is_multiple_of(Decimal::from_number(term.number));
  }
  const auto& text = value.get_ref<const std::string&>();
  return term.op == Op::Pattern ? Pattern::get_cached(term.text).is_found_in(text)
                                : count_code_points(text) >= term.count;
}

/// Returns the smallest factor that makes `step` a multiple of `divisor`, or 0 on overflow.
std::uint64_t compute_lcm_multiplier(Decimal step, Decimal divisor) {
  std::uint64_t step_factor = step.digits / std::gcd(step.digits, divisor.digits);
  std::uint64_t multiplier = divisor.digits / std::gcd(step.digits, divisor.digits);
  for (int i = divisor.exponent; i < step.exponent; ++i) multiplier /= std::gcd(multiplier, std::uint64_t{10});
  for (int i = step.exponent; i < divisor.exponent; ++i) {
    const std::uint64_t common_factor = std::gcd(step_factor, std::uint64_t{10});
    step_factor /= common_factor;
    if (__builtin_mul_overflow(multiplier, 10 / common_factor, &multiplier)) return 0;
  }
  return multiplier;
}

class ScalarSearch {
 public:
  ScalarSearch(Solver& solver, JsonType type, const Literals& conditions)
      : solver_(solver), terms_(solver.get_terms()), type_(type), conditions_(conditions) {}

  SolverResult run() {
    if (type_ == JsonType::Null || type_ == JsonType::Boolean) return find_first_solution({nullptr, false, true});
    for (const Literal literal : conditions_) {
      if (terms_[literal].op == Op::Values && !literal.is_negated()) return find_first_solution(terms_[literal].values);
    }
    return type_ == JsonType::String ? solve_string() : solve_number();
  }

 private:
  static std::size_t estimate_byte_count(const Json& value) {
    return 4 + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
  }

  bool is_solution(const Json& value) {
    solver_.count_steps((1 + conditions_.size()) * (4 + estimate_byte_count(value) / 16));
    return get_tree_type(value) == type_ && std::ranges::all_of(conditions_, [&](Literal literal) {
             return satisfies_term(value, terms_[literal]) != literal.is_negated();
           });
  }

  SolverResult find_first_solution(const std::vector<Json>& values) {
    for (const Json& value : values) {
      if (is_solution(value)) return solver_.make_solution(value, estimate_byte_count(value));
    }
    return {};
  }

  SolverResult solve_string() {
    const SizeBounds size_bounds(terms_, conditions_);
    if (size_bounds.min_size > size_bounds.max_size) return {};
    if (size_bounds.min_size > Solver::max_value_bytes) return find_string(solver_, conditions_);
    // Most strings need no automaton. A base-26 counter that skips the excluded values yields successive unused names
    // or items.
    std::size_t excluded_count = 0;
    for (const Literal literal : conditions_) excluded_count += terms_[literal].values.size();
    for (const std::size_t counter : {std::size_t{0}, std::size_t{1}, excluded_count, excluded_count + 1}) {
      std::string text;
      for (std::size_t remaining = counter; remaining > 0; remaining = (remaining - 1) / 26) {
        text += static_cast<char>('a' + (remaining - 1) % 26);
      }
      text.resize(std::max(text.size(), size_bounds.min_size), 'a');
      if (const Json candidate = text; is_solution(candidate)) {
        return solver_.make_solution(candidate, estimate_byte_count(candidate));
      }
    }
    return find_string(solver_, conditions_);
  }

  SolverResult solve_number() {
    std::optional<Decimal> step = type_ == JsonType::Integer ? std::optional(Decimal{1, 0}) : std::nullopt;
    std::vector<Decimal> forbidden_divisors(type_ == JsonType::Integer ? 0 : 1, Decimal{1, 0});
    for (const Literal literal : conditions_) {
      const Term& term = terms_[literal];
      max_attempts_ += term.values.size();
      if (term.op == Op::LowerBound) {
        if (literal.is_negated()) {
          upper_bound_ = std::min(upper_bound_, term.number);
        } else {
          lower_bound_ = std::max(lower_bound_, term.number);
        }
      }
      if (term.op != Op::MultipleOf) continue;
      const Decimal divisor = Decimal::from_number(term.number);
      if (literal.is_negated()) {
        forbidden_divisors.push_back(divisor);
      } else if (!step) {
        step = divisor;
      } else if (__builtin_mul_overflow(step->digits, compute_lcm_multiplier(*step, divisor), &step->digits) ||
                 step->digits == 0) {
        return make_precision_limit_result();
      }
    }
    if (lower_bound_ > upper_bound_) return {};
    if (lower_bound_ == upper_bound_) return find_first_solution(std::vector<Json>(1, to_json_number(lower_bound_)));
    if (step &&
        std::ranges::any_of(forbidden_divisors, [&](Decimal divisor) { return step->is_multiple_of(divisor); })) {
      return {};
    }
    SolverResult result = find_multiple(step.value_or(Decimal{5, -1}));
    if (result.value || (step && result.is_unsatisfiable())) return result;
    for (int exponent = -1; !step && exponent > -15; --exponent) {
      if (result = find_multiple({1, exponent}); result.value) return result;
    }
    result = find_first_solution({to_json_number(lower_bound_), to_json_number(upper_bound_),
                                  to_json_number(lower_bound_ / 2 + upper_bound_ / 2), to_json_number(2 * lower_bound_),
                                  to_json_number(2 * upper_bound_), to_json_number(lower_bound_ / 2),
                                  to_json_number(upper_bound_ / 2)});
    return result.value ? result : make_precision_limit_result();
  }

  SolverResult make_precision_limit_result() const {
    return solver_.make_undecided_result("the numeric constraints exceed the precision of a double");
  }

  /// Many validators divide in binary floating point, so a witness on which they give the same result is preferred.
  bool is_solution_in_binary_arithmetic(const Json& value) const {
    return std::ranges::all_of(conditions_, [&](Literal literal) {
      if (terms_[literal].op != Op::MultipleOf) return true;
      const double quotient = value.get<double>() / static_cast<double>(terms_[literal].number);
      return (quotient == std::trunc(quotient)) != literal.is_negated();
    });
  }

  /// Tries the multiples of `step` in order of distance from the one that is closest to zero.
  SolverResult find_multiple(Decimal step) {
    const Real step_size = static_cast<Real>(step.digits) * std::pow(10.0L, step.exponent);
    const Real min_multiplier = std::floor(lower_bound_ / step_size) - 1;
    const Real max_multiplier = std::ceil(upper_bound_ / step_size) + 1;
    const Real start_multiplier = std::clamp(0.0L, min_multiplier, max_multiplier);
    const bool is_integer_step = step.is_multiple_of({1, 0});
    SolverResult result;
    for (std::size_t i = 0; i < 2 * max_attempts_; ++i) {
      const std::size_t step_count = (i + 1) / 2;
      const auto offset = static_cast<Real>(step_count);
      const Real multiplier = i % 2 == 1 ? start_multiplier + offset : start_multiplier - offset;
      if (start_multiplier + offset > max_multiplier && start_multiplier - offset < min_multiplier) return result;
      if (multiplier < min_multiplier || multiplier > max_multiplier) continue;
      const Real digits = multiplier * static_cast<Real>(step.digits);
      if (is_integer_step ? std::abs(multiplier * step_size) >= 0x1p63L : std::abs(digits) >= 1e15L) break;
      const Json value = to_json_number(
          is_integer_step ? multiplier * std::round(step_size)
                          : std::strtod(std::format("{:.0f}e{}", digits, step.exponent).c_str(), nullptr));
      if (!is_solution(value)) continue;
      if (is_solution_in_binary_arithmetic(value)) return solver_.make_solution(value, 8);
      if (!result.value) result = solver_.make_solution(value, 8);
    }
    return result.value ? result : make_precision_limit_result();
  }

  Solver& solver_;
  const TermTable& terms_;
  JsonType type_;
  const Literals& conditions_;
  Real lower_bound_ = -HUGE_VALL;
  Real upper_bound_ = HUGE_VALL;
  std::size_t max_attempts_ = 200;
};

}  // namespace

SizeBounds::SizeBounds(const TermTable& terms, const Literals& conditions) {
  for (const Literal literal : conditions) {
    const Term& term = terms[literal];
    if (term.op != Op::MinSize) continue;
    if (literal.is_negated()) {
      max_size = std::min(max_size, term.count - 1);
    } else {
      min_size = std::max(min_size, term.count);
    }
  }
}

bool evaluate_on_string(Solver& solver, Literal literal, const Json& text) {
  const Term& term = solver.get_terms()[literal];
  solver.count_steps(10);
  bool is_true = true;
  if (term.op == Op::And) {
    is_true =
        std::ranges::all_of(term.operands, [&](Literal operand) { return evaluate_on_string(solver, operand, text); });
  } else if (term.op == Op::Type) {
    is_true = term.type == JsonType::String;
  } else if (term.op == Op::Values || term.type == JsonType::String) {
    is_true = satisfies_term(text, term);
  }
  return is_true != literal.is_negated();
}

SolverResult find_scalar(Solver& solver, JsonType type, const Literals& conditions) {
  return ScalarSearch(solver, type, conditions).run();
}

}  // namespace conform::schema_diff
