#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/findings/skipped_file.hpp"

namespace conform {

struct InputPath {
  std::string path;
  /// False for a file from a directory or a pattern, which need not be a result.
  bool is_explicit = true;
};

/// A path argument, or a directory below one.
struct SearchNode {
  std::string path;
  /// Indexes in `ExpandedPaths::files`, without those of `subdirectories`.
  std::vector<std::size_t> file_indexes;
  std::vector<SearchNode> subdirectories;
  /// True for an argument that is neither a directory nor a pattern.
  bool is_file = false;
  /// True if `ExpandedPaths::errors` has a finding for this path or for one of its entries.
  bool has_error = false;
  /// True if one of its entries is a directory that was searched under another path.
  bool has_duplicate_directory = false;
};

struct ExpandedPaths {
  /// In argument order, sorted within each directory, without duplicates.
  std::vector<InputPath> files;
  /// One node per argument.
  std::vector<SearchNode> arguments;
  /// The directories that were not searched, and special files.
  std::vector<SkippedFile> skipped_files;
  /// One finding per unreadable directory, per dangling link and per pattern without a match.
  std::vector<Finding> errors;
};

/// Searches directories recursively and follows symbolic links. A path that does not exist is treated as a wildcard
/// pattern. The returned paths have forward slashes on every system.
ExpandedPaths expand_paths(const std::vector<std::string>& arguments);

/// For an argument that names one file: returns the only match if `path` is a wildcard pattern, and otherwise `path`.
/// Throws InputError if several files match.
std::string resolve_file_pattern(const std::string& path);

enum class FileType : std::uint8_t {
  Json,
  Xml,
  /// An archive or a compressed file that may contain a result.
  Archive,
  Other,
};
FileType classify_by_extension(const std::string& path);

/// Returns the name under which reports refer to `path`.
std::string get_input_name(const std::string& path);
/// Returns true if the file name is one that Maester uses for results.
bool has_result_name(const std::string& path);
/// Large files are processed one at a time, each on all threads, so that only one is in memory.
bool is_large_file(const std::string& path);
/// Returns true if both paths refer to one existing file.
bool is_same_file(const std::string& path, const std::string& other_path);

bool has_extension(const std::string& path, std::string_view extension);

}  // namespace conform
