#include "properties/protocol/producer.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <format>
#include <string>
#include <system_error>

#include "validators/text/strings.hpp"

namespace conform {

Adapter::~Adapter() {
  if (!process_ || is_awaiting_reply_) return;
  // End-of-file on stdin tells the adapter to clean up and exit. Allow it a grace period.
  process_->close_input();
  try {
    process_->wait_for_output(output_buffer_,
                              std::chrono::steady_clock::now() + std::min(timeout_, std::chrono::milliseconds(2000)));
  } catch (...) {  // NOLINT(bugprone-empty-catch): the process is killed in any case.
  }
}

std::string Adapter::exchange_line(const std::string& request) {
  try {
    if (!process_) process_.emplace(command_);
  } catch (const std::system_error& error) {
    throw AdapterError("failed: the adapter could not be started: " + error.code().message());
  }
  is_awaiting_reply_ = true;
  process_->queue_input(request);
  process_->queue_input("\n");
  const Deadline deadline = std::chrono::steady_clock::now() + timeout_;
  std::string line;
  while (line.find_first_not_of(" \t\r") == std::string::npos) line = read_line(deadline);
  is_awaiting_reply_ = false;
  return line;
}

std::string Adapter::read_line(Deadline deadline) {
  std::size_t line_end = output_buffer_.find('\n');
  for (std::size_t searched_size = 0; line_end == std::string::npos;
       line_end = output_buffer_.find('\n', searched_size)) {
    searched_size = output_buffer_.size();
    if (searched_size > max_protocol_line_size) {
      throw AdapterError(
          std::format("failed: the reply line exceeds the limit of {} MiB", max_protocol_line_size >> 20));
    }
    const Subprocess::Event event = process_->wait_for_output(output_buffer_, deadline);
    if (event == Subprocess::Event::Exited)
      throw AdapterError(
          std::format("failed: the adapter terminated with {} before it replied", process_->describe_exit()));
    if (event == Subprocess::Event::TimedOut) {
      throw AdapterError(
          std::format("timed out after {} s; increase --timeout, or end each reply with a newline and flush stdout",
                      std::chrono::duration<double>(timeout_).count()));
    }
  }
  std::string line = output_buffer_.substr(0, line_end);
  output_buffer_.erase(0, line_end + 1);
  return line;
}

}  // namespace conform
