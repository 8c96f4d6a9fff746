#pragma once

#include <string>
#include <string_view>

namespace conform {

/// Converts `bytes` from `encoding`, an ICU converter name. Throws InputError if `bytes` is not valid in that encoding
/// or the output would exceed `max_file_size`.
std::string to_utf8(std::string_view bytes, const char* encoding);

}  // namespace conform
