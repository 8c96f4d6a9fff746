#include "validators/model/step_graph.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <deque>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/support/enum.hpp"
#include "validators/text/strings.hpp"

namespace conform::testing {
namespace {

using enum StepStatus;

/// Lists of Ids are written as one string, separated by spaces.
class StepRelations : public ::testing::Test {
 protected:
  StringListField make_ids(std::string_view ids) {
    return ids.empty() ? StringSpan() : StringSpan(lists_.emplace_back(split(ids, ' ')));
  }

  Step& add_step(std::string_view id, StepStatus status, std::string_view required = {}) {
    return steps_.emplace_back(Step{.id = id,
                                    .status = status,
                                    .readiness = Readiness::Ready,
                                    .required = make_ids(required),
                                    .required_one_of = std::span<const StringListField>(),
                                    .recommended_first = StringSpan(),
                                    .conflicts = StringSpan()});
  }

  void add_step_of_each_status() {
    for (const StepStatus status : get_enum_values<StepStatus>()) add_step(get_name(status), status);
  }

  std::string format_obstacles(std::string_view required, std::string_view one_of, std::string_view conflicts) {
    const std::array groups{make_ids(one_of)};
    const Step step{.required = make_ids(required),
                    .required_one_of = std::span<const StringListField>(groups),
                    .conflicts = make_ids(conflicts)};
    const auto obstacles = compute_obstacles(step, StepGraph(steps_));
    if (!obstacles) return "undetermined";
    return std::format("{}: {} / {}", get_name(*compute_readiness(NotDone, *obstacles)),
                       join_strings(obstacles->blocked_by, " "), join_strings(obstacles->unconfirmed, " "));
  }

  std::string format_ranking(const std::vector<double>& priorities) {
    std::string ids;
    for (const std::size_t index : compute_rank_order(StepGraph(steps_), priorities)) ids += *steps_[index].id;
    return ids;
  }

  std::string format_progress(std::string_view ids) {
    const auto goal = compute_goal_progress({.steps = make_ids(ids)}, StepGraph(steps_));
    if (!goal) return "undetermined";
    return std::format("{} {}/{} {} {}", get_name(*goal->status), *goal->done, *goal->applicable, *goal->unknown,
                       *goal->not_checked);
  }

  std::vector<Step> steps_;
  std::deque<std::vector<std::string_view>> lists_;
};

TEST_F(StepRelations, ScopeHasPrerequisitesAndTheirConflictsOnly) {
  add_step("named", Done, "first absent");
  add_step("first", Done).recommended_first = make_ids("second");
  add_step("second", Done).conflicts = make_ids("conflict");
  add_step("conflict", Done, "outside").conflicts = make_ids("outside");
  add_step("outside", Done, "named");
  EXPECT_EQ(compute_step_scope(StepGraph(steps_), {true, false, false, false, false}),
            (StepSet{true, true, true, true, false}));
}

TEST_F(StepRelations, RequirementsAndConflictsBlockOnOppositeStatuses) {
  add_step_of_each_status();
  EXPECT_EQ(format_obstacles("Done NotApplicable absent", "", "NotDone NotApplicable"), "Ready:  / ");
  EXPECT_EQ(format_obstacles("NotDone Unknown", "", "Done Unknown"), "Blocked: NotDone Done / Unknown");
  EXPECT_EQ(format_obstacles("", "", "NotChecked"), "Unconfirmed:  / NotChecked");
  EXPECT_TRUE(compute_readiness(Done, {.blocked_by = {"a"}}).is_null());
}

TEST_F(StepRelations, GroupBlocksOnlyIfEveryApplicableMemberIsNotDone) {
  add_step_of_each_status();
  EXPECT_EQ(format_obstacles("", "NotDone Unknown Done", ""), "Ready:  / ");
  EXPECT_EQ(format_obstacles("", "NotApplicable absent", ""), "Ready:  / ");
  EXPECT_EQ(format_obstacles("", "NotApplicable NotDone", ""), "Blocked: NotDone / ");
  EXPECT_EQ(format_obstacles("", "NotDone NotChecked", ""), "Unconfirmed:  / NotChecked");
}

TEST_F(StepRelations, InvalidStatusLeavesOnlyRelatedStepsUndetermined) {
  add_step_of_each_status();
  steps_[0].status.mark_invalid();
  EXPECT_EQ(format_obstacles("Done", "", ""), "undetermined");
  EXPECT_EQ(format_obstacles("NotDone", "", ""), "Blocked: NotDone / ");
}

TEST_F(StepRelations, RankIsByGroupThenPrerequisiteThenValueThenId) {
  add_step("a", NotApplicable);
  add_step("b", Done);
  add_step("c", NotDone, "e").readiness = Readiness::Blocked;
  add_step("d", NotDone);
  add_step("e", NotDone);
  add_step("f", NotDone).recommended_first = make_ids("h");
  add_step("g", NotChecked);
  add_step("h", Unknown, "b");
  add_step("i", NotChecked);
  // e has the value 1 + 9 and precedes d; h has the value of f, which must follow it.
  EXPECT_EQ(format_ranking({0, 0, 9, 8, 1, 20, 0, 0, 0}), "hfedgicba");
}

TEST_F(StepRelations, RankBreaksACycle) {
  add_step("a", Done, "b");
  add_step("b", Done, "a");
  add_step("c", Done);
  EXPECT_EQ(format_ranking({0, 1, 0}), "cba");
}

TEST_F(StepRelations, UnlocksListsDirectDependentsThatNeedAction) {
  add_step("a", Done);
  add_step("b", NotChecked, "a").recommended_first = make_ids("a");
  add_step("c", NotDone, "b");
  add_step("d", Done, "a");
  EXPECT_EQ(compute_unlocks(StepGraph(steps_), 0), std::vector<std::string_view>{"b"});
}

TEST_F(StepRelations, GoalCountsItsApplicableSteps) {
  add_step_of_each_status();
  EXPECT_EQ(format_progress("NotApplicable"), "NotApplicable 0/0 0 0");
  EXPECT_EQ(format_progress("Done NotApplicable"), "Done 1/1 0 0");
  EXPECT_EQ(format_progress("NotDone Unknown"), "NotStarted 0/2 1 0");
  EXPECT_EQ(format_progress("Done NotChecked"), "InProgress 1/2 0 1");
  EXPECT_EQ(format_progress("Done absent"), "undetermined");
}

}  // namespace
}  // namespace conform::testing
