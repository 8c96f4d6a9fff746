#include "validators/input/text_problems.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <ranges>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct NamedCharacter {
  char32_t code_point;
  std::string_view name;
};

/// The program is linked without ICU's character names.
constexpr auto named_characters = std::to_array<NamedCharacter>({{0x0000, "NUL"},
                                                                 {0x0007, "bell"},
                                                                 {0x0008, "backspace"},
                                                                 {0x0009, "tab"},
                                                                 {0x000A, "line feed"},
                                                                 {0x000B, "vertical tab"},
                                                                 {0x000C, "form feed"},
                                                                 {0x000D, "carriage return"},
                                                                 {0x001A, "Ctrl+Z"},
                                                                 {0x001B, "escape"},
                                                                 {0x0020, "space"},
                                                                 {0x007F, "delete"},
                                                                 {0x0085, "next line"},
                                                                 {0x00A0, "no-break space"},
                                                                 {0x00AD, "soft hyphen"},
                                                                 {0x200B, "zero-width space"},
                                                                 {0x200C, "zero-width non-joiner"},
                                                                 {0x200D, "zero-width joiner"},
                                                                 {0x200E, "left-to-right mark"},
                                                                 {0x200F, "right-to-left mark"},
                                                                 {0x2028, "line separator"},
                                                                 {0x2029, "paragraph separator"},
                                                                 {0x202F, "narrow no-break space"},
                                                                 {0x2060, "word joiner"},
                                                                 {0x3000, "ideographic space"},
                                                                 {0xFEFF, "byte-order mark"}});

bool is_conflict_marker(std::string_view line) {
  constexpr std::size_t min_marker_size = 7;
  if (line.empty() || !std::string_view("<|>").contains(line.front())) return false;
  const std::size_t marker_size = std::min(line.find_first_not_of(line.front()), line.size());
  return marker_size >= min_marker_size &&
         (marker_size == line.size() || line[marker_size] == ' ' || line[marker_size] == '\r');
}

}  // namespace

std::optional<std::size_t> find_conflict_marker(std::string_view text) {
  for (const auto line : std::views::split(text, '\n')) {
    if (is_conflict_marker(std::string_view(line))) return line.begin() - text.begin();
  }
  return std::nullopt;
}

bool is_invisible_character(char32_t code_point) {
  const auto character = static_cast<UChar32>(code_point);
  return code_point != ' ' && (u_iscntrl(character) != 0 || u_isUWhiteSpace(character) != 0 ||
                               u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0);
}

std::optional<VisibleText> remove_invisible_characters(std::string_view text) {
  constexpr std::size_t max_size = 160;
  const auto is_printable = [](char character) { return character >= ' ' && character <= '~'; };
  if (text.empty() || text.size() > max_size) return std::nullopt;
  if (text.front() != ' ' && text.back() != ' ' && std::ranges::all_of(text, is_printable)) return std::nullopt;
  std::optional<VisibleText> visible;
  std::string printed;
  for (std::size_t offset = 0, index = 0; offset < text.size(); ++index) {
    const char32_t code_point = decode_code_point(text, offset);
    const bool is_invisible = is_invisible_character(code_point);
    if (!is_invisible && code_point > '~') return std::nullopt;
    if (!is_invisible) printed += static_cast<char>(code_point);
    if (is_invisible && u_isUWhiteSpace(static_cast<UChar32>(code_point)) != 0) printed += ' ';
    const bool is_ascii_space = code_point == '\t' || code_point == '\n' || code_point == '\r';
    if (!visible && is_invisible && !is_ascii_space) visible = VisibleText{{}, code_point, index};
  }
  const std::string_view trimmed = trim(printed);
  if (trimmed.empty() || (!visible && trimmed.contains(' '))) return std::nullopt;
  if (!visible) {
    const std::size_t index = printed.starts_with(' ') ? 0 : trimmed.size();
    visible = VisibleText{{}, static_cast<char32_t>(text[index]), index};
  }
  visible->text = trimmed;
  return visible;
}

std::string describe_character(char32_t code_point) {
  const auto* const named = std::ranges::find(named_characters, code_point, &NamedCharacter::code_point);
  return std::format("U+{:04X}{}", static_cast<std::uint32_t>(code_point),
                     named == named_characters.end() ? "" : std::format(" ({})", named->name));
}

}  // namespace conform
