#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "validators/findings/report.hpp"

namespace conform {

/// Where a CI system finds a file of a report.
struct RepositoryPath {
  /// Relative to the repository root, with `/` as the separator and without `.` or `..` segments. If `is_external`, a
  /// placeholder that starts with "external/".
  std::string path;
  /// True for standard input, an adapter, and a file outside the repository.
  bool is_external = false;
};

/// Converts the file names of a report. The repository root is the nearest directory that contains `.git`, from the
/// working directory upward, or else the working directory.
class RepositoryPaths {
 public:
  explicit RepositoryPaths(const Report& report);

  /// The returned reference is valid for the lifetime of this object.
  const RepositoryPath& resolve(std::string_view file);

 private:
  RepositoryPath compute_path(std::string_view file) const;

  std::filesystem::path working_directory_, root_;
  std::map<std::string, RepositoryPath, std::less<>> paths_;
};

/// Removes each timestamp of the form that Maester and its action put in file names, so that the result is the same in
/// every run: TestResults-2026-10-26-091240.json becomes TestResults.json.
std::string remove_timestamps(std::string path);

}  // namespace conform
