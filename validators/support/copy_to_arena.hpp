#pragma once

#include <memory>
#include <span>
#include <vector>

#include "validators/support/arena.hpp"

namespace conform {

template <class T>
std::span<const T> copy_to_arena(const std::vector<T>& items, Arena& arena) {
  const std::span<T> copy = arena.allocate_array<T>(items.size());
  std::ranges::uninitialized_copy(items, copy);
  return copy;
}

}  // namespace conform
