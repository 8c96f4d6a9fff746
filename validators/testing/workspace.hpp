#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>
#include "validators/support/platform/temporary_directory.hpp"

namespace conform::testing {

/// Sanitizers do not run under an address space limit.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool can_limit_memory = false;
#else
inline constexpr bool can_limit_memory = true;
#endif

struct ProgramRun {
  int exit_code;
  std::string out;
  std::string err;
};

/// A temporary directory in which a test runs the built program. The destructor removes it.
class Workspace {
 public:
  Workspace();

  const std::filesystem::path& get_directory() const { return directory_; }
  void write_text(const std::string& name, std::string_view bytes) const;
  std::string read_text(const std::string& name) const;

  ProgramRun run(const std::vector<std::string>& arguments) const;
  /// Runs `command` in a shell, with $PROGRAM set to the program's path.
  ProgramRun run_shell(const std::string& command) const;
  /// Like `run_shell`, with the address space limited to `megabytes` if `can_limit_memory`.
  ProgramRun run_with_memory_limit(const std::string& command, int megabytes = 2000) const;

 private:
  TemporaryDirectory root_;
  std::filesystem::path directory_ = root_.get_path() + "/work";
};

std::string read_file(const std::filesystem::path& path);
/// Returns the content of fixtures/examples/`name`.
std::string read_example(const std::string& name);
/// Returns `text` with the first `from` replaced by `to`. Throws std::runtime_error if `from` does not occur.
std::string replace_first(std::string text, std::string_view from, std::string_view to);

}  // namespace conform::testing
