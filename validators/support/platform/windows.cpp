// The Windows implementation of the headers in this directory.

#include <windows.h>
// These need the declarations of windows.h.
#include <fcntl.h>
#include <io.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <ranges>
#include <span>
#include <system_error>
#include <thread>

#include "validators/support/platform/file_buffer.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/support/platform/output_file.hpp"
#include "validators/support/platform/process_tree.hpp"
#include "validators/support/platform/resources.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/support/platform/startup.hpp"

// The C runtime exports it, but the headers of MinGW-w64 do not declare it.
extern "C" int _configure_wide_argv(int mode);

namespace conform {
namespace {

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;
using LocalMemory = std::unique_ptr<void, decltype([](void* memory) { LocalFree(memory); })>;

/// An error that has an errno equivalent gets its message, which is English and the same as on Linux.
[[noreturn]] void throw_windows_error(DWORD error = GetLastError()) {
  if (error == ERROR_INVALID_NAME) throw_system_error(ENOENT);
  const std::error_code code(static_cast<int>(error), std::system_category());
  const std::error_condition condition = code.default_error_condition();
  if (condition.category() == std::generic_category()) throw_system_error(condition.value());
  throw std::system_error(code);
}

void require_api_success(BOOL result) {
  if (result == FALSE) throw_windows_error();
}

}  // namespace

// Start-up and standard streams.

namespace {

constexpr std::array output_stream_ids{STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

std::optional<DWORD> get_console_mode(DWORD stream_id) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream_id), &mode) != FALSE ? std::optional(mode) : std::nullopt;
}

// The console outlives the process, so its settings are restored on exit.
const std::array original_console_modes{get_console_mode(output_stream_ids[0]), get_console_mode(output_stream_ids[1])};
const UINT original_code_page = GetConsoleOutputCP();

void configure_console(DWORD added_modes, UINT code_page) {
  for (const auto [stream_id, mode] : std::views::zip(output_stream_ids, original_console_modes)) {
    if (!mode) continue;
    SetConsoleMode(GetStdHandle(stream_id), *mode | added_modes);
    SetConsoleOutputCP(code_page);
  }
}

void restore_console() { configure_console(0, original_code_page); }

bool interprets_escape_sequences(DWORD stream_id) {
  return (get_console_mode(stream_id).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace

void initialize_standard_streams() {
  for (const int descriptor : {0, 1, 2}) _setmode(descriptor, _O_BINARY);
  // A console stream is unbuffered by default, so the bytes of one character could arrive in separate writes.
  for (std::FILE* stream : {stdout, stderr}) std::setvbuf(stream, nullptr, _IOFBF, 1 << 16);
  configure_console(ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING, CP_UTF8);
  std::atexit(restore_console);
}

std::vector<std::string> get_program_arguments(int /*argc*/, char** /*argv*/) {
  // `argv` is in the ANSI code page, which Windows Server 2019 and older do not let a program set to UTF-8.
  constexpr int unexpanded_arguments = 1;
  if (const int error = _configure_wide_argv(unexpanded_arguments); error != 0) throw_system_error(error);
  std::vector<std::string> arguments;
  for (wchar_t** argument = __wargv; *argument != nullptr; ++argument)
    arguments.push_back(std::filesystem::path(*argument).string());
  return arguments;
}

bool is_stdout_terminal() { return interprets_escape_sequences(STD_OUTPUT_HANDLE); }
bool is_stderr_terminal() { return interprets_escape_sequences(STD_ERROR_HANDLE); }

// Files.

namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Returns null on failure.
Handle try_open_existing(const std::filesystem::path& path, DWORD access = FILE_READ_ATTRIBUTES) {
  HANDLE handle =
      CreateFileW(path.c_str(), access, share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

FileDescriptor open_file(const std::filesystem::path& path, DWORD access, DWORD disposition,
                         void* security_descriptor = nullptr) {
  SECURITY_ATTRIBUTES security{sizeof security, security_descriptor, /*bInheritHandle=*/FALSE};
  HANDLE handle = CreateFileW(path.c_str(), access, share_all, &security, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) throw_windows_error();
  return FileDescriptor(_open_osfhandle(std::bit_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT));
}

bool has_attribute(const std::filesystem::path& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

std::uint64_t join_halves(DWORD high, DWORD low) { return (std::uint64_t{high} << 32) | low; }

std::optional<FileStatus> get_handle_status(HANDLE handle) {
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) return FileStatus();
  BY_HANDLE_FILE_INFORMATION file{};
  if (GetFileInformationByHandle(handle, &file) == FALSE) return std::nullopt;
  const bool is_directory = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  const std::uint64_t index = join_halves(file.nFileIndexHigh, file.nFileIndexLow);
  FileStatus status{
      .type = is_directory ? FileStatus::Type::Directory : FileStatus::Type::Regular,
      .size = join_halves(file.nFileSizeHigh, file.nFileSizeLow),
      .modification_time = join_halves(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
  // Some network file systems give all files the index 0 or -1.
  if (index != 0 && index != ~std::uint64_t{0}) status.id.emplace(file.dwVolumeSerialNumber, index);
  return status;
}

/// Returns the current user's security identifier, such as S-1-5-21-1-2-3-1001.
std::wstring get_user_sid() {
  HANDLE token = nullptr;
  require_api_success(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
  const Handle token_owner(token);
  struct {
    TOKEN_USER user;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> sid_storage;
  } buffer{};
  DWORD size = 0;
  require_api_success(GetTokenInformation(token, TokenUser, &buffer, sizeof buffer, &size));
  wchar_t* sid = nullptr;
  require_api_success(ConvertSidToStringSidW(buffer.user.User.Sid, &sid));
  const LocalMemory sid_owner(sid);
  return sid;
}

}  // namespace

std::string to_portable_path(const std::filesystem::path& path) {
  std::string text = path.string();
  // After the prefix \\?\, a slash is not a separator.
  if (!text.starts_with(R"(\\?\)")) std::ranges::replace(text, '\\', '/');
  return text;
}

std::optional<std::filesystem::path> find_canonical_path(const std::filesystem::path& path) {
  const Handle file = try_open_existing(path);
  if (!file) return std::nullopt;
  std::wstring text(GetFinalPathNameByHandleW(file.get(), nullptr, 0, VOLUME_NAME_DOS), L'\0');
  const DWORD length =
      GetFinalPathNameByHandleW(file.get(), text.data(), static_cast<DWORD>(text.size()), VOLUME_NAME_DOS);
  if (length == 0 || length >= text.size()) return std::nullopt;
  return text.substr(0, length);
}

bool is_link(const std::filesystem::directory_entry& entry) {
  return has_attribute(entry.path(), FILE_ATTRIBUTE_REPARSE_POINT);
}

std::optional<int> parse_descriptor_path(const std::filesystem::path& path) {
  for (const auto [descriptor, name] : std::views::enumerate(std::array{"/dev/stdin", "/dev/stdout", "/dev/stderr"})) {
    if (path == name) return static_cast<int>(descriptor);
  }
  return std::nullopt;
}

std::filesystem::path resolve_symlinks(std::filesystem::path path) {
  return has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT) ? find_canonical_path(path).value_or(path) : path;
}

std::optional<FileStatus> get_file_status(int descriptor) {
  return get_handle_status(std::bit_cast<HANDLE>(_get_osfhandle(descriptor)));
}

std::optional<FileStatus> get_file_status(const std::filesystem::path& path) {
  if (const auto descriptor = parse_descriptor_path(path)) return get_file_status(*descriptor);
  // Opening a named pipe would use up its server's connection.
  if (to_portable_path(path).starts_with("//./pipe/")) return FileStatus();
  const Handle file = try_open_existing(path);
  return file ? get_handle_status(file.get()) : std::nullopt;
}

bool is_read_only(const std::filesystem::path& path) {
  if (has_attribute(path, FILE_ATTRIBUTE_READONLY)) return true;
  return !try_open_existing(path, FILE_WRITE_DATA) && GetLastError() == ERROR_ACCESS_DENIED;
}

FileDescriptor open_for_reading(const std::filesystem::path& path) {
  if (const auto descriptor = parse_descriptor_path(path)) return FileDescriptor(_dup(*descriptor));
  try {
    return open_file(path, GENERIC_READ, OPEN_EXISTING);
  } catch (const std::system_error&) {
    // For a directory, Windows reports that access is denied.
    if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) throw_system_error(EISDIR);
    throw;
  }
}

FileDescriptor open_for_writing(const std::filesystem::path& path) {
  return open_file(path, GENERIC_WRITE, OPEN_EXISTING);
}

FileDescriptor create_replacement(const std::filesystem::path& path, const std::filesystem::path& original) {
  // The size stays 0 if `original` does not exist, or its file system has no access control lists.
  DWORD size = 0;
  GetFileSecurityW(original.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> security(size);
  if (size != 0)
    require_api_success(GetFileSecurityW(original.c_str(), DACL_SECURITY_INFORMATION, security.data(), size, &size));
  return open_file(path, GENERIC_WRITE, CREATE_NEW, security.empty() ? nullptr : security.data());
}

void rename_file(const std::filesystem::path& path, const std::filesystem::path& target) {
  // Renaming fails while another process has either file open, which a virus scanner does briefly after each write.
  constexpr int max_attempt_count = 40;
  constexpr DWORD retry_delay_ms = 50;
  for (int attempt = 1; MoveFileExW(path.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == FALSE; ++attempt) {
    const DWORD error = GetLastError();
    if (attempt == max_attempt_count || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION))
      throw_windows_error(error);
    Sleep(retry_delay_ms);
  }
}

void create_private_directory(const std::filesystem::path& path) {
  // An access control list that inherits nothing, and gives the user full access to the directory and its content.
  const std::wstring definition = L"D:P(A;OICI;FA;;;" + get_user_sid() + L")";
  SECURITY_ATTRIBUTES security{sizeof security};
  require_api_success(ConvertStringSecurityDescriptorToSecurityDescriptorW(definition.c_str(), SDDL_REVISION_1,
                                                                           &security.lpSecurityDescriptor, nullptr));
  const LocalMemory descriptor_owner(security.lpSecurityDescriptor);
  require_api_success(CreateDirectoryW(path.c_str(), &security));
}

// A mapping cannot be padded, and would prevent other processes from replacing the file.
std::optional<FileBuffer> map_file(int /*descriptor*/, std::size_t /*size*/) { return std::nullopt; }

// Threads and processors.

std::thread start_worker_thread(std::function<void()> run) {
  return std::thread([run = std::move(run)] {
    // Windows starts a thread with the x87 unit rounding to 53 bits, which would make large integers compare equal.
    asm volatile("fninit");
    run();
  });
}

unsigned count_usable_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

// Console control events, the equivalent of termination signals. Their handler runs on a new thread.

namespace {

std::mutex termination_mutex;
int deferral_count = 0;
std::atomic<bool> is_interrupted = false;

/// The caller holds `termination_mutex`.
void exit_if_due() {
  if (!is_interrupted || deferral_count > 0) return;
  restore_console();
  TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

BOOL WINAPI handle_control_event(DWORD /*event*/) {
  {
    const std::scoped_lock lock(termination_mutex);
    is_interrupted = true;
    exit_if_due();
  }
  // If the console is being closed, returning would end the process before it has cleaned up.
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void install_signal_handlers(int /*exit_code*/) { SetConsoleCtrlHandler(handle_control_event, TRUE); }

void run_with_termination_blocked(const std::function<void()>& operation) {
  const SignalGuard signal_guard;
  operation();
}

SignalGuard::SignalGuard() {
  const std::scoped_lock lock(termination_mutex);
  ++deferral_count;
}

SignalGuard::~SignalGuard() {
  const std::scoped_lock lock(termination_mutex);
  --deferral_count;
  exit_if_due();
}

void SignalGuard::throw_if_interrupted() {
  if (is_interrupted) throw InterruptedError();
}

// Child processes.

namespace {

/// Returns the job object of this process, which every descendant joins as it is created. A job per child would miss
/// the processes that the child starts before it is assigned. The handle stays open until this process ends, in
/// whatever way, and the system then kills the remaining members.
HANDLE get_own_job() {
  static const HANDLE own_job = [] {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    if (!job) throw_windows_error();
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    require_api_success(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits));
    require_api_success(AssignProcessToJobObject(job.get(), GetCurrentProcess()));
    return job.release();
  }();
  return own_job;
}

/// Returns at most 1024 members of the job.
std::vector<int> list_job_pids() {
  struct {
    DWORD member_count;
    DWORD listed_count;
    std::array<ULONG_PTR, 1024> pids;
  } list{};
  QueryInformationJobObject(get_own_job(), JobObjectBasicProcessIdList, &list, sizeof list, nullptr);
  return {list.pids.begin(), list.pids.begin() + list.listed_count};
}

/// Returns true if the process was running and has now exited.
bool kill_job_member(int pid) {
  constexpr DWORD exit_timeout_ms = 5000;
  const Handle process(OpenProcess(PROCESS_TERMINATE | PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, pid));
  // An unrelated process may have got `pid` since the job was listed.
  BOOL is_member = FALSE;
  if (!process || IsProcessInJob(process.get(), get_own_job(), &is_member) == FALSE || is_member == FALSE ||
      WaitForSingleObject(process.get(), 0) == WAIT_OBJECT_0)
    return false;
  TerminateProcess(process.get(), 1);
  return WaitForSingleObject(process.get(), exit_timeout_ms) == WAIT_OBJECT_0;
}

}  // namespace

// A detached process has no console, so each console program that it starts would open a window.
const bool ProcessTree::is_root_detached = false;

ProcessTree::ProcessTree() : preexisting_pids_(list_job_pids()) {}

ProcessTree::~ProcessTree() {
  for (bool has_killed = true; has_killed;) {
    has_killed = false;
    for (const int pid : list_job_pids())
      has_killed |= !std::ranges::contains(preexisting_pids_, pid) && kill_job_member(pid);
  }
}

}  // namespace conform
