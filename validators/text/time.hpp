#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace conform {

/// .NET's unit of time: 100 nanoseconds.
using Ticks = std::int64_t;
inline constexpr Ticks ticks_per_millisecond = 10'000;
inline constexpr Ticks ticks_per_second = 1000 * ticks_per_millisecond;

struct Duration {
  Ticks ticks = 0;
  /// The number of fractional digits after the seconds in the text form.
  int fraction_digits = 0;
};

struct Instant {
  Ticks ticks_since_epoch = 0;
  int offset_minutes = 0;

  bool operator==(const Instant&) const = default;
};

/// Parses [d.]hh:mm:ss[.fffffff].
std::optional<Duration> parse_duration(std::string_view text);
/// Truncates the fraction to `fraction_digits`, as .NET does.
std::string format_duration(Duration duration);

/// Parses ISO 8601 with a UTC offset. Returns std::nullopt for a date or time that does not exist.
std::optional<Instant> parse_instant(std::string_view text);
std::string format_instant(Instant instant);

}  // namespace conform
