#include <array>
#include <cstddef>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "properties/generators/mutation.hpp"
#include "properties/generators/scenarios.hpp"

// Published results have up to 284 rows, a Name of 197 characters and a text of 52,142 characters.
namespace conform {
namespace {

constexpr std::size_t long_list_size = 300;
constexpr std::size_t long_title_size = 1'200;
constexpr std::size_t long_text_size = 110'000;

/// Returns one line of at least `size` characters in which no word repeats, so a truncated copy is never equal to a
/// part of it.
std::string make_long_text(std::size_t size) {
  std::string text = "Entry";
  for (std::size_t i = 0; text.size() < size; ++i) text += std::format(" {}", i);
  return text;
}

Strings make_long_list(std::string_view prefix) {
  Strings values;
  for (std::size_t i = 0; i < long_list_size; ++i) values.push_back(std::format("{}{}", prefix, i));
  return values;
}

/// Returns an Id of the maximum length, 64, that ends in `last_character`.
std::string make_long_id(char last_character) { return "ORG." + std::string(59, 'x') + last_character; }

Scenario make_run_with_long_values() {
  Scenario run = make_base_scenario();
  for (const TestBehavior behavior : {TestBehavior::Fails, TestBehavior::Skips, TestBehavior::LoadsForeignModule}) {
    run.tests.push_back({.id = make_long_id(static_cast<char>('1' + run.tests.size())),
                         .title = make_long_text(long_title_size),
                         .behavior = behavior,
                         .reason_suffix = make_long_text(long_text_size),
                         // About 110,000 characters.
                         .sentence_count = behavior == TestBehavior::Fails ? 1'300 : 1});
  }
  run.tests.push_back(
      {.id = "ORG.1", .title = "A check", .tags = make_long_list("Tag"), .diagnostics = make_long_list("WARNING: ")});
  TestSpec& family = run.tests.emplace_back(TestSpec{.id = "ORG.2", .title = "A family", .is_family = true});
  // 128 characters is the maximum length of a suffix.
  for (const char last_character : {'a', 'b'}) family.instances.push_back({std::string(127, 'y') + last_character});
  for (const std::string& suffix : make_long_list("i")) family.instances.push_back({suffix});
  return run;
}

Scenario make_run_with_many_tests() {
  constexpr std::array behaviors{
      TestBehavior::Passes, TestBehavior::Fails,  TestBehavior::Passes,           TestBehavior::Skips,
      TestBehavior::Throws, TestBehavior::Passes, TestBehavior::InvestigatesFalse};
  Scenario run = make_base_scenario();
  for (std::size_t i = 0; i < 1'100; ++i) {
    // Each custom product is a Block, and a suite in the XML.
    run.tests.push_back({.id = std::format("ORG.{}", i + 1),
                         .title = "A check",
                         .product = std::format("product-{}", i % 130),
                         .behavior = behaviors[i % behaviors.size()],
                         .duration_ms = static_cast<int>(i)});
  }
  return run;
}

/// Only the last element of each long list decides the row of a test.
Scenario make_plan_with_long_lists() {
  Scenario plan = make_base_scenario();
  SelectorMap<Strings>& selectors = plan.config.selectors;
  selectors(SelectorName::Tag) = make_long_list("Included");
  selectors(SelectorName::ExcludeTag) = make_long_list("Excluded");
  selectors(SelectorName::ExcludeTestId) = {make_long_id('1')};
  plan.context.licenses = make_long_list("OWNED_");
  const std::string included_tag = selectors(SelectorName::Tag).back();
  const auto add_test = [&](const std::string& id) -> TestSpec& {
    return plan.tests.emplace_back(
        TestSpec{.id = id, .title = make_long_text(long_title_size), .tags = {included_tag}});
  };
  add_test(make_long_id('1'));
  add_test(make_long_id('2'));
  add_test("ORG.1").tags = make_long_list("Other");
  add_test("ORG.2").tags = make_long_list("Other");
  plan.tests.back().tags.push_back(included_tag);
  add_test("ORG.3").tags.append_range(make_long_list("Other"));
  plan.tests.back().tags.push_back(selectors(SelectorName::ExcludeTag).back());
  add_test("ORG.4").licenses = make_long_list("MISSING_");
  add_test("ORG.5").licenses = make_long_list("MISSING_");
  plan.tests.back().licenses.push_back(plan.context.licenses->back());
  return plan;
}

Scenario make_plan_with_many_tests() {
  Scenario plan = make_base_scenario();
  SelectorMap<Strings>& selectors = plan.config.selectors;
  for (std::size_t i = 0; i < 1'000; ++i) {
    const TestSpec& test = plan.tests.emplace_back(TestSpec{std::format("ORG.{}", i + 1), "A check"});
    if (i % 4 != 0) selectors(SelectorName::TestId).push_back(test.id);
    if (i % 4 == 1) selectors(SelectorName::ExcludeTestId).push_back(test.id);
    if (i % 4 == 2) plan.config.settings.push_back({.id = test.id, .enabled = false});
  }
  return plan;
}

}  // namespace

std::vector<Scenario> make_large_runs() { return {make_run_with_long_values(), make_run_with_many_tests()}; }

std::vector<Scenario> make_large_plans() { return {make_plan_with_long_lists(), make_plan_with_many_tests()}; }

}  // namespace conform
