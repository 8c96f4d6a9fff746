#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/json/json_document.hpp"
#include "validators/schema/normalize_schema.hpp"
#include "validators/schema/schema_walker.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform::testing {

/// Returns whether `schema` accepts `value`, and expects SchemaValidator and SchemaWalker to agree.
inline bool accepts(const nlohmann::json& schema, const nlohmann::json& value) {
  const bool is_valid = SchemaValidator(schema).accepts(value);
  const Schema split_schema(schema);
  FragmentParser parser;
  SchemaWalker walker;
  const FileBuffer text = FileBuffer::from_string(value.dump());
  const std::vector<SchemaViolation>& violations =
      walker.find_violations(&split_schema.get_root(), parser.parse(text.text).value());
  const auto is_misspelled_key = [](const SchemaViolation& violation) {
    return violation.kind == SchemaViolationKind::MisspelledKey;
  };
  EXPECT_EQ(std::ranges::all_of(violations, is_misspelled_key), is_valid) << schema << " on " << value;
  return is_valid;
}

inline std::string get_normalization_error(const nlohmann::json& schema) {
  try {
    normalize_schema(schema);
  } catch (const UnsupportedSchemaError& error) {
    return error.what();
  }
  return "";
}

}  // namespace conform::testing
