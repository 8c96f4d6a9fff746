#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "validators/reference/simulated_result.hpp"
#include "validators/rules/cross_file/cross_run_checks.hpp"

namespace conform::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The current run excludes T.2, the test of a prerequisite, which passed in the earlier run.
class LastKnownAgainstPrevious : public ::testing::Test {
 protected:
  LastKnownAgainstPrevious() {
    Scenario scenario = earlier;
    scenario.has_previous = true;
    scenario.command.selectors(SelectorName::ExcludeTestId) = {"T.2"};
    current = nlohmann::json::parse(serialize_result(scenario));
    earlier.executed_at.ticks_since_epoch -= ticks_per_second * 24 * 3600;
  }

  /// Returns the pointers of the findings, except for those on Results and History.
  std::vector<std::string> find_pointers() const {
    Findings findings;
    check_previous(load_result(Source::from_bytes("current", current.dump())),
                   load_result(Source::from_bytes("earlier", serialize_result(earlier))), findings);
    std::vector<std::string> pointers;
    for (const Finding& finding : findings.get_items()) {
      if (!finding.pointer.contains("/Results") && !finding.pointer.contains("/History"))
        pointers.push_back(finding.pointer);
    }
    return pointers;
  }

  nlohmann::json& get_entry() { return current["Previous"]["LastKnown"]["T.2"]; }

  Scenario earlier{.tests = {{.id = "T.1", .steps = {"entra.a"}}, {.id = "T.2", .steps = {"entra.b"}}},
                   .steps = {{.id = "entra.a", .required = {"entra.b"}}, {.id = "entra.b"}},
                   .version = SchemaVersion::V2_2};
  nlohmann::json current;
};

TEST_F(LastKnownAgainstPrevious, EntryMustHaveTheOutcomeOfTheEarlierRow) {
  EXPECT_THAT(find_pointers(), IsEmpty());
  earlier.tests[1].behavior = TestBehavior::Throws;
  EXPECT_THAT(find_pointers(), ElementsAre("/Previous/LastKnown/T.2/Result"));
  get_entry().update({{"Result", "Error"}, {"ReasonCode", "Timeout"}});
  EXPECT_THAT(find_pointers(), ElementsAre("/Previous/LastKnown/T.2/ReasonCode"));
}

TEST_F(LastKnownAgainstPrevious, EntryIsFromAnOlderRunExactlyIfTheEarlierRunDidNotRunTheTest) {
  const nlohmann::json time = get_entry()["ExecutedAt"];
  get_entry()["ExecutedAt"] = "2020-01-01T00:00:00Z";
  EXPECT_THAT(find_pointers(), ElementsAre("/Previous/LastKnown/T.2/ExecutedAt"));
  earlier.tests[1].lifecycle = Lifecycle::Preview;
  EXPECT_THAT(find_pointers(), IsEmpty());
  get_entry()["ExecutedAt"] = time;
  EXPECT_THAT(find_pointers(), ElementsAre("/Previous/LastKnown/T.2/ExecutedAt"));
}

TEST_F(LastKnownAgainstPrevious, TestThatRanEarlierMustHaveAnEntry) {
  current["Previous"]["LastKnown"].clear();
  EXPECT_THAT(find_pointers(), ElementsAre("/Previous/LastKnown"));
  earlier.tests[1].lifecycle = Lifecycle::Preview;
  EXPECT_THAT(find_pointers(), IsEmpty());
}

}  // namespace
}  // namespace conform::testing
