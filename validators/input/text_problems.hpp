#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Problems in text that JSON and XML have in common.
namespace conform {

/// Returns the offset of the first line that is a merge conflict marker: `<<<<<<<`, `|||||||` or `>>>>>>>`, with an
/// optional label. `=======` alone does not count, because it also underlines headings in text.
std::optional<std::size_t> find_conflict_marker(std::string_view text);

/// Returns true for a character that an editor shows as nothing or as an ordinary space: a control character, a format
/// character, or white space other than U+0020.
bool is_invisible_character(char32_t code_point);

/// A short string as it looks in an editor.
struct VisibleText {
  std::string text;
  char32_t first_invisible = 0;
  /// Counts code points.
  std::size_t first_invisible_index = 0;
};

/// If `text` looks like a short ASCII string that it is not, returns that string: without invisible characters, with
/// U+0020 for other white space, and trimmed. Only for a single word does ASCII white space at its ends count.
std::optional<VisibleText> remove_invisible_characters(std::string_view text);

/// Returns "U+00E9" or, for a common invisible character, "U+200B (zero-width space)".
std::string describe_character(char32_t code_point);

}  // namespace conform
