#pragma once

#include <vector>

#include "validators/check/xml_pairing.hpp"
#include "validators/findings/skipped_file.hpp"

namespace conform {

/// Removes from `inputs` each result that a later run of the same tenant in the same directory supersedes. Only a
/// merge supersedes a merge, and a dry run supersedes only dry runs. A file whose tenant or time cannot be read is
/// kept, since it may be the newest. Returns the removed files, including their paired files.
std::vector<SkippedFile> keep_latest_results(std::vector<PairedInput>& inputs);

}  // namespace conform
