#include "validators/input/xml_encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "validators/findings/test_id.hpp"

namespace conform {

std::string_view find_declared_encoding(std::string_view text) {
  if (!text.starts_with("<?xml") || text.find_first_of(" \t\r\n") != 5) return {};
  const std::string_view declaration = text.substr(0, text.find('>'));
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return {};
  const std::string_view name = declaration.substr(quote + 1, declaration.find(text[quote], quote + 1) - quote - 1);
  const auto is_name_character = [](char character) {
    return is_ascii_letter(character) || is_ascii_digit(character) || std::string_view("._-").contains(character);
  };
  return std::ranges::all_of(name, is_name_character) ? name : std::string_view();
}

bool is_known_encoding(std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::LocalUConverterPointer(ucnv_open(std::string(encoding).c_str(), &status)).isValid() != 0;
}

bool is_code_page(std::string_view encoding) {
  const std::string name(encoding);
  if (name.empty() || ucnv_compareNames(name.c_str(), "UTF-8") == 0) return false;
  return icu::UnicodeString("<?xml", name.c_str()) == icu::UnicodeString(u"<?xml");
}

std::string get_xml_encoding(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  constexpr std::array wide_prefixes{std::pair("<\0\0\0"sv, "UTF-32LE"), std::pair("\0\0\0<"sv, "UTF-32BE"),
                                     std::pair("<\0"sv, "UTF-16LE"), std::pair("\0<"sv, "UTF-16BE")};
  for (const auto& [prefix, encoding] : wide_prefixes) {
    if (bytes.starts_with(prefix)) return encoding;
  }
  const std::string_view declared = find_declared_encoding(bytes);
  return std::string(is_code_page(declared) ? declared : "UTF-8");
}

}  // namespace conform
