#include "validators/reference/write_steps.hpp"

#include <functional>
#include <optional>
#include <type_traits>

#include "validators/support/enum.hpp"

namespace conform {
namespace {

/// Returns a function that writes `field`, or null if it is not set.
template <class FieldType>
std::function<void()> make_field_writer(JsonWriter& out, const FieldType& field) {
  return [&out, &field] {
    if (!field.is_set()) {
      out.write_value(nullptr);
    } else if constexpr (std::is_same_v<FieldType, StringListField>) {
      out.write_values(field);
    } else if constexpr (std::is_enum_v<std::remove_cvref_t<decltype(*field)>>) {
      out.write_value(get_name(*field));
    } else {
      out.write_value(*field);
    }
  };
}

void write_step_tests(JsonWriter& out, const Step& step) {
  out.write_objects(step.tests, [&](const StepTest& test) {
    out.write_member("Id", *test.id);
    out.write_member("Result", get_name(*test.result));
    out.write_member("ReasonCode", test.reason.is_set() ? std::optional(*test.reason) : std::nullopt);
  });
}

}  // namespace

MemberRewrites make_step_writers(JsonWriter& out, const Step& step) {
  return {{"Goals", make_field_writer(out, step.goals)},
          {"Status", make_field_writer(out, step.status)},
          {"Reason", make_field_writer(out, step.reason)},
          {"Readiness", make_field_writer(out, step.readiness)},
          {"BlockedBy", make_field_writer(out, step.blocked_by)},
          {"Unconfirmed", make_field_writer(out, step.unconfirmed)},
          {"Unlocks", make_field_writer(out, step.unlocks)},
          {"Rank", make_field_writer(out, step.rank)},
          {"Tests", [&out, &step] { write_step_tests(out, step); }}};
}

MemberRewrites make_measure_writers(JsonWriter& out, const Measure& measure) {
  return {{"Count", make_field_writer(out, measure.count)},
          {"Total", make_field_writer(out, measure.total)},
          {"Share", make_field_writer(out, measure.share)},
          {"MinimumShare", make_field_writer(out, measure.minimum_share)},
          {"Met", make_field_writer(out, measure.met)},
          {"ObjectCount", make_field_writer(out, measure.object_count)},
          {"ReasonCode", make_field_writer(out, measure.reason)}};
}

MemberRewrites make_goal_writers(JsonWriter& out, const Goal& goal) {
  return {{"Steps", make_field_writer(out, goal.steps)},
          {"Done", make_field_writer(out, goal.done)},
          {"Applicable", make_field_writer(out, goal.applicable)},
          {"Unknown", make_field_writer(out, goal.unknown)},
          {"NotChecked", make_field_writer(out, goal.not_checked)},
          {"Status", make_field_writer(out, goal.status)}};
}

}  // namespace conform
