#pragma once

#include "validators/json/field_reader.hpp"
#include "validators/model/result.hpp"

namespace conform {

/// Reads every member of a result except its rows.
void read_envelope(const FieldReader& reader, Result& result);

}  // namespace conform
