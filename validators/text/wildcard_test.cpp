#include "validators/text/wildcard.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/testing/generators.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

TEST(Wildcard, MatchesPowerShellLikeOperator) {
  const std::vector<std::pair<const char*, const char*>> matching_cases{
      {"MT.1001", "mt.*"}, {"", "*"},          {"Ärger", "ä?ger"}, {"L2", "l[1-3]"},
      {"a*", "a`*"},       {"abcabd", "*ab?"}, {"a]", "a[]]"},     {"-", "[a-]"}};
  for (const auto& [text, pattern] : matching_cases)
    EXPECT_TRUE(matches_wildcard(text, pattern)) << text << ' ' << pattern;
  const std::vector<std::pair<const char*, const char*>> mismatching_cases{
      {"MT.1001", "MT"}, {"XMT", "MT*"}, {"L4", "l[1-3]"}, {"ab", "a`*"}, {"a", "a?"}, {"é", "??"}};
  for (const auto& [text, pattern] : mismatching_cases)
    EXPECT_FALSE(matches_wildcard(text, pattern)) << text << ' ' << pattern;
}

TEST(Wildcard, IdPatternIsWildcardOnlyWithAsterisk) {
  PatternSet ids(PatternSet::PatternSyntax::Id);
  for (const char* pattern : {"MT.100?", "cis.*.1?", "FAM.1.a*"}) ids.add(pattern);
  EXPECT_FALSE(ids.matches("MT.1001"));
  EXPECT_TRUE(ids.matches("mt.100?"));
  EXPECT_TRUE(ids.matches("CIS.M365.12"));
  EXPECT_TRUE(ids.has_wildcard_with_prefix("fam.1."));
  EXPECT_FALSE(ids.has_wildcard_with_prefix("fam.2."));
  EXPECT_FALSE(ids.has_literal_with_prefix("fam.1."));
}

TEST(Wildcard, PatternSetAgreesWithIndividualPatterns) {
  const std::vector<std::string> patterns{
      "MT.1*", "*.77", "MT.*.x", "*é*", "[a-c]x?", "a`*b*", "??", "[x*", "ORG.?", "*[]]end", "*long.name.of.a.test*",
      "MT.*.y"};
  PatternSet pattern_set;
  for (const std::string& pattern : patterns) pattern_set.add(pattern);
  for (const std::string_view text :
       {"mt.12", "MT.2", "A.77", "A.770", "MT.2.X", "MT.2.z", "CAFÉ", "bxy", "dxy", "a*bc", "axbc", "zz", "z", "",
        "[xyz", "org.1", "a]END", "a.LONG.name.of.a.test.1", "long.name.of.a.tes"}) {
    const auto matches_text = [&](const std::string& pattern) { return matches_wildcard(text, pattern); };
    EXPECT_EQ(pattern_set.matches(text), std::ranges::any_of(patterns, matches_text)) << text;
  }
}

/// Generates the concatenation of up to six `fragments`.
rc::Gen<std::string> generate_concatenation(const std::vector<std::string>& fragments) {
  return rc::gen::map(generate_list(6, generate_choice(fragments)), [](const std::vector<std::string>& pieces) {
    return std::ranges::fold_left(pieces, std::string(), std::plus());
  });
}

RC_GTEST_PROP(Wildcard, PatternSetAgreesWithMatchesWildcard, ()) {
  const auto patterns = *generate_list(4, generate_concatenation({"a", "B", ".", "é", "long.name.of.a.test", "*", "*",
                                                                  "*", "?", "[a-c]", "[", "]", "`"}))
                             .as("patterns");
  const auto texts =
      *generate_list(40, generate_concatenation({"a", "A", "b", ".", "É", "LONG.name.of.a.test", "*", "[", "`"}))
           .as("texts");
  const bool is_id_syntax = *generate_flag().as("PatternSyntax::Id");
  PatternSet pattern_set(is_id_syntax ? PatternSet::PatternSyntax::Id : PatternSet::PatternSyntax::Like);
  for (const std::string& pattern : patterns) pattern_set.add(pattern);
  for (const std::string& text : texts) {
    const auto matches_text = [&](const std::string& pattern) {
      return is_id_syntax && !pattern.contains('*') ? equals_ignore_case(text, pattern)
                                                    : matches_wildcard(text, pattern);
    };
    RC_ASSERT(pattern_set.matches(text) == std::ranges::any_of(patterns, matches_text));
  }
}

}  // namespace
}  // namespace conform::testing
