// The Linux implementation of the headers in this directory.

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <format>
#include <fstream>
#include <iterator>
#include <ranges>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include "validators/support/platform/file_buffer.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/support/platform/output_file.hpp"
#include "validators/support/platform/process_tree.hpp"
#include "validators/support/platform/resources.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/support/platform/startup.hpp"

namespace conform {

// Start-up and standard streams.

void initialize_standard_streams() {
  // Reads and writes on an O_PATH descriptor fail like those on a closed one. open() returns the lowest free number.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_PATH);
  }
}

std::vector<std::string> get_program_arguments(int argc, char** argv) { return {argv, argv + argc}; }

bool is_stdout_terminal() { return isatty(STDOUT_FILENO) != 0; }
bool is_stderr_terminal() { return isatty(STDERR_FILENO) != 0; }

// Files.

namespace {

FileStatus to_file_status(const struct stat& status) {
  using enum FileStatus::Type;
  return {.type = S_ISREG(status.st_mode)   ? Regular
                  : S_ISDIR(status.st_mode) ? Directory
                                            : Special,
          .id = std::pair(status.st_dev, status.st_ino),
          .size = static_cast<std::uint64_t>(status.st_size),
          .modification_time =
              (static_cast<std::uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000) + status.st_mtim.tv_nsec};
}

}  // namespace

std::string to_portable_path(const std::filesystem::path& path) { return path; }

std::optional<std::filesystem::path> find_canonical_path(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path canonical_path = std::filesystem::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(canonical_path));
}

bool is_link(const std::filesystem::directory_entry& entry) {
  std::error_code ignored_error;
  return entry.is_symlink(ignored_error);
}

std::optional<int> parse_descriptor_path(const std::filesystem::path& path) {
  std::error_code ignored_error;
  if (!std::filesystem::equivalent(path.parent_path(), "/dev/fd", ignored_error)) return std::nullopt;
  const std::string name = path.filename();
  int descriptor = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return error == std::errc() && *end == '\0' ? std::optional(descriptor) : std::nullopt;
}

std::filesystem::path resolve_symlinks(std::filesystem::path path) {
  constexpr int max_link_count = 40;
  std::error_code ignored_error;
  for (int count = 0; std::filesystem::is_symlink(path, ignored_error) && !parse_descriptor_path(path); ++count) {
    if (count == max_link_count) throw_system_error(ELOOP);
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

std::optional<FileStatus> get_file_status(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 ? std::optional(to_file_status(status)) : std::nullopt;
}

std::optional<FileStatus> get_file_status(const std::filesystem::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(to_file_status(status)) : std::nullopt;
}

bool is_read_only(const std::filesystem::path& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 &&
         ((file.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0);
}

FileDescriptor open_for_reading(const std::filesystem::path& path) {
  return FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

FileDescriptor open_for_writing(const std::filesystem::path& path) {
  return FileDescriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
}

FileDescriptor create_replacement(const std::filesystem::path& path, const std::filesystem::path& original) {
  const std::filesystem::file_status status = std::filesystem::status(original);
  // mkstemp is not used because its mode 0600 ignores the umask and the directory's default ACL.
  FileDescriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (std::filesystem::exists(status)) std::filesystem::permissions(path, status.permissions());
  return file;
}

void rename_file(const std::filesystem::path& path, const std::filesystem::path& target) {
  std::filesystem::rename(path, target);
}

void create_private_directory(const std::filesystem::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) != 0) throw_system_error();
}

std::optional<FileBuffer> map_file(int descriptor, std::size_t size) {
  // For a smaller file, copying is faster than creating a mapping.
  constexpr std::size_t min_mapped_file_size = 1 << 18;
  if (size < min_mapped_file_size || lseek(descriptor, 0, SEEK_CUR) != 0) return std::nullopt;
  // The file is mapped over a longer anonymous range, which supplies the padding if the file ends at a page boundary.
  const std::size_t length = size + FileBuffer::padding;
  void* range = mmap(nullptr, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (range == MAP_FAILED) throw_system_error();
  const std::shared_ptr<void> owner(range, [length](void* address) { munmap(address, length); });
  if (mmap(range, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED) throw_system_error();
  return FileBuffer{{static_cast<const char*>(range), size}, owner, {}, true};
}

// Threads and processors.

std::thread start_worker_thread(std::function<void()> run) {
  std::thread worker;
  // A thread inherits the signal mask.
  run_with_termination_blocked([&] { worker = std::thread(std::move(run)); });
  // In a virtual machine, the kernel often queues a new thread behind its creator for milliseconds although another
  // core is idle. Excluding the creator's core for a moment moves it.
  cpu_set_t usable_cores;
  if (sched_getaffinity(0, sizeof usable_cores, &usable_cores) == 0) {
    cpu_set_t other_cores = usable_cores;
    CPU_CLR(sched_getcpu(), &other_cores);
    pthread_setaffinity_np(worker.native_handle(), sizeof other_cores, &other_cores);
    pthread_setaffinity_np(worker.native_handle(), sizeof usable_cores, &usable_cores);
  }
  return worker;
}

unsigned count_usable_cores() {
  cpu_set_t affinity_mask;
  const rlim_t core_count = sched_getaffinity(0, sizeof affinity_mask, &affinity_mask) == 0
                                ? CPU_COUNT(&affinity_mask)
                                : std::thread::hardware_concurrency();
  // Each thread reserves 40 MB for its stack and heap, which must leave most of the address space for the input.
  constexpr rlim_t address_space_per_thread = 256 << 20;
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return static_cast<unsigned>(
      std::max<rlim_t>(1, std::min(core_count, address_space.rlim_cur / address_space_per_thread)));
}

// Signals.

namespace {

constexpr std::array termination_signals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t pending_signal = 0;
std::array<void (*)(int), termination_signals.size()> previous_handlers;

class ScopedSignalBlock {
 public:
  ScopedSignalBlock() {
    sigset_t blocked_signals;
    sigemptyset(&blocked_signals);
    for (const int signal : termination_signals) sigaddset(&blocked_signals, signal);
    pthread_sigmask(SIG_BLOCK, &blocked_signals, &previous_mask_);
  }
  ScopedSignalBlock(const ScopedSignalBlock&) = delete;
  ScopedSignalBlock& operator=(const ScopedSignalBlock&) = delete;
  ~ScopedSignalBlock() { pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr); }

 private:
  sigset_t previous_mask_{};
};

volatile std::sig_atomic_t bus_error_exit_code = 0;

void handle_bus_error(int /*signal*/) {
  constexpr std::string_view message =
      "maester-conform: a file was truncated while it was being read; run the command again\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(bus_error_exit_code);
}

}  // namespace

void install_signal_handlers(int exit_code) {
  bus_error_exit_code = exit_code;
  std::signal(SIGBUS, handle_bus_error);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void run_with_termination_blocked(const std::function<void()>& operation) {
  const ScopedSignalBlock signal_block;
  operation();
}

SignalGuard::SignalGuard() {
  for (auto [signal_number, previous_handler] : std::views::zip(termination_signals, previous_handlers)) {
    previous_handler = std::signal(signal_number, [](int received) { pending_signal = received; });
    if (previous_handler == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
}

SignalGuard::~SignalGuard() {
  for (const auto [signal_number, previous_handler] : std::views::zip(termination_signals, previous_handlers))
    std::signal(signal_number, previous_handler);
  if (pending_signal != 0) std::raise(pending_signal);
}

void SignalGuard::throw_if_interrupted() {
  if (pending_signal != 0) throw InterruptedError();
}

// Child processes.

namespace {

std::vector<int> list_child_pids() {
  std::ifstream pid_stream(std::format("/proc/self/task/{}/children", getpid()));
  return {std::istream_iterator<int>(pid_stream), {}};
}

}  // namespace

const bool ProcessTree::is_root_detached = true;

ProcessTree::ProcessTree() : preexisting_pids_(list_child_pids()) {
  // An orphaned descendant that left the process group is reparented to a subreaper, and can still be killed.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

ProcessTree::~ProcessTree() {
  if (root_pid_ == 0) return;
  kill(-root_pid_, SIGKILL);
  waitpid(root_pid_, nullptr, 0);
  for (bool has_killed = true; has_killed;) {
    has_killed = false;
    for (const int pid : list_child_pids()) {
      if (std::ranges::contains(preexisting_pids_, pid) || kill(pid, SIGKILL) != 0) continue;
      waitpid(pid, nullptr, 0);
      has_killed = true;
    }
  }
}

}  // namespace conform
