#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "validators/schema/result_schemas.hpp"
#include "validators/schema/schema_reporter.hpp"

namespace conform::readers {

/// The JSON Schema that a reader requires a result to satisfy. It is applied row by row if that is equivalent.
class RequiredSchema {
 public:
  /// Throws std::exception if `schema` is invalid or unsupported.
  explicit RequiredSchema(const nlohmann::json& schema);

  const SchemaNode& get_root_node() const { return schema_.get_root(); }
  /// False if the schema constrains Tests as a whole (with minItems, for example), so that it must be applied to the
  /// result with its rows.
  bool can_split_rows() const { return can_split_rows_; }
  /// Null if the schema accepts any row, or if `can_split_rows()` is false.
  const SchemaNode* get_row_node() const { return row_node_; }
  /// Validates only the members that the schema names, which are typically a small part of `row`. False is
  /// inconclusive: the caller must then validate the whole row.
  bool passes_fast_check(SchemaWalker& walker, JsonValue row) const;

 private:
  Schema schema_;
  bool can_split_rows_;
  const SchemaNode* row_node_;
};

/// Returns the 2.x schema, extended to require each of its members that schema 2.1 requires.
std::shared_ptr<const RequiredSchema> make_legacy_required_schema();

}  // namespace conform::readers
