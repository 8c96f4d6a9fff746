#pragma once

#include <cstdint>

namespace conform {

/// A boolean that a file may leave undetermined. The operators implement Kleene's three-valued logic.
enum class Tribool : std::uint8_t { False, Unknown, True };

constexpr Tribool to_tribool(bool value) { return value ? Tribool::True : Tribool::False; }
constexpr Tribool operator&(Tribool a, Tribool b) { return a < b ? a : b; }
constexpr Tribool operator|(Tribool a, Tribool b) { return a < b ? b : a; }
constexpr Tribool operator~(Tribool a) { return a == Tribool::Unknown ? a : to_tribool(a == Tribool::False); }

}  // namespace conform
