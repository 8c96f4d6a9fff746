#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace conform {

/// Converts little-endian UTF-16 to UTF-8 on all cores. `bytes` must start at an even address. Returns std::nullopt if
/// it is not valid UTF-16, or if the result would exceed `max_file_size`.
std::optional<std::string> convert_utf16le(std::string_view bytes);

}  // namespace conform
