#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "validators/json/json_value.hpp"

namespace conform::schema_diff {

/// A term or its negation. `code` is twice the index of the term, plus 1 if it is negated.
struct Literal {
  std::uint32_t code = 0;

  bool is_negated() const { return code % 2 == 1; }
  constexpr Literal operator~() const { return {code ^ 1U}; }
  auto operator<=>(const Literal&) const = default;
};
using Literals = std::vector<Literal>;

inline constexpr Literal always_true{0};
inline constexpr Literal always_false = ~always_true;

/// A condition on a value. As in JSON Schema, a condition for one type is true for all other types. An upper bound is a
/// negated lower bound, and a required member is the negation of that member having the schema `false`.
struct Term {
  enum class Op : std::uint8_t {
    And,         ///< All `operands` are true.
    Type,        ///< The value has `type`, where Number excludes integers.
    Values,      ///< The value is one of the scalars in `values`.
    MinSize,     ///< A string, array or object, according to `type`, has a size of at least `count`.
    LowerBound,  ///< A number is greater than `number`, or equal to it unless `is_exclusive`.
    MultipleOf,  ///< A number is a multiple of `number`.
    Pattern,     ///< A string contains a match of the pattern `text`.
    Member,      ///< The member named `text`, if present, satisfies `operands[0]`.
    Members,     ///< Every member whose name satisfies `operands[1]` satisfies `operands[0]`.
    Item,        ///< The item at index `count`, if present, satisfies `operands[0]`.
    Items,       ///< Every item from index `count` satisfies `operands[0]`.
    MinMatches,  ///< At least `count` items satisfy `operands[0]`.
    Unique,      ///< All items are distinct.
  };

  Op op = Op::And;
  JsonType type = JsonType::Null;
  Literals operands;
  std::string text;
  std::size_t count = 0;
  long double number = 0;
  bool is_exclusive = false;
  /// Sorted.
  std::vector<nlohmann::json> values;

  bool operator==(const Term&) const = default;
};

struct TermHash {
  std::size_t operator()(const Term& term) const;
};

/// Returns `number` as an integer if it is one, so that it compares exactly with other integers. Returns null if it
/// exceeds the range of a double.
nlohmann::json to_json_number(long double number);

/// Interns terms, so that a subschema which two schemas share becomes the same term and needs no comparison.
class TermTable {
 public:
  TermTable() { intern_term({}); }

  const Term& operator[](Literal literal) const { return terms_[literal.code / 2]; }

  Literal intern_term(Term term);
  Literal make_and(Literals literals);
  Literal make_or(Literals literals);
  Literal make_at_most_one(const Literals& literals);
  /// Follows the `type` keyword: Number includes integers.
  Literal make_type_constraint(JsonType type);
  /// True if the value is not of `value_type`, or does not satisfy `literal`.
  Literal negate_for_type(JsonType value_type, Literal literal) {
    return make_or({~make_type_constraint(value_type), ~literal});
  }
  Literal make_min_size(JsonType value_type, std::size_t min_size);
  Literal make_min_matches(Literal literal, std::size_t min_count);
  Literal make_pattern(const std::string& text);
  Literal make_member_constraint(const std::string& name, Literal literal);
  Literal make_required_member(const std::string& name) {
    return negate_for_type(JsonType::Object, make_member_constraint(name, always_false));
  }
  Literal make_enum(const std::vector<nlohmann::json>& values);

  /// Returns a placeholder for use in a recursive term. It is always true until define_forward_reference is called.
  Literal make_forward_reference(const std::string& key) { return intern_term({.text = key}); }
  void define_forward_reference(Literal reference, Literal definition) {
    terms_[reference.code / 2].operands = {definition};
  }

 private:
  Literal make_container_equality(const nlohmann::json& container);
  Literal build_at_most_one_tree(std::span<const Literal> literals);

  std::deque<Term> terms_;
  std::unordered_map<Term, Literal, TermHash> literals_by_term_;
  std::map<Literals, Literal> at_most_one_cache_;
};

}  // namespace conform::schema_diff
