#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// JSON Pointers (RFC 6901).
namespace conform {

/// Returns "/" followed by `key` with `~` and `/` escaped.
std::string to_pointer_segment(std::string_view key);
/// Returns `token`, a segment without its "/", with `~0` and `~1` replaced.
std::string unescape_pointer_token(std::string_view token);

/// Calls `visit(token)` for each unescaped segment of `pointer`.
void for_each_pointer_token(std::string_view pointer, auto visit) {
  while (!pointer.empty()) {
    pointer.remove_prefix(1);
    const std::string_view token(pointer.begin(), std::ranges::find(pointer, '/'));
    pointer.remove_prefix(token.size());
    visit(token.contains('~') ? std::string_view(unescape_pointer_token(token)) : token);
  }
}

/// Returns the unescaped segments of `pointer`.
std::vector<std::string> split_pointer(std::string_view pointer);

/// A pointer into an array item: the item's index and the remainder of the pointer.
struct ArrayItemPointer {
  std::size_t index;
  std::string_view suffix;
};

/// Returns {3, "/Tag"} for `pointer` "/Tests/3/Tag" and `array_pointer` "/Tests". Purely syntactic: in a document, that
/// item may not exist or its parent may be an object.
std::optional<ArrayItemPointer> parse_item_pointer(std::string_view pointer, std::string_view array_pointer);

/// Converts `pointer` to PowerShell notation: /Tests/3/Tag becomes Tests[3].Tag.
std::string to_dotted_path(std::string_view pointer);

}  // namespace conform
