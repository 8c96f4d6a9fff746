#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "validators/model/result.hpp"
#include "validators/model/step.hpp"
#include "validators/text/case_insensitive_map.hpp"

// The members of a step that depend on no other step. A function that returns std::optional returns std::nullopt if a
// field that it needs is absent or invalid.
namespace conform {

/// Returns the entry of a step's Tests that stands for `row`.
StepTest make_step_test(const Row& row);
/// The order of a step's Tests: by Id, with runs of digits compared as numbers.
std::weak_ordering compare_step_test_ids(std::string_view left, std::string_view right);
/// Keeps the first entry of `tests` for each Id, ignoring case, and sorts them.
void normalize_step_tests(std::vector<StepTest>& tests);

/// Returns each value that Maester may have computed for the conjunction of the conditions `only_when`; Unknown means
/// that it could not read one. There are several if the result does not determine the value.
std::vector<Tribool> get_possible_conditions(const StringListField& only_when, const Field<bool>& hybrid_identity,
                                             const Licenses& licenses);

/// Returns the value of OnlyWhen that `step.reason` implies.
Tribool get_recorded_condition(const Step& step);

struct StatusWithReason {
  StepStatus status;
  /// Empty if Reason is null.
  std::string_view reason;

  bool operator==(const StatusWithReason&) const = default;
};

/// Computes Status and Reason from `step.tests`, `step.measure` and `condition`, the value of its OnlyWhen.
std::optional<StatusWithReason> compute_step_status(const Step& step, Tribool condition);

inline constexpr std::int64_t max_listed_object_count = 100;

/// Returns Share, which is null if `total` is 0. Precondition: neither argument is negative.
Field<std::int64_t> compute_share(std::int64_t count, std::int64_t total);
bool is_measure_met(std::int64_t count, std::int64_t total, std::int64_t minimum_share);

using LastKnownIndex = CaseInsensitiveMap<const LastKnownResult*>;
LastKnownIndex index_last_known(std::span<const LastKnownResult> last_known);

/// Computes Earlier from `step.status`, `step.tests` and `last_known`. The field is null unless the step is NotChecked
/// and has a test in `last_known`.
std::optional<Field<EarlierStatus>> compute_earlier(const Step& step, const LastKnownIndex& last_known);

}  // namespace conform
