#include "validators/parsers/html/compressed_result.hpp"

extern "C" {
#include <b64/cdecode.h>
}
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {
namespace {

InputError make_decoding_error(std::string_view problem) {
  return {rule::json_malformed,
          std::format("the compressed data {}; restore the report, or pass the .json file of the run", problem)};
}

std::string decode_base64(std::string_view text) {
  // libb64 skips invalid characters, which a browser rejects.
  const auto is_valid = [](char character) {
    return base64_decode_value(character) >= 0 || std::string_view("= \t\r\n").contains(character);
  };
  if (!std::ranges::all_of(text, is_valid)) throw make_decoding_error("is not Base64");
  std::string bytes(text.size(), '\0');
  base64_decodestate state;
  base64_init_decodestate(&state);
  bytes.resize(base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state));
  return bytes;
}

/// Passes the decompressed content of `gzip` to `consume`, in chunks.
void inflate_gzip(std::string& gzip, const std::function<void(std::string_view)>& consume) {
  constexpr int gzip_window_bits = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(gzip.data()), .avail_in = static_cast<uInt>(gzip.size())};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> stream_guard(&stream, inflateEnd);
  std::array<char, 1 << 16> chunk{};
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    status = inflate(&stream, Z_NO_FLUSH);
    consume({chunk.data(), chunk.size() - stream.avail_out});
  }
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_BUF_ERROR) throw make_decoding_error("is truncated");
  if (status != Z_STREAM_END) throw make_decoding_error("is not valid gzip");
  if (stream.avail_in > 0) throw make_decoding_error("continues after the end of its gzip stream");
}

}  // namespace

std::string decompress_result(std::string_view base64, std::size_t max_size) {
  std::string gzip = decode_base64(base64);
  // A first pass finds the size, because the size that gzip records cannot be trusted.
  std::size_t size = 0;
  inflate_gzip(gzip, [&](std::string_view chunk) {
    size += chunk.size();
    if (size > max_size)
      throw InputError(rule::limit, std::format("the decompressed data exceeds the size limit of {} bytes", max_size));
  });
  std::string text;
  text.reserve(size + FileBuffer::padding);
  inflate_gzip(gzip, [&](std::string_view chunk) { text += chunk; });
  return text;
}

}  // namespace conform
