#include "validators/schema/decimal.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>

namespace conform {

Decimal Decimal::from_number(long double number) {
  number = std::abs(number);
  if (number == std::trunc(number) && number < 0x1p64L) return {static_cast<std::uint64_t>(number), 0};
  // The shortest representation that round-trips to the same double, as d.ddde-xx.
  std::array<char, 32> text{};
  std::to_chars(text.data(), &text.back(), static_cast<double>(number), std::chars_format::scientific);
  Decimal decimal{0, 1};
  const char* cursor = text.data();
  for (; *cursor != 'e'; ++cursor) {
    if (*cursor == '.') continue;
    decimal.digits = decimal.digits * 10 + (*cursor - '0');
    --decimal.exponent;
  }
  decimal.exponent += std::stoi(cursor + 1);
  return decimal;
}

bool Decimal::is_multiple_of(Decimal divisor) const {
  if (digits == 0) return true;
  std::uint64_t scaled_digits = digits;
  for (int i = exponent; i < divisor.exponent; ++i) {
    if (scaled_digits % 10 != 0) return false;
    scaled_digits /= 10;
  }
  std::uint64_t remaining_factor = divisor.digits / std::gcd(scaled_digits, divisor.digits);
  for (int i = divisor.exponent; i < exponent; ++i) remaining_factor /= std::gcd(remaining_factor, std::uint64_t{10});
  return remaining_factor == 1;
}

}  // namespace conform
