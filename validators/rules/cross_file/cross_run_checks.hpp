#pragma once

#include "validators/parsers/read_result.hpp"

// Checks of a result against another run. On entry, `findings` contains the single-file findings of the result, which
// are not reported again.
namespace conform {

/// Checks `actual` against `plan`, a dry run of the same configuration.
void check_plan(const LoadedResult& actual, const LoadedResult& plan, Findings& findings);
/// Checks the Previous member of `current` against `earlier`, the result that it summarizes.
void check_previous(const LoadedResult& current, const LoadedResult& earlier, Findings& findings);

}  // namespace conform
