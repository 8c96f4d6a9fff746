#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "validators/json/json_value.hpp"

// Digests that are equal for a row of a JSON file and the same row of an HTML report.
namespace conform {

/// Returns the digest of the row member `key`, or 0 for a member that an HTML report omits.
inline std::uint64_t compute_html_member_digest(std::string_view key, JsonValue value) {
  if (key == "ErrorRecord") return 0;
  return key == "ResultDetail" ? compute_digest_without(value, "RelatedObjects") : compute_digest(value);
}

/// Ignores Index and the order of the members.
inline std::uint64_t compute_html_row_digest(JsonValue row) {
  if (!row.is_object()) return compute_digest(row);
  std::uint64_t digest = 0;
  for (const auto [key, value] : as_object(row)) {
    if (key != "Index") digest += (std::hash<std::string_view>()(key) | 1) * compute_html_member_digest(key, value);
  }
  return digest;
}

}  // namespace conform
