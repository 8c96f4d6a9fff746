#pragma once

#include "validators/json/json_writer.hpp"
#include "validators/parsers/loaded_parts.hpp"

namespace conform {

/// Writes the -SameRun merge of `parts`, for which `find_merge_conflict` must return std::nullopt. Unknown members are
/// copied from the first part, and rows are copied with all their members.
void write_merged_result(JsonWriter& out, LoadedParts parts);

}  // namespace conform
