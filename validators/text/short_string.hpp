#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

// Nearly all compared strings are short names, for which calling memcmp costs more than the comparison itself.
namespace conform {

template <class Word>
Word load_word(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Loads `size` bytes, at most 8, into the low bytes of a word.
[[gnu::always_inline]] inline std::uint64_t load_short_word(const char* bytes, std::size_t size) {
  if (size >= 4)
    return load_word<std::uint32_t>(bytes) | std::uint64_t{load_word<std::uint32_t>(bytes + size - 4)}
                                                 << 8 * (size - 4);
  if (size == 0) return 0;
  const auto load_byte = [&](std::size_t index) {
    return std::uint64_t{static_cast<unsigned char>(bytes[index])} << 8 * index;
  };
  return load_byte(0) | load_byte(size / 2) | load_byte(size - 1);
}

/// A string with at least 8 readable bytes from its start, even if it is shorter, such as any that simdjson has parsed.
struct PaddedString {
  std::string_view text;
};

/// The size of a string, and its first and last 8 bytes.
struct StringEnds {
  std::size_t size;
  std::uint64_t head;
  std::uint64_t tail;

  [[gnu::always_inline]] explicit StringEnds(std::string_view text)
      : size(text.size()),
        head(size < 8 ? load_short_word(std::to_address(text.begin()), size)
                      : load_word<std::uint64_t>(std::to_address(text.begin()))),
        tail(size < 8 ? head : load_word<std::uint64_t>(std::to_address(text.end()) - 8)) {}

  /// Gives the same result without a branch on the size, which is often mispredicted.
  [[gnu::always_inline]] explicit StringEnds(PaddedString padded) : size(padded.text.size()) {
    const std::size_t word_size = std::min<std::size_t>(size, 8);
    const std::uint64_t mask = (std::uint64_t{1} << 4 * word_size << 4 * word_size) - 1;
    head = load_word<std::uint64_t>(std::to_address(padded.text.begin())) & mask;
    tail = load_word<std::uint64_t>(std::to_address(padded.text.end()) - word_size) & mask;
  }

  /// True if `head` and `tail` cover every byte of the string.
  bool is_complete() const { return size <= 16; }
  /// For small hash tables. The high bits are the best distributed.
  std::uint64_t hash() const { return (head * 31 + std::rotl(tail, 29) + size) * 0x9E3779B97F4A7C15; }
  bool operator==(const StringEnds& other) const {
    return ((size ^ other.size) | (head ^ other.head) | (tail ^ other.tail)) == 0;
  }
};

/// Equivalent to `a == b`, but inlined for strings of up to 16 bytes.
[[gnu::always_inline]] inline bool equals_fast(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const StringEnds ends(a);
  return ends.is_complete() ? ends == StringEnds(b) : a == b;
}

}  // namespace conform
