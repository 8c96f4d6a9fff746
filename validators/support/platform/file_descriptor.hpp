#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <utility>

namespace conform {

/// Throws std::system_error for the errno value `error`.
[[noreturn]] void throw_system_error(int error = errno);

/// Returns how many of `size` bytes to pass to one call of read() or write(), whose count has 32 bits on Windows.
inline unsigned limit_transfer_size(std::size_t size) {
  return static_cast<unsigned>(std::min<std::size_t>(size, 1 << 30));
}

/// Owns a file descriptor and closes it on destruction.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  /// `descriptor` is the return value of a call such as open(). If it is negative, throws std::system_error for errno.
  explicit FileDescriptor(int descriptor);
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor() { close(); }

  /// Returns -1 if the descriptor is closed.
  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }
  void close() noexcept;

 private:
  int descriptor_ = -1;
};

}  // namespace conform
