#include "validators/schema/convert_later_draft.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/schema/evaluating_schemas.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/pattern.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;
using EvaluatingSchemas = std::vector<const EvaluatingSchema*>;

/// A schema object during its conversion.
struct ConvertedSchema {
  SchemaLocation source;
  /// The JSON Pointer of `keywords` in the converted document.
  std::string pointer;
  Json keywords = Json::object();

  std::string make_pointer(std::string_view keyword) const { return pointer + to_pointer_segment(keyword); }
  /// Returns the JSON Pointer of the next branch of `allOf`.
  std::string make_conjunct_pointer() const {
    return std::format("{}/allOf/{}", pointer, keywords.contains("allOf") ? keywords["allOf"].size() : 0);
  }
};

Json make_keyword_schema(std::string_view keyword, Json argument) {
  Json schema;
  schema[keyword] = std::move(argument);
  return schema;
}

/// Returns the keys of `properties` or `patternProperties`.
std::vector<std::string> get_argument_keys(const SchemaLocation& location, std::string_view keyword) {
  std::vector<std::string> keys;
  if (!location.has_key(keyword)) return keys;
  for (const auto& [key, subschema] : location.schema->at(keyword).items()) keys.push_back(key);
  return keys;
}

bool has_items_array(const SchemaLocation& location) {
  return location.has_key("items") && location.schema->at("items").is_array();
}

std::size_t get_prefix_length(const SchemaLocation& location) {
  if (location.has_key("prefixItems")) return location.schema->at("prefixItems").size();
  return has_items_array(location) ? location.schema->at("items").size() : 0;
}

class DraftConverter {
 public:
  DraftConverter(const Json& source, Dialect dialect, SourceMap& source_map)
      : source_(source), dialect_(dialect), source_map_(source_map) {}

  Json run() {
    // A `$ref` can precede its target, so the first pass only determines the pointers of the targets.
    convert_schema({&source_}, "");
    std::vector<SchemaLocation> detached_targets;
    const auto convert_detached_target = [&](std::size_t index) {
      const std::string pointer = std::format("/detached/{}", index);
      source_map_.add_moved(pointer, detached_targets[index].pointer);
      return convert_schema(detached_targets[index], pointer);
    };
    while (!pending_targets_.empty()) {
      SchemaLocation target = std::move(pending_targets_.back());
      pending_targets_.pop_back();
      if (converted_pointers_.contains(target.schema)) continue;
      // The target is inside an unknown keyword, which is not converted.
      detached_targets.push_back(std::move(target));
      convert_detached_target(detached_targets.size() - 1);
    }
    Json document = convert_schema({&source_}, "");
    for (std::size_t i = 0; i < detached_targets.size(); ++i)
      document["detached"].push_back(convert_detached_target(i));
    return document;
  }

 private:
  Json make_reference(const SchemaLocation& target) {
    const auto entry = converted_pointers_.find(target.schema);
    if (entry == converted_pointers_.end()) pending_targets_.push_back(target);
    return make_keyword_schema("$ref", entry == converted_pointers_.end() ? "#" : '#' + entry->second);
  }

  Json convert_schema(const SchemaLocation& source, const std::string& pointer) {
    converted_pointers_.try_emplace(source.schema, pointer);
    if (source.schema->is_boolean()) return *source.schema;
    ConvertedSchema schema{source, pointer};
    bool has_assertion = false;
    // `allOf` sorts before the keywords that append a branch to it.
    for (const auto& [name, argument] : source.schema->items()) {
      if (name == "examples") schema.keywords[name] = argument;
      const Keyword* keyword = find_source_keyword(name);
      if (keyword == nullptr) continue;
      has_assertion = has_assertion || !is_definitions_keyword(name);
      convert_keyword(*keyword, schema);
    }
    if (source.has_key("unevaluatedProperties")) reduce_unevaluated_properties(schema);
    if (source.has_key("unevaluatedItems")) reduce_unevaluated_items(schema);
    if (!source.has_key("$ref")) return std::move(schema.keywords);
    Json reference = make_reference(get_reference_target(*source.schema, source_));
    if (has_assertion) {
      source_map_.add_moved(schema.make_conjunct_pointer(), source.pointer);
      schema.keywords["allOf"].push_back(std::move(reference));
    } else {
      schema.keywords.update(reference);
    }
    return std::move(schema.keywords);
  }

  void convert_keyword(const Keyword& keyword, ConvertedSchema& schema) {
    const SchemaLocation& source = schema.source;
    std::string_view name = keyword.name;
    if ((name == "additionalItems" && !has_items_array(source)) ||
        (name.ends_with("Contains") && !source.has_key("contains"))) {
      return;
    }
    if (name == "dependentSchemas" && source.has_key("dependentRequired")) {
      // Both keywords can have an entry for the same member.
      const std::string pointer = schema.make_conjunct_pointer();
      source_map_.add_generated(pointer, source.pointer);
      schema.keywords["allOf"].push_back(
          make_keyword_schema("dependencies", convert_argument(keyword, source, pointer + "/dependencies", true)));
      return;
    }
    if (name.starts_with("dependent")) {
      name = "dependencies";
    } else if (name == "prefixItems") {
      name = "items";
    } else if (name == "items" && source.has_key("prefixItems")) {
      name = "additionalItems";
    }
    schema.keywords[name] = convert_argument(keyword, source, schema.make_pointer(name), name != keyword.name);
  }

  Json convert_argument(const Keyword& keyword, const SchemaLocation& parent, const std::string& pointer,
                        bool is_moved) {
    const SchemaLocation argument = parent / keyword.name;
    if (is_moved) source_map_.add_moved(pointer, argument.pointer);
    if (keyword.argument_kind > KeywordArgumentKind::Dependencies) return *argument.schema;
    if (!argument.schema->is_array() && keyword.argument_kind != KeywordArgumentKind::SchemaMap) {
      return convert_schema(argument, pointer);
    }
    Json converted(argument.schema->type());
    for (const auto& [key, subschema] : argument.schema->items()) {
      const std::string segment = to_pointer_segment(key);
      (converted.is_array() ? converted.emplace_back() : converted[key]) =
          convert_schema({&subschema, argument.pointer + segment}, pointer + segment);
    }
    return converted;
  }

  /// Returns a schema that accepts a value if all conditions of at least one of `alternatives` are true.
  Json make_condition_schema(const EvaluatingSchemas& alternatives) {
    Json branches;
    for (const EvaluatingSchema* alternative : alternatives) {
      Json conjuncts;
      for (const auto& [kind, argument] : alternative->conditions) {
        if (kind == EvaluationCondition::Kind::HasMember) {
          conjuncts.push_back(make_keyword_schema("required", Json::array({argument})));
          continue;
        }
        const Json reference = make_reference({&source_.at(Json::json_pointer(argument)), argument});
        conjuncts.push_back(kind == EvaluationCondition::Kind::IsAccepted ? reference
                                                                          : make_keyword_schema("not", reference));
      }
      branches.push_back(make_keyword_schema("allOf", std::move(conjuncts)));
    }
    return make_keyword_schema("anyOf", std::move(branches));
  }

  /// Adds `constraint`, which is derived from `argument`, for the values to which none of `exceptions` applies.
  void add_conditional_constraint(Json constraint, const EvaluatingSchemas& exceptions, const SchemaLocation& argument,
                                  ConvertedSchema& schema) {
    Json conjunct = make_keyword_schema("if", make_condition_schema(exceptions));
    conjunct["else"] = std::move(constraint);
    source_map_.add_generated(schema.make_conjunct_pointer(), argument.pointer);
    schema.keywords["allOf"].push_back(std::move(conjunct));
  }

  Json make_copy_or_reference(const SchemaLocation& argument) {
    return argument.schema->is_boolean() ? *argument.schema : make_reference(argument);
  }

  /// Reduces `unevaluatedProperties` to `additionalProperties` beside every name and pattern that can be evaluated. A
  /// name that only some branches evaluate gets a conditional constraint.
  void reduce_unevaluated_properties(ConvertedSchema& schema) {
    const SchemaLocation argument = schema.source / "unevaluatedProperties";
    const auto evaluators = collect_evaluating_schemas(schema.source, "unevaluatedProperties", source_);
    EvaluatingSchemas evaluators_of_all;
    std::map<std::string, EvaluatingSchemas> evaluators_by_name;
    std::map<std::string, std::string> pattern_pointers;
    std::set<std::string> conditional_patterns;
    for (const EvaluatingSchema& evaluator : evaluators) {
      const SchemaLocation& location = evaluator.location;
      if (location.has_key("additionalProperties") ||
          (&evaluator != evaluators.data() && location.has_key("unevaluatedProperties"))) {
        if (evaluator.conditions.empty()) return;
        evaluators_of_all.push_back(&evaluator);
        continue;
      }
      for (const std::string& name : get_argument_keys(location, "properties")) {
        evaluators_by_name[name].push_back(&evaluator);
      }
      for (const std::string& pattern : get_argument_keys(location, "patternProperties")) {
        if (evaluator.conditions.empty()) {
          pattern_pointers.try_emplace(pattern, (location / "patternProperties" / pattern).pointer);
        } else {
          conditional_patterns.insert(pattern);
        }
      }
    }
    if (*argument.schema == true) return;
    if (!std::ranges::all_of(conditional_patterns, [&](const auto& text) { return pattern_pointers.contains(text); })) {
      throw UnsupportedSchemaError(
          "unevaluatedProperties depends on patternProperties in a conditional branch, which is not supported",
          argument.pointer);
    }

    Json conditional_closure;
    Json& closure = evaluators_of_all.empty() ? schema.keywords : conditional_closure;
    const auto declare_key = [&](const char* keyword, const std::string& key, const std::string& source_pointer) {
      if (closure[keyword].emplace(key, true).second && evaluators_of_all.empty()) {
        source_map_.add_generated(schema.make_pointer(keyword) + to_pointer_segment(key), source_pointer);
      }
    };
    for (const auto& [pattern, pointer] : pattern_pointers) declare_key("patternProperties", pattern, pointer);
    std::map<EvaluatingSchemas, Json> properties_by_exceptions;
    for (auto& [name, exceptions] : evaluators_by_name) {
      declare_key("properties", name, (exceptions[0]->location / "properties" / name).pointer);
      const auto matches_name = [&](const auto& entry) { return Pattern::get_cached(entry.first).is_found_in(name); };
      if (std::ranges::any_of(exceptions, [](const auto* evaluator) { return evaluator->conditions.empty(); }) ||
          std::ranges::any_of(pattern_pointers, matches_name)) {
        continue;
      }
      exceptions.append_range(evaluators_of_all);
      properties_by_exceptions[exceptions]["properties"][name] = make_copy_or_reference(argument);
    }
    for (auto& [exceptions, constraint] : properties_by_exceptions) {
      add_conditional_constraint(std::move(constraint), exceptions, argument, schema);
    }
    closure["additionalProperties"] = make_copy_or_reference(argument);
    if (evaluators_of_all.empty()) {
      source_map_.add_generated(schema.make_pointer("additionalProperties"), argument.pointer);
    } else {
      add_conditional_constraint(std::move(conditional_closure), evaluators_of_all, argument, schema);
    }
  }

  /// Returns the schema for an item that no prefix evaluates: it satisfies `argument` or, in 2020-12, a `contains`.
  Json make_unevaluated_item_schema(const SchemaLocation& argument, const std::vector<EvaluatingSchema>& evaluators) {
    Json alternatives;
    for (const auto& [location, conditions] : evaluators) {
      if (dialect_.draft != Draft::V2020 || !location.has_key("contains")) continue;
      if (!conditions.empty() || !dialect_.is_declared) {
        throw UnsupportedSchemaError(
            dialect_.is_declared
                ? "unevaluatedItems depends on contains in a conditional branch, which is not supported"
                : "unevaluatedItems with contains has different meanings in 2019-09 and 2020-12; add $schema",
            argument.pointer);
      }
      alternatives.push_back(make_reference(location / "contains"));
    }
    alternatives.push_back(make_copy_or_reference(argument));
    return alternatives.size() == 1 ? alternatives[0] : make_keyword_schema("anyOf", alternatives);
  }

  /// Reduces `unevaluatedItems` to `additionalItems` after each possible length of the evaluated prefix.
  void reduce_unevaluated_items(ConvertedSchema& schema) {
    const SchemaLocation argument = schema.source / "unevaluatedItems";
    const auto evaluators = collect_evaluating_schemas(schema.source, "unevaluatedItems", source_);
    const auto evaluates_all = [&](const EvaluatingSchema& evaluator) {
      return evaluator.location.has_key(has_items_array(evaluator.location) ? "additionalItems" : "items") ||
             (&evaluator != evaluators.data() && evaluator.location.has_key("unevaluatedItems"));
    };
    std::size_t min_length = 0;
    std::set<std::size_t> lengths;
    for (const EvaluatingSchema& evaluator : evaluators) {
      lengths.insert(get_prefix_length(evaluator.location));
      if (!evaluator.conditions.empty()) continue;
      if (evaluates_all(evaluator)) return;
      min_length = std::max(min_length, get_prefix_length(evaluator.location));
    }
    if (*argument.schema == true) return;
    const Json item_schema = make_unevaluated_item_schema(argument, evaluators);
    for (const std::size_t length : lengths) {
      if (length < min_length) continue;
      EvaluatingSchemas exceptions;
      for (const EvaluatingSchema& evaluator : evaluators) {
        if (evaluates_all(evaluator) || get_prefix_length(evaluator.location) > length)
          exceptions.push_back(&evaluator);
      }
      Json conditional_closure = Json::object();
      Json& closure = exceptions.empty() ? schema.keywords : conditional_closure;
      const auto map_to_argument = [&](std::string_view suffix) {
        if (exceptions.empty()) source_map_.add_generated(schema.pointer + std::string(suffix), argument.pointer);
      };
      if (!closure.contains("items")) map_to_argument("/items");
      for (Json& prefix = closure["items"]; prefix.size() < length; prefix.push_back(true)) {
        map_to_argument(std::format("/items/{}", prefix.size()));
      }
      const std::string keyword = length == 0 ? "items" : "additionalItems";
      closure[keyword] = item_schema;
      map_to_argument('/' + keyword);
      if (!exceptions.empty()) add_conditional_constraint(std::move(conditional_closure), exceptions, argument, schema);
    }
  }

  const Json& source_;
  Dialect dialect_;
  SourceMap& source_map_;
  /// The JSON Pointer of each source subschema in the converted document.
  std::map<const Json*, std::string> converted_pointers_;
  std::vector<SchemaLocation> pending_targets_;
};

}  // namespace

Json convert_later_draft(const Json& source, Dialect dialect, SourceMap& source_map) {
  return DraftConverter(source, dialect, source_map).run();
}

}  // namespace conform
