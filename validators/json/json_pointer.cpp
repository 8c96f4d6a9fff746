#include "validators/json/json_pointer.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <system_error>

#include "validators/findings/log_text.hpp"
#include "validators/findings/test_id.hpp"
#include "validators/text/strings.hpp"

namespace conform {

std::string to_pointer_segment(std::string_view key) {
  if (!key.contains('~') && !key.contains('/')) return concatenate({"/", key});
  std::string segment = "/";
  for (const char byte : key) {
    if (byte == '~' || byte == '/') {
      segment += byte == '~' ? "~0" : "~1";
    } else {
      segment += byte;
    }
  }
  return segment;
}

std::string unescape_pointer_token(std::string_view token) {
  std::string text;
  for (std::size_t i = 0; i < token.size(); ++i) {
    const bool is_escape = token[i] == '~' && i + 1 < token.size();
    text += is_escape ? (token[++i] == '0' ? '~' : '/') : token[i];
  }
  return text;
}

std::vector<std::string> split_pointer(std::string_view pointer) {
  std::vector<std::string> segments;
  for_each_pointer_token(pointer, [&](std::string_view token) { segments.emplace_back(token); });
  return segments;
}

std::optional<ArrayItemPointer> parse_item_pointer(std::string_view pointer, std::string_view array_pointer) {
  if (!pointer.starts_with(array_pointer) || pointer.substr(array_pointer.size(), 1) != "/") return std::nullopt;
  ArrayItemPointer item{};
  const char* end = std::to_address(pointer.end());
  const auto [index_end, error] =
      std::from_chars(std::to_address(pointer.begin()) + array_pointer.size() + 1, end, item.index);
  item.suffix = {index_end, end};
  return error == std::errc() && (item.suffix.empty() || item.suffix[0] == '/') ? std::optional(item) : std::nullopt;
}

std::string to_dotted_path(std::string_view pointer) {
  std::string path;
  for_each_pointer_token(pointer, [&](std::string_view token) {
    const bool is_index = !token.empty() && std::ranges::all_of(token, is_ascii_digit);
    if (is_index || !path.empty()) path += is_index ? '[' : '.';
    path += truncate_text(token);
    if (is_index) path += ']';
  });
  return path;
}

}  // namespace conform
