#pragma once

#include <nlohmann/json_fwd.hpp>

#include "validators/schema/dialect.hpp"
#include "validators/schema/source_map.hpp"

namespace conform {

/// Converts `source`, a well-formed schema of 2019-09 or 2020-12 in which every `$ref` is `#` followed by a plain JSON
/// Pointer, to the document of a NormalizedSchema, and records each moved or generated value in `source_map`. Throws
/// UnsupportedSchemaError if `unevaluatedProperties` or `unevaluatedItems` cannot be reduced.
nlohmann::json convert_later_draft(const nlohmann::json& source, Dialect dialect, SourceMap& source_map);

}  // namespace conform
