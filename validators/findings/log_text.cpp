#include "validators/findings/log_text.hpp"

#include <cstddef>
#include <format>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// True for control characters, line separators, bidirectional overrides, U+FFFD and the noncharacters after it.
bool is_unprintable(char32_t code_point) {
  return code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F) ||
         (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069) ||
         (code_point >= 0xFFFD && code_point <= 0xFFFF);
}

}  // namespace

std::string truncate_text(std::string_view text) {
  constexpr int max_code_points = 100;
  std::size_t end = 0;
  if (text.size() <= max_code_points) return std::string(text);
  for (int count = 0; count < max_code_points && end < text.size(); ++count) decode_code_point(text, end);
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::string escape_for_log(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    while (offset < text.size() && text[offset] >= ' ' && text[offset] <= '~' && text[offset] != ':' &&
           text[offset] != '#')
      ++offset;
    if (offset > start) {
      escaped += text.substr(start, offset - start);
      continue;
    }
    const char32_t code_point = decode_code_point(text, offset);
    // GitHub interprets "::" at the start of a line and "##[" anywhere; Azure DevOps interprets "##vso[" anywhere.
    const bool starts_command =
        (code_point == ':' || code_point == '#') && offset < text.size() && text[offset] == text[start];
    if (is_unprintable(code_point) || starts_command) {
      escaped += std::format("\\u{:04x}", static_cast<unsigned>(code_point));
    } else {
      escaped += text.substr(start, offset - start);
    }
  }
  return escaped;
}

}  // namespace conform
