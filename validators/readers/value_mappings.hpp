#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "validators/findings/reader_summary.hpp"
#include "validators/readers/comparison.hpp"
#include "validators/readers/replacement_finder.hpp"

namespace conform::readers {

inline constexpr auto mapped_fields = std::to_array<std::string_view>({"Block", "Tag"});

/// Returns what became of each value of `mapped_fields` that a shared test no longer has, in no particular order.
std::vector<ValueMapping> compute_value_mappings(const Comparison& comparison, ReplacementFinder& replacements);

}  // namespace conform::readers
