#pragma once

#include "validators/json/json_writer.hpp"
#include "validators/reference/simulated_run.hpp"

namespace conform {

void write_taxonomy(JsonWriter& out, const SimulatedRun& run);
void write_frameworks(JsonWriter& out, const SimulatedRun& run);
/// Writes the member Packs, unless the run has none.
void write_packs(JsonWriter& out, const SimulatedRun& run);

}  // namespace conform
