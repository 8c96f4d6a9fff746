#include "validators/schema/dialect.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/uri.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

constexpr auto draft_names =
    std::to_array<std::string_view>({"draft-04", "draft-06", "draft-07", "2019-09", "2020-12"});

/// The keywords that a normalized schema does not have, or that assert nothing in one.
constexpr auto source_keywords = std::to_array<Keyword>({
    {"definitions", KeywordArgumentKind::SchemaMap},
    {"$defs", KeywordArgumentKind::SchemaMap},
    {"prefixItems", KeywordArgumentKind::SchemaList},
    {"dependentRequired", KeywordArgumentKind::NameLists},
    {"dependentSchemas", KeywordArgumentKind::SchemaMap, true},
    {"unevaluatedItems", KeywordArgumentKind::Schema},
    {"unevaluatedProperties", KeywordArgumentKind::Schema},
});

struct IntroducedKeyword {
  std::string_view name;
  Draft draft;
};
constexpr auto introduced_keywords = std::to_array<IntroducedKeyword>({
    {"const", Draft::V6},
    {"contains", Draft::V6},
    {"propertyNames", Draft::V6},
    {"if", Draft::V7},
    {"$anchor", Draft::V2019},
    {"dependentRequired", Draft::V2019},
    {"dependentSchemas", Draft::V2019},
    {"maxContains", Draft::V2019},
    {"minContains", Draft::V2019},
    {"unevaluatedItems", Draft::V2019},
    {"unevaluatedProperties", Draft::V2019},
    {"prefixItems", Draft::V2020},
});

constexpr auto unsupported_keywords = std::to_array<std::string_view>(
    {"$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef", "$vocabulary"});
constexpr auto core_keywords = std::to_array<std::string_view>({"$schema", "$id", "$ref", "$anchor", "$comment"});
constexpr auto annotation_keywords = std::to_array<std::string_view>(
    {"id", "title", "description", "default", "examples", "example", "deprecated", "readOnly", "writeOnly"});
/// From the specification's optional vocabularies, draft-03, OpenAPI, Ajv and pydantic.
constexpr auto foreign_assertions = std::to_array<std::string_view>({"format",
                                                                     "contentEncoding",
                                                                     "contentMediaType",
                                                                     "contentSchema",
                                                                     "nullable",
                                                                     "x-nullable",
                                                                     "discriminator",
                                                                     "divisibleBy",
                                                                     "disallow",
                                                                     "extends",
                                                                     "formatMinimum",
                                                                     "formatMaximum",
                                                                     "formatExclusiveMinimum",
                                                                     "formatExclusiveMaximum",
                                                                     "patternRequired",
                                                                     "propertyDependencies",
                                                                     "uniqueItemProperties",
                                                                     "regex",
                                                                     "regexp",
                                                                     "min",
                                                                     "max",
                                                                     "ge",
                                                                     "gt",
                                                                     "le",
                                                                     "lt"});

Draft get_first_draft(std::string_view name) {
  const auto* const keyword = std::ranges::find(introduced_keywords, name, &IntroducedKeyword::name);
  return keyword == introduced_keywords.end() ? Draft::V4 : keyword->draft;
}

std::string_view get_draft_name(Draft draft) { return draft_names[std::to_underlying(draft)]; }

/// Returns std::nullopt without `$schema`, and for the URI that names no particular draft.
std::optional<Draft> find_declared_draft(const SchemaLocation& location) {
  if (!location.has_key("$schema")) return std::nullopt;
  const SchemaLocation argument = location / "$schema";
  const std::string uri = argument.schema->is_string() ? argument.schema->get<std::string>() : "";
  if (uri.contains("//json-schema.org/schema")) return std::nullopt;
  for (const Draft draft : {Draft::V4, Draft::V6, Draft::V7, Draft::V2019, Draft::V2020}) {
    if (uri.contains(std::format("//json-schema.org/{}{}/schema", draft >= Draft::V2019 ? "draft/" : "",
                                 get_draft_name(draft)))) {
      return draft;
    }
  }
  throw UnsupportedSchemaError(
      std::format("the $schema \"{}\" is not supported; expected draft-04, draft-06, draft-07, 2019-09 or 2020-12",
                  truncate_text(uri)),
      argument.pointer);
}

/// Returns nullptr unless `reference` is a JSON Pointer to a value in `document`.
const Json* find_local_target(const Json& reference, const Json& document) try {
  const std::string text = reference;
  return text.starts_with("#/") ? &document.at(Json::json_pointer(decode_percent_escapes(text.substr(1)))) : nullptr;
} catch (const Json::exception&) {
  return nullptr;
}

/// `document` has not been checked yet, so any argument can be malformed.
Draft infer_draft(const Json& document) {
  Draft min_draft = Draft::V4;
  bool has_items_array = false;
  bool has_boolean_bound = false;
  std::set<const Json*> visited;
  for (std::vector<const Json*> pending{&document}; !pending.empty();) {
    const Json* schema = pending.back();
    pending.pop_back();
    if (schema == nullptr || !schema->is_object() || !visited.insert(schema).second) continue;
    for (const auto& [name, argument] : schema->items()) {
      min_draft = std::max(min_draft, name == "$defs" ? Draft::V2019 : get_first_draft(name));
      has_items_array = has_items_array || (name == "items" && argument.is_array());
      has_boolean_bound = has_boolean_bound || (argument.is_boolean() && name.starts_with("exclusiveM") &&
                                                schema->contains(name == "exclusiveMinimum" ? "minimum" : "maximum"));
      if (name == "$ref") pending.push_back(find_local_target(argument, document));
      const Keyword* keyword = find_source_keyword(name);
      if (keyword == nullptr || !argument.is_structured()) continue;
      if (argument.is_array() && keyword->argument_kind != KeywordArgumentKind::SchemaList && name != "items") continue;
      for (const SchemaLocation& subschema : get_subschemas({schema}, *keyword)) pending.push_back(subschema.schema);
    }
  }
  if (min_draft == Draft::V2019) return has_items_array ? Draft::V2019 : Draft::V2020;
  return min_draft == Draft::V4 && has_boolean_bound ? Draft::V4 : std::max(min_draft, Draft::V7);
}

}  // namespace

Dialect detect_dialect(const Json& document) {
  const std::optional<Draft> declared_draft = find_declared_draft({&document});
  return {declared_draft ? *declared_draft : infer_draft(document), declared_draft.has_value()};
}

void check_dialect(const SchemaLocation& location, Dialect dialect) {
  if (find_declared_draft(location).value_or(dialect.draft) != dialect.draft) {
    throw UnsupportedSchemaError("$schema differs from that of the root schema, which is not supported",
                                 location.pointer + "/$schema");
  }
  for (const auto& [name, argument] : location.schema->items()) {
    const auto make_error = [&](std::string_view reason) {
      return UnsupportedSchemaError(
          std::format("the keyword {} {}, and this schema {} {}", name, reason,
                      dialect.is_declared ? "declares" : "has keywords of", get_draft_name(dialect.draft)),
          (location / name).pointer);
    };
    if (contains(unsupported_keywords, name)) {
      throw UnsupportedSchemaError(std::format("the keyword {} is not supported", name), (location / name).pointer);
    }
    if (const Draft first_draft = get_first_draft(name); first_draft > dialect.draft) {
      throw make_error(std::format("was introduced in {}", get_draft_name(first_draft)));
    }
    if (name == "dependencies" && dialect.draft >= Draft::V2019) {
      throw make_error("was replaced by dependentRequired and dependentSchemas in 2019-09");
    }
    if (name == "items" && argument.is_array() && dialect.draft == Draft::V2020) {
      throw make_error("with an array was replaced by prefixItems in 2020-12");
    }
  }
}

const Keyword* find_source_keyword(std::string_view name) {
  const auto* const keyword = std::ranges::find(source_keywords, name, &Keyword::name);
  return keyword == source_keywords.end() ? find_keyword(name) : &*keyword;
}

bool is_definitions_keyword(std::string_view name) { return name == "definitions" || name == "$defs"; }

bool is_known_keyword(std::string_view name) {
  return find_source_keyword(name) != nullptr || contains(core_keywords, name) || contains(annotation_keywords, name) ||
         contains(unsupported_keywords, name) || name == "format" || name.starts_with("content") ||
         name.starts_with("x-");
}

bool is_foreign_assertion(std::string_view name) { return contains(foreign_assertions, name); }

std::optional<std::string_view> find_intended_keyword(std::string_view name) {
  // These are one edit from `not`.
  if (is_known_keyword(name) || is_foreign_assertion(name) || name == "note" || name == "no") return std::nullopt;
  static const std::vector<std::string_view> candidates = [] {
    std::vector<std::string_view> names{"$ref", "format", "nullable"};
    names.append_range(get_keywords() | std::views::transform(&Keyword::name));
    names.append_range(source_keywords | std::views::transform(&Keyword::name));
    return names;
  }();
  std::string letters(name);
  std::erase_if(letters, [](char character) { return character == '_' || character == '-' || character == ' '; });
  return find_closest_match(letters, candidates);
}

bool resembles_schema(const Json& document) {
  if (!document.is_object()) return true;
  bool has_unknown_member = false;
  for (const auto& [name, argument] : document.items()) {
    if (find_source_keyword(name) != nullptr || contains(core_keywords, name) || contains(unsupported_keywords, name)) {
      return true;
    }
    has_unknown_member =
        has_unknown_member || !(is_known_keyword(name) || is_foreign_assertion(name) || find_intended_keyword(name));
  }
  return !has_unknown_member;
}

}  // namespace conform
