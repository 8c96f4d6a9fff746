#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "validators/json/json_writer.hpp"
#include "validators/reference/simulated_run.hpp"

namespace conform {

/// Writes the members of one element of Tests as Maester 3 does. `index` is zero-based.
void write_row(JsonWriter& out, const SimulatedRun& run, const SimulatedRow& row, std::size_t index);

std::string_view get_block_name(const TestSpec& test);
std::string_view get_effective_severity(const SimulatedRun& run, const SimulatedRow& row);
inline std::string_view get_user_impact(const TestSpec& test) { return test.built_in ? "Low" : ""; }
inline std::string_view get_implementation_cost(const TestSpec& test) { return test.built_in ? "Medium" : ""; }
Ticks get_row_duration(const SimulatedRow& row);

/// Returns the number of the sample benchmark's requirement that `test` implements, if any.
std::optional<int> find_requirement_number(const TestSpec& test);
void write_requirement_details(JsonWriter& out, int number);

/// Returns std::nullopt, which is written as JSON null, if `text` is empty.
inline std::optional<std::string_view> to_nullable(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace conform
