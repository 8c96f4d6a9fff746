#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "validators/text/short_string.hpp"

namespace conform {

/// Bump allocator for the data that records point to. All memory is freed at once, and no destructor runs.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Returns uninitialized storage for `count` values, which the caller must construct.
  template <class T>
  std::span<T> allocate_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (count == 0) return {};
    const std::size_t size = count * sizeof(T);
    if (std::align(alignof(T), size, cursor_, remaining_bytes_) == nullptr) allocate_block(size, alignof(T));
    T* first = static_cast<T*>(cursor_);
    cursor_ = first + count;
    remaining_bytes_ -= size;
    return {first, count};
  }

  template <class T>
  const T* copy_value(const T& value) {
    return std::construct_at(allocate_array<T>(1).data(), value);
  }

  std::string_view copy_string(std::string_view text) {
    const std::span<char> copy = allocate_array<char>(text.size());
    std::ranges::copy(text, copy.begin());
    return {copy.data(), copy.size()};
  }

  /// Like `copy_string`, for a string that many rows repeat. Equal strings usually share one copy, which then stays in
  /// the CPU cache.
  const std::string_view& intern_string(std::string_view text) { return intern_string(text, StringEnds(text)); }
  [[gnu::noinline]] const std::string_view& intern_string(PaddedString padded) {
    return intern_string(padded.text, StringEnds(padded));
  }

  /// Frees the lookup table of `intern_string`. Interned strings stay valid.
  void clear_intern_table() { intern_table_ = std::vector<const InternedString*>(); }

 private:
  static constexpr int intern_table_bits = 9;

  struct InternedString {
    StringEnds ends;
    std::string_view text;
  };

  [[gnu::always_inline]] const std::string_view& intern_string(std::string_view text, const StringEnds& ends) {
    const std::size_t slot = ends.hash() >> (64 - intern_table_bits);
    const InternedString* copy = intern_table_.empty() ? nullptr : intern_table_[slot];
    const bool is_equal = copy != nullptr && copy->ends == ends && (ends.is_complete() || copy->text == text);
    return is_equal ? copy->text : add_interned_string(text, slot);
  }

  [[gnu::noinline]] const std::string_view& add_interned_string(std::string_view text, std::size_t slot) {
    intern_table_.resize(std::size_t{1} << intern_table_bits);
    intern_table_[slot] = copy_value(InternedString{StringEnds(text), copy_string(text)});
    return intern_table_[slot]->text;
  }

  void allocate_block(std::size_t size, std::size_t alignment) {
    constexpr std::size_t max_block_size = 4 << 20;
    // Slow growth limits the unused end of the last block, which a file with many tenants has once per tenant.
    block_size_ = std::min(block_size_ + (block_size_ / 4), max_block_size);
    const std::size_t capacity = std::max(block_size_, size + alignment);
    cursor_ = blocks_.emplace_back(std::make_unique_for_overwrite<ByteArray>(capacity)).get();
    remaining_bytes_ = capacity;
    std::align(alignment, size, cursor_, remaining_bytes_);
  }

  using ByteArray = std::byte[];  // NOLINT(modernize-avoid-c-arrays): a vector would zero-fill it.
  std::vector<std::unique_ptr<ByteArray>> blocks_;
  std::vector<const InternedString*> intern_table_;
  std::size_t block_size_ = 1 << 12;
  void* cursor_ = nullptr;
  std::size_t remaining_bytes_ = 0;
};

}  // namespace conform
