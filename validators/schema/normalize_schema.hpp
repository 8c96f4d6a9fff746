#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>

namespace conform {

struct SchemaLocation;

/// Thrown for a schema that is malformed, or that uses a construct which could be validated incorrectly. The message
/// names the construct and its JSON Pointer.
class UnsupportedSchemaError : public std::runtime_error {
 public:
  UnsupportedSchemaError(const std::string& reason, const std::string& pointer);
  const std::string& get_pointer() const { return pointer_; }

 private:
  std::string pointer_;
};

/// The schema that a document of 2019-09 or 2020-12 was converted from.
struct SchemaOrigin;

/// A well-formed draft-07 schema, extended by `minContains` and `maxContains`. Every `$ref` is `#` followed by a plain
/// JSON Pointer, and no reference cycle applies to a single value.
struct NormalizedSchema {
  std::shared_ptr<const nlohmann::json> document;
  /// nullptr up to draft-07, for which every subschema has the same JSON Pointer as in the source file.
  std::shared_ptr<const SchemaOrigin> origin;

  /// Converts `pointer`, a JSON Pointer into `document`, to one into the source file.
  std::string get_source_pointer(const std::string& pointer) const;
  /// Returns the name that `keyword` of the subschema at `pointer` has in the source file.
  std::string get_source_keyword(const std::string& pointer, const std::string& keyword) const;
  /// Returns the subschema that the one at `location` was converted from, with all its keywords.
  SchemaLocation get_source_schema(const SchemaLocation& location) const;
};

/// Accepts drafts 04 to 2020-12. Throws UnsupportedSchemaError. Remote references are never fetched.
NormalizedSchema normalize_schema(const nlohmann::json& schema);

}  // namespace conform
