#include "validators/schema_diff/term_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "validators/json/json_tree.hpp"
#include "validators/schema/pattern.hpp"

namespace conform::schema_diff {

using Json = nlohmann::json;
using Op = Term::Op;

std::size_t TermHash::operator()(const Term& term) const {
  std::size_t hash = std::hash<std::string>()(term.text);
  const auto combine = [&](std::size_t value) { hash = (hash ^ value) * 0x9E3779B97F4A7C15 + (hash >> 32); };
  combine(get_index(term.op) << 8 | get_index(term.type));
  combine(term.count);
  combine(std::hash<double>()(static_cast<double>(term.number)));
  for (const Literal operand : term.operands) combine(operand.code);
  // Numbers of different types can be equal, which the hash of nlohmann::json ignores.
  for (const Json& value : term.values)
    combine(value.is_number() ? std::hash<double>()(value.get<double>()) : std::hash<Json>()(value));
  return hash;
}

Json to_json_number(long double number) {
  if (number == std::trunc(number) && number >= -0x1p63L && number < 0x1p63L) return static_cast<std::int64_t>(number);
  return std::isfinite(static_cast<double>(number)) ? Json(static_cast<double>(number)) : Json();
}

Literal TermTable::intern_term(Term term) {
  if (term.op >= Op::Member && term.op <= Op::Items && term.operands[0] == always_true) return always_true;
  const auto [entry, is_new] =
      literals_by_term_.try_emplace(term, Literal{static_cast<std::uint32_t>(2 * terms_.size())});
  if (is_new) terms_.push_back(std::move(term));
  return entry->second;
}

Literal TermTable::make_and(Literals literals) {
  std::erase(literals, always_true);
  std::ranges::sort(literals);
  literals.erase(std::ranges::unique(literals).begin(), literals.end());
  if (literals.size() == 1) return literals[0];
  return !literals.empty() && literals[0] == always_false ? always_false
                                                          : intern_term({.operands = std::move(literals)});
}

Literal TermTable::make_or(Literals literals) {
  for (Literal& literal : literals) literal = ~literal;
  return ~make_and(std::move(literals));
}

Literal TermTable::make_at_most_one(const Literals& literals) {
  Literals sorted = literals;
  std::ranges::sort(sorted);
  const auto [entry, is_new] = at_most_one_cache_.try_emplace(sorted);
  // Uses the source order, so that an edit to one branch leaves most subtrees unchanged.
  if (is_new) entry->second = build_at_most_one_tree(literals);
  return entry->second;
}

Literal TermTable::build_at_most_one_tree(std::span<const Literal> literals) {
  if (literals.size() < 2) return always_true;
  const auto left = literals.first(literals.size() / 2);
  const auto right = literals.subspan(left.size());
  const Literal in_both =
      make_and({make_or(std::ranges::to<Literals>(left)), make_or(std::ranges::to<Literals>(right))});
  return make_and({build_at_most_one_tree(left), build_at_most_one_tree(right), ~in_both});
}

Literal TermTable::make_type_constraint(JsonType type) {
  const Literal exact_type = intern_term({Op::Type, type});
  return type == JsonType::Number ? make_or({exact_type, intern_term({Op::Type, JsonType::Integer})}) : exact_type;
}

Literal TermTable::make_min_size(JsonType value_type, std::size_t min_size) {
  return min_size == 0 ? always_true : intern_term({.op = Op::MinSize, .type = value_type, .count = min_size});
}

Literal TermTable::make_min_matches(Literal literal, std::size_t min_count) {
  if (min_count == 0) return always_true;
  return min_count == 1 ? negate_for_type(JsonType::Array, intern_term({Op::Items, JsonType::Array, {~literal}}))
                        : intern_term({Op::MinMatches, JsonType::Array, {literal}, {}, min_count});
}

Literal TermTable::make_pattern(const std::string& text) {
  Literals literals;
  for (const auto& [conjunct, is_negated] : Pattern::get_cached(text).get_conjuncts()) {
    literals.push_back(is_negated ? negate_for_type(JsonType::String, make_pattern(conjunct)) : make_pattern(conjunct));
  }
  return literals.empty() ? intern_term({Op::Pattern, JsonType::String, {}, text}) : make_and(literals);
}

Literal TermTable::make_member_constraint(const std::string& name, Literal literal) {
  return intern_term({Op::Member, JsonType::Object, {literal}, name});
}

Literal TermTable::make_enum(const std::vector<Json>& values) {
  Term scalars{Op::Values};
  Literals alternatives;
  for (const Json& value : values) {
    if (value.is_structured()) {
      alternatives.push_back(make_container_equality(value));
    } else {
      scalars.values.push_back(value.is_number_float() ? to_json_number(value.get<double>()) : value);
    }
  }
  std::ranges::sort(scalars.values);
  if (!scalars.values.empty()) alternatives.push_back(intern_term(std::move(scalars)));
  return make_or(alternatives);
}

Literal TermTable::make_container_equality(const Json& container) {
  const JsonType value_type = get_tree_type(container);
  Literals literals{make_type_constraint(value_type), make_min_size(value_type, container.size()),
                    ~make_min_size(value_type, container.size() + 1)};
  std::size_t index = 0;
  for (const auto& [name, child] : container.items()) {
    const Literal equals_child = make_enum(std::vector<Json>(1, child));
    literals.push_back(container.is_object()
                           ? make_and({make_required_member(name), make_member_constraint(name, equals_child)})
                           : intern_term({Op::Item, value_type, {equals_child}, {}, index++}));
  }
  return make_and(literals);
}

}  // namespace conform::schema_diff
