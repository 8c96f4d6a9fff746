#pragma once

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "validators/text/strings.hpp"

// Hash tables with non-owning, case-insensitive string keys.
namespace conform {

struct CaseInsensitiveHash {
  std::size_t operator()(std::string_view text) const { return hash_ignore_case(text); }
};

struct CaseInsensitiveEqual {
  bool operator()(std::string_view a, std::string_view b) const {
    return equals_fast(a, b) || equals_ignore_case(a, b);
  }
};

template <class T>
using CaseInsensitiveMap = tsl::robin_map<std::string_view, T, CaseInsensitiveHash, CaseInsensitiveEqual,
                                          std::allocator<std::pair<std::string_view, T>>, true>;
using CaseInsensitiveSet =
    tsl::robin_set<std::string_view, CaseInsensitiveHash, CaseInsensitiveEqual, std::allocator<std::string_view>, true>;

}  // namespace conform
