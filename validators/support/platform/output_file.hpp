#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace conform {

/// Returns the descriptor that `path` denotes: 1 for "-", N for /dev/fd/N and its aliases, and 1 or 2 for the regular
/// file to which standard output or standard error is redirected. Throws std::system_error.
std::optional<int> find_output_descriptor(const std::string& path);

/// Returns true if `path` is an existing device, pipe or socket.
bool is_special_file(const std::string& path);

/// Writes at the descriptor's current offset. Throws std::system_error.
void write_to_descriptor(int descriptor, std::string_view text);
/// Opens an existing device or named pipe and writes to it. Throws std::system_error.
void write_to_device(const std::string& path, std::string_view text);

/// Atomically creates or replaces the file that `path` resolves to. A replaced file keeps its permissions, and its
/// other hard links keep the old content. Throws std::system_error.
void replace_file(const std::string& path, std::string_view text);

/// Both return true only for a terminal that interprets escape sequences.
bool is_stdout_terminal();
bool is_stderr_terminal();

}  // namespace conform
