#pragma once

#include <string>
#include <string_view>

namespace conform {

/// Resolves `reference` against `base` (RFC 3986). Neither may have a fragment.
std::string resolve_uri(std::string_view base, std::string_view reference);
std::string decode_percent_escapes(std::string_view text);

}  // namespace conform
