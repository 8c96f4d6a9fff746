#include "validators/input/text_problems.hpp"

#include <gtest/gtest.h>

#include <optional>

namespace conform {
namespace {

TEST(TextProblems, FindsTheFirstConflictMarker) {
  EXPECT_EQ(find_conflict_marker("<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n"), 0U);
  EXPECT_EQ(find_conflict_marker("{\r\n<<<<<<<\r\n"), 3U);
  EXPECT_EQ(find_conflict_marker("1\n>>>>>>>"), 2U);
}

TEST(TextProblems, IgnoresLinesThatResembleAConflictMarker) {
  EXPECT_EQ(find_conflict_marker("Summary\n=======\n <<<<<<< HEAD\n<<<<<< HEAD\n>>>>>>>text\n\n"), std::nullopt);
}

TEST(TextProblems, DescribesACharacterByCodePointAndName) {
  EXPECT_EQ(describe_character(0x1B), "U+001B (escape)");
  EXPECT_EQ(describe_character(0x1F600), "U+1F600");
}

TEST(TextProblems, ClassifiesInvisibleCharacters) {
  for (const char32_t code_point : {U'\t', U'\u00A0', U'\u200B', U'\uFE0F', U'\uFEFF'})
    EXPECT_TRUE(is_invisible_character(code_point)) << describe_character(code_point);
  for (const char32_t code_point : {U' ', U'a', U'\u00E9'})
    EXPECT_FALSE(is_invisible_character(code_point)) << describe_character(code_point);
}

TEST(TextProblems, RemovesInvisibleCharactersFromShortAsciiText) {
  EXPECT_EQ(remove_invisible_characters("\uFEFFEntra\u00A0ID").value().text, "Entra ID");
  EXPECT_EQ(remove_invisible_characters("High\r\n").value().first_invisible_index, 4U);
  for (const char* text : {"High", " two words ", "Zo\u00EB\u200B", "\u200B"})
    EXPECT_FALSE(remove_invisible_characters(text).has_value()) << text;
}

}  // namespace
}  // namespace conform
