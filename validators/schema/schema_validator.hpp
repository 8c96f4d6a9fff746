#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

namespace valijson {
class Schema;
}

namespace conform {

/// A wrapper for valijson, which decides every JSON Schema keyword. Threads can share one instance.
class SchemaValidator {
 public:
  /// Throws UnsupportedSchemaError.
  explicit SchemaValidator(const nlohmann::json& schema);
  /// `schema` and `document` must be normalized. References in `schema` are resolved against `document`.
  SchemaValidator(const nlohmann::json& schema, const nlohmann::json& document);

  /// Throws InputError if following references exceeds the count limit or the stack limit.
  bool accepts(const nlohmann::json& value) const;

 private:
  std::shared_ptr<valijson::Schema> schema_;
};

/// Validates values against any subschemas of one normalized document, and compiles each subschema only once. Not
/// thread-safe.
class SubschemaValidator {
 public:
  explicit SubschemaValidator(const nlohmann::json& document);

  /// `schema` must outlive this object. Throws InputError like SchemaValidator::accepts.
  bool accepts(const nlohmann::json& schema, const nlohmann::json& value);

 private:
  struct CompiledSubschemas;
  std::shared_ptr<CompiledSubschemas> compiled_;
};

}  // namespace conform
