#include "validators/model/invocation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "validators/testing/generators.hpp"

namespace conform::testing {
namespace {

TEST(Invocation, ParsesAndFormatsInvokeCommand) {
  const auto command = parse_invocation(
      "Invoke-Maester -Config System.Collections.Hashtable -TestId @('A.1', 'B -DryRun') -Path './a -Tag b' "
      "-IncludePreview");
  ASSERT_TRUE(command);
  EXPECT_EQ(command->selectors(SelectorName::TestId), (std::vector<std::string>{"A.1", "B -DryRun"}));
  EXPECT_TRUE(command->selectors(SelectorName::Tag).empty());
  EXPECT_TRUE(command->include_preview);
  EXPECT_FALSE(command->dry_run);
  EXPECT_EQ(format_invocation(*command), "Invoke-Maester -TestId @('A.1', 'B -DryRun') -IncludePreview");
}

TEST(Invocation, RejectsMalformedOrAmbiguousCommands) {
  for (const char* text :
       {"", "maester", "Invoke-Maester -Path 'Bob's tests'", "Invoke-Maester -TestId System.String[]",
        "Invoke-Maester -DryRun:$false", "Invoke-Maester -DryRun False", "Invoke-Maester -Tag @('a'"}) {
    EXPECT_FALSE(parse_invocation(text)) << text;
  }
}

RC_GTEST_PROP(Invocation, RoundTrips, ()) {
  // Maester does not escape quotation marks, so the values have every other part of the syntax.
  const auto fragment = generate_choice<std::string>({"a", " ", "-", " -DryRun", ", ", "@(", ")", ":", "*", "\"", "é"});
  const auto value =
      rc::gen::map(rc::gen::nonEmpty(generate_list(4, fragment)), [](const std::vector<std::string>& pieces) {
        return std::ranges::fold_left(pieces, std::string(), std::plus());
      });
  Invocation invocation{.include_preview = *generate_flag().as("-IncludePreview"),
                        .include_long_running = *generate_flag().as("-IncludeLongRunning"),
                        .skip_built_in = *generate_flag().as("-SkipBuiltIn"),
                        .dry_run = *generate_flag().as("-DryRun"),
                        .include_prerequisites = *generate_flag().as("-IncludePrerequisites")};
  for (const SelectorName name : get_enum_values<SelectorName>())
    invocation.selectors(name) = *generate_list(2, value).as('-' + std::string(get_name(name)));
  RC_ASSERT(parse_invocation(format_invocation(invocation)) == invocation);
}

}  // namespace
}  // namespace conform::testing
