#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "properties/process/subprocess.hpp"

namespace conform {

/// An unrecoverable failure to communicate with the adapter.
class AdapterError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The server side of the adapter protocol.
class Producer {
 public:
  virtual ~Producer() = default;
  /// Sends one request line and returns the reply line, both without a newline. Throws AdapterError.
  virtual std::string exchange_line(const std::string& request) = 0;
  /// Returns the last bytes of the producer's log.
  virtual std::string get_log_tail() const { return {}; }
};

inline constexpr std::size_t max_protocol_line_size = 64 << 20;

/// A producer that runs as a subprocess, started on the first request.
class Adapter final : public Producer {
 public:
  Adapter(Command command, std::chrono::milliseconds timeout) : command_(std::move(command)), timeout_(timeout) {}
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter() override;

  std::string exchange_line(const std::string& request) override;
  std::string get_log_tail() const override { return process_ ? process_->get_stderr_tail() : ""; }

 private:
  std::string read_line(Deadline deadline);

  Command command_;
  std::chrono::milliseconds timeout_;
  std::optional<Subprocess> process_;
  std::string output_buffer_;
  bool is_awaiting_reply_ = false;
};

}  // namespace conform
