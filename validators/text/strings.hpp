#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "validators/text/short_string.hpp"

// All strings are UTF-8. PowerShell compares case-insensitively, as the *_ignore_case functions do.
namespace conform {

std::string fold_case(std::string_view text);
bool has_same_folded_case(std::string_view a, std::string_view b);
inline bool equals_ignore_case(std::string_view a, std::string_view b) {
  // Most calls search a list of names, whose first characters decide nearly all comparisons.
  const bool starts_differently =
      !a.empty() && !b.empty() && ((a[0] | b[0]) & 0x80) == 0 && (a[0] | 0x20) != (b[0] | 0x20);
  return !starts_differently && has_same_folded_case(a, b);
}
/// Returns the rest of `text` after `prefix`, or std::nullopt if it does not start with `prefix`. Strings that are
/// equal ignoring case can differ in byte length, so `prefix.size()` is not an offset into `text`.
std::optional<std::string_view> strip_prefix_ignore_case(std::string_view text, std::string_view prefix);
bool starts_with_ignore_case(std::string_view text, std::string_view prefix);
std::size_t hash_ignore_case(std::string_view text);

/// Identical in every release and on every platform, for hashes that users store.
std::uint64_t compute_stable_hash(std::string_view text);

template <class Range>
bool contains_ignore_case(const Range& names, std::string_view name) {
  return std::ranges::any_of(names, [&](std::string_view item) { return equals_ignore_case(item, name); });
}

template <class Range, class T>
bool contains(const Range& range, const T& value) {
  if constexpr (std::is_same_v<std::decay_t<decltype(*range.begin())>, std::string_view>) {
    return std::ranges::any_of(range, [&](std::string_view item) { return equals_fast(item, value); });
  } else {
    return std::ranges::contains(range, value);
  }
}

/// Decodes the code point at `offset` and advances `offset` past it. Returns U+FFFD for an invalid sequence.
char32_t decode_code_point(std::string_view text, std::size_t& offset);

/// Removes the leading and trailing white space that .NET's Trim removes.
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join_strings(const std::ranges::input_range auto& strings, std::string_view separator) {
  return strings | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// For the messages that every row can cause. Unlike std::format, it parses no format string.
std::string concatenate(std::initializer_list<std::string_view> parts);

/// Returns "a", "a and b" or "a, b and c".
std::string format_list(std::span<const std::string> items, std::string_view conjunction = "and");
/// Formats the first `max_count` of `items` and the number of the rest: "a, b and 7 more" or, with the `separator` ";
/// ", "a; b; and 7 more". The rest is not evaluated, so `items` can be a transform view of a long range.
std::string format_truncated_list(std::ranges::sized_range auto&& items, std::size_t max_count,
                                  std::optional<std::string_view> separator = std::nullopt) {
  const std::size_t omitted_count = std::max<std::size_t>(std::ranges::size(items), max_count) - max_count;
  auto listed = items | std::views::take(max_count) | std::ranges::to<std::vector<std::string>>();
  if (omitted_count > 0) listed.push_back((separator ? "and " : "") + std::to_string(omitted_count) + " more");
  return separator ? join_strings(listed, *separator) : format_list(listed);
}
/// Returns "1 row" or "2 rows".
std::string format_count(std::size_t count, std::string_view noun);

/// Returns the candidate of which `word` is most likely a typo: it differs in case, or by one edit (more in a long
/// name). Returns std::nullopt if no candidate is that close.
std::optional<std::string_view> find_closest_match(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace conform
