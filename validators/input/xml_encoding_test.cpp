#include "validators/input/xml_encoding.hpp"

#include <gtest/gtest.h>

#include <format>
#include <tuple>

#include "validators/input/encoding.hpp"

// The executables have only the ICU converters that cmake/icu_data.cmake keeps.
namespace conform {
namespace {

TEST(CodePages, IncludeTheSingleByteOnesOfWindows) {
  for (const int number : {874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258})
    EXPECT_TRUE(is_code_page(std::format("windows-{}", number))) << number;
  for (const int number : {1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 15})
    EXPECT_TRUE(is_code_page(std::format("iso-8859-{}", number))) << number;
  for (const char* name : {"us-ascii", "ibm437", "ibm850", "cp866", "koi8-r", "macintosh"})
    EXPECT_TRUE(is_code_page(name)) << name;
}

TEST(CodePages, DecodeEastAsianText) {
  for (const auto& [name, bytes] :
       {std::tuple("shift_jis", "\x93\xFA"), std::tuple("gb2312", "\xC8\xD5"), std::tuple("gbk", "\xC8\xD5"),
        std::tuple("big5", "\xA4\xE9"), std::tuple("ks_c_5601-1987", "\xEC\xED")}) {
    ASSERT_TRUE(is_code_page(name)) << name;
    EXPECT_EQ(to_utf8(bytes, name), "日") << name;
  }
}

}  // namespace
}  // namespace conform
