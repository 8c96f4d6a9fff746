#pragma once

#include <string>
#include <vector>

#include "runner/commands.hpp"

namespace conform {

/// Returns the options that can affect the verdict as text for a report, with every value withheld that may be tenant
/// data or a secret.
std::vector<std::string> format_given_options(const std::vector<GivenOption>& options);

}  // namespace conform
