#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <vector>

#include "validators/schema/pattern.hpp"
#include "validators/schema/valijson_value.hpp"

// Replacements for the valijson constraints that are incorrect or slow. Each comment names valijson's defect, and
// custom_constraints_test.cpp demonstrates it; when that test fails, the replacement can be removed.
namespace conform {

/// Returns true if the value satisfies the constraint.
using CustomConstraint = std::function<bool(const valijson::adapters::Adapter&)>;

enum class BoundSide : std::uint8_t { Minimum, Maximum };

/// Rejects numbers with a fractional part. valijson's type `integer` also rejects 1.0.
CustomConstraint make_integer_constraint();

/// `enum`. valijson compares the value with each of `values` in turn, and numbers as doubles.
CustomConstraint make_enum_constraint(const nlohmann::json& values);

/// `minimum`, `maximum` and their exclusive forms. valijson compares doubles, which cannot distinguish adjacent
/// integers from 2^53.
CustomConstraint make_bound_constraint(BoundSide side, long double bound, bool is_exclusive);

/// `multipleOf`. valijson divides binary fractions, and also applies the keyword to strings of digits.
CustomConstraint make_multiple_constraint(long double divisor);

/// `minLength` and `maxLength`. valijson stops counting at a NUL.
CustomConstraint make_length_constraint(BoundSide side, std::size_t limit);

/// `pattern`. valijson uses std::regex, which matches bytes instead of code points, and backtracks. `pattern` must
/// outlive the constraint.
CustomConstraint make_pattern_constraint(const Pattern& pattern);

/// `uniqueItems`. valijson compares every pair of items.
CustomConstraint make_unique_items_constraint();

/// `contains` with `minContains` or `maxContains`, which valijson lacks. `item_constraint` selects the counted items.
CustomConstraint make_contains_constraint(CustomConstraint item_constraint, std::size_t min_count,
                                          std::size_t max_count);

struct PatternProperty {
  const Pattern* pattern;
  CustomConstraint constraint;
};

/// `patternProperties`, for which valijson uses std::regex too. `additional_constraint` applies to each member that is
/// not in `declared_names` and matches no pattern.
CustomConstraint make_pattern_properties_constraint(std::vector<PatternProperty> properties,
                                                    std::set<std::string> declared_names,
                                                    CustomConstraint additional_constraint);

}  // namespace conform
