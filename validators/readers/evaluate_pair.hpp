#pragma once

#include "validators/readers/check_readers.hpp"
#include "validators/readers/evaluate_readers.hpp"
#include "validators/readers/fleet.hpp"
#include "validators/readers/legacy_tables.hpp"

namespace conform::readers {

/// Reads the files of `pair`, evaluates the readers of `options` on them, and frees the files. If that is impossible,
/// the report has no `inputs`, and one finding with the reason. `legacy_tables` may be null.
PartialReport evaluate_pair(const ResultPair& pair, const ReadersOptions& options, const LegacyTables* legacy_tables);

}  // namespace conform::readers
