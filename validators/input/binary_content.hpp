#pragma once

#include <string_view>

namespace conform {

/// Throws InputError if `bytes` are an archive or compressed data, identified by signature, or consist only of NULs.
void reject_binary_content(std::string_view bytes);

}  // namespace conform
