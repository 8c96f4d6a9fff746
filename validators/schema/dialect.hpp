#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string_view>

#include "validators/schema/keywords.hpp"

// The JSON Schema drafts, and the keywords of a schema as it is written, before it is normalized.
namespace conform {

enum class Draft : std::uint8_t { V4, V6, V7, V2019, V2020 };

struct Dialect {
  Draft draft = Draft::V7;
  /// False if `draft` was inferred from the keywords.
  bool is_declared = false;
};

/// Returns the draft that `$schema` declares or, without one, the draft that has the keywords of `document`. Throws
/// UnsupportedSchemaError for an unknown `$schema`.
Dialect detect_dialect(const nlohmann::json& document);

/// Throws UnsupportedSchemaError if the object at `location` has a keyword that is unsupported or belongs to another
/// draft, because validators disagree on whether to ignore it.
void check_dialect(const SchemaLocation& location, Dialect dialect);

/// Like `find_keyword`, but also for the keywords of later drafts, `definitions` and `$defs`.
const Keyword* find_source_keyword(std::string_view name);
bool is_definitions_keyword(std::string_view name);
/// Returns whether `name` is a keyword or an annotation of any draft, or an extension that starts with `x-`.
bool is_known_keyword(std::string_view name);
/// Returns whether `name` asserts nothing here, but does in other validators, such as `format` and `nullable`.
bool is_foreign_assertion(std::string_view name);
/// Returns the keyword of which the unknown `name` is a misspelling, such as `maxLength` for `max_length`.
std::optional<std::string_view> find_intended_keyword(std::string_view name);

/// Returns false for an object that has unknown members and no keyword other than annotations, such as a configuration
/// file. Read as a schema, it would accept every value.
bool resembles_schema(const nlohmann::json& document);

}  // namespace conform
