#include "validators/schema_diff/schema_translator.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema_diff/solver.hpp"

namespace conform::schema_diff {

using Json = nlohmann::json;
using Op = Term::Op;

Literal SchemaTranslator::translate_relaxed(const Json& schema) {
  invalidate_relaxed_translations();
  return translate_schema(schema, ignored_);
}

Literal SchemaTranslator::translate_remainder(const Json& schema, const DelegatedParts& delegated) {
  if (schema.is_boolean() || ignored_->contains(&schema)) return translate_relaxed(schema);
  invalidate_relaxed_translations();
  Literals literals;
  for (const auto& [name, argument] : schema.items()) {
    if (find_keyword(name) == nullptr || ignored_->contains(&schema, name) || delegated.keywords.contains(name))
      continue;
    if (name != "properties") {
      literals.push_back(translate_keyword(schema, name, ignored_));
      continue;
    }
    for (const auto& [key, member] : argument.items()) {
      if (!delegated.entries.contains(&member))
        literals.push_back(terms_.make_member_constraint(key, translate_schema(member, ignored_)));
    }
  }
  return terms_.make_and(literals);
}

/// Discards the translations that contain a keyword which has been ignored since the last call.
void SchemaTranslator::invalidate_relaxed_translations() {
  const std::vector<const Json*>& history = ignored_->get_history();
  std::vector<const Json*> pending;
  for (; history_length_ < history.size(); ++history_length_) pending.push_back(history[history_length_]);
  while (!pending.empty()) {
    const Json* schema = pending.back();
    pending.pop_back();
    relaxed_cache_.erase(schema);
    if (const auto dependents = dependents_.extract(schema)) pending.append_range(dependents.mapped());
  }
}

Literal SchemaTranslator::translate_schema(const Json& entry, const IgnoredKeywords* ignored) {
  constexpr std::size_t max_reference_depth = 1000;
  if (ignored != nullptr && ignored->contains(&entry)) return always_true;
  const Json& schema = resolve_references(entry, document_);
  step_count_ += 10;
  if (ignored != nullptr && current_schema_ != nullptr) {
    dependents_[&entry].push_back(current_schema_);
    if (&schema != &entry) dependents_[&schema].push_back(current_schema_);
  }
  if (schema.is_boolean()) return schema == true ? always_true : always_false;
  const auto [cached, is_new] = (ignored == nullptr ? exact_cache_ : relaxed_cache_).try_emplace(&schema);
  auto& [literal, forward_reference] = cached->second;
  if (literal) return *literal;
  if (!is_new) {
    if (!forward_reference) forward_reference = terms_.make_forward_reference(compute_fingerprint(schema, ignored));
    return *forward_reference;
  }
  if (++depth_ > max_reference_depth) throw StepLimitExceeded{{"$ref chains exceed the depth limit of 1000 schemas"}};
  const Json* parent_schema = std::exchange(current_schema_, &schema);
  Literals literals;
  for (const auto& [name, argument] : schema.items()) {
    if (find_keyword(name) == nullptr || (ignored != nullptr && ignored->contains(&schema, name))) continue;
    literals.push_back(translate_keyword(schema, name, ignored));
  }
  current_schema_ = parent_schema;
  --depth_;
  literal = terms_.make_and(literals);
  if (forward_reference) terms_.define_forward_reference(*forward_reference, *literal);
  return *literal;
}

/// Returns the same text for two recursive schemas that differ only in annotations and in the locations of their
/// subschemas.
std::string SchemaTranslator::compute_fingerprint(const Json& schema, const IgnoredKeywords* ignored) const {
  std::vector<const Json*> visited{&schema};
  std::map<const Json*, std::size_t> indexes{{&schema, 0}};
  const auto& cache = ignored == nullptr ? exact_cache_ : relaxed_cache_;
  std::string text;
  for (std::size_t i = 0; i < visited.size(); ++i) {
    const Json* current = visited[i];
    text += '\n';
    // A forward reference already identifies its schema, which can reach the whole document.
    if (const auto cached = cache.find(current); cached != cache.end() && cached->second.forward_reference) {
      text += std::to_string(cached->second.forward_reference->code);
      continue;
    }
    if (current->is_boolean()) text += current->dump();
    for (const auto& [name, argument] : current->items()) {
      const Keyword* keyword = find_keyword(name);
      if (keyword == nullptr) continue;
      text += ' ' + name + (ignored != nullptr && ignored->contains(current, name) ? "?" : ":");
      if (keyword->argument_kind >= KeywordArgumentKind::Dependencies || argument == Json::array())
        text += argument.dump();
      if (ignored != nullptr && (name == "required" || name == "dependencies")) {
        for (const auto& [key, element] : argument.items()) {
          if (ignored->contains(current, name, element.is_string() ? element.get<std::string>() : key)) {
            text += '?' + Json(key).dump();
          }
        }
      }
      for (const SchemaLocation& subschema : get_subschemas({current}, *keyword)) {
        const auto [index_entry, is_new] =
            indexes.try_emplace(&resolve_references(*subschema.schema, document_), visited.size());
        if (is_new) visited.push_back(index_entry->first);
        const bool is_ignored = ignored != nullptr && ignored->contains(subschema.schema);
        text += Json(subschema.pointer).dump() + (is_ignored ? '?' : '=') + std::to_string(index_entry->second);
      }
    }
  }
  return text;
}

Literals SchemaTranslator::translate_schemas(const Json& schemas, const IgnoredKeywords* ignored) {
  Literals literals;
  for (const Json& schema : schemas) literals.push_back(translate_schema(schema, ignored));
  return literals;
}

Literal SchemaTranslator::translate_keyword(const Json& schema, const std::string& name,
                                            const IgnoredKeywords* ignored) {
  const Json& argument = schema[name];
  const auto make_item_term = [&](Op op, std::size_t index, Literal literal) {
    return terms_.intern_term({op, JsonType::Array, {literal}, {}, index});
  };
  const auto translate_optional_keyword = [&](const char* key) {
    return schema.contains(key) ? translate_schema(schema[key], ignored) : always_true;
  };
  Literals literals;
  if (name == "type") {
    for (const Json& type : argument)
      literals.push_back(terms_.make_type_constraint(*parse_enum<JsonType>(type.get<std::string>())));
    return terms_.make_or(literals);
  }
  if (name == "enum") return terms_.make_enum(argument.get_ref<const Json::array_t&>());
  if (name == "const") return terms_.make_enum(std::vector<Json>(1, argument));
  if (name == "allOf") return terms_.make_and(translate_schemas(argument, ignored));
  if (name == "anyOf") return terms_.make_or(translate_schemas(argument, ignored));
  // A negated subschema is translated exactly: ignoring one of its keywords would make the whole schema stricter.
  if (name == "oneOf") {
    return terms_.make_and({terms_.make_or(translate_schemas(argument, ignored)),
                            terms_.make_at_most_one(translate_schemas(argument, nullptr))});
  }
  if (name == "not") return ~translate_exact(argument);
  if (name == "if") {
    return terms_.make_and({terms_.make_or({~translate_exact(argument), translate_optional_keyword("then")}),
                            terms_.make_or({translate_exact(argument), translate_optional_keyword("else")})});
  }
  if (name == "contains") {
    return schema.contains("minContains") ? always_true
                                          : terms_.make_min_matches(translate_schema(argument, ignored), 1);
  }
  if (name == "minContains") return terms_.make_min_matches(translate_schema(schema["contains"], ignored), argument);
  if (name == "maxContains") {
    return terms_.negate_for_type(
        JsonType::Array, terms_.make_min_matches(translate_exact(schema["contains"]), argument.get<std::size_t>() + 1));
  }
  if (name == "uniqueItems") return argument == true ? terms_.intern_term({Op::Unique, JsonType::Array}) : always_true;
  if (name == "pattern") return terms_.make_pattern(argument);
  if (name == "items") {
    if (!argument.is_array()) return make_item_term(Op::Items, 0, translate_schema(argument, ignored));
    for (const Literal item : translate_schemas(argument, ignored)) {
      literals.push_back(make_item_term(Op::Item, literals.size(), item));
    }
    literals.push_back(make_item_term(Op::Items, argument.size(), translate_optional_keyword("additionalItems")));
    return terms_.make_and(literals);
  }
  return argument.is_number() ? translate_numeric_keyword(name, argument)
                              : translate_object_keyword(schema, name, ignored);
}

Literal SchemaTranslator::translate_numeric_keyword(const std::string& name, const Json& argument) {
  Term term{.op = name == "multipleOf" ? Op::MultipleOf : Op::LowerBound,
            .type = JsonType::Number,
            .number = argument.get<long double>()};
  term.is_exclusive = name == "exclusiveMinimum" || name == "maximum";
  if (name == "maximum" || name == "exclusiveMaximum")
    return terms_.negate_for_type(JsonType::Number, terms_.intern_term(term));
  if (find_keyword(name)->argument_kind != KeywordArgumentKind::Count) return terms_.intern_term(term);
  const JsonType type = name.ends_with("Length")  ? JsonType::String
                        : name.ends_with("Items") ? JsonType::Array
                                                  : JsonType::Object;
  const auto count = argument.get<std::size_t>();
  return name.starts_with("min") ? terms_.make_min_size(type, count)
                                 : terms_.negate_for_type(type, terms_.make_min_size(type, count + 1));
}

/// Also receives `then`, `else` and `additionalItems`, which have no effect by themselves.
Literal SchemaTranslator::translate_object_keyword(const Json& schema, const std::string& name,
                                                   const IgnoredKeywords* ignored) {
  const Json& argument = schema[name];
  const auto is_ignored = [&](const std::string& member) {
    return ignored != nullptr && ignored->contains(&schema, name, member);
  };
  const auto make_members_term = [&](Literal names, Literal values) {
    return terms_.intern_term({Op::Members, JsonType::Object, {values, names}});
  };
  Literals literals;
  if (name == "propertyNames") return make_members_term(~translate_schema(argument, ignored), always_false);
  if (name == "required") {
    for (const Json& member : argument)
      literals.push_back(is_ignored(member) ? always_true : terms_.make_required_member(member));
  } else if (name == "properties") {
    for (const auto& [key, member] : argument.items()) {
      literals.push_back(terms_.make_member_constraint(key, translate_schema(member, ignored)));
    }
  } else if (name == "patternProperties") {
    for (const auto& [key, member] : argument.items()) {
      literals.push_back(make_members_term(terms_.make_pattern(key), translate_schema(member, ignored)));
    }
  } else if (name == "additionalProperties") {
    const auto get_keys = [&](const char* keyword) {
      std::vector<Json> keys;
      if (!schema.contains(keyword)) return keys;
      for (const auto& [key, member] : schema[keyword].items()) keys.emplace_back(key);
      return keys;
    };
    literals.push_back(terms_.make_enum(get_keys("properties")));
    for (const Json& pattern : get_keys("patternProperties")) literals.push_back(terms_.make_pattern(pattern));
    return make_members_term(~terms_.make_or(literals), translate_schema(argument, ignored));
  } else if (name == "dependencies") {
    for (const auto& [key, dependency] : argument.items()) {
      Literals requirements;
      for (std::size_t i = 0; dependency.is_array() && i < dependency.size(); ++i) {
        requirements.push_back(terms_.make_required_member(dependency[i]));
      }
      if (!dependency.is_array()) requirements.push_back(translate_schema(dependency, ignored));
      if (!is_ignored(key))
        literals.push_back(
            terms_.make_or({terms_.make_member_constraint(key, always_false), terms_.make_and(requirements)}));
    }
  }
  return terms_.make_and(literals);
}

}  // namespace conform::schema_diff
