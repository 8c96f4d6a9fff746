#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace conform {

using Command = std::vector<std::string>;
using Deadline = std::chrono::steady_clock::time_point;

/// Runs a command without a shell, with pipes for stdin, stdout and stderr. The destructor kills the process and all
/// its descendants, and also those of any Subprocess that was created later.
class Subprocess {
 public:
  enum class Event : std::uint8_t { Output, Exited, TimedOut };
  using StderrHandler = std::function<void(std::string_view)>;

  /// `wait_for_output` passes all bytes of stderr to `handle_stderr`, in blocks of any size. Throws std::system_error
  /// if the process cannot be started.
  explicit Subprocess(const Command& command, StderrHandler handle_stderr = {});
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Queues `text` for the process's stdin; `wait_for_output` writes it.
  void queue_input(std::string_view text) { queued_input_ += text; }
  /// Discards the input that has not been written.
  void close_input();
  /// Transfers pipe data until new stdout data is appended to `output`, the process exits or `deadline` passes. Throws
  /// InterruptedError if a SignalGuard has received a signal.
  Event wait_for_output(std::string& output, Deadline deadline);

  /// Returns text such as "exit code 3" or "signal 9". The process must have exited.
  std::string describe_exit() const;
  bool has_succeeded() const;
  /// Returns the last bytes that the process wrote to stderr.
  const std::string& get_stderr_tail() const { return stderr_tail_; }

 private:
  /// The libuv objects, whose header includes windows.h.
  struct EventLoop;

  void append_stderr(std::string_view bytes);

  std::unique_ptr<EventLoop> loop_;
  StderrHandler handle_stderr_;
  std::string queued_input_;
  std::string stderr_tail_;
};

}  // namespace conform
