#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/reader_summary.hpp"
#include "validators/readers/comparison.hpp"
#include "validators/readers/profile.hpp"

// The tests whose Result differs between the two runs. A change between verdicts is attributed to the tenant, and a
// lost verdict to the upgrade.
namespace conform::readers {

struct ResultChange {
  /// Has no ids, and a row count of 0.
  ResultTransition transition;
  /// `after` is null for a row that is missing from the new result.
  std::vector<TestPair> tests;
};

/// Groups the changed and the missing rows by transition and ReasonCode.
std::vector<ResultChange> group_result_changes(const Comparison& comparison);
ResultTransition summarize_result_change(const ResultChange& change);

/// Returns, for example, "Failed to Error (TestError)" or "Passed to missing".
std::string format_transition(const ResultTransition& transition);

/// Returns those of `tests` that the reader selects, counts or gates on.
std::vector<TestPair> find_dependencies(const Comparison& comparison, const Profile& profile,
                                        std::span<const TestPair> tests);

}  // namespace conform::readers
