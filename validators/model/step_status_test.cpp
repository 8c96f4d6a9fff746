#include "validators/model/step_status.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <format>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace conform::testing {
namespace {

using namespace std::string_view_literals;

StepTest make_entry(Outcome result, std::string_view reason = {}, std::string_view id = "T.1") noexcept {
  return {id, result, reason.empty() ? StringField(Presence::Null) : reason};
}

Measure make_read_measure(bool is_met) { return {.met = is_met, .reason = Presence::Null}; }

std::string format_status(const std::vector<StepTest>& tests, Field<Measure> measure = Presence::Null,
                          Tribool condition = Tribool::True) {
  const auto decision = compute_step_status({.tests = std::span(tests), .measure = measure}, condition);
  return decision ? std::format("{}/{}", get_name(decision->status), decision->reason) : "undetermined";
}

const StepTest passed_entry = make_entry(Outcome::Passed);
const StepTest failed_entry = make_entry(Outcome::Failed);
const StepTest unselected_entry = make_entry(Outcome::NotRun, "Preview");
const StepTest inapplicable_entry = make_entry(Outcome::Skipped, "NotApplicable");

TEST(StepStatus, ConditionsOverrideTests) {
  EXPECT_EQ(format_status({failed_entry}, Presence::Null, Tribool::False), "NotApplicable/ConditionNotMet");
  EXPECT_EQ(format_status({failed_entry}, Presence::Null, Tribool::Unknown), "Unknown/ConditionUnknown");
}

TEST(StepStatus, InapplicableTestsAreNotCounted) {
  EXPECT_EQ(format_status({inapplicable_entry, unselected_entry}), "NotApplicable/TestsNotApplicable");
  EXPECT_EQ(format_status({inapplicable_entry}, Measure{.reason = MeasureCode::MeasureError}),
            "NotApplicable/TestsNotApplicable");
  EXPECT_EQ(format_status({inapplicable_entry}, make_read_measure(true)), "Done/");
  EXPECT_EQ(format_status({inapplicable_entry, passed_entry}), "Done/");
}

TEST(StepStatus, FailureOverridesInconclusiveResults) {
  EXPECT_EQ(format_status({make_entry(Outcome::Investigate), failed_entry}, make_read_measure(true)), "NotDone/");
  EXPECT_EQ(format_status({make_entry(Outcome::Investigate)}, make_read_measure(false)), "NotDone/");
}

TEST(StepStatus, UnknownHasTheReasonOfTheFirstInconclusiveTest) {
  const StepTest error = make_entry(Outcome::Error, "Timeout");
  const Measure unread{.reason = MeasureCode::PermissionNotGranted};
  EXPECT_EQ(format_status({passed_entry, make_entry(Outcome::Investigate), error}), "Unknown/Investigate");
  EXPECT_EQ(format_status({error, make_entry(Outcome::Investigate)}, unread), "Unknown/Timeout");
  EXPECT_EQ(format_status({passed_entry}, unread), "Unknown/PermissionNotGranted");
  EXPECT_EQ(format_status({passed_entry}, Measure{.reason = MeasureCode::MeasureOff}), "Done/");
}

TEST(StepStatus, NotCheckedNamesWhatIsMissing) {
  EXPECT_EQ(format_status({unselected_entry}, Measure{.reason = MeasureCode::NotRead}), "NotChecked/NotSelected");
  EXPECT_EQ(format_status({}, Measure{.reason = MeasureCode::MeasureOff}), "NotChecked/MeasureOff");
  EXPECT_EQ(format_status({}), "NotChecked/NoCheck");
}

TEST(StepStatus, InvalidInputLeavesItUndetermined) {
  EXPECT_EQ(format_status({{"T.1"sv, Presence::Invalid, Presence::Null}}), "undetermined");
  EXPECT_EQ(format_status({passed_entry}, Measure{.met = Presence::Invalid, .reason = Presence::Null}), "undetermined");
}

TEST(StepTests, AreDistinctAndSortedByNumber) {
  std::vector<StepTest> tests;
  for (const char* id : {"MT.10", "mt.9", "MT.9", "CIS.1.10", "CIS.1.2", "MT.11"})
    tests.push_back(make_entry(Outcome::Passed, {}, id));
  normalize_step_tests(tests);
  std::string ids;
  for (const StepTest& test : tests) ids += std::format("{} ", *test.id);
  EXPECT_EQ(ids, "CIS.1.2 CIS.1.10 mt.9 MT.10 MT.11 ");
}

TEST(StepConditions, FollowTheTenantContext) {
  using enum Tribool;
  const std::array plans{"A"sv, "B"sv};
  Licenses licenses{true, StringSpan(plans), StringSpan(), StringSpan()};
  const auto evaluate = [&](const std::vector<std::string_view>& conditions, Field<bool> hybrid_identity) {
    return get_possible_conditions(StringSpan(conditions), hybrid_identity, licenses);
  };
  EXPECT_EQ(evaluate({}, Presence::Null), std::vector{True});
  EXPECT_EQ(evaluate({"hybrid-identity", "license:A&B"}, true), std::vector{True});
  EXPECT_EQ(evaluate({"hybrid-identity", "license:A"}, Presence::Null), std::vector{Unknown});
  EXPECT_EQ(evaluate({"hybrid-identity", "license:A&C"}, Presence::Null), std::vector{False});
  licenses.plan_ids = StringSpan(plans);
  EXPECT_EQ(evaluate({"license:C"}, true), (std::vector{False, True}));
  licenses.known = false;
  EXPECT_EQ(evaluate({"license:A"}, true), std::vector{Unknown});
}

TEST(StepMeasure, ShareIsRoundedDown) {
  EXPECT_TRUE(compute_share(949, 1000).equals(94));
  EXPECT_FALSE(is_measure_met(949, 1000, 95));
  EXPECT_TRUE(is_measure_met(19, 20, 95));
  EXPECT_TRUE(compute_share(0, 0).is_null());
  EXPECT_FALSE(is_measure_met(0, 0, 1));
  constexpr std::int64_t maximum = std::numeric_limits<std::int64_t>::max();
  EXPECT_TRUE(compute_share(maximum - 1, maximum).equals(99));
}

TEST(StepEarlier, CombinesLastKnownResultsAndTakesTheNewestFile) {
  const std::array last_known{
      LastKnownResult{make_entry(Outcome::Failed, {}, "t.1"), Instant{ticks_per_second}, "old.json"sv},
      LastKnownResult{make_entry(Outcome::Passed, {}, "T.2"), Instant{2 * ticks_per_second}, "new.json"sv}};
  const std::array tests{unselected_entry, make_entry(Outcome::NotRun, "Preview", "T.2")};
  Step step{.status = StepStatus::NotChecked, .tests = std::span<const StepTest>(tests)};
  const Field<EarlierStatus> earlier = compute_earlier(step, index_last_known(last_known)).value();
  EXPECT_TRUE(earlier->status.equals(StepStatus::NotDone));
  EXPECT_EQ(*earlier->file, "new.json");
  EXPECT_TRUE(compute_earlier(step, {}).value().is_null());
  step.status = StepStatus::Unknown;
  EXPECT_TRUE(compute_earlier(step, index_last_known(last_known)).value().is_null());
}

}  // namespace
}  // namespace conform::testing
