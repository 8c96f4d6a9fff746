#include "validators/text/collation.hpp"

#include <gtest/gtest.h>

#include <array>
#include <compare>
#include <ranges>
#include <string_view>

#include "validators/text/strings.hpp"

// These depend on the ICU data that cmake/icu_data.cmake keeps.
namespace conform {
namespace {

TEST(Collation, OrdersByLetterThenByAccent) {
  constexpr auto sorted =
      std::to_array<std::string_view>({"_z", "-z", "1", "a", "Ä", "ab", "B", "é", "f", "ω", "я", "日"});
  for (const auto [first, second] : sorted | std::views::pairwise)
    EXPECT_TRUE(std::is_lt(compare_collated(first, second))) << first << ' ' << second;
}

TEST(Collation, IgnoresCaseAndComposition) { EXPECT_TRUE(std::is_eq(compare_collated("\u00C9", "e\u0301"))); }

TEST(Collation, DistinguishesHiraganaFromKatakana) { EXPECT_TRUE(std::is_neq(compare_collated("あ", "ア"))); }

TEST(FoldCase, FoldsLettersOutsideAscii) { EXPECT_EQ(fold_case("ÄΣςЯ\U00010400"), "äσσя\U00010428"); }

}  // namespace
}  // namespace conform
