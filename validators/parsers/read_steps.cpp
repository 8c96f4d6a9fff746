#include "validators/parsers/read_steps.hpp"

#include <cstdint>
#include <string_view>
#include <variant>

namespace conform {
namespace {

StepTest read_step_test(const FieldReader& reader) {
  return {reader["Id"].read_string(), reader["Result"].read_enum<Outcome>(),
          reader["ReasonCode"].read_interned_string()};
}

LastKnownResult read_last_known_result(std::string_view id, const FieldReader& reader) {
  LastKnownResult entry{read_step_test(reader), reader["ExecutedAt"].read_instant(),
                        reader["File"].read_interned_string()};
  entry.test.id = id;
  return entry;
}

EarlierStatus read_earlier_status(const FieldReader& reader) {
  return {reader["Status"].read_enum<StepStatus>(), reader["ExecutedAt"].read_instant(),
          reader["File"].read_interned_string()};
}

Field<std::int64_t> read_item_count(const FieldReader& reader) {
  const auto items = reader.read_items([](const FieldReader&) { return std::monostate(); });
  return items.is_set() ? Field(static_cast<std::int64_t>(items.size())) : Presence::Invalid;
}

Measure read_measure(const FieldReader& reader) {
  return {.key = reader["Key"].read_string(),
          .count = reader["Count"].read_integer(),
          .total = reader["Total"].read_integer(),
          .share = reader["Share"].read_integer(),
          .minimum_share = reader["MinimumShare"].read_integer(),
          .object_count = reader["ObjectCount"].read_integer(),
          .met = reader["Met"].read_boolean(),
          .read_at = reader["ReadAt"].read_instant(),
          .listed_object_count = read_item_count(reader["Objects"]),
          .reason = reader["ReasonCode"].read_enum<MeasureCode>()};
}

Step read_step(const FieldReader& reader) {
  return {.id = reader["Id"].read_string(),
          .product = reader["Product"].read_interned_string(),
          .goals = reader["Goals"].read_string_list(),
          .status = reader["Status"].read_enum<StepStatus>(),
          .reason = reader["Reason"].read_interned_string(),
          .readiness = reader["Readiness"].read_enum<Readiness>(),
          .blocked_by = reader["BlockedBy"].read_string_list(),
          .unconfirmed = reader["Unconfirmed"].read_string_list(),
          .unlocks = reader["Unlocks"].read_string_list(),
          .rank = reader["Rank"].read_integer(),
          .tests = reader["Tests"].read_list(read_step_test),
          .earlier = reader["Earlier"].read_object(read_earlier_status),
          .measure = reader["Measure"].read_object(read_measure),
          .required = reader["Requires"].read_string_list(),
          .required_one_of =
              reader["RequiresOneOf"].read_list([](const FieldReader& group) { return group.read_string_list(); }),
          .recommended_first = reader["RecommendedFirst"].read_string_list(),
          .conflicts = reader["Conflicts"].read_string_list(),
          .only_when = reader["OnlyWhen"].read_string_list()};
}

Goal read_goal(const FieldReader& reader) {
  return {.id = reader["Id"].read_string(),
          .step = reader["Step"].read_string(),
          .steps = reader["Steps"].read_string_list(),
          .done = reader["Done"].read_integer(),
          .applicable = reader["Applicable"].read_integer(),
          .unknown = reader["Unknown"].read_integer(),
          .not_checked = reader["NotChecked"].read_integer(),
          .status = reader["Status"].read_enum<GoalStatus>()};
}

}  // namespace

void read_steps(const FieldReader& envelope, Result& result) {
  result.steps = envelope["Steps"].read_items(read_step);
  result.goals = envelope["Goals"].read_items(read_goal);
  result.previous->last_known = envelope["Previous"]["LastKnown"].read_entries(read_last_known_result);
}

}  // namespace conform
