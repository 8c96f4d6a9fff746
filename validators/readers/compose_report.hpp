#pragma once

#include "validators/readers/evaluate_readers.hpp"

namespace conform::readers {

/// Sorts the reader summary of `partial_report`, and adds the remarks and the headline that describe it.
Report compose_report(PartialReport partial_report);

}  // namespace conform::readers
