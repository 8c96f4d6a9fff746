#pragma once

#include <optional>
#include <string_view>

#include "validators/findings/rule.hpp"

namespace conform {

/// Returns the one command that reports `rule`, or std::nullopt if several commands do.
std::optional<std::string_view> find_reporting_command(const Rule& rule);

}  // namespace conform
