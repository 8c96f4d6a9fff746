#pragma once

#include <string>

#include "properties/reader_command/member_change.hpp"

namespace conform::readers {

/// Returns the JSON text of the new file with `changes` reverted.
std::string revert_changes(const Comparison& comparison, const ChangeList& changes);

}  // namespace conform::readers
