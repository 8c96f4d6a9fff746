#pragma once

#include <exception>
#include <functional>

namespace conform {

/// Makes a closed pipe a write error. If a memory-mapped file shrinks, prints a message and exits with `exit_code`.
void install_signal_handlers(int exit_code);

/// Calls `operation`. A termination signal that arrives meanwhile is delivered after it returns or throws.
void run_with_termination_blocked(const std::function<void()>& operation);

/// Thrown when a termination signal arrives during the lifetime of a SignalGuard: SIGINT, SIGQUIT, SIGTERM or SIGHUP,
/// or on Windows a console control event such as Ctrl+C.
struct InterruptedError : std::exception {};

/// Defers termination signals. During its lifetime, such a signal makes `throw_if_interrupted` throw
/// InterruptedError, so that destructors kill subprocesses and remove temporary files. The destructor re-raises the
/// signal.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  /// Throws InterruptedError if a signal is pending. Call it periodically during long computations.
  static void throw_if_interrupted();
};

}  // namespace conform
