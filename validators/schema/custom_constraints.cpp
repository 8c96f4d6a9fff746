#include "validators/schema/custom_constraints.hpp"

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <unordered_set>
#include <utility>

#include "validators/schema/decimal.hpp"
#include "validators/schema/keywords.hpp"
#include "validators/schema/valijson_adapter.hpp"

namespace conform {
namespace {

using AdaptedValue = valijson::adapters::Adapter;

}  // namespace

CustomConstraint make_integer_constraint() {
  return
      [](const AdaptedValue& value) { return !value.isDouble() || std::trunc(value.getDouble()) == value.getDouble(); };
}

CustomConstraint make_enum_constraint(const nlohmann::json& values) {
  // The set is shared because valijson copies each constraint.
  const auto keys = std::make_shared<std::unordered_set<std::string>>();
  for (const nlohmann::json& value : values)
    keys->insert(compute_equality_key(valijson::adapters::NlohmannJsonAdapter(value)));
  return [keys](const AdaptedValue& value) { return keys->contains(compute_equality_key(value)); };
}

CustomConstraint make_bound_constraint(BoundSide side, long double bound, bool is_exclusive) {
  return [=](const AdaptedValue& value) {
    if (!value.isNumber()) return true;
    const long double number = to_long_double(value);
    return number == bound ? !is_exclusive : (number > bound) == (side == BoundSide::Minimum);
  };
}

CustomConstraint make_multiple_constraint(long double divisor) {
  return [decimal_divisor = Decimal::from_number(divisor)](const AdaptedValue& value) {
    return !value.isNumber() || Decimal::from_number(to_long_double(value)).is_multiple_of(decimal_divisor);
  };
}

CustomConstraint make_length_constraint(BoundSide side, std::size_t limit) {
  return [=](const AdaptedValue& value) {
    if (!value.isString()) return true;
    const std::size_t length = count_code_points(value.getString());
    return side == BoundSide::Minimum ? length >= limit : length <= limit;
  };
}

CustomConstraint make_pattern_constraint(const Pattern& pattern) {
  return [&pattern](const AdaptedValue& value) { return !value.isString() || pattern.is_found_in(value.getString()); };
}

CustomConstraint make_unique_items_constraint() {
  return [](const AdaptedValue& value) {
    std::unordered_set<std::string> item_keys;
    return !value.isArray() || value.applyToArray([&](const AdaptedValue& item) {
      return item_keys.insert(compute_equality_key(item)).second;
    });
  };
}

CustomConstraint make_contains_constraint(CustomConstraint item_constraint, std::size_t min_count,
                                          std::size_t max_count) {
  return [item_constraint = std::move(item_constraint), min_count, max_count](const AdaptedValue& value) {
    if (!value.isArray()) return true;
    std::size_t match_count = 0;
    value.applyToArray([&](const AdaptedValue& item) { return !item_constraint(item) || ++match_count <= max_count; });
    return match_count >= min_count && match_count <= max_count;
  };
}

CustomConstraint make_pattern_properties_constraint(std::vector<PatternProperty> properties,
                                                    std::set<std::string> declared_names,
                                                    CustomConstraint additional_constraint) {
  return [properties = std::move(properties), declared_names = std::move(declared_names),
          additional_constraint = std::move(additional_constraint)](const AdaptedValue& value) {
    return !value.isObject() || value.applyToObject([&](const std::string& name, const AdaptedValue& member) {
      bool is_matched = declared_names.contains(name);
      for (const auto& [pattern, constraint] : properties) {
        if (!pattern->is_found_in(name)) continue;
        if (!constraint(member)) return false;
        is_matched = true;
      }
      return is_matched || additional_constraint(member);
    });
  };
}

}  // namespace conform
