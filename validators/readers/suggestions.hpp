#pragma once

#include <span>
#include <string>

#include "validators/readers/comparison.hpp"
#include "validators/readers/replacement_finder.hpp"

// Suggests replacements for a filter or a group that has drifted, derived from the compared files.
namespace conform::readers {

/// Returns advice such as "use Product=entra, which selects the same tests".
std::string format_replacement(const Replacement& replacement);
/// Lists the other fields that contain the value of `filter`. Used when there is no earlier result.
std::string describe_alternative_filters(const Comparison& comparison, const Filter& filter);

/// Returns one line for each of the most frequent old values of `field` in `changed_pairs`, stating what replaced it.
std::string describe_changed_values(const Comparison& comparison, ReplacementFinder& replacements,
                                    const std::string& field, std::span<const TestPair> changed_pairs);
/// Returns one line for each new id that may replace some of `lost_tests`: the single row of a family, the test that
/// the legacy tables name, or a test with the same title.
std::string describe_changed_ids(const Comparison& comparison, std::span<const ProjectedRow* const> lost_tests);

}  // namespace conform::readers
