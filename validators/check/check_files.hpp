#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "validators/check/related_files.hpp"

namespace conform {

struct CheckRequest {
  /// Files, directories, glob patterns, or "-" for stdin.
  std::vector<std::string> paths;
  ValidationOptions options;
  /// Validate only the newest result of each tenant in each directory.
  bool latest_only = false;
  RelatedFiles related_files;
  /// The files that the run writes. A search skips them while they are empty, unless they have the name of a result.
  std::vector<std::string> output_paths;
  /// Passed to `append_to_report`.
  std::optional<std::size_t> displayed_count;
  /// Called after each input, from any thread.
  std::function<void(std::size_t completed_count, std::size_t total_count)> on_progress;
};

/// Validates the files of `request`. Throws std::invalid_argument if it has related files and more than one result.
Report check_files(const CheckRequest& request);

}  // namespace conform
