#pragma once

#include <cstddef>
#include <ios>
#include <sstream>
#include <string>
#include <utility>

namespace conform {

/// Returns the output of `write(stream)`. Throws if memory runs out, where a default stream would silently truncate.
/// Up to `capacity` bytes are written without a reallocation.
std::string write_to_string(auto write, std::size_t capacity = 0) {
  std::string buffer;
  buffer.reserve(capacity);
  std::ostringstream stream(std::move(buffer));
  stream.exceptions(std::ios::badbit);
  write(stream);
  return std::move(stream).str();
}

}  // namespace conform
