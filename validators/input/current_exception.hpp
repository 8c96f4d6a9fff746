#pragma once

#include <exception>

#include "validators/findings/finding.hpp"

namespace conform {

/// Must be called in a catch block. Returns the current exception as an error of the input that was being processed.
/// An unexpected exception becomes `rule::internal_error` and is identified by its type only, because its message can
/// contain text from the input.
InputError convert_current_exception();

/// Returns true if `error` has one of the types with which this program rejects a baseline, a profile or a saved case.
bool is_diagnostic(const std::exception& error);

}  // namespace conform
