#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "validators/parsers/read_result.hpp"

namespace conform {

using LoadedParts = std::span<const LoadedResult* const>;

/// Parses in-memory results as the parts of a merge. The constructor throws InputError.
struct InMemoryParts {
  explicit InMemoryParts(const std::vector<std::string>& texts);

  std::deque<LoadedResult> results;
  std::vector<const LoadedResult*> parts;
};

/// Returns the Result of each part, as input for the reference merge.
std::vector<const Result*> get_part_results(LoadedParts parts);

}  // namespace conform
