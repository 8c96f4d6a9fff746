#pragma once

#include <cstddef>
#include <span>

#include "validators/json/json_writer.hpp"
#include "validators/model/step_computation.hpp"
#include "validators/parsers/loaded_parts.hpp"

namespace conform {

/// Writes the members Steps and Goals of a merge with `rows`, if a step is in scope. Maester recomputes them from its
/// built-in catalog. The same catalog can be derived from `parts`, because a step that is in scope for the merged rows
/// is in scope for the part that one of these rows came from.
void write_merged_steps(JsonWriter& out, LoadedParts parts, std::span<const StepRow> rows);

/// Returns the input for `write_merged_steps` that stands for row `index` of `loaded`.
StepRow read_step_row(const LoadedResult& loaded, std::size_t index, FragmentParser& parser);

}  // namespace conform
