#pragma once

#include "validators/input/source.hpp"

namespace conform {

/// Throws InputError unless `source` is well-formed XML without a DOCTYPE. Uses Expat, because pugixml accepts many
/// documents that CI systems reject.
void require_well_formed(const Source& source);

}  // namespace conform
