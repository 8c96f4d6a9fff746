#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "validators/text/short_string.hpp"

namespace conform {

/// Hashes only the size and the ends of `key`, which distinguishes member names well enough for a hash table.
[[gnu::always_inline]] inline std::size_t compute_key_hash(const StringEnds& key) { return key.hash() >> 40; }

/// Maps a name to its index in a fixed list. Performance-critical: `find` runs for every member of every row.
class KeyTable {
 public:
  static constexpr std::size_t not_found = SIZE_MAX;

  explicit KeyTable(std::span<const std::string_view> keys = {})
      : keys_(keys.begin(), keys.end()), slots_(std::bit_ceil(4 * keys.size() + 1)), mask_(slots_.size() - 1) {
    ends_.reserve(keys.size());
    for (const std::string_view key : keys) {
      std::size_t slot = compute_key_hash(ends_.emplace_back(key)) & mask_;
      while (slots_[slot] != 0) slot = (slot + 1) & mask_;
      slots_[slot] = static_cast<std::uint32_t>(ends_.size());
    }
  }

  [[gnu::always_inline]] std::size_t find(std::string_view key) const { return find(key, StringEnds(key)); }
  [[gnu::always_inline]] std::size_t find(PaddedString key) const { return find(key.text, StringEnds(key)); }

  /// Faster if `key` is at `expected_index`, which may be any value.
  [[gnu::always_inline]] std::size_t find(PaddedString key, std::size_t expected_index) const {
    const StringEnds ends(key);
    return expected_index < keys_.size() && is_key_at(expected_index, key.text, ends) ? expected_index
                                                                                      : find(key.text, ends);
  }

  std::span<const std::string_view> get_keys() const { return keys_; }

 private:
  [[gnu::always_inline]] bool is_key_at(std::size_t index, std::string_view key, const StringEnds& ends) const {
    return ends_[index] == ends && (ends.is_complete() || keys_[index] == key);
  }

  [[gnu::always_inline]] std::size_t find(std::string_view key, const StringEnds& ends) const {
    for (std::size_t slot = compute_key_hash(ends) & mask_; slots_[slot] != 0; slot = (slot + 1) & mask_) {
      const std::size_t index = slots_[slot] - 1;
      if (is_key_at(index, key, ends)) return index;
    }
    return not_found;
  }

  std::vector<std::string_view> keys_;
  std::vector<StringEnds> ends_;
  std::vector<std::uint32_t> slots_;
  std::size_t mask_;
};

}  // namespace conform
