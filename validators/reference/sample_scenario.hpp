#pragma once

#include <cstddef>
#include <cstdint>

#include "validators/reference/scenario.hpp"

namespace conform {

/// Generates a realistic scenario whose result has exactly `row_count` rows. The same `seed` gives the same scenario on
/// every platform.
Scenario generate_sample_scenario(std::size_t row_count, std::uint64_t seed,
                                  SchemaVersion version = SchemaVersion::V2_1);

/// Returns part `part_index` of `scenario` split into `part_count` runs, each of which selects its tests with -TestId.
Scenario make_part_scenario(Scenario scenario, std::size_t part_index, std::size_t part_count);

}  // namespace conform
