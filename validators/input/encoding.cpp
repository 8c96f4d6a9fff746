#include "validators/input/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <format>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "generated/input_rules.hpp"
#include "validators/input/limits.hpp"
#include "validators/input/position.hpp"
#include "validators/input/utf16.hpp"
#include "validators/support/platform/file_buffer.hpp"

namespace conform {

std::string to_utf8(std::string_view bytes, const char* encoding) {
  // Windows PowerShell writes this encoding by default. The slower general converter describes errors.
  if (std::string_view(encoding) == "UTF-16LE") {
    if (std::optional<std::string> text = convert_utf16le(bytes)) return std::move(*text);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer source_converter(ucnv_open(encoding, &status));
  const icu::LocalUConverterPointer target_converter(ucnv_open("UTF-8", &status));
  // By default, ICU substitutes a replacement character for an invalid sequence.
  ucnv_setToUCallBack(source_converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) throw std::bad_alloc();

  std::string text;
  // Results are almost entirely ASCII, so this capacity is almost always sufficient.
  text.reserve((bytes.size() / ucnv_getMinCharSize(source_converter.getAlias()) / 8 * 9) + FileBuffer::padding);
  std::array<UChar, 1 << 12> pivot{};
  std::array<char, 1 << 16> buffer{};
  UChar* pivot_read = pivot.begin();
  UChar* pivot_written = pivot.begin();
  const char* input_cursor = std::to_address(bytes.begin());
  do {
    status = U_ZERO_ERROR;
    char* end = buffer.begin();
    ucnv_convertEx(target_converter.getAlias(), source_converter.getAlias(), &end, buffer.end(), &input_cursor,
                   std::to_address(bytes.end()), pivot.begin(), &pivot_read, &pivot_written, pivot.end(), /*reset=*/0,
                   /*flush=*/1, &status);
    text.append(buffer.begin(), end);
    if (text.size() > max_file_size)
      throw InputError(rule::limit, "the file exceeds the size limit of 2 GiB after conversion to UTF-8");
  } while (status == U_BUFFER_OVERFLOW_ERROR);
  if (U_SUCCESS(status) != 0) return text;

  icu::UnicodeString(pivot_read, static_cast<int>(pivot_written - pivot_read)).toUTF8String(text);
  // A file that ends inside a character is truncated, which the parser will report.
  if (status == U_TRUNCATED_CHAR_FOUND) return text + "\uFFFD";
  throw InputError(
      rule::text_encoding,
      std::format("the file is not valid {}: it contains {}", encoding,
                  std::string_view(encoding).starts_with("UTF-16") ? "an unpaired surrogate"
                                                                   : "bytes that this encoding does not define"),
      compute_position(text, text.size()));
}

}  // namespace conform
