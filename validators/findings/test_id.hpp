#pragma once

#include <string_view>

// The grammar of Maester's test ids.
namespace conform {

constexpr bool is_ascii_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}
constexpr bool is_ascii_digit(char character) { return character >= '0' && character <= '9'; }

/// Whether Maester accepts `id` for a native test, such as MT.1001.
bool is_test_id(std::string_view id);
/// Whether Maester accepts `suffix` after the id of a family and a dot.
bool is_instance_suffix(std::string_view suffix);
/// Whether `id` is a test id, alone or followed by a dot and an instance suffix.
bool is_test_or_instance_id(std::string_view id);

}  // namespace conform
