#include "validators/model/step_status.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/test_id.hpp"
#include "validators/model/applicability_check.hpp"
#include "validators/support/enum.hpp"
#include "validators/text/collation.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/time.hpp"

namespace conform {
namespace {

constexpr std::string_view condition_not_met_reason = "ConditionNotMet";
constexpr std::string_view condition_unknown_reason = "ConditionUnknown";

/// Returns Maester's sort key for `id`, in which each run of digits has at least 10 digits.
std::string pad_digit_runs(std::string_view id) {
  constexpr std::size_t width = 10;
  std::string key;
  while (!id.empty()) {
    const auto digit_count = static_cast<std::size_t>(std::ranges::find_if_not(id, is_ascii_digit) - id.begin());
    if (digit_count > 0) key.append(width - std::min(digit_count, width), '0');
    const std::size_t length = std::max(digit_count, 1UZ);
    key += id.substr(0, length);
    id.remove_prefix(length);
  }
  return key;
}

std::vector<Tribool> get_possible_license_values(std::string_view requirement, const Licenses& licenses) {
  using enum Tribool;
  if (!licenses.known.is_set()) return {False, Unknown, True};
  if (!*licenses.known) return {Unknown};
  const Tribool is_missing = lacks_license(StringSpan(&requirement, 1), licenses);
  return is_missing == Unknown ? std::vector{False, True} : std::vector{~is_missing};
}

std::vector<Tribool> get_possible_values(std::string_view condition, const Field<bool>& hybrid_identity,
                                         const Licenses& licenses) {
  using enum Tribool;
  if (const auto requirement = strip_prefix_ignore_case(condition, "license:"))
    return get_possible_license_values(*requirement, licenses);
  if (!equals_ignore_case(condition, "hybrid-identity")) return {Unknown};
  if (hybrid_identity.is_invalid()) return {False, Unknown, True};
  return {hybrid_identity.is_set() ? to_tribool(*hybrid_identity) : Unknown};
}

/// What the status of a step depends on in its tests. A test is counted if it ran and was applicable.
struct StepTestSummary {
  bool is_valid = true;
  bool has_run = false;
  bool has_counted = false;
  bool has_failed = false;
  /// The ReasonCode, or else the Result, of the first counted test that neither passed nor failed.
  std::string_view inconclusive_reason;

  void add(const StepTest& test) {
    is_valid = is_valid && test.result.is_set() && test.reason.is_known();
    if (test.result.equals(Outcome::NotRun)) return;
    has_run = true;
    if (test.result.equals(Outcome::Skipped) && test.reason.equals(get_name(ReasonCode::NotApplicable))) return;
    has_counted = true;
    if (test.result.equals(Outcome::Failed)) {
      has_failed = true;
    } else if (!test.result.equals(Outcome::Passed) && inconclusive_reason.empty()) {
      inconclusive_reason = test.reason.is_non_empty() ? *test.reason : get_name(*test.result);
    }
  }
};

/// Returns NotChecked without a reason.
StatusWithReason decide_status(const StepTestSummary& tests, const Field<Measure>& measure) {
  using enum StepStatus;
  const bool is_read = measure.is_set() && measure->reason.is_null();
  if (tests.has_run && !tests.has_counted && !is_read) return {NotApplicable, "TestsNotApplicable"};
  if (tests.has_failed || (is_read && !*measure->met)) return {NotDone, {}};
  if (!tests.inconclusive_reason.empty()) return {Unknown, tests.inconclusive_reason};
  if (measure.is_set() && !is_read && *measure->reason != MeasureCode::MeasureOff &&
      *measure->reason != MeasureCode::NotRead)
    return {Unknown, get_name(*measure->reason)};
  return {tests.has_counted || is_read ? Done : NotChecked, {}};
}

bool has_known_verdict(const Field<Measure>& measure) {
  if (!measure.is_set()) return measure.is_null();
  return measure->reason.is_set() || (measure->reason.is_null() && measure->met.is_set());
}

}  // namespace

StepTest make_step_test(const Row& row) {
  StepTest test{.id = row.id, .result = row.result, .reason = Presence::Invalid};
  if (row.reason.is_set()) test.reason = get_name(*row.reason);
  if (row.reason.is_null()) test.reason = Presence::Null;
  return test;
}

std::weak_ordering compare_step_test_ids(std::string_view left, std::string_view right) {
  // Most neighbors differ only in the values of digits, which compare as bytes.
  if (std::ranges::equal(left, right,
                         [](char a, char b) { return a == b || (is_ascii_digit(a) && is_ascii_digit(b)); }))
    return left <=> right;
  return compare_collated(pad_digit_runs(left), pad_digit_runs(right));
}

void normalize_step_tests(std::vector<StepTest>& tests) {
  CaseInsensitiveSet ids;
  std::erase_if(tests, [&](const StepTest& test) { return !test.id.is_non_empty() || !ids.insert(*test.id).second; });
  std::ranges::stable_sort(tests, [](const StepTest& left, const StepTest& right) {
    return std::is_lt(compare_step_test_ids(*left.id, *right.id));
  });
}

std::vector<Tribool> get_possible_conditions(const StringListField& only_when, const Field<bool>& hybrid_identity,
                                             const Licenses& licenses) {
  if (!only_when.is_set()) return {Tribool::False, Tribool::Unknown, Tribool::True};
  std::vector conjunctions{Tribool::True};
  for (const std::string_view condition : only_when) {
    std::vector<Tribool> extended;
    for (const Tribool value : get_possible_values(condition, hybrid_identity, licenses)) {
      for (const Tribool conjunction : conjunctions) {
        if (!std::ranges::contains(extended, conjunction & value)) extended.push_back(conjunction & value);
      }
    }
    conjunctions.swap(extended);
  }
  std::ranges::sort(conjunctions);
  return conjunctions;
}

Tribool get_recorded_condition(const Step& step) {
  if (step.reason.equals(condition_unknown_reason)) return Tribool::Unknown;
  return to_tribool(!step.reason.equals(condition_not_met_reason));
}

std::optional<StatusWithReason> compute_step_status(const Step& step, Tribool condition) {
  if (condition == Tribool::False) return StatusWithReason{StepStatus::NotApplicable, condition_not_met_reason};
  if (condition == Tribool::Unknown) return StatusWithReason{StepStatus::Unknown, condition_unknown_reason};
  StepTestSummary tests;
  for (const StepTest& test : step.tests) tests.add(test);
  if (!step.tests.is_set() || !tests.is_valid || !has_known_verdict(step.measure)) return std::nullopt;
  StatusWithReason decision = decide_status(tests, step.measure);
  if (decision.status != StepStatus::NotChecked) return decision;
  if (step.tests.is_non_empty()) {
    decision.reason = "NotSelected";
  } else {
    decision.reason = step.measure.is_set() ? get_name(*step.measure->reason) : "NoCheck";
  }
  return decision;
}

Field<std::int64_t> compute_share(std::int64_t count, std::int64_t total) {
  if (total == 0) return Presence::Null;
  __extension__ using WideInteger = __int128;
  return static_cast<std::int64_t>(
      std::min<WideInteger>(WideInteger{100} * count / total, std::numeric_limits<std::int64_t>::max()));
}

bool is_measure_met(std::int64_t count, std::int64_t total, std::int64_t minimum_share) {
  return total > 0 && *compute_share(count, total) >= minimum_share;
}

LastKnownIndex index_last_known(std::span<const LastKnownResult> last_known) {
  LastKnownIndex index;
  for (const LastKnownResult& entry : last_known) index.try_emplace(*entry.test.id, &entry);
  return index;
}

std::optional<Field<EarlierStatus>> compute_earlier(const Step& step, const LastKnownIndex& last_known) {
  if (!step.status.is_set()) return std::nullopt;
  if (*step.status != StepStatus::NotChecked) return Presence::Null;
  if (!step.tests.is_set()) return std::nullopt;
  StepTestSummary tests;
  const LastKnownResult* newest = nullptr;
  std::string newest_time;
  for (const StepTest& test : step.tests) {
    if (!test.id.is_set()) return std::nullopt;
    const auto found = last_known.find(*test.id);
    if (found == last_known.end() || found->second->test.result.equals(Outcome::NotRun)) continue;
    const LastKnownResult& entry = *found->second;
    tests.add(entry.test);
    if (!tests.is_valid || !entry.executed_at.is_set()) return std::nullopt;
    // Maester compares the times as text, so the UTC offset is not taken into account.
    if (const std::string time = format_instant(*entry.executed_at); time > newest_time) {
      newest = &entry;
      newest_time = time;
    }
  }
  if (newest == nullptr) return Presence::Null;
  return EarlierStatus{decide_status(tests, Presence::Null).status, newest->executed_at, newest->file};
}

}  // namespace conform
