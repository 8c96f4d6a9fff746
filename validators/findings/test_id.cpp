#include "validators/findings/test_id.hpp"

#include <algorithm>
#include <cstddef>

namespace conform {
namespace {

constexpr std::size_t max_test_id_size = 64;
constexpr std::size_t max_instance_suffix_size = 128;

bool is_alphanumeric(char character) { return is_ascii_letter(character) || is_ascii_digit(character); }

}  // namespace

bool is_test_id(std::string_view id) {
  if (id.empty() || id.size() > max_test_id_size || !is_ascii_letter(id[0])) return false;
  bool has_digit_or_separator = false;
  bool follows_separator = false;
  for (const char character : id) {
    const bool is_separator = character == '.' || character == '-';
    if (is_separator ? follows_separator : !(is_alphanumeric(character) || character == '_')) return false;
    follows_separator = is_separator;
    has_digit_or_separator = has_digit_or_separator || is_separator || is_ascii_digit(character);
  }
  return has_digit_or_separator && !follows_separator;
}

bool is_instance_suffix(std::string_view suffix) {
  const auto is_allowed = [](char character) {
    return is_alphanumeric(character) || character == '.' || character == '_' || character == '-';
  };
  return !suffix.empty() && suffix.size() <= max_instance_suffix_size && is_alphanumeric(suffix[0]) &&
         std::ranges::all_of(suffix, is_allowed);
}

bool is_test_or_instance_id(std::string_view id) {
  if (is_test_id(id)) return true;
  for (std::size_t dot_index = id.find('.'); dot_index <= max_test_id_size; dot_index = id.find('.', dot_index + 1)) {
    if (is_test_id(id.substr(0, dot_index)) && is_instance_suffix(id.substr(dot_index + 1))) return true;
  }
  return false;
}

}  // namespace conform
