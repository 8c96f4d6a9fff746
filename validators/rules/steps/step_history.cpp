#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/model/identity_redaction.hpp"
#include "validators/model/step_status.hpp"
#include "validators/rules/steps/step_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/time.hpp"
#include "validators/text/wildcard.hpp"

namespace conform {
namespace {

/// Redaction rewrites the Ids in Tests, but not the keys of LastKnown.
bool has_redacted_test_id(const Step& step) {
  return std::ranges::any_of(step.tests, [](const StepTest& test) { return has_identity_token(*test.id); });
}

/// Returns the Ids of the tests of the NotChecked steps, or std::nullopt if the file does not determine them.
std::optional<CaseInsensitiveSet> find_unchecked_test_ids(const StepContext& context) {
  CaseInsensitiveSet ids;
  for (const Step& step : context.steps) {
    if (step.status.is_set() && *step.status != StepStatus::NotChecked) continue;
    if (!step.status.is_set() || !step.tests.is_set() || has_redacted_test_id(step)) return std::nullopt;
    for (const StepTest& test : step.tests) ids.insert(*test.id);
  }
  return ids;
}

/// Compares `entry` with the run that Previous describes, in which the test had `previous_result`. Returns false if it
/// reports a finding.
bool check_last_known_entry(const LastKnownResult& entry, const Previous& previous,
                            const Field<Outcome>& previous_result, const FindingReporter& reporter) {
  const std::string id = format_test_id(*entry.test.id);
  const bool has_times = entry.executed_at.is_set() && previous.executed_at.is_set();
  const Ticks age = previous.executed_at->ticks_since_epoch - entry.executed_at->ticks_since_epoch;
  const bool is_from_previous_run = entry.file.is_set() && previous.file.equals(*entry.file);
  const bool ran_in_previous_run = previous_result.is_set() && *previous_result != Outcome::NotRun;
  if (entry.file.is_set() && !matches_wildcard(*entry.file, previous_result_pattern)) {
    reporter.report(rule::last_known, "File", "the File of {} in Previous.LastKnown does not match {}", id,
                    previous_result_pattern);
  } else if (has_times && age < 0) {
    reporter.report(rule::last_known, "ExecutedAt",
                    "the ExecutedAt of {} in Previous.LastKnown is later than Previous.ExecutedAt", id);
  } else if (is_from_previous_run && has_times && age != 0) {
    reporter.report(rule::last_known, "ExecutedAt",
                    "the entry of {} in Previous.LastKnown has the File of Previous, but another ExecutedAt", id);
  } else if (is_from_previous_run && previous_result.is_set() && entry.test.result.is_set() &&
             *entry.test.result != *previous_result) {
    // Previous.Results has the first of several rows with one Id, which may be the one that did not run.
    reporter
        .report(rule::last_known, "Result",
                "Previous.LastKnown lists {} as {}, but Previous.Results lists it as {} for the same run", id,
                get_name(*entry.test.result), get_name(*previous_result))
        .warn_unless(ran_in_previous_run);
  } else {
    return true;
  }
  return false;
}

/// Returns true if the ExecutedAt and File of `step.earlier` are those of an entry for one of its tests, and not older
/// than `expected`. Maester compares the times as text, so another producer may choose a later entry.
bool is_from_newest_entry(const Step& step, const EarlierStatus& expected, const LastKnownIndex& last_known) {
  const EarlierStatus& earlier = *step.earlier;
  if (!earlier.executed_at.is_set() || !earlier.file.is_set()) return true;
  const Ticks time = earlier.executed_at->ticks_since_epoch;
  return time >= expected.executed_at->ticks_since_epoch && std::ranges::any_of(step.tests, [&](const StepTest& test) {
           const auto entry = last_known.find(*test.id);
           return entry != last_known.end() && entry->second->executed_at->ticks_since_epoch == time &&
                  entry->second->file.equals(*earlier.file);
         });
}

void compare_earlier(const Step& step, const Field<EarlierStatus>& expected, const LastKnownIndex& last_known,
                     const StepReporter& reporter) {
  if (step.earlier.is_null() && !expected.is_set()) return;
  if (!expected.is_set()) {
    reporter.report(rule::step_earlier, "Earlier",
                    "has Earlier, but Previous.LastKnown has none of its tests; expected null");
  } else if (step.earlier.is_null()) {
    reporter.report(rule::step_earlier, "Earlier",
                    "has a null Earlier, but Previous.LastKnown has one of its tests; expected Status {}",
                    get_name(*expected->status));
  } else if (step.earlier->status.is_set() && *step.earlier->status != *expected->status) {
    reporter.report(rule::step_earlier, "Earlier/Status",
                    "has Earlier.Status {}; expected {}, based on its tests in Previous.LastKnown",
                    get_name(*step.earlier->status), get_name(*expected->status));
  } else if (!is_from_newest_entry(step, *expected, last_known)) {
    reporter.report(rule::step_earlier, "Earlier",
                    "has an Earlier whose ExecutedAt and File are not those of the newest entry for its tests in "
                    "Previous.LastKnown; expected the entry of {}",
                    format_instant(*expected->executed_at));
  }
}

}  // namespace

bool check_last_known(const StepContext& context) {
  const Previous& previous = *context.result.previous;
  if (context.result.previous.is_invalid()) return false;
  if (!context.result.previous.is_set() || context.result.is_merged() || previous.last_known.is_absent()) return true;
  if (!previous.last_known.is_set()) return false;
  const auto may_be_unchecked = [](const Step& step) {
    return !step.status.is_set() || *step.status == StepStatus::NotChecked;
  };
  if (std::ranges::none_of(context.steps, may_be_unchecked)) {
    FindingReporter(context.findings, "/Previous")
        .report(rule::last_known, "LastKnown", "Previous has LastKnown, but no step is NotChecked");
    return false;
  }
  const std::optional<CaseInsensitiveSet> unchecked_ids = find_unchecked_test_ids(context);
  CaseInsensitiveMap<Field<Outcome>> previous_results;
  for (const LastKnownResult& entry : previous.last_known) previous_results.try_emplace(*entry.test.id);
  for (const PreviousOutcome& outcome : previous.results) {
    if (previous_results.contains(outcome.id)) previous_results[outcome.id] = outcome.result;
  }
  bool is_valid = true;
  for (const LastKnownResult& entry : previous.last_known) {
    const std::string pointer = "/Previous/LastKnown" + to_pointer_segment(*entry.test.id);
    const FindingReporter reporter(context.findings, pointer);
    if (unchecked_ids && !unchecked_ids->contains(*entry.test.id)) {
      reporter.report(rule::last_known, "", "Previous.LastKnown has {}, which is not a test of a NotChecked step",
                      format_test_id(*entry.test.id));
      is_valid = false;
    } else if (!check_last_known_entry(entry, previous, previous_results[*entry.test.id], reporter)) {
      is_valid = false;
    }
  }
  return is_valid;
}

void check_earlier_statuses(const StepContext& context) {
  const ListField<LastKnownResult>& entries = context.result.previous->last_known;
  const LastKnownIndex last_known = index_last_known(*entries);
  for (std::size_t i = 0; i < context.steps.size(); ++i) {
    const Step& step = context.steps[i];
    if (!step.earlier.is_known() || !step.status.is_set()) continue;
    const StepReporter reporter(context, i);
    if (*step.status != StepStatus::NotChecked) {
      if (step.earlier.is_set())
        reporter.report(rule::step_earlier, "Earlier", "is {}, so Earlier must be null", get_name(*step.status));
      continue;
    }
    // A merge copies Earlier from a part and removes Previous.
    if (context.result.is_merged() || has_redacted_test_id(step)) continue;
    if (const auto expected = compute_earlier(step, last_known)) compare_earlier(step, *expected, last_known, reporter);
    // The absence of LastKnown is one defect, however many steps have Earlier.
    if (entries.is_absent() && step.earlier.is_set()) return;
  }
}

}  // namespace conform
