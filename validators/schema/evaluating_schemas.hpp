#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "validators/schema/keywords.hpp"

namespace conform {

/// A condition on the value that a schema is applied to.
struct EvaluationCondition {
  enum class Kind : std::uint8_t { IsAccepted, IsRejected, HasMember };

  Kind kind;
  /// The JSON Pointer of the subschema that accepts or rejects the value, or the member name.
  std::string argument;
};

/// A schema whose keywords mark members or items as evaluated, if the value satisfies all of `conditions`.
struct EvaluatingSchema {
  SchemaLocation location;
  std::vector<EvaluationCondition> conditions;
};

/// Returns the schema at `location`, which has `keyword` (`unevaluatedProperties` or `unevaluatedItems`), followed by
/// the subschemas that apply to the same value. Every `$ref` in `document` must be `#` followed by a plain JSON
/// Pointer. Throws UnsupportedSchemaError if there are too many.
std::vector<EvaluatingSchema> collect_evaluating_schemas(const SchemaLocation& location, std::string_view keyword,
                                                         const nlohmann::json& document);

}  // namespace conform
