#include "validators/schema/normalize_schema.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <format>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/json_value.hpp"
#include "validators/schema/convert_later_draft.hpp"
#include "validators/schema/dialect.hpp"
#include "validators/schema/keywords.hpp"
#include "validators/schema/pattern.hpp"
#include "validators/schema/source_map.hpp"
#include "validators/schema/uri.hpp"

namespace conform {
namespace {

using Json = nlohmann::json;

constexpr long double max_exact_integer = 0x1p53L;

bool is_array_of(const Json& list, auto predicate) { return list.is_array() && std::ranges::all_of(list, predicate); }
bool is_string_array(const Json& list) {
  return is_array_of(list, [](const Json& name) { return name.is_string(); });
}
bool is_type_name(const Json& name) { return name.is_string() && parse_enum<JsonType>(name.get<std::string>()); }

/// Returns a description of the expected argument if `value` is not of `kind`, and an empty string if it is. Subschemas
/// are checked separately.
std::string_view describe_expected_argument(const Json& value, KeywordArgumentKind kind) {
  const auto describe_unless = [](bool is_valid, std::string_view description) { return is_valid ? "" : description; };
  switch (kind) {
    case KeywordArgumentKind::SchemaList:
      return describe_unless(value.is_array() && !value.empty(), "a non-empty array of schemas");
    case KeywordArgumentKind::SchemaMap:
      return describe_unless(value.is_object(), "an object whose values are schemas");
    case KeywordArgumentKind::Dependencies:
      return describe_unless(
          value.is_object() &&
              std::ranges::all_of(
                  value, [](const Json& dependency) { return !dependency.is_array() || is_string_array(dependency); }),
          "an object whose values are schemas or arrays of strings");
    case KeywordArgumentKind::Types:
      return describe_unless(is_type_name(value) || (is_array_of(value, is_type_name) && !value.empty()),
                             "object, array, string, integer, number, boolean or null, or an array of these names");
    case KeywordArgumentKind::Names:
      return describe_unless(is_string_array(value), "an array of strings");
    case KeywordArgumentKind::NameLists:
      return describe_unless(value.is_object() && std::ranges::all_of(value, is_string_array),
                             "an object whose values are arrays of strings");
    case KeywordArgumentKind::Count:
      return describe_unless(value.is_number() && value >= 0 && std::trunc(value.get<double>()) == value.get<double>(),
                             "a non-negative integer");
    case KeywordArgumentKind::Number:
      return describe_unless(value.is_number(), "a number");
    case KeywordArgumentKind::Divisor:
      return describe_unless(value.is_number() && value.get<double>() > 0, "a number greater than 0");
    case KeywordArgumentKind::Boolean:
      return describe_unless(value.is_boolean(), "true or false");
    case KeywordArgumentKind::Pattern:
      return describe_unless(value.is_string(), "a string");
    case KeywordArgumentKind::Values:
      return describe_unless(value.is_array(), "an array");
    default:
      return "";
  }
}

void check_pattern(const std::string& text, const std::string& pointer) {
  try {
    Pattern::get_cached(text);
  } catch (const std::invalid_argument& error) {
    throw UnsupportedSchemaError(std::format("the pattern has {}, which is not supported", error.what()), pointer);
  }
}

/// Rejects integers near or above the limit of 64 signed bits, which are compared as doubles.
void check_constant(const Json& value, const std::string& pointer) {
  if (value.is_structured()) {
    for (const Json& child : value) check_constant(child, pointer);
  } else if (value.is_number_integer() && std::abs(value.get<long double>()) > 0x1p62L) {
    throw UnsupportedSchemaError("enum or const has an integer whose magnitude exceeds 2^62, which is not supported",
                                 pointer);
  }
}

/// Rejects member names that contain NUL, because valijson truncates a name there.
void check_member_names(const Json& names, const std::string& pointer) {
  for (const auto& [key, value] : names.items()) {
    if (value.is_array()) check_member_names(value, pointer);
    if ((value.is_string() ? value.get<std::string>() : key).contains('\0')) {
      throw UnsupportedSchemaError("a member name contains U+0000, which is not supported", pointer);
    }
  }
}

void check_argument(const Keyword& keyword, const SchemaLocation& location) {
  const Json& value = *location.schema;
  if (const std::string_view expected = describe_expected_argument(value, keyword.argument_kind); !expected.empty()) {
    throw UnsupportedSchemaError(std::format("{} must be {}", keyword.name, expected), location.pointer);
  }
  if (keyword.name == "pattern") check_pattern(value, location.pointer);
  if (keyword.name == "enum" || keyword.name == "const") check_constant(value, location.pointer);
  if (keyword.name == "required" || keyword.name == "properties" || keyword.name.starts_with("dependen")) {
    check_member_names(value, location.pointer);
  }
  if (keyword.name != "patternProperties") return;
  for (const auto& [pattern, member] : value.items()) check_pattern(pattern, (location / pattern).pointer);
}

/// Checks a schema and rewrites its references as JSON Pointers. No subschema is moved.
class SchemaNormalizer {
 public:
  SchemaNormalizer(Json& document, Dialect dialect) : document_(document), dialect_(dialect) {}

  void run() {
    locations_by_uri_[""] = {&document_};
    scan_schema({&document_}, "");
    // A target outside the known keywords is scanned when it is resolved, which can queue more references.
    for (; !pending_references_.empty(); pending_references_.pop_front()) {
      rewrite_reference(pending_references_.front());
    }
    reject_cycles();
  }

 private:
  struct ScannedSchema {
    std::string pointer;
    std::string base;
    /// The subschemas that apply to the same value.
    std::vector<const Json*> in_place_subschemas;
  };

  Json& get_mutable_schema(const SchemaLocation& location) {
    return document_.at(Json::json_pointer(location.pointer));
  }

  /// Up to draft-07, the keywords beside `$ref` are ignored.
  bool has_only_reference(const SchemaLocation& location) const {
    return dialect_.draft < Draft::V2019 && location.has_key("$ref");
  }

  /// Returns the argument of `keyword`, or an empty string if the schema at `location` has none.
  static std::string get_string_argument(const SchemaLocation& location, const char* keyword) {
    if (!location.has_key(keyword)) return "";
    const SchemaLocation argument = location / keyword;
    if (!argument.schema->is_string()) {
      throw UnsupportedSchemaError(std::format("{} must be a string", keyword), argument.pointer);
    }
    return *argument.schema;
  }

  /// Registers the `$id` and `$anchor` of the schema at `location`, if any. Returns the base URI for its subschemas.
  std::string register_id(const SchemaLocation& location, const std::string& base) {
    if (has_only_reference(location)) return base;
    const std::string id_text = get_string_argument(location, dialect_.draft == Draft::V4 ? "id" : "$id");
    const std::size_t fragment_start = std::min(id_text.find('#'), id_text.size());
    std::string inner_base = resolve_uri(base, id_text.substr(0, fragment_start));
    const auto register_uri = [&](const std::string& uri) {
      // A duplicate `$id` is an error only if a `$ref` uses it and the schemas differ. TypeBox repeats a whole schema
      // at each use.
      const auto [entry, is_new] = locations_by_uri_.try_emplace(uri, location);
      const Json*& registered = entry->second.schema;
      if (registered != nullptr && registered != location.schema && *registered != *location.schema)
        registered = nullptr;
    };
    if (inner_base != base) register_uri(inner_base);
    if (fragment_start + 1 < id_text.size())
      register_uri(inner_base + decode_percent_escapes(id_text.substr(fragment_start)));
    if (location.has_key("$anchor")) register_uri(inner_base + '#' + get_string_argument(location, "$anchor"));
    return inner_base;
  }

  /// In draft-04, `exclusiveMinimum` and `exclusiveMaximum` are boolean modifiers of `minimum` and `maximum`.
  static void convert_exclusive_bound(Json& schema, const char* flag, const char* bound) {
    if (!schema.contains(flag) || !schema[flag].is_boolean()) return;
    if (schema[flag] == true && schema.contains(bound)) {
      schema[flag] = schema[bound];
      schema.erase(bound);
    } else {
      schema.erase(flag);
    }
  }

  void scan_schema(const SchemaLocation& location, const std::string& outer_base) {
    if (location.schema->is_boolean() || scanned_schemas_.contains(location.schema)) return;
    if (!location.schema->is_object()) {
      throw UnsupportedSchemaError("a schema must be an object, true or false", location.pointer);
    }
    check_dialect(location, dialect_);
    ScannedSchema& scanned = scanned_schemas_[location.schema] = {location.pointer, register_id(location, outer_base)};
    if (location.has_key("$ref")) pending_references_.push_back(location);
    if (dialect_.draft == Draft::V4 && !has_only_reference(location)) {
      convert_exclusive_bound(get_mutable_schema(location), "exclusiveMinimum", "minimum");
      convert_exclusive_bound(get_mutable_schema(location), "exclusiveMaximum", "maximum");
    }
    for (const auto& [name, argument] : location.schema->items()) {
      const Keyword* keyword = find_source_keyword(name);
      if (keyword == nullptr || (has_only_reference(location) && !is_definitions_keyword(name))) continue;
      check_argument(*keyword, location / name);
      if (keyword->argument_kind == KeywordArgumentKind::Count) {
        // No value has 2^53 characters, items or members, so a higher limit is equivalent.
        get_mutable_schema(location)[name] =
            static_cast<std::int64_t>(std::min(argument.get<long double>(), max_exact_integer));
      }
      for (const SchemaLocation& subschema : get_subschemas(location, *keyword)) {
        if (keyword->is_in_place) scanned.in_place_subschemas.push_back(subschema.schema);
        scan_schema(subschema, scanned.base);
      }
    }
  }

  void rewrite_reference(const SchemaLocation& location) {
    const SchemaLocation reference = location / "$ref";
    const std::string reference_text = get_string_argument(location, "$ref");
    const auto make_error = [&](std::string_view reason) {
      return UnsupportedSchemaError(std::format("the $ref \"{}\" {}", truncate_text(reference_text), reason),
                                    reference.pointer);
    };
    const std::size_t fragment_start = std::min(reference_text.find('#'), reference_text.size());
    const std::string uri =
        resolve_uri(scanned_schemas_[location.schema].base, reference_text.substr(0, fragment_start));
    const std::string fragment =
        decode_percent_escapes(reference_text.substr(std::min(fragment_start + 1, reference_text.size())));
    const bool is_anchor = !fragment.empty() && fragment[0] != '/';
    const auto resource = locations_by_uri_.find(is_anchor ? uri + '#' + fragment : uri);
    if (resource == locations_by_uri_.end()) {
      throw make_error(locations_by_uri_.contains(uri)
                           ? "cannot be resolved: its target does not exist"
                           : "is a remote reference, which is not supported; copy its target into this file");
    }
    if (resource->second.schema == nullptr)
      throw make_error("is ambiguous: two different subschemas have that $id or $anchor");
    SchemaLocation target{nullptr, resource->second.pointer + (is_anchor ? "" : fragment)};
    try {
      target.schema = &get_mutable_schema(target);
    } catch (const Json::exception&) {
      throw make_error("cannot be resolved: its target does not exist");
    }
    scan_schema(target, uri);
    scanned_schemas_[location.schema].in_place_subschemas.push_back(target.schema);
    get_mutable_schema(reference) = '#' + target.pointer;
  }

  /// Sorts the in-place subschemas topologically; a schema that remains unsorted is on a cycle or leads to one.
  void reject_cycles() {
    std::map<const Json*, std::size_t> pending_counts;
    std::multimap<const Json*, const Json*> parents;
    std::vector<const Json*> sorted;
    for (auto& [schema, scanned] : scanned_schemas_) {
      std::erase_if(scanned.in_place_subschemas, [](const Json* subschema) { return subschema->is_boolean(); });
      for (const Json* subschema : scanned.in_place_subschemas) parents.emplace(subschema, schema);
      pending_counts[schema] = scanned.in_place_subschemas.size();
      if (scanned.in_place_subschemas.empty()) sorted.push_back(schema);
    }
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      for (auto [parent, end] = parents.equal_range(sorted[i]); parent != end; ++parent) {
        if (--pending_counts[parent->second] == 0) sorted.push_back(parent->second);
      }
    }
    std::optional<std::string> first_pointer;
    for (const auto& [schema, scanned] : scanned_schemas_) {
      if (pending_counts[schema] > 0 && schema->contains("$ref") &&
          (!first_pointer || scanned.pointer < *first_pointer)) {
        first_pointer = scanned.pointer;
      }
    }
    if (first_pointer) {
      throw UnsupportedSchemaError("the $ref leads to a reference cycle that recurses infinitely on the same value",
                                   *first_pointer + "/$ref");
    }
  }

  Json& document_;
  Dialect dialect_;
  std::map<const Json*, ScannedSchema> scanned_schemas_;
  std::map<std::string, SchemaLocation> locations_by_uri_;
  std::deque<SchemaLocation> pending_references_;
};

}  // namespace

UnsupportedSchemaError::UnsupportedSchemaError(const std::string& reason, const std::string& pointer)
    : std::runtime_error(std::format("{} (at #{})", reason, pointer)), pointer_(pointer) {}

struct SchemaOrigin {
  std::shared_ptr<const Json> document;
  SourceMap source_map;
};

std::string NormalizedSchema::get_source_pointer(const std::string& pointer) const {
  return origin ? origin->source_map.get_source_pointer(pointer) : pointer;
}

std::string NormalizedSchema::get_source_keyword(const std::string& pointer, const std::string& keyword) const {
  return split_pointer(get_source_pointer(pointer + to_pointer_segment(keyword))).back();
}

SchemaLocation NormalizedSchema::get_source_schema(const SchemaLocation& location) const {
  if (!origin) return location;
  const std::string pointer = get_source_pointer(location.pointer);
  return {&origin->document->at(Json::json_pointer(pointer)), pointer};
}

NormalizedSchema normalize_schema(const Json& schema) {
  const Dialect dialect = detect_dialect(schema);
  auto document = std::make_shared<Json>(schema);
  SchemaNormalizer(*document, dialect).run();
  if (dialect.draft < Draft::V2019) return {document};
  auto origin = std::make_shared<SchemaOrigin>(document);
  auto converted = std::make_shared<const Json>(convert_later_draft(*document, dialect, origin->source_map));
  return {std::move(converted), std::move(origin)};
}

}  // namespace conform
