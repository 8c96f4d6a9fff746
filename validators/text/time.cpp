#include "validators/text/time.hpp"

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <format>

namespace conform {
namespace {

constexpr Ticks ticks_per_minute = 60 * ticks_per_second;
constexpr Ticks ticks_per_day = ticks_per_minute * 60 * 24;
constexpr int tick_digits = 7;

/// Reads the components of a date or time, and records whether any was invalid.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : remaining_(text) {}

  bool accept(char character) {
    if (!remaining_.starts_with(character)) return false;
    remaining_.remove_prefix(1);
    return true;
  }

  void expect(char character) { is_valid_ = accept(character) && is_valid_; }

  int read_number(std::size_t digit_count, int max_value) {
    int value = 0;
    for (; digit_count > 0 && is_at_digit(); --digit_count) value = value * 10 + read_digit();
    is_valid_ = is_valid_ && digit_count == 0 && value <= max_value;
    return value;
  }

  /// Reads hh:mm:ss[.f...].
  Duration read_time_of_day() {
    Ticks seconds = read_number(2, 23);
    for (int part = 0; part < 2; ++part) {
      expect(':');
      seconds = seconds * 60 + read_number(2, 59);
    }
    Duration duration{seconds * ticks_per_second};
    if (!accept('.')) return duration;
    is_valid_ = is_valid_ && is_at_digit();
    for (Ticks unit = ticks_per_second / 10; is_at_digit(); unit /= 10, ++duration.fraction_digits) {
      duration.ticks += unit * read_digit();
    }
    return duration;
  }

  bool is_complete() const { return is_valid_ && remaining_.empty(); }

 private:
  bool is_at_digit() const { return !remaining_.empty() && remaining_[0] >= '0' && remaining_[0] <= '9'; }

  int read_digit() {
    const int digit = remaining_[0] - '0';
    remaining_.remove_prefix(1);
    return digit;
  }

  std::string_view remaining_;
  bool is_valid_ = true;
};

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  TimeScanner scanner(text);
  Ticks days = 0;
  if (const std::size_t dot_index = text.find('.'); dot_index < text.find(':')) {
    if (dot_index == 0 || dot_index > 6) return std::nullopt;
    days = scanner.read_number(dot_index, 999'999);
    scanner.expect('.');
  }
  Duration duration = scanner.read_time_of_day();
  duration.ticks += days * ticks_per_day;
  return scanner.is_complete() ? std::optional(duration) : std::nullopt;
}

std::string format_duration(Duration duration) {
  const Ticks days = duration.ticks / ticks_per_day;
  const Ticks seconds = duration.ticks % ticks_per_day / ticks_per_second;
  std::string text = days > 0 ? std::format("{}.", days) : "";
  text += std::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (duration.fraction_digits == 0) return text;
  return text + std::format(".{:07}", duration.ticks % ticks_per_second).substr(0, 1 + duration.fraction_digits);
}

std::optional<Instant> parse_instant(std::string_view text) {
  TimeScanner scanner(text);
  const std::chrono::year year(scanner.read_number(4, 9999));
  scanner.expect('-');
  const std::chrono::month month(scanner.read_number(2, 12));
  scanner.expect('-');
  const std::chrono::day day(scanner.read_number(2, 31));
  scanner.expect('T');
  const Ticks time = scanner.read_time_of_day().ticks;
  int offset = 0;
  if (!scanner.accept('Z')) {
    const bool is_negative = scanner.accept('-');
    if (!is_negative) scanner.expect('+');
    offset = scanner.read_number(2, 14) * 60;
    scanner.expect(':');
    offset = (offset + scanner.read_number(2, 59)) * (is_negative ? -1 : 1);
  }
  const std::chrono::year_month_day date(year, month, day);
  if (!scanner.is_complete() || !date.ok()) return std::nullopt;
  const Ticks days = std::chrono::sys_days(date).time_since_epoch().count();
  return Instant{days * ticks_per_day + time - offset * ticks_per_minute, offset};
}

std::string format_instant(Instant instant) {
  const Ticks local_ticks = instant.ticks_since_epoch + instant.offset_minutes * ticks_per_minute;
  const Ticks time = (local_ticks % ticks_per_day + ticks_per_day) % ticks_per_day;
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days((local_ticks - time) / ticks_per_day))};
  const int offset = std::abs(instant.offset_minutes);
  return std::format("{:04}-{:02}-{:02}T{}{}{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     format_duration({time, tick_digits}), instant.offset_minutes < 0 ? '-' : '+', offset / 60,
                     offset % 60);
}

}  // namespace conform
