#pragma once

#include "validators/findings/reader_summary.hpp"
#include "validators/json/json_writer.hpp"

namespace conform {

/// Writes the top-level members of the JSON report that only `readers` has.
void write_reader_summary_members(JsonWriter& json, const ReaderSummary& summary);

}  // namespace conform
