#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// Scans text in 64-byte blocks with the compiler's portable vector extensions.
namespace conform {

static_assert(std::endian::native == std::endian::little);

class ByteBlock {
 public:
  using ByteVector = std::uint8_t __attribute__((vector_size(16)));
  static constexpr std::size_t size = 64;

  /// Loads the first 64 bytes of `text`, padded with NULs.
  explicit ByteBlock(std::string_view text) {
    if (text.size() >= size) {
      std::memcpy(vectors_.data(), text.data(), size);
    } else {
      vectors_ = {};
      text.copy(reinterpret_cast<char*>(vectors_.data()), size);
    }
  }

  /// Returns a mask with one bit per byte that satisfies `predicate`, which is applied to 16 bytes at a time.
  std::uint64_t compute_match_mask(auto predicate) const {
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t index = 0; index < size / 16; ++index) {
      bits |= pack_bits(std::bit_cast<ByteVector>(predicate(vectors_[index]))) << 16 * index;
    }
    return bits;
  }

  std::size_t count_matches(auto predicate) const {
    // A matching lane has all bits set, which equals -1.
    const auto sums =
        -(predicate(vectors_[0]) + predicate(vectors_[1]) + predicate(vectors_[2]) + predicate(vectors_[3]));
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(sums);
    return (halves[0] + halves[1]) * 0x0101010101010101 >> 56;
  }

 private:
  /// Packs one bit from each byte of `matches`, which is 0 or 255.
  static std::uint64_t pack_bits(ByteVector matches) {
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128(std::bit_cast<char __attribute__((vector_size(16)))>(matches));
#else
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(matches);
    const auto pack_half = [](std::uint64_t bytes) { return (bytes & 0x8040201008040201) * 0x0101010101010101 >> 56; };
    return pack_half(halves[0]) | pack_half(halves[1]) << 8;
#endif
  }

  std::array<ByteVector, size / 16> vectors_;
};

}  // namespace conform
