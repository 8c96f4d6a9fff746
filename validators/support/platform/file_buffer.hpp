#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace conform {

/// A file's content, followed by `padding` readable bytes, which the JSON parser requires.
struct FileBuffer {
  static constexpr std::size_t padding = 64;

  std::string_view text;
  std::shared_ptr<const void> owner;
  /// Returns true if the file was modified after it was opened. Empty if the content cannot change.
  std::function<bool()> has_changed;

  /// True if `text` is a memory mapping, which changes when the file does.
  bool is_mapped = false;

  static FileBuffer from_string(std::string text);
  static FileBuffer from_copy(std::string_view text);
};

/// Reads a file, a pipe or, for "-", standard input. Throws std::system_error, with std::errc::file_too_large if the
/// size exceeds `max_size`.
FileBuffer read_bytes(const std::string& path, std::size_t max_size);

/// Maps the first `size` bytes of a regular file. Returns std::nullopt where reading is preferable. Throws
/// std::system_error.
std::optional<FileBuffer> map_file(int descriptor, std::size_t size);

}  // namespace conform
