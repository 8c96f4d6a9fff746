#include "validators/support/platform/output_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "validators/support/platform/file_descriptor.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/support/platform/temporary_directory.hpp"

namespace conform {

std::optional<int> find_output_descriptor(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  if (const auto descriptor = parse_descriptor_path(resolve_symlinks(path))) return descriptor;
  const std::optional<FileStatus> file = get_file_status(path);
  if (!file || !file->is_regular()) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (const auto stream = get_file_status(descriptor); stream && stream->is_same_file(*file)) return descriptor;
  }
  return std::nullopt;
}

bool is_special_file(const std::string& path) {
  const std::optional<FileStatus> file = get_file_status(path);
  return file && file->type == FileStatus::Type::Special;
}

void write_to_descriptor(int descriptor, std::string_view text) {
  while (!text.empty()) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too.
    const ssize_t count = write(descriptor, text.data(), limit_transfer_size(text.size()));
    if (count < 0 && errno != EINTR) throw_system_error();
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void write_to_device(const std::string& path, std::string_view text) {
  write_to_descriptor(open_for_writing(path).get(), text);
}

void replace_file(const std::string& path, std::string_view text) {
  const std::filesystem::path target = resolve_symlinks(path);
  const std::filesystem::path temporary_path = target.parent_path() / (make_random_name(".maester-conform-") + ".tmp");
  // A termination signal would leave the temporary file behind.
  run_with_termination_blocked([&] {
    try {
      write_to_descriptor(create_replacement(temporary_path, target).get(), text);
      rename_file(temporary_path, target);
    } catch (const std::system_error&) {
      std::error_code ignored_error;
      std::filesystem::remove(temporary_path, ignored_error);
      throw;
    }
  });
}

}  // namespace conform
