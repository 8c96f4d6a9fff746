#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The keywords of a normalized schema, and functions that traverse a schema.
namespace conform {

/// The kind of argument that a keyword takes. The kinds up to Dependencies can contain subschemas.
enum class KeywordArgumentKind : std::uint8_t {
  Schema,
  SchemaList,
  SchemaMap,
  SchemaOrList,
  Dependencies,
  Types,
  Names,
  NameLists,
  Count,
  Number,
  Divisor,
  Boolean,
  Pattern,
  Value,
  Values
};

struct Keyword {
  std::string_view name;
  KeywordArgumentKind argument_kind;
  /// True for an in-place applicator: its subschemas apply to the value itself, not to a member or an item.
  bool is_in_place = false;
};

std::span<const Keyword> get_keywords();
/// Returns nullptr for `$ref` and for a keyword that asserts nothing.
const Keyword* find_keyword(std::string_view name);

/// A subschema and its JSON Pointer in the schema document.
struct SchemaLocation {
  const nlohmann::json* schema = nullptr;
  std::string pointer;

  bool has_key(std::string_view key) const;
  SchemaLocation operator/(std::string_view key) const;
  SchemaLocation operator/(std::size_t index) const;
};

/// Returns the subschemas in the argument of `keyword`, which the schema at `location` must have.
std::vector<SchemaLocation> get_subschemas(const SchemaLocation& location, const Keyword& keyword);

// The following functions require a normalized schema.

/// Returns the direct target of the `$ref` in `schema`.
SchemaLocation get_reference_target(const nlohmann::json& schema, const nlohmann::json& document);
/// Follows `$ref` until it reaches a schema that has none.
SchemaLocation resolve_references(SchemaLocation location, const nlohmann::json& document);
const nlohmann::json& resolve_references(const nlohmann::json& schema, const nlohmann::json& document);
/// Return the subschemas that the schema at `location` directly applies to the member `name` or to the item at `index`.
std::vector<SchemaLocation> get_member_schemas(const SchemaLocation& location, const std::string& name);
std::optional<SchemaLocation> get_item_schema(const SchemaLocation& location, std::size_t index);
/// Returns a schema that asserts only `keyword` of `schema`, with the siblings that `keyword` depends on. `keyword`
/// must not be `if`, or one that applies to particular members or items.
nlohmann::json isolate_keyword(const nlohmann::json& schema, const std::string& keyword);
/// Returns whether `schema` is `true` or has only annotations.
bool has_no_assertions(const nlohmann::json& schema);

}  // namespace conform
