#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace conform {

/// Replaces the comments and trailing commas of JSON with comments (JSONC), as in tsconfig.json, by spaces. Returns
/// std::nullopt if `text` has neither, or has an unterminated block comment.
std::optional<std::string> remove_json_comments(std::string_view text);

}  // namespace conform
