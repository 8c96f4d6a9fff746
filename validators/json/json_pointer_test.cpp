#include "validators/json/json_pointer.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace conform::testing {
namespace {

TEST(Pointer, EscapesAndParsesSegments) {
  EXPECT_EQ(to_pointer_segment("a/b~c"), "/a~1b~0c");
  EXPECT_EQ(split_pointer("/a~1b~0c//3"), (std::vector<std::string>{"a/b~c", "", "3"}));
  EXPECT_EQ(to_dotted_path("/Tests/3/Tag"), "Tests[3].Tag");
  EXPECT_EQ(parse_item_pointer("/Tests/31/Tag", "/Tests")->index, 31);
  EXPECT_EQ(parse_item_pointer("/Tests/31/Tag", "/Tests")->suffix, "/Tag");
  for (const char* pointer :
       {"/Tests", "/Tests/", "/Tests/3x", "/Tests2/3", "/Tests/-1", "/Tests/99999999999999999999"})
    EXPECT_FALSE(parse_item_pointer(pointer, "/Tests")) << pointer;
}

}  // namespace
}  // namespace conform::testing
