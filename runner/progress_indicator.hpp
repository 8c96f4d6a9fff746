#pragma once

#include <chrono>
#include <cstddef>
#include <format>
#include <iostream>
#include <mutex>
#include <string_view>

#include "validators/support/platform/output_file.hpp"

namespace conform {

/// A progress line on stderr, if it is a terminal. It appears after `delay`, and the destructor erases it.
class ProgressIndicator {
 public:
  explicit ProgressIndicator(std::string_view unit = {}, std::chrono::seconds delay = std::chrono::seconds(1))
      : unit_(unit), next_update_time_(Clock::now() + delay) {}
  ProgressIndicator(const ProgressIndicator&) = delete;
  ProgressIndicator& operator=(const ProgressIndicator&) = delete;

  ~ProgressIndicator() {
    if (is_visible_) std::cerr << "\r\x1b[K";
  }

  /// Thread-safe.
  void update(std::size_t completed, std::size_t total) {
    if (is_terminal_) update(std::format("{} of {} {}", completed, total, unit_));
  }

  /// Thread-safe.
  void update(std::string_view status) {
    if (!is_terminal_) return;
    const std::scoped_lock lock(mutex_);
    if (Clock::now() < next_update_time_) return;
    next_update_time_ = Clock::now() + std::chrono::milliseconds(100);
    is_visible_ = true;
    std::cerr << '\r' << status << "\x1b[K";
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view unit_;
  bool is_terminal_ = is_stderr_terminal();
  bool is_visible_ = false;
  Clock::time_point next_update_time_;
  std::mutex mutex_;
};

}  // namespace conform
