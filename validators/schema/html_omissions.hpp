#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "validators/input/source.hpp"
#include "validators/schema/schema_walker.hpp"

namespace conform {

/// How a result was serialized. Maester's HTML report holds less than its JSON file.
enum class Serialization : std::uint8_t {
  JsonFile,
  CompactHtml,   ///< From Maester 2.1. Later versions omit ErrorRecord and RelatedObjects, and reduce AffectedObjects.
  IndentedHtml,  ///< Up to Maester 2.0, with ConvertTo-Json -Depth 3.
};

Serialization detect_serialization(const Source& source);

/// Returns a source for `compact_json`, a modified copy of the result in `original`, with the same Serialization.
Source make_rewritten_source(const Source& original, const std::string& compact_json);

/// True if `serialization` explains `violation`. `base_pointer` locates the validated value within its result.
bool is_lost_in_serialization(Serialization serialization, const SchemaViolation& violation,
                              std::string_view base_pointer);

}  // namespace conform
