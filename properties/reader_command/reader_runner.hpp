#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "properties/process/subprocess.hpp"
#include "validators/support/platform/temporary_directory.hpp"

namespace conform::readers {

struct OutputDigest {
  std::size_t size = 0;
  std::uint64_t hash = 0;

  bool operator==(const OutputDigest&) const = default;
};

/// What two runs of a reader must have in common. The output may contain tenant data, so only digests are stored.
struct ReaderBehavior {
  static constexpr std::string_view timeout_exit_description = "no end within the --timeout";
  /// "exit code 3", "signal 9" or `timeout_exit_description`. Baseline keys contain it, so its wording must not change.
  std::string exit_description;
  OutputDigest stdout_digest;
  OutputDigest stderr_digest;
  std::size_t stderr_line_count = 0;
  /// std::nullopt if the reader wrote nothing to {out}.
  std::optional<OutputDigest> file_digest;

  bool operator==(const ReaderBehavior&) const = default;
};

struct ProcessResult {
  ReaderBehavior behavior;
  bool succeeded = false;
  /// The start of stderr, which only --reveal shows.
  std::string stderr_head;
};

/// Runs reader commands on owner-only temporary files.
class ReaderRunner {
 public:
  /// Every run uses the same paths, because a reader may print them. The input's name is `file_name`, on which a
  /// reader may depend.
  ReaderRunner(const std::string& file_name, std::chrono::milliseconds timeout);

  /// Runs `command` on a file that contains `text`. Throws std::system_error if the process cannot be started.
  ProcessResult run_on_text(const Command& command, std::string_view text);
  /// Leaves `stderr_digest` empty in later results.
  void ignore_stderr_text() { ignores_stderr_text_ = true; }

  bool is_stderr_text_ignored() const { return ignores_stderr_text_; }
  std::size_t get_run_count() const { return run_count_; }
  /// True if any run wrote to stdout, to stderr or to {out}.
  bool has_seen_output() const { return has_seen_output_; }

 private:
  ProcessResult run_process(const Command& command) const;

  TemporaryDirectory input_directory_;
  TemporaryDirectory output_directory_;
  std::filesystem::path input_path_;
  std::chrono::milliseconds timeout_;
  std::size_t run_count_ = 0;
  bool ignores_stderr_text_ = false;
  bool has_seen_output_ = false;
};

}  // namespace conform::readers
