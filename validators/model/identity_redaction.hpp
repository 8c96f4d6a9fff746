#pragma once

#include <cstddef>
#include <string_view>

// Invoke-Maester -RedactUserIdentity AllOutputs replaces each user's id and names with a token, in every string value
// but in no key, after the rows and steps were sorted. It also replaces any other word that equals a user's name.
namespace conform {

/// A token is "object-" and 16 hexadecimal digits.
inline constexpr std::size_t identity_token_size = 23;

constexpr bool has_identity_token(std::string_view text) {
  constexpr std::string_view prefix = "object-";
  if (text.size() < identity_token_size) return false;
  // The search is for the least common letter of the prefix.
  constexpr std::size_t anchor_index = prefix.find('j');
  for (std::size_t anchor = text.find('j', anchor_index); anchor != std::string_view::npos;
       anchor = text.find('j', anchor + 1)) {
    const std::string_view token = text.substr(anchor - anchor_index, identity_token_size);
    if (token.size() == identity_token_size && token.starts_with(prefix) &&
        token.find_first_not_of("0123456789abcdef", prefix.size()) == std::string_view::npos)
      return true;
  }
  return false;
}

}  // namespace conform
