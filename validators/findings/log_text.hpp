#pragma once

#include <string>
#include <string_view>

namespace conform {

/// Truncates `text` to 100 code points for a message. For text from a result, use redaction.hpp instead.
std::string truncate_text(std::string_view text);

/// Escapes control characters and CI workflow commands, so that `text` is safe for a terminal or a CI log.
std::string escape_for_log(std::string_view text);

}  // namespace conform
