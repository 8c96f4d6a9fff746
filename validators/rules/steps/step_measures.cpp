#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <string_view>
#include <utility>

#include "validators/model/step_status.hpp"
#include "validators/rules/steps/step_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"

// Each function reports at most one finding, and then returns false.
namespace conform {
namespace {

/// Checks that the figures are null if and only if the measure has a ReasonCode.
bool check_figures_present(const Measure& measure, const StepReporter& reporter) {
  const bool is_read = measure.reason.is_null();
  const auto figures = std::to_array<std::pair<std::string_view, FieldState>>({{"Count", measure.count},
                                                                               {"Total", measure.total},
                                                                               {"Met", measure.met},
                                                                               {"ObjectCount", measure.object_count},
                                                                               {"Share", measure.share}});
  for (const auto& [key, figure] : figures) {
    if (is_read ? !figure.is_null() || key == "Share" : !figure.is_set()) continue;
    reporter.report(rule::step_measure, std::format("Measure/{}", key),
                    "has a Measure with ReasonCode {}, so Measure.{} must {}be null", format_nullable(measure.reason),
                    key, is_read ? "not " : "");
    return false;
  }
  return true;
}

bool check_share(const Measure& measure, const StepReporter& reporter) {
  if (!measure.count.is_set() || !measure.total.is_set() || *measure.count < 0 || *measure.total < 0) return true;
  const Field<std::int64_t> share = compute_share(*measure.count, *measure.total);
  if (measure.share.is_known() && measure.share.to_optional() != share.to_optional()) {
    reporter.report(rule::step_measure, "Measure/Share", "has Measure.Share {}; expected {} for Count {} and Total {}",
                    format_nullable(measure.share), format_nullable(share), *measure.count, *measure.total);
    return false;
  }
  if (!measure.minimum_share.is_set() ||
      !measure.met.equals(!is_measure_met(*measure.count, *measure.total, *measure.minimum_share)))
    return true;
  reporter.report(rule::step_measure, "Measure/Met",
                  "has Measure.Met {}; expected {} for Count {}, Total {} and MinimumShare {}", *measure.met,
                  !*measure.met, *measure.count, *measure.total, *measure.minimum_share);
  return false;
}

bool check_listed_objects(const Measure& measure, const StepReporter& reporter) {
  const std::int64_t expected_count = std::min(*measure.object_count, max_listed_object_count);
  if (!measure.object_count.is_known() || !measure.listed_object_count.is_set() ||
      *measure.listed_object_count == expected_count)
    return true;
  reporter.report(rule::step_measure, "Measure/Objects", "has {} in Measure.Objects; expected {} for ObjectCount {}",
                  format_count(*measure.listed_object_count, "item"), expected_count,
                  format_nullable(measure.object_count));
  return false;
}

bool check_measure_switch(const Measure& measure, Tribool is_enabled, const Result& result,
                          const StepReporter& reporter) {
  const bool is_off = measure.reason.equals(MeasureCode::MeasureOff);
  const bool is_unread_in_dry_run =
      measure.reason.equals(MeasureCode::NotRead) && !result.selection.dry_run.equals(false);
  if (is_enabled == Tribool::False && !is_off && !is_unread_in_dry_run) {
    reporter.report(rule::step_measure, "Measure/ReasonCode",
                    "has Measure.ReasonCode {}; expected MeasureOff, because MaesterConfig.Measures.Enabled is false",
                    format_nullable(measure.reason));
  } else if (is_enabled == Tribool::True && is_off && !result.is_merged()) {
    // In a merged result, the code may come from a part with another configuration.
    reporter.report(rule::step_measure, "Measure/ReasonCode",
                    "has Measure.ReasonCode MeasureOff, but MaesterConfig.Measures.Enabled is not false");
  } else {
    return true;
  }
  return false;
}

bool check_minimum_share(const Measure& measure, const CaseInsensitiveMap<std::int64_t>& configured_shares,
                         const StepReporter& reporter) {
  const auto configured = configured_shares.find(*measure.key);
  if (configured == configured_shares.end() || !measure.minimum_share.is_set() ||
      *measure.minimum_share == configured->second)
    return true;
  reporter.report(rule::step_measure, "Measure/MinimumShare",
                  "has Measure.MinimumShare {}; expected {}, which MaesterConfig.Measures.MinimumShare sets",
                  *measure.minimum_share, configured->second);
  return false;
}

/// Maester reads a measure once for all the steps that have its Key. `first_step` is the first of those.
bool check_shared_reading(const Measure& measure, const Step& first_step, const StepReporter& reporter) {
  const Measure& first = *first_step.measure;
  const auto differs = [](const auto& left, const auto& right) {
    return left.is_known() && right.is_known() && left.to_optional() != right.to_optional();
  };
  if (!differs(measure.reason, first.reason) && !differs(measure.count, first.count) &&
      !differs(measure.total, first.total))
    return true;
  reporter.report(rule::step_measure, "Measure",
                  "has the same Measure.Key as the step {}, but another Count, Total or ReasonCode",
                  format_step_id(*first_step.id));
  return false;
}

}  // namespace

void check_measures(StepContext& context) {
  CaseInsensitiveMap<std::int64_t> configured_shares;
  for (const MinimumShareOverride& entry : context.result.config->minimum_shares) {
    if (entry.share.is_set()) configured_shares.try_emplace(entry.key, *entry.share);
  }
  const Tribool is_enabled =
      context.result.config.is_set() ? context.result.config->measures_enabled : Tribool::Unknown;
  // One wrong switch contradicts every measure, and is reported once.
  bool is_switch_reported = false;
  CaseInsensitiveMap<const Step*> first_step_by_key;
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    Step& step = context.steps[i];
    const Measure& measure = *step.measure;
    if (!step.measure.is_set() || !measure.reason.is_known()) continue;
    const StepReporter reporter(context, i);
    if (!check_figures_present(measure, reporter)) {
      step.measure.mark_invalid();
      continue;
    }
    const bool is_switch_valid =
        is_switch_reported || check_measure_switch(measure, is_enabled, context.result, reporter);
    is_switch_reported = is_switch_reported || !is_switch_valid;
    const bool is_valid =
        is_switch_valid && check_minimum_share(measure, configured_shares, reporter) &&
        check_share(measure, reporter) && check_listed_objects(measure, reporter) &&
        (!measure.key.is_set() ||
         check_shared_reading(measure, *first_step_by_key.try_emplace(*measure.key, &step).first->second, reporter));
    if (!is_valid) step.measure.mark_invalid();
  }
}

}  // namespace conform
