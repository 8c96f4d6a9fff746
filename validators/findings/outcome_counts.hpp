#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "validators/support/enum.hpp"

namespace conform {

/// A row's Result, in the order in which the counters are written. Inconclusive occurs only before schema 2.1.
enum class Outcome : std::uint8_t { Failed, Passed, Error, Investigate, Skipped, NotRun, Inconclusive };
constexpr auto get_enum_names(Outcome) {
  return std::to_array<std::string_view>(
      {"Failed", "Passed", "Error", "Investigate", "Skipped", "NotRun", "Inconclusive"});
}

inline constexpr std::array counted_outcomes{Outcome::Failed,      Outcome::Passed,  Outcome::Error,
                                             Outcome::Investigate, Outcome::Skipped, Outcome::NotRun};

/// The number of rows per outcome.
class OutcomeCounts {
 public:
  std::int64_t& operator[](Outcome outcome) { return counts_[get_index(outcome)]; }
  std::int64_t operator[](Outcome outcome) const { return counts_[get_index(outcome)]; }
  std::int64_t compute_total() const { return std::ranges::fold_left(counts_, std::int64_t{0}, std::plus()); }
  bool operator==(const OutcomeCounts&) const = default;

  OutcomeCounts& operator+=(const OutcomeCounts& other) {
    for (const Outcome outcome : get_enum_values<Outcome>()) (*this)[outcome] += other[outcome];
    return *this;
  }

 private:
  std::array<std::int64_t, enum_names<Outcome>.size()> counts_{};
};

}  // namespace conform
