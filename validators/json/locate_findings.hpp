#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"

namespace conform {

struct RowLocation {
  /// The text of the row.
  IndexRange range;
  /// The rest of the pointer, relative to the row.
  std::string_view pointer;
};

/// Returns std::nullopt unless `pointer` is unambiguously in an item of a Tests array that `document` has split.
std::optional<RowLocation> find_row(const JsonDocument& document, std::string_view pointer);

/// Sets each finding's position to the start of the value at its pointer, in one pass over the text.
void locate_findings(const JsonDocument& document, std::span<Finding* const> findings);
void locate_findings(const JsonDocument& document, std::span<Finding> findings);

}  // namespace conform
