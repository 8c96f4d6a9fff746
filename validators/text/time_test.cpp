#include "validators/text/time.hpp"

#include <gtest/gtest.h>

#include "validators/testing/generators.hpp"

namespace conform::testing {
namespace {

TEST(Time, ParsesEveryDurationFormat) {
  EXPECT_EQ(parse_duration("00:01:02")->ticks, 62 * ticks_per_second);
  EXPECT_EQ(parse_duration("00:00:00.250")->ticks, 250 * ticks_per_millisecond);
  EXPECT_EQ(format_duration(*parse_duration("2.03:04:05.1234567")), "2.03:04:05.1234567");
  EXPECT_EQ(format_duration({19'999'999, 3}), "00:00:01.999");
  for (const char* text : {"", "1:02:03", "00:60:00", "00:00:00.", ".00:00:00", "00:00:00 "})
    EXPECT_FALSE(parse_duration(text)) << text;
}

TEST(Time, ComparesInstantsAcrossTimeZones) {
  EXPECT_EQ(parse_instant("2026-10-27T09:00:00+11:00")->ticks_since_epoch,
            parse_instant("2026-10-26T16:30:00.0-05:30")->ticks_since_epoch);
  EXPECT_EQ(parse_instant("1970-01-02T00:00:00Z")->ticks_since_epoch, 86'400 * ticks_per_second);
  EXPECT_EQ(format_instant(*parse_instant("2028-02-29T23:59:59.5-03:30")), "2028-02-29T23:59:59.5000000-03:30");
  EXPECT_FALSE(parse_instant("2027-02-29T00:00:00Z"));
  EXPECT_FALSE(parse_instant("2027-01-01T00:00:00"));
}

constexpr Ticks day_ticks = 86'400 * ticks_per_second;

RC_GTEST_PROP(Time, DurationRoundTripTruncatesToTheFractionDigits, ()) {
  const Ticks days = *rc::gen::oneOf(generate_integer<Ticks>(0, 1), generate_integer<Ticks>(0, 999'999)).as("days");
  const Ticks ticks = days * day_ticks + *generate_integer<Ticks>(0, day_ticks - 1).as("ticks of the day");
  const int fraction_digits = *generate_integer(0, 7).as("fraction_digits");
  Ticks resolution = ticks_per_second;
  for (int i = 0; i < fraction_digits; ++i) resolution /= 10;
  const Duration parsed = parse_duration(format_duration({ticks, fraction_digits})).value();
  RC_ASSERT(parsed.ticks == ticks - ticks % resolution);
  RC_ASSERT(parsed.fraction_digits == fraction_digits);
}

RC_GTEST_PROP(Time, InstantRoundTrips, ()) {
  // From 0001-01-02 to 9999-12-30, so that the local year has four digits in every time zone.
  const Ticks days = *generate_integer<Ticks>(-719'161, 2'932'895).as("days since 1970");
  const Instant instant{days * day_ticks + *generate_integer<Ticks>(0, day_ticks - 1).as("ticks of the day"),
                        *generate_integer(-14 * 60, 14 * 60).as("offset_minutes")};
  const Instant parsed = parse_instant(format_instant(instant)).value();
  RC_ASSERT(parsed.ticks_since_epoch == instant.ticks_since_epoch);
  RC_ASSERT(parsed.offset_minutes == instant.offset_minutes);
}

}  // namespace
}  // namespace conform::testing
