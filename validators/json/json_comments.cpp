#include "validators/json/json_comments.hpp"

#include <algorithm>
#include <cstddef>

namespace conform {

std::optional<std::string> remove_json_comments(std::string_view text) {
  std::optional<std::string> json;
  const auto replace_by_spaces = [&](std::size_t begin, std::size_t end) {
    if (!json) json.emplace(text);
    json->replace(begin, end - begin, end - begin, ' ');
  };
  std::size_t previous_token_offset = 0;
  for (std::size_t offset = 0; (offset = text.find_first_not_of(" \t\r\n", offset)) != std::string_view::npos;) {
    const std::string_view remaining = text.substr(offset);
    std::size_t size = 1;
    if (remaining.starts_with("//")) {
      size = std::min(remaining.find_first_of("\r\n"), remaining.size());
      replace_by_spaces(offset, offset + size);
    } else if (remaining.starts_with("/*")) {
      const std::size_t terminator_offset = remaining.find("*/", 2);
      if (terminator_offset == std::string_view::npos) return std::nullopt;
      size = terminator_offset + 2;
      replace_by_spaces(offset, offset + size);
    } else {
      if ((remaining[0] == '}' || remaining[0] == ']') && text[previous_token_offset] == ',')
        replace_by_spaces(previous_token_offset, previous_token_offset + 1);
      if (remaining[0] == '"') {
        while (size < remaining.size() && remaining[size] != '"') size += remaining[size] == '\\' ? 2 : 1;
        ++size;
      }
      previous_token_offset = offset;
    }
    offset += size;
  }
  return json;
}

}  // namespace conform
