#pragma once

#include <cstdint>

namespace conform {

/// The absolute value of a number in decimal form, `digits` * 10^`exponent`, so that 0.3 is a multiple of 0.1.
struct Decimal {
  std::uint64_t digits = 0;
  int exponent = 0;

  /// `number` must be a 64-bit integer or a double; a long double represents both exactly.
  static Decimal from_number(long double number);
  /// `divisor` must not be 0.
  bool is_multiple_of(Decimal divisor) const;
};

}  // namespace conform
