#include <gtest/gtest.h>
#include <cstddef>
#include <ranges>
#include <string>
#include <vector>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

TEST(TruncatedList, CountsTheItemsAboveTheMaximum) {
  const std::vector<std::string> items{"a", "b", "c"};
  EXPECT_EQ(format_truncated_list(items, 3), "a, b and c");
  EXPECT_EQ(format_truncated_list(items, 2), "a, b and 1 more");
  EXPECT_EQ(format_truncated_list(items, 3, "; "), "a; b; c");
  EXPECT_EQ(format_truncated_list(items, 1, "; "), "a; and 2 more");
  EXPECT_EQ(format_truncated_list(std::vector<std::string>(), 3), "");
}

TEST(TruncatedList, FormatsOnlyTheListedItems) {
  std::size_t call_count = 0;
  const auto format_number = [&](int number) {
    ++call_count;
    return std::to_string(number);
  };
  EXPECT_EQ(format_truncated_list(std::views::iota(0, 1000) | std::views::transform(format_number), 2),
            "0, 1 and 998 more");
  EXPECT_EQ(call_count, 2);
}

}  // namespace
}  // namespace conform
