#include "validators/text/strings.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <format>
#include <functional>
#include <utility>

namespace conform {
namespace {

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
char to_lower_ascii(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte; }

/// Hashes `text` in 8-byte words, applying `transform` to each word first.
[[gnu::always_inline]] inline std::uint64_t hash_words(std::string_view text, auto transform) {
  std::uint64_t hash = text.size();
  const auto mix_word = [&](std::uint64_t word) {
    hash = (hash ^ transform(word)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  for (; text.size() > 8; text.remove_prefix(8)) mix_word(load_word<std::uint64_t>(&text.front()));
  mix_word(load_short_word(text.data(), text.size()));
  return hash * 0x9E3779B97F4A7C15 >> 16;
}

constexpr std::uint64_t high_bits = 0x8080808080808080;

/// Converts 8 ASCII characters to lowercase at once.
std::uint64_t to_lower_ascii_word(std::uint64_t word) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::uint64_t uppercase_bits = (word + ones * (0x80 - 'A')) & ~(word + ones * (0x7F - 'Z')) & high_bits;
  return word | uppercase_bits >> 2;
}

/// Returns an approximate bit set of the characters in `text`. One edit sets at most one more bit.
std::uint64_t compute_character_mask(std::string_view text) {
  std::uint64_t mask = 0;
  for (const char byte : text) mask |= std::uint64_t{1} << (byte & 63);
  return mask;
}

/// Counts insertions, deletions, substitutions and adjacent transpositions (optimal string alignment distance).
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> distances((a.size() + 1) * width);
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& cell = distances[i * width + j];
      if (i == 0 || j == 0) {
        cell = i + j;
        continue;
      }
      cell = std::min({distances[(i - 1) * width + j] + 1, distances[i * width + j - 1] + 1,
                       distances[(i - 1) * width + j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cell = std::min(cell, distances[(i - 2) * width + j - 2] + 1);
      }
    }
  }
  return distances.back();
}

}  // namespace

char32_t decode_code_point(std::string_view text, std::size_t& offset) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code_point = 0;
  U8_NEXT_OR_FFFD(bytes, offset, text.size(), code_point);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  return static_cast<char32_t>(code_point);
}

std::string fold_case(std::string_view text) {
  std::string folded(text);
  std::size_t offset = 0;
  for (; offset + 8 <= text.size() && (load_word<std::uint64_t>(&text[offset]) & high_bits) == 0; offset += 8) {
    const std::uint64_t word = to_lower_ascii_word(load_word<std::uint64_t>(&text[offset]));
    std::memcpy(&folded[offset], &word, sizeof word);
  }
  for (; offset < text.size() && is_ascii(text[offset]); ++offset) folded[offset] = to_lower_ascii(text[offset]);
  // Folding a non-ASCII character may change its byte length, so the remainder is appended.
  folded.erase(offset);
  while (offset < text.size()) {
    if (is_ascii(text[offset])) {
      folded += to_lower_ascii(text[offset++]);
      continue;
    }
    const UChar32 code_point = u_foldCase(static_cast<UChar32>(decode_code_point(text, offset)), U_FOLD_CASE_DEFAULT);
    std::size_t end = folded.size();
    folded.resize(end + U8_LENGTH(code_point));
    U8_APPEND_UNSAFE(folded, end, code_point);
  }
  return folded;
}

bool has_same_folded_case(std::string_view a, std::string_view b) {
  if (equals_fast(a, b)) return true;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (!is_ascii(a[i]) || !is_ascii(b[i])) return fold_case(a) == fold_case(b);
    if (to_lower_ascii(a[i]) != to_lower_ascii(b[i])) return false;
  }
  return a.size() == b.size();
}

std::optional<std::string_view> strip_prefix_ignore_case(std::string_view text, std::string_view prefix) {
  if (text.starts_with(prefix)) return text.substr(prefix.size());
  // Simple case folding maps each code point to one code point.
  std::size_t text_offset = 0;
  for (std::size_t prefix_offset = 0; prefix_offset < prefix.size() && text_offset < text.size();) {
    decode_code_point(prefix, prefix_offset);
    decode_code_point(text, text_offset);
  }
  if (!equals_ignore_case(text.substr(0, text_offset), prefix)) return std::nullopt;
  return text.substr(text_offset);
}

bool starts_with_ignore_case(std::string_view text, std::string_view prefix) {
  return strip_prefix_ignore_case(text, prefix).has_value();
}

std::size_t hash_ignore_case(std::string_view text) {
  std::uint64_t combined_bits = 0;
  const std::uint64_t hash = hash_words(text, [&](std::uint64_t word) {
    combined_bits |= word;
    return to_lower_ascii_word(word);
  });
  // Collisions must be rare: tsl::robin_map doubles its capacity when a probe sequence gets long.
  return (combined_bits & high_bits) == 0 ? hash : hash_words(fold_case(text), std::identity());
}

std::uint64_t compute_stable_hash(std::string_view text) {
  // FNV-1a.
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

std::string_view trim(std::string_view text) {
  const auto is_visible = [](char byte) { return byte > ' ' && is_ascii(byte); };
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  std::size_t begin = text.size();
  std::size_t end = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    if (u_isUWhiteSpace(static_cast<UChar32>(decode_code_point(text, offset))) != 0) continue;
    begin = std::min(begin, start);
    end = offset;
  }
  return begin < end ? text.substr(begin, end - begin) : std::string_view();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string concatenate(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string text;
  text.resize_and_overwrite(size, [&](char* output, std::size_t) {
    for (const std::string_view part : parts) output = std::ranges::copy(part, output).out;
    return size;
  });
  return text;
}

std::string format_list(std::span<const std::string> items, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? std::format(" {} ", conjunction) : ", ";
    text += items[i];
  }
  return text;
}

std::string format_count(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string_view> find_closest_match(std::string_view word,
                                                   std::span<const std::string_view> candidates) {
  std::optional<std::string_view> best_match;
  std::size_t best_distance = word.size();
  const std::string folded = fold_case(word);
  const std::uint64_t word_mask = compute_character_mask(folded);
  for (const std::string_view candidate : candidates) {
    const std::size_t max_distance = candidate.size() < 3 ? 0 : 1 + candidate.size() / 12;
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) > max_distance) continue;
    const std::string folded_candidate = fold_case(candidate);
    if (std::cmp_greater(std::popcount(compute_character_mask(folded_candidate) & ~word_mask), max_distance)) continue;
    const std::size_t distance = compute_edit_distance(folded, folded_candidate);
    if (distance <= max_distance && distance < best_distance) {
      best_match = candidate;
      best_distance = distance;
    }
  }
  return best_match;
}

}  // namespace conform
