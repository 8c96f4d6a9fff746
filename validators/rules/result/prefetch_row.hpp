#pragma once

#include <cstddef>
#include <span>

#include "validators/model/row.hpp"

namespace conform {

/// Call once per iteration of a loop over `rows`. Prefetches `members` of a later row and the data that they point to,
/// which avoids two cache misses per row. Must be inlined: otherwise g++ removes the call as having no side effects.
/// Without it, a result of 75,000 rows takes 6 to 13% more processor time.
template <class... Members>
[[gnu::always_inline]] inline void prefetch_row(std::span<const Row> rows, std::size_t index,
                                                Members Row::*... members) {
  constexpr std::size_t distance = 8;
  if (index + 2 * distance >= rows.size()) return;
  __builtin_prefetch(&rows[index + 2 * distance]);
  (__builtin_prefetch(&(rows[index + 2 * distance].*members)), ...);
  (__builtin_prefetch((rows[index + distance].*members).begin()), ...);
}

}  // namespace conform
