#include "reports/repository_paths.hpp"

#include <re2/re2.h>

#include <system_error>

#include "validators/input/paths.hpp"
#include "validators/support/platform/file_system.hpp"

namespace conform {
namespace {

namespace fs = std::filesystem;

fs::path find_repository_root(const fs::path& working_directory) {
  std::error_code ignored;
  for (fs::path directory = working_directory;; directory = directory.parent_path()) {
    if (fs::exists(directory / ".git", ignored)) return directory;
    if (!directory.has_relative_path()) return working_directory;
  }
}

/// `relative` is empty for a path on another drive.
bool is_outside_root(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

}  // namespace

RepositoryPaths::RepositoryPaths(const Report& report) {
  std::error_code ignored;
  working_directory_ = fs::current_path(ignored);
  root_ = find_repository_root(working_directory_);
  paths_[""] = {"external/" + report.command, true};
  paths_[get_input_name("-")] = {"external/stdin", true};
  if (report.certification) paths_[report.certification->producer] = {"external/adapter", true};
}

const RepositoryPath& RepositoryPaths::resolve(std::string_view file) {
  const auto entry = paths_.find(file);
  return entry != paths_.end() ? entry->second : paths_.emplace(file, compute_path(file)).first->second;
}

RepositoryPath RepositoryPaths::compute_path(std::string_view file) const {
  const fs::path absolute = (working_directory_ / file).lexically_normal();
  const fs::path relative = absolute.lexically_relative(root_);
  if (!is_outside_root(relative)) return {relative.generic_string()};
  // An absolute path can reach the repository through a symbolic link or, on Windows, in another letter case.
  const fs::path resolved =
      find_canonical_path(absolute).value_or(absolute).lexically_relative(find_canonical_path(root_).value_or(root_));
  if (!is_outside_root(resolved)) return {resolved.generic_string()};
  fs::path placeholder = "external";
  for (const fs::path& segment : relative.empty() ? absolute.relative_path() : relative) {
    if (segment != "..") placeholder /= segment;
  }
  return {placeholder.generic_string(), true};
}

std::string remove_timestamps(std::string path) {
  static const RE2 timestamp(R"(-?\d{4}-\d\d-\d\d-T?\d{6})");
  RE2::GlobalReplace(&path, timestamp, "");
  return path;
}

}  // namespace conform
