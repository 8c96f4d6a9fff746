#pragma once

#include <cstddef>
#include <string_view>

namespace conform {

/// A half-open range of indexes, usually byte offsets into a file's text.
struct IndexRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view slice(std::string_view text) const { return text.substr(begin, end - begin); }
};

}  // namespace conform
