#include "validators/text/strings.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace conform::testing {
namespace {

TEST(Text, IgnoresCaseOfNonAsciiCharacters) {
  EXPECT_TRUE(equals_ignore_case("Übersicht der Gäste", "üBERSICHT DER GÄSTE"));
  EXPECT_EQ(hash_ignore_case("Übersicht der Gäste"), hash_ignore_case("üBERSICHT DER GÄSTE"));
  EXPECT_FALSE(equals_ignore_case("Gäste", "Gaste"));
  EXPECT_FALSE(equals_ignore_case("a[", "a{"));
  EXPECT_EQ(trim("\xC2\xA0 a b\t"), "a b");
}

TEST(Text, StringsDifferingInOneBitHaveDistinctHashes) {
  for (const auto& characters : {std::array{"[", "{"}, {"^", "~"}, {"一", "丠"}}) {
    std::set<std::size_t> hashes;
    for (unsigned bits = 0; bits < 4096; ++bits) {
      std::string text;
      for (unsigned bit = 0; bit < 12; ++bit) text += characters[bits >> bit & 1];
      hashes.insert(hash_ignore_case(text));
    }
    EXPECT_EQ(hashes.size(), 4096) << characters[0];
  }
}

TEST(Text, ComparesEveryByteAtEveryLength) {
  for (std::size_t size = 1; size < 20; ++size) {
    for (std::size_t index = 0; index < size; ++index) {
      const std::string text(size, 'a');
      std::string mixed_case = text;
      mixed_case[index] = 'A';
      EXPECT_TRUE(equals_fast(text, std::string(text)));
      EXPECT_FALSE(equals_fast(text, mixed_case));
      EXPECT_EQ(fold_case(mixed_case), text);
      EXPECT_EQ(hash_ignore_case(mixed_case), hash_ignore_case(text));
    }
  }
  EXPECT_EQ(fold_case("@AZ[`az{ÉCOLE ẞ"), "@az[`az{école ß");
}

TEST(Text, PaddingDoesNotAffectStringEnds) {
  const std::string text = "abcdefghijklmnopqrstuvwxyz";
  for (std::size_t size = 0; size < 20; ++size) {
    const std::string_view prefix = std::string_view(text).substr(0, size);
    EXPECT_EQ(StringEnds(PaddedString{prefix}), StringEnds(std::string(prefix))) << size;
  }
}

}  // namespace
}  // namespace conform::testing
