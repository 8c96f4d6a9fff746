#pragma once

#include "validators/json/field_reader.hpp"
#include "validators/model/result.hpp"

namespace conform {

/// Reads Steps, Goals and Previous.LastKnown of `envelope` into `result`, whose Previous must already be read.
void read_steps(const FieldReader& envelope, Result& result);

}  // namespace conform
