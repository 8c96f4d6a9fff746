#include "validators/support/platform/file_descriptor.hpp"

#include <unistd.h>
#include <system_error>
#include <utility>

namespace conform {

void throw_system_error(int error) { throw std::system_error(error, std::generic_category()); }

FileDescriptor::FileDescriptor(int descriptor) : descriptor_(descriptor) {
  if (descriptor_ < 0) throw_system_error();
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  const int descriptor = std::exchange(other.descriptor_, -1);
  close();
  descriptor_ = descriptor;
  return *this;
}

void FileDescriptor::close() noexcept {
  if (is_open()) ::close(std::exchange(descriptor_, -1));
}

}  // namespace conform
