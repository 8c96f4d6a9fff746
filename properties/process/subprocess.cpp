#include "properties/process/subprocess.hpp"

#include <uv.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "validators/support/platform/file_descriptor.hpp"
#include "validators/support/platform/process_tree.hpp"
#include "validators/support/platform/signals.hpp"

namespace conform {
namespace {

constexpr std::size_t max_stderr_tail_size = 2000;
/// The longest time between two checks of the deadline and of signals.
constexpr std::uint64_t poll_interval_ms = 20;
/// A descendant may keep the pipes open after the process exits. They count as drained after this time without data.
constexpr std::chrono::milliseconds drain_timeout(40);

class UvErrorCategory : public std::error_category {
 public:
  const char* name() const noexcept override { return "libuv"; }
  std::string message(int error) const override { return uv_strerror(error); }
};

void require_uv_success(int result) {
  static const UvErrorCategory category;
  if (result < 0) throw std::system_error(result, category);
}

template <typename Handle>
uv_handle_t* as_handle(Handle& handle) {
  return reinterpret_cast<uv_handle_t*>(&handle);
}

uv_stream_t* as_stream(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

void close_handle(uv_handle_t* handle, void* /*context*/ = nullptr) {
  if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
}

/// Opens `pipe` as this process's end of a new pipe, and returns the child's end. UV_CREATE_PIPE would create a socket
/// on Linux, which the child cannot open as /dev/stdout.
FileDescriptor open_pipe(uv_loop_t& loop, uv_pipe_t& pipe, bool is_child_input) {
  require_uv_success(uv_pipe_init(&loop, &pipe, /*ipc=*/0));
  std::array<uv_file, 2> ends{};
  require_uv_success(
      uv_pipe(ends.data(), is_child_input ? 0 : UV_NONBLOCK_PIPE, is_child_input ? UV_NONBLOCK_PIPE : 0));
  FileDescriptor child_end(ends[is_child_input ? 0 : 1]);
  require_uv_success(uv_pipe_open(&pipe, ends[is_child_input ? 1 : 0]));
  return child_end;
}

/// Reads one block per iteration of the event loop. Its callbacks do not allocate, so no exception crosses libuv.
class PipeReader {
 public:
  uv_pipe_t& get_pipe() { return pipe_; }
  bool is_at_end() const { return is_at_end_; }

  void start_reading() {
    if (is_at_end_) return;
    pipe_.data = this;
    // If it is already reading, this has no effect.
    uv_read_start(as_stream(pipe_), provide_buffer, receive_block);
  }

  /// The block is valid until the next call of `start_reading`.
  std::string_view take_block() { return {buffer_.data(), std::exchange(block_size_, 0)}; }

 private:
  static void provide_buffer(uv_handle_t* handle, std::size_t /*suggested_size*/, uv_buf_t* buffer) {
    auto& reader = *static_cast<PipeReader*>(handle->data);
    *buffer = uv_buf_init(reader.buffer_.data(), buffer_size);
  }

  static void receive_block(uv_stream_t* stream, ssize_t byte_count, const uv_buf_t* /*buffer*/) {
    if (byte_count == 0) return;
    auto& reader = *static_cast<PipeReader*>(stream->data);
    uv_read_stop(stream);
    reader.is_at_end_ = byte_count < 0;
    if (byte_count > 0) reader.block_size_ = byte_count;
  }

  static constexpr unsigned buffer_size = 1 << 16;
  uv_pipe_t pipe_{};
  std::array<char, buffer_size> buffer_{};
  std::size_t block_size_ = 0;
  bool is_at_end_ = false;
};

class PipeWriter {
 public:
  uv_pipe_t& get_pipe() { return pipe_; }
  void close() { close_handle(as_handle(pipe_)); }

  /// Takes the content of `queue`, unless the previous write is in progress.
  void start_writing(std::string& queue) {
    if (!pending_text_.empty() || queue.empty() || uv_is_closing(as_handle(pipe_)) != 0) return;
    pending_text_.swap(queue);
    request_.data = this;
    const uv_buf_t buffer = uv_buf_init(pending_text_.data(), static_cast<unsigned>(pending_text_.size()));
    if (const int error = uv_write(&request_, as_stream(pipe_), &buffer, 1, finish_write); error < 0)
      finish_write(&request_, error);
  }

 private:
  static void finish_write(uv_write_t* request, int status) {
    auto& writer = *static_cast<PipeWriter*>(request->data);
    writer.pending_text_.clear();
    if (status < 0) writer.close();
  }

  uv_pipe_t pipe_{};
  uv_write_t request_{};
  std::string pending_text_;
};

struct ExitStatus {
  std::int64_t code = 0;
  int signal = 0;

  bool operator==(const ExitStatus&) const = default;
};

}  // namespace

struct Subprocess::EventLoop {
  EventLoop() { require_uv_success(uv_loop_init(&loop)); }
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;

  ~EventLoop() {
    process_tree.reset();
    uv_walk(&loop, close_handle, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  void spawn(const Command& command) {
    const std::array child_ends{open_pipe(loop, stdin_writer.get_pipe(), /*is_child_input=*/true),
                                open_pipe(loop, stdout_reader.get_pipe(), /*is_child_input=*/false),
                                open_pipe(loop, stderr_reader.get_pipe(), /*is_child_input=*/false)};
    std::vector<uv_stdio_container_t> streams;
    streams.reserve(child_ends.size());
    for (const FileDescriptor& end : child_ends) streams.push_back({.flags = UV_INHERIT_FD, .data = {.fd = end.get()}});
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    const uv_process_options_t options{.exit_cb = record_exit,
                                       .file = argv[0],
                                       .args = argv.data(),
                                       .flags = ProcessTree::is_root_detached ? unsigned{UV_PROCESS_DETACHED} : 0U,
                                       .stdio_count = static_cast<int>(streams.size()),
                                       .stdio = streams.data()};
    process.data = this;
    process_tree.emplace();
    require_uv_success(uv_spawn(&loop, &process, &options));
    process_tree->set_root(process.pid);
    uv_timer_init(&loop, &poll_timer);
    uv_timer_start(&poll_timer, [](uv_timer_t*) {}, poll_interval_ms, poll_interval_ms);
  }

  static void record_exit(uv_process_t* exited_process, std::int64_t code, int signal) {
    static_cast<EventLoop*>(exited_process->data)->exit_status = ExitStatus{code, signal};
  }

  uv_loop_t loop{};
  uv_process_t process{};
  /// Ends an iteration of the loop in which nothing else happens.
  uv_timer_t poll_timer{};
  PipeWriter stdin_writer;
  PipeReader stdout_reader;
  PipeReader stderr_reader;
  std::optional<ProcessTree> process_tree;
  std::optional<ExitStatus> exit_status;
};

Subprocess::Subprocess(const Command& command, StderrHandler handle_stderr)
    : loop_(std::make_unique<EventLoop>()), handle_stderr_(std::move(handle_stderr)) {
  loop_->spawn(command);
}

Subprocess::~Subprocess() = default;

void Subprocess::close_input() { loop_->stdin_writer.close(); }

void Subprocess::append_stderr(std::string_view bytes) {
  stderr_tail_ += bytes;
  if (stderr_tail_.size() > max_stderr_tail_size) stderr_tail_.erase(0, stderr_tail_.size() - max_stderr_tail_size);
  if (handle_stderr_) handle_stderr_(bytes);
}

Subprocess::Event Subprocess::wait_for_output(std::string& output, Deadline deadline) {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point now = Clock::now(), idle_since = now; now < deadline; now = Clock::now()) {
    const bool has_exited = loop_->exit_status.has_value();
    loop_->stdin_writer.start_writing(queued_input_);
    loop_->stdout_reader.start_reading();
    loop_->stderr_reader.start_reading();
    uv_run(&loop_->loop, UV_RUN_ONCE);
    SignalGuard::throw_if_interrupted();

    const std::string_view stdout_block = loop_->stdout_reader.take_block();
    const std::string_view stderr_block = loop_->stderr_reader.take_block();
    output += stdout_block;
    if (!stderr_block.empty()) append_stderr(stderr_block);
    if (!stdout_block.empty()) return Event::Output;
    if (!has_exited || !stderr_block.empty()) idle_since = now;
    const bool is_drained =
        (loop_->stdout_reader.is_at_end() && loop_->stderr_reader.is_at_end()) || now - idle_since >= drain_timeout;
    if (loop_->exit_status && is_drained) return Event::Exited;
  }
  return Event::TimedOut;
}

std::string Subprocess::describe_exit() const {
  const ExitStatus status = loop_->exit_status.value_or(ExitStatus());
  return status.signal != 0 ? std::format("signal {}", status.signal) : std::format("exit code {}", status.code);
}

bool Subprocess::has_succeeded() const { return loop_->exit_status == ExitStatus(); }

}  // namespace conform
