#pragma once

#include <compare>
#include <string_view>

namespace conform {

/// Compares as PowerShell's Sort-Object does under an English or the invariant culture, ignoring case.
std::weak_ordering compare_collated(std::string_view a, std::string_view b);

}  // namespace conform
