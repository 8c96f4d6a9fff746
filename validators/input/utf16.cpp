#include "validators/input/utf16.hpp"

#include <unicode/ustring.h>
#include <unicode/utf16.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "validators/input/limits.hpp"
#include "validators/support/parallel.hpp"
#include "validators/support/platform/file_buffer.hpp"

// The compiler vectorizes the loops over code units, which are then several times as fast as u_strToUTF8.
namespace conform {
namespace {

/// In code units. Nearly all chunks of this size in a result are ASCII.
constexpr std::size_t chunk_size = 512;
constexpr std::size_t chunks_per_task = 512;

/// A surrogate pair belongs to the chunk of its first unit.
std::u16string_view get_chunk(std::u16string_view units, std::size_t index) {
  const auto find_boundary = [&](std::size_t offset) {
    return offset >= units.size() ? units.size() : offset + (offset > 0 && U16_IS_TRAIL(units[offset]) ? 1 : 0);
  };
  const std::size_t begin = find_boundary(index * chunk_size);
  return units.substr(begin, find_boundary((index + 1) * chunk_size) - begin);
}

std::size_t compute_utf8_size(std::u16string_view chunk) {
  std::uint16_t extra_size = 0;
  for (const char16_t unit : chunk)
    extra_size += static_cast<std::uint16_t>(int{unit > 0x7F} + int{unit > 0x7FF} - int{(unit & 0xF800) == 0xD800});
  return chunk.size() + extra_size;
}

/// Returns false unless `chunk` is valid and has `expected_size` bytes in UTF-8.
[[gnu::noinline]] bool convert_chunk(std::u16string_view chunk, char* __restrict output, std::size_t expected_size) {
  if (expected_size == chunk.size()) {
    for (const char16_t unit : chunk) *output++ = static_cast<char>(unit);
    return true;
  }
  std::int32_t size = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8(output, static_cast<std::int32_t>(expected_size), &size, chunk.data(),
              static_cast<std::int32_t>(chunk.size()), &status);
  return U_SUCCESS(status) != 0 && std::cmp_equal(size, expected_size);
}

}  // namespace

std::optional<std::string> convert_utf16le(std::string_view bytes) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const std::u16string_view units(reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / 2);
  const std::size_t chunk_count = (units.size() + chunk_size - 1) / chunk_size;
  std::vector<std::size_t> offsets(chunk_count + 1);
  parallel_for_batches(chunk_count, chunks_per_task, [&](IndexRange batch) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) offsets[i + 1] = compute_utf8_size(get_chunk(units, i));
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  if (offsets.back() > max_file_size) return std::nullopt;

  std::string text;
  text.reserve(offsets.back() + FileBuffer::padding);
  text.resize_and_overwrite(offsets.back(), [&](char*, std::size_t) { return offsets.back(); });
  std::atomic<bool> has_failed = false;
  parallel_for_batches(chunk_count, chunks_per_task, [&](IndexRange batch) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) {
      if (!convert_chunk(get_chunk(units, i), &text[offsets[i]], offsets[i + 1] - offsets[i])) has_failed = true;
    }
  });
  return has_failed ? std::nullopt : std::optional(std::move(text));
}

}  // namespace conform
