#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "validators/support/platform/file_descriptor.hpp"

// The file operations that differ by system; linux.cpp and windows.cpp define them. A path in a std::string is UTF-8
// on Windows, where std::filesystem::path converts it only explicitly.
namespace conform {

/// Returns `path` with forward slashes as separators, as reports show it on every system. Unlike `generic_string`, it
/// keeps the two leading separators of a network path.
std::string to_portable_path(const std::filesystem::path& path);

/// Returns the absolute path without links, or std::nullopt if `path` cannot be resolved. Unlike
/// std::filesystem::canonical, it also resolves links and letter case on Windows.
std::optional<std::filesystem::path> find_canonical_path(const std::filesystem::path& path);

/// Returns true for a symbolic link or a Windows junction.
bool is_link(const std::filesystem::directory_entry& entry);

/// Returns N if `path` is /dev/fd/N. On Windows, it recognizes /dev/stdin, /dev/stdout and /dev/stderr instead.
std::optional<int> parse_descriptor_path(const std::filesystem::path& path);

/// Follows the last component of `path` through symbolic links, but not beyond /dev/fd/N. Throws std::system_error for
/// a loop.
std::filesystem::path resolve_symlinks(std::filesystem::path path);

struct FileStatus {
  /// A special file is a device, a pipe or a socket.
  enum class Type : std::uint8_t { Regular, Directory, Special };

  Type type = Type::Special;
  /// The device and the file's number on it. Absent for a special file on Windows.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> id;
  std::uint64_t size = 0;
  /// In a unit that depends on the system.
  std::uint64_t modification_time = 0;

  bool is_regular() const { return type == Type::Regular; }
  bool is_same_file(const FileStatus& other) const { return id && id == other.id; }
  bool operator==(const FileStatus&) const = default;
};

/// Both follow links, and return std::nullopt on failure.
std::optional<FileStatus> get_file_status(int descriptor);
std::optional<FileStatus> get_file_status(const std::filesystem::path& path);

/// Whether `path` exists and either is marked read-only, which applies to an administrator too, or is not writable.
bool is_read_only(const std::filesystem::path& path);

// The remaining functions throw std::system_error. No child process inherits a descriptor that they return.

FileDescriptor open_for_reading(const std::filesystem::path& path);
/// Opens an existing file, without truncating it.
FileDescriptor open_for_writing(const std::filesystem::path& path);
/// Creates `path`, which must not exist. If `original` exists, the new file gets its permissions.
FileDescriptor create_replacement(const std::filesystem::path& path, const std::filesystem::path& original);
/// Atomically moves the closed file `path` to `target`, which may exist.
void rename_file(const std::filesystem::path& path, const std::filesystem::path& target);
/// Creates `path`, which must not exist, so that only the current user can access it and its content.
void create_private_directory(const std::filesystem::path& path);

}  // namespace conform
