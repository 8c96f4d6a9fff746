#include "validators/schema/html_omissions.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "validators/json/json_value.hpp"

namespace conform {

Serialization detect_serialization(const Source& source) {
  if (!source.is_embedded()) return Serialization::JsonFile;
  return source.get_text().starts_with("{\"") ? Serialization::CompactHtml : Serialization::IndentedHtml;
}

Source make_rewritten_source(const Source& original, const std::string& compact_json) {
  const Serialization serialization = detect_serialization(original);
  if (serialization == Serialization::JsonFile) return Source::from_bytes(original.get_name(), compact_json);
  // An embedded result is a slice, and one that starts with white space is not compact.
  const Source page = Source::from_bytes(original.get_name(), "= " + compact_json);
  return page.slice({serialization == Serialization::CompactHtml ? 2U : 1U, page.get_text().size()});
}

bool is_lost_in_serialization(Serialization serialization, const SchemaViolation& violation,
                              std::string_view base_pointer) {
  if (serialization == Serialization::JsonFile) return false;
  if (violation.kind == SchemaViolationKind::MissingMember) {
    return violation.actual_key.empty() &&
           (violation.member == "ErrorRecord" || violation.member == "RelatedObjects" ||
            (base_pointer.empty() && violation.pointer.starts_with("/AffectedObjects/")));
  }
  // -Depth 3 converts each array and object at the fourth level, such as an item of ErrorRecord, to a string.
  constexpr std::ptrdiff_t flattened_depth = 4;
  return serialization == Serialization::IndentedHtml && violation.kind == SchemaViolationKind::InvalidValue &&
         violation.value.is_string() &&
         std::ranges::count(base_pointer, '/') + std::ranges::count(violation.pointer, '/') == flattened_depth &&
         !violation.leaf_schema->can_accept_type(JsonType::String) &&
         (violation.leaf_schema->can_accept_type(JsonType::Object) ||
          violation.leaf_schema->can_accept_type(JsonType::Array));
}

}  // namespace conform
