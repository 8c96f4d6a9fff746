#include "validators/support/platform/file_buffer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <new>
#include <tuple>
#include <utility>

#include "validators/support/platform/file_descriptor.hpp"
#include "validators/support/platform/file_system.hpp"

namespace conform {
namespace {

FileBuffer read_into_buffer(int descriptor, std::size_t expected_size, std::size_t max_size) {
  // std::string would zero-fill its buffer, and copy it on each reallocation.
  std::unique_ptr<char, void (*)(void*)> text(nullptr, std::free);
  std::size_t size = 0;
  for (std::size_t capacity = 0; size != expected_size || size == 0;) {
    if (size == capacity) {
      const std::size_t desired_capacity = size == 0 ? std::max<std::size_t>(expected_size, 1 << 12) : 2 * size;
      capacity = std::min(desired_capacity, max_size + 1);
      void* const resized = std::realloc(text.get(), capacity + FileBuffer::padding);
      if (resized == nullptr) throw std::bad_alloc();
      std::ignore = text.release();
      text.reset(static_cast<char*>(resized));
    }
    const ssize_t count = read(descriptor, text.get() + size, limit_transfer_size(capacity - size));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_system_error();
    size += std::max<ssize_t>(count, 0);
    if (size > max_size) throw_system_error(EFBIG);
  }
  std::fill_n(text.get() + size, FileBuffer::padding, '\0');
  const std::string_view view(text.get(), size);
  return {view, std::move(text)};
}

/// Deleting or replacing the file is not a modification: an open descriptor still refers to the original content.
bool is_modified(const std::string& path, const FileStatus& original) {
  const std::optional<FileStatus> current = path == "-" ? get_file_status(STDIN_FILENO) : get_file_status(path);
  return current && current->is_same_file(original) && *current != original;
}

}  // namespace

FileBuffer FileBuffer::from_string(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + padding);
  const auto storage = std::make_shared<const std::string>(std::move(text));
  return {std::string_view(*storage).substr(0, size), storage};
}

FileBuffer FileBuffer::from_copy(std::string_view text) {
  std::string copy;
  copy.reserve(text.size() + padding);
  return from_string(std::move(copy.append(text)));
}

FileBuffer read_bytes(const std::string& path, std::size_t max_size) {
  const FileDescriptor file = path == "-" ? FileDescriptor(dup(STDIN_FILENO)) : open_for_reading(path);
  const FileStatus status = get_file_status(file.get()).value_or(FileStatus());
  const std::size_t size = status.is_regular() ? status.size : 0;
  if (size > max_size) throw_system_error(EFBIG);
  std::optional<FileBuffer> mapping = map_file(file.get(), size);
  FileBuffer bytes = mapping ? std::move(*mapping) : read_into_buffer(file.get(), size, max_size);
  if (status.is_regular()) bytes.has_changed = [path, status] { return is_modified(path, status); };
  return bytes;
}

}  // namespace conform
