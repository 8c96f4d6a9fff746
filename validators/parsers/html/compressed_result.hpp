#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "validators/input/limits.hpp"

namespace conform {

/// Decodes `base64` and decompresses it as gzip. Throws InputError without a position if it is damaged, or if the
/// result has more than `max_size` bytes, in which case no memory is allocated for the result.
std::string decompress_result(std::string_view base64, std::size_t max_size = max_file_size);

}  // namespace conform
