#pragma once

#include "validators/readers/legacy_tables.hpp"
#include "validators/readers/run_file.hpp"

namespace conform::readers {

/// Changes the tests of `file`, a 2.x result, to what Maester 3.0 will write if no Result changes. `tables` must
/// outlive `file`.
void predict_upgrade(RunFile& file, const Columns& columns, const LegacyTables& tables);

}  // namespace conform::readers
