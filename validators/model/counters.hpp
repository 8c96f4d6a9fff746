#pragma once

#include <array>
#include <cstdint>

#include "validators/findings/outcome_counts.hpp"
#include "validators/support/field.hpp"

namespace conform {

/// The counters that a Maester or Pester result declares. The counter of an outcome that the format lacks is absent.
struct Counters {
  std::array<Field<std::int64_t>, enum_names<Outcome>.size()> by_outcome;
  Field<std::int64_t> total;

  const Field<std::int64_t>& operator[](Outcome outcome) const { return by_outcome[get_index(outcome)]; }
};

}  // namespace conform
