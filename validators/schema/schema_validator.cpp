#include "validators/schema/schema_validator.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <valijson/schema.hpp>
#include <valijson/validator.hpp>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/schema/custom_constraints.hpp"
#include "validators/schema/keywords.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/pattern.hpp"
#include "validators/schema/valijson_adapter.hpp"

// valijson's parser mishandles references and integers written as 1.0, so its constraints are built directly from the
// normalized schema. Those that are incorrect or slow are replaced by the ones in custom_constraints.hpp.
namespace conform {
namespace {

using Json = nlohmann::json;
using JsonAdapter = valijson::adapters::NlohmannJsonAdapter;
using AdaptedValue = valijson::adapters::Adapter;
using valijson::Subschema;
namespace constraints = valijson::constraints;

class PredicateConstraint final : public constraints::PolyConstraint {
 public:
  explicit PredicateConstraint(CustomConstraint predicate) : predicate_(std::move(predicate)) {}

  bool validate(const AdaptedValue& target, const std::vector<std::string>& /*context*/,
                valijson::ValidationResults* /*results*/) const override {
    return predicate_(target);
  }

 private:
  Constraint* cloneInto(void* storage) const override { return new (storage) PredicateConstraint(*this); }
  std::size_t sizeOf() const override { return sizeof(PredicateConstraint); }

  CustomConstraint predicate_;
};

bool validate_subschema(const Subschema& schema, const AdaptedValue& value) {
  if (const auto* tree = dynamic_cast<const JsonAdapter*>(&value)) {
    return valijson::Validator().validate(schema, *tree, nullptr);
  }
  // Under `propertyNames`, the value is a member name.
  const Json name = value.getString();
  return valijson::Validator().validate(schema, JsonAdapter(name), nullptr);
}

CustomConstraint make_subschema_constraint(const Subschema* schema) {
  return [schema](const AdaptedValue& value) { return validate_subschema(*schema, value); };
}

/// The limits on references for one validation. Only references can make the work exponential or the stack deep.
struct ReferenceBudget {
  std::size_t remaining_references;
  std::uintptr_t stack_start;
};
thread_local ReferenceBudget reference_budget;

std::uintptr_t get_stack_address() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

void count_reference() {
  constexpr std::uintptr_t max_stack_bytes = 3 << 20;
  if (reference_budget.remaining_references-- == 0 ||
      reference_budget.stack_start - get_stack_address() > max_stack_bytes) {
    throw InputError(
        rule::limit,
        "a value could not be validated: the schema exceeds the limit on the number or depth of $ref evaluations");
  }
}

/// valijson reads integers above INT64_MAX as negative numbers.
bool exceeds_int64(const Json& value) { return value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX; }

/// valijson compares constants as doubles, which cannot distinguish adjacent integers from 2^53.
bool has_inexact_number(const Json& value) {
  if (value.is_structured()) return std::ranges::any_of(value, has_inexact_number);
  return value.is_number() && std::abs(value.get<double>()) >= 0x1p53;
}

std::size_t count_values(const Json& value, bool& has_large_integer) {
  has_large_integer = has_large_integer || exceeds_int64(value);
  std::size_t count = 1;
  if (!value.is_structured()) return count;
  for (const Json& child : value) count += count_values(child, has_large_integer);
  return count;
}

Json convert_large_integers_to_double(Json value) {
  if (!value.is_structured()) return exceeds_int64(value) ? Json(value.get<double>()) : value;
  for (Json& child : value) child = convert_large_integers_to_double(std::move(child));
  return value;
}

bool validate_within_budget(const Subschema& schema, const Json& value) {
  bool has_large_integer = false;
  reference_budget = {200'000 + 200 * count_values(value, has_large_integer), get_stack_address()};
  return has_large_integer ? validate_subschema(schema, JsonAdapter(convert_large_integers_to_double(value)))
                           : validate_subschema(schema, JsonAdapter(value));
}

// valijson's default allocator returns nullptr to the standard containers when memory is exhausted.
void* allocate_or_throw(std::size_t size) { return ::operator new(size); }
void deallocate_block(void* block) { ::operator delete(block); }

class ConstraintBuilder {
 public:
  ConstraintBuilder(valijson::Schema& root, const Json& document) : root_(root), document_(document) {}

  void build_root(const Json& schema) {
    pending_.emplace_back(&schema, &root_);
    build_pending_schemas();
  }

  const Subschema& build_subschema(const Json& schema) {
    const Subschema* subschema = get_subschema(schema);
    build_pending_schemas();
    return *subschema;
  }

 private:
  void build_pending_schemas() {
    while (!pending_.empty()) {
      const Json* next_schema = nullptr;
      std::tie(next_schema, current_subschema_) = pending_.back();
      pending_.pop_back();
      add_schema_constraints(*next_schema);
    }
  }

  const Subschema* get_subschema(const Json& schema) {
    const auto [entry, is_new] = subschemas_.try_emplace(&schema);
    if (is_new) pending_.emplace_back(&schema, entry->second = root_.createSubschema());
    return entry->second;
  }

  const Subschema* get_subschema_or_empty(const Json& schema, const char* keyword) {
    return schema.contains(keyword) ? get_subschema(schema[keyword]) : root_.emptySubschema();
  }

  void add_constraint(const constraints::Constraint& constraint) {
    root_.addConstraintToSubschema(constraint, current_subschema_);
  }

  void add_custom_constraint(CustomConstraint constraint) {
    add_constraint(PredicateConstraint(std::move(constraint)));
  }

  template <class Constraint, class Parameter, class Input>
  void add_constraint(void (Constraint::*setter)(Parameter), const Input& input) {
    Constraint constraint(allocate_or_throw, deallocate_block);
    (constraint.*setter)(input);
    add_constraint(constraint);
  }

  template <class Constraint>
  void add_branches(const Json& branches) {
    Constraint constraint(allocate_or_throw, deallocate_block);
    for (const Json& branch : branches) constraint.addSubschema(get_subschema(branch));
    add_constraint(constraint);
  }

  void add_schema_constraints(const Json& schema) {
    if (schema.is_boolean()) {
      root_.setAlwaysInvalid(current_subschema_, !schema.get<bool>());
      return;
    }
    if (schema.contains("$ref")) {
      add_constraint(PredicateConstraint(
          [target = get_subschema(resolve_references(schema, document_))](const AdaptedValue& value) {
            count_reference();
            return validate_subschema(*target, value);
          }));
      return;
    }
    for (const auto& [keyword, argument] : schema.items()) {
      add_generic_keyword(keyword, argument, schema);
      add_scalar_keyword(keyword, argument);
      add_container_keyword(keyword, argument, schema);
    }
    if (schema.contains("properties") || schema.contains("patternProperties") ||
        schema.contains("additionalProperties")) {
      add_members(schema);
    }
  }

  void add_types(const Json& names) {
    constraints::TypeConstraint types(allocate_or_throw, deallocate_block);
    for (const Json& name : names) {
      types.addNamedType(
          constraints::TypeConstraint::jsonTypeFromString(name == "integer" ? "number" : name.get<std::string>()));
    }
    add_constraint(types);
    if (!std::ranges::contains(names, Json("integer")) || std::ranges::contains(names, Json("number"))) return;
    add_custom_constraint(make_integer_constraint());
  }

  void add_generic_keyword(const std::string& keyword, const Json& argument, const Json& schema) {
    if (keyword == "type") add_types(argument);
    if (keyword == "const" && has_inexact_number(argument)) {
      add_custom_constraint(make_enum_constraint(Json::array({argument})));
    } else if (keyword == "const") {
      add_constraint(&constraints::ConstConstraint::setValue, JsonAdapter(argument));
    }
    if (keyword == "allOf") add_branches<constraints::AllOfConstraint>(argument);
    if (keyword == "anyOf") add_branches<constraints::AnyOfConstraint>(argument);
    if (keyword == "oneOf") add_branches<constraints::OneOfConstraint>(argument);
    if (keyword == "not") add_constraint(&constraints::NotConstraint::setSubschema, get_subschema(argument));
    constexpr std::size_t max_linear_search_size = 100;
    if (keyword == "enum" && (argument.size() > max_linear_search_size || has_inexact_number(argument))) {
      add_custom_constraint(make_enum_constraint(argument));
    } else if (keyword == "enum") {
      constraints::EnumConstraint values(allocate_or_throw, deallocate_block);
      for (const Json& value : argument) values.addValue(JsonAdapter(value));
      add_constraint(values);
    } else if (keyword == "if") {
      constraints::ConditionalConstraint condition(allocate_or_throw, deallocate_block);
      condition.setIfSubschema(get_subschema(argument));
      condition.setThenSubschema(get_subschema_or_empty(schema, "then"));
      condition.setElseSubschema(get_subschema_or_empty(schema, "else"));
      add_constraint(condition);
    }
  }

  template <class Constraint>
  void add_bound(const Json& argument, bool is_exclusive, void (Constraint::*setter)(double),
                 void (Constraint::*exclusive_setter)(bool)) {
    const auto bound = convert_large_integers_to_double(argument).template get<long double>();
    if (std::abs(bound) >= 0x1p53L) {
      constexpr bool is_minimum = std::is_same_v<Constraint, constraints::MinimumConstraint>;
      add_custom_constraint(
          make_bound_constraint(is_minimum ? BoundSide::Minimum : BoundSide::Maximum, bound, is_exclusive));
      return;
    }
    Constraint constraint(allocate_or_throw, deallocate_block);
    (constraint.*setter)(argument.get<double>());
    (constraint.*exclusive_setter)(is_exclusive);
    add_constraint(constraint);
  }

  void add_scalar_keyword(const std::string& keyword, const Json& argument) {
    using Minimum = constraints::MinimumConstraint;
    using Maximum = constraints::MaximumConstraint;
    if (keyword == "minimum" || keyword == "exclusiveMinimum") {
      add_bound(argument, keyword != "minimum", &Minimum::setMinimum, &Minimum::setExclusiveMinimum);
    } else if (keyword == "maximum" || keyword == "exclusiveMaximum") {
      add_bound(argument, keyword != "maximum", &Maximum::setMaximum, &Maximum::setExclusiveMaximum);
    } else if (keyword == "multipleOf") {
      add_custom_constraint(make_multiple_constraint(argument.get<long double>()));
    } else if (keyword == "minLength" || keyword == "maxLength") {
      add_custom_constraint(make_length_constraint(keyword == "minLength" ? BoundSide::Minimum : BoundSide::Maximum,
                                                   argument.get<std::size_t>()));
    } else if (keyword == "pattern") {
      add_custom_constraint(make_pattern_constraint(Pattern::get_cached(argument)));
    }
  }

  void add_container_keyword(const std::string& keyword, const Json& argument, const Json& schema) {
    const auto get_count = [&] { return argument.get<std::uint64_t>(); };
    if (keyword == "minItems") add_constraint(&constraints::MinItemsConstraint::setMinItems, get_count());
    if (keyword == "maxItems") add_constraint(&constraints::MaxItemsConstraint::setMaxItems, get_count());
    if (keyword == "minProperties") {
      add_constraint(&constraints::MinPropertiesConstraint::setMinProperties, get_count());
    }
    if (keyword == "maxProperties") {
      add_constraint(&constraints::MaxPropertiesConstraint::setMaxProperties, get_count());
    }
    if (keyword == "contains" && (schema.contains("minContains") || schema.contains("maxContains"))) {
      add_custom_constraint(make_contains_constraint(make_subschema_constraint(get_subschema(argument)),
                                                     schema.value("minContains", std::size_t{1}),
                                                     schema.value("maxContains", std::size_t{SIZE_MAX})));
    } else if (keyword == "contains") {
      add_constraint(&constraints::ContainsConstraint::setSubschema, get_subschema(argument));
    }
    if (keyword == "propertyNames") {
      add_constraint(&constraints::PropertyNamesConstraint::setSubschema, get_subschema(argument));
    }
    if (keyword == "uniqueItems" && argument == true) add_custom_constraint(make_unique_items_constraint());
    if (keyword == "items" && !argument.is_array()) {
      add_constraint(&constraints::SingularItemsConstraint::setItemsSubschema, get_subschema(argument));
    } else if (keyword == "items") {
      constraints::LinearItemsConstraint items(allocate_or_throw, deallocate_block);
      for (const Json& item : argument) items.addItemSubschema(get_subschema(item));
      items.setAdditionalItemsSubschema(get_subschema_or_empty(schema, "additionalItems"));
      add_constraint(items);
    } else if (keyword == "required") {
      constraints::RequiredConstraint names(allocate_or_throw, deallocate_block);
      for (const Json& name : argument) names.addRequiredProperty(name.get<std::string>());
      add_constraint(names);
    } else if (keyword == "dependencies") {
      for (const auto& [name, requirement] : argument.items()) {
        constraints::DependenciesConstraint dependency(allocate_or_throw, deallocate_block);
        if (requirement.is_array()) {
          dependency.addPropertyDependencies(name, requirement.get<std::vector<std::string>>());
        } else {
          dependency.addSchemaDependency(name, get_subschema(requirement));
        }
        add_constraint(dependency);
      }
    }
  }

  void add_members(const Json& schema) {
    constraints::PropertiesConstraint members(allocate_or_throw, deallocate_block);
    std::set<std::string> names;
    if (schema.contains("properties")) {
      for (const auto& [name, member] : schema["properties"].items()) {
        members.addPropertySubschema(name, get_subschema(member));
        names.insert(name);
      }
    }
    const Subschema* additional_schema = get_subschema_or_empty(schema, "additionalProperties");
    const bool has_patterns = schema.contains("patternProperties");
    members.setAdditionalPropertiesSubschema(has_patterns ? root_.emptySubschema() : additional_schema);
    add_constraint(members);
    if (!has_patterns) return;
    std::vector<PatternProperty> properties;
    for (const auto& [pattern_text, member] : schema["patternProperties"].items()) {
      properties.push_back({&Pattern::get_cached(pattern_text), make_subschema_constraint(get_subschema(member))});
    }
    add_custom_constraint(make_pattern_properties_constraint(std::move(properties), std::move(names),
                                                             make_subschema_constraint(additional_schema)));
  }

  valijson::Schema& root_;
  const Json& document_;
  const Subschema* current_subschema_ = nullptr;
  std::map<const Json*, const Subschema*> subschemas_;
  std::vector<std::pair<const Json*, const Subschema*>> pending_;
};

}  // namespace

SchemaValidator::SchemaValidator(const Json& schema) {
  const NormalizedSchema normalized = normalize_schema(schema);
  *this = SchemaValidator(*normalized.document, *normalized.document);
}

SchemaValidator::SchemaValidator(const Json& schema, const Json& document)
    : schema_(std::make_shared<valijson::Schema>(allocate_or_throw, deallocate_block)) {
  ConstraintBuilder(*schema_, document).build_root(schema);
}

bool SchemaValidator::accepts(const Json& value) const { return validate_within_budget(*schema_, value); }

struct SubschemaValidator::CompiledSubschemas {
  explicit CompiledSubschemas(const Json& document) : builder(root, document) {}

  valijson::Schema root{allocate_or_throw, deallocate_block};
  ConstraintBuilder builder;
};

SubschemaValidator::SubschemaValidator(const Json& document)
    : compiled_(std::make_shared<CompiledSubschemas>(document)) {}

bool SubschemaValidator::accepts(const Json& schema, const Json& value) {
  return validate_within_budget(compiled_->builder.build_subschema(schema), value);
}

}  // namespace conform
