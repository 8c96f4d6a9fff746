#include <gtest/gtest.h>

#include <optional>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

TEST(StripPrefix, IgnoresCase) {
  EXPECT_EQ(strip_prefix_ignore_case("MT.1.a", "MT.1"), ".a");
  EXPECT_EQ(strip_prefix_ignore_case("MT.1.a", "mt.1"), ".a");
  EXPECT_EQ(strip_prefix_ignore_case("MT.1.a", "mt.2"), std::nullopt);
  EXPECT_EQ(strip_prefix_ignore_case("MT", "mt.1"), std::nullopt);
}

TEST(StripPrefix, HandlesCasesOfDifferentByteLength) {
  EXPECT_EQ(strip_prefix_ignore_case("MT.ß", "MT.ẞ"), "");
  EXPECT_EQ(strip_prefix_ignore_case("MT.ß.a", "MT.ẞ"), ".a");
  EXPECT_EQ(strip_prefix_ignore_case("MT.ẞ.a", "MT.ß"), ".a");
  EXPECT_TRUE(starts_with_ignore_case("MT.ẞ.a", "mt.ß"));
}

}  // namespace
}  // namespace conform
