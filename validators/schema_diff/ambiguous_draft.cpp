#include "validators/schema_diff/ambiguous_draft.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>

#include "validators/json/json_tree.hpp"
#include "validators/schema/dialect.hpp"
#include "validators/schema_diff/breaking_changes.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

bool has_reference_with_assertion(const Json& value) {
  if (!value.is_structured()) return false;
  const auto is_in_value = [&](const Keyword& keyword) { return value.contains(keyword.name); };
  return (value.contains("$ref") && std::ranges::any_of(get_keywords(), is_in_value)) ||
         std::ranges::any_of(value, has_reference_with_assertion);
}

/// Returns std::nullopt if the draft of `file` is certain, or makes no difference.
std::optional<NormalizedSchema> normalize_as_2019(const SchemaFile& file) try {
  const Json& document = *file.schema.document;
  if (file.schema.origin || !has_reference_with_assertion(document) || detect_dialect(document).is_declared)
    return std::nullopt;
  Json schema = to_tree(file.source_document->get_root());
  schema["$schema"] = "https://json-schema.org/draft/2019-09/schema";
  return normalize_schema(schema);
} catch (const UnsupportedSchemaError&) {
  // It has a keyword of an earlier draft, such as `dependencies`.
  return std::nullopt;
}

}  // namespace

std::optional<UndecidedReason> find_draft_dependent_change(const SchemaFile& old_file, const SchemaFile& new_file,
                                                           CompatibilityDirection direction) {
  const std::optional<NormalizedSchema> old_alternative = normalize_as_2019(old_file);
  const std::optional<NormalizedSchema> new_alternative = normalize_as_2019(new_file);
  if (!old_alternative && !new_alternative) return std::nullopt;
  const NormalizedSchema old_schema = old_alternative.value_or(old_file.schema);
  const NormalizedSchema new_schema = new_alternative.value_or(new_file.schema);
  const DirectionalDiff diff = find_breaking_changes(
      old_schema, new_schema, direction, find_compatible_additions(*old_schema.document, *new_schema.document), 0);
  if (diff.breaking_changes.empty()) return std::nullopt;
  return UndecidedReason{std::format(
      "the change is compatible in draft-07, but breaking from 2019-09, where keywords beside $ref apply ({}); add "
      "$schema to select the draft",
      diff.breaking_changes[0].change.message)};
}

}  // namespace conform::schema_diff
