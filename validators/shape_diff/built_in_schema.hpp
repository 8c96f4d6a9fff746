#pragma once

#include <format>
#include <string>
#include <string_view>

#include "validators/json/json_document.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform::shape_diff {

/// Parses the embedded schemas/`file_name`.
inline JsonDocument parse_built_in_schema(std::string_view file_name) {
  const std::string path = std::format("schemas/{}", file_name);
  return {Source::from_bytes(path, std::string(get_embedded_text(path))), RowSplitMode::None};
}

/// Calls `visit(subschema, pointer)` for the subschema of `root` at `pointer`, and for each one that applies to the
/// same value through $ref, anyOf, oneOf or allOf.
void for_each_branch(JsonValue root, const std::string& pointer, const auto& visit) {
  const JsonValue schema = root.at_pointer(pointer).value();
  if (const std::string reference = get_string_member(schema, "$ref"); !reference.empty())
    return for_each_branch(root, reference.substr(1), visit);
  visit(schema, pointer);
  for (const std::string keyword : {"/anyOf", "/oneOf", "/allOf"}) {
    const std::size_t branch_count = get_array_items(schema, keyword).size();
    for (std::size_t i = 0; i < branch_count; ++i)
      for_each_branch(root, std::format("{}{}/{}", pointer, keyword, i), visit);
  }
}

}  // namespace conform::shape_diff
