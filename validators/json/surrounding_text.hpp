#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "validators/findings/finding.hpp"

namespace conform {

/// Explains the syntax error at `error_offset` if its cause is that `text` holds more than one result: log output
/// before, inside or after the JSON, or a second document. Takes linear time.
std::optional<InputError> diagnose_surrounding_text(std::string_view text, std::size_t error_offset);

}  // namespace conform
