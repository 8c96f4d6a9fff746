#include "validators/input/utf16.hpp"

#include <gtest/gtest.h>
#include <unicode/unistr.h>

#include <cstddef>
#include <optional>
#include <string>

namespace conform::testing {
namespace {

std::optional<std::string> convert_units(const std::u16string& units) {
  return convert_utf16le({reinterpret_cast<const char*>(units.data()), 2 * units.size()});
}

TEST(Utf16, ConvertsEachCharacterAtEachOffset) {
  for (const std::u16string character : {u"\u007F", u"\u0080", u"\u07FF", u"\u0800", u"\uFFFF", u"\U0001F600"}) {
    for (std::size_t offset = 0; offset < 1100; ++offset) {
      const std::u16string units = std::u16string(offset, u'a') + character + (offset % 2 == 0 ? u"z" : u"");
      std::string expected;
      icu::UnicodeString(units.data(), static_cast<int>(units.size())).toUTF8String(expected);
      ASSERT_EQ(convert_units(units), expected) << offset;
    }
  }
  EXPECT_EQ(convert_units(u""), "");
}

TEST(Utf16, RejectsUnpairedSurrogateAtEachOffset) {
  for (const char16_t surrogate : {char16_t{0xD83D}, char16_t{0xDE00}}) {
    for (std::size_t offset = 0; offset < 1100; ++offset) {
      std::u16string units(1100, u'a');
      units[offset] = surrogate;
      ASSERT_EQ(convert_units(units), std::nullopt) << offset;
    }
  }
}

}  // namespace
}  // namespace conform::testing
