#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "validators/findings/report.hpp"

// Every file that a command writes goes through these functions. They throw CommandError, which names the file.
namespace conform {

/// A path to write, and which existing file may be replaced there.
struct Output {
  std::string path;
  /// Called with the content of an existing, non-empty file.
  std::function<bool(std::string_view)> can_replace;
  /// Follows `path` in the error message if `can_replace` returns false: the problem and its fix.
  std::string conflict_message;
};

inline bool is_any_content(std::string_view /*content*/) { return true; }

/// Returns true if `path` denotes an open descriptor, a pipe or a device.
bool is_stream(const std::string& path);

/// Throws unless `output.path` does not exist, or is a writable regular file that is empty or passes `can_replace`.
void require_replaceable(const Output& output);

/// Calls `require_replaceable`, creates missing directories and writes the file atomically.
void write_output_file(const Output& output, std::string_view text);

/// Validates `outputs` before the command runs. Each must be a stream or a replaceable file, no file may be listed
/// twice, and none may be one of `inputs`.
void require_writable_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

/// Writes reports and baselines after the command has run, when the inputs found by directory searches are known.
class OutputWriter {
 public:
  explicit OutputWriter(const Report& report);

  /// Writes to a stream or a file. Throws if `output.path` is an input of the report.
  void write(const Output& output, std::string_view text) const;

 private:
  std::unordered_set<std::string> inputs_;
};

}  // namespace conform
