#include "validators/support/platform/temporary_directory.hpp"

#include <cstdint>
#include <filesystem>
#include <random>
#include <system_error>

#include "validators/support/platform/file_system.hpp"

namespace conform {

std::string make_random_name(const std::string& prefix) {
  std::random_device entropy;
  // Every number in this range has 19 digits, so that a command that prints the path prints equally many bytes.
  return prefix + std::to_string(std::uniform_int_distribution<std::uint64_t>(1ULL << 60, 1ULL << 63)(entropy));
}

TemporaryDirectory::TemporaryDirectory() {
  std::error_code error;
  path_ = (std::filesystem::temp_directory_path(error) / make_random_name("maester-conform-")).string();
  if (error) throw std::system_error(error, "cannot use the temporary directory (check TMPDIR, or TMP on Windows)");
  try {
    create_private_directory(path_);
  } catch (const std::system_error& failure) {
    throw std::system_error(failure.code(), "cannot create the temporary directory " + path_);
  }
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace conform
