#include "properties/reader_command/reader_runner.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <utility>

#include "properties/reader_command/placeholders.hpp"
#include "validators/support/platform/output_file.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr std::size_t hash_block_size = 1 << 16;

/// Hashes in fixed-size blocks, so that the hash does not depend on the sizes of reads and memory use is bounded.
class OutputHasher {
 public:
  void append(std::string_view bytes) {
    digest_.size += bytes.size();
    while (!bytes.empty()) {
      const std::size_t size = std::min(bytes.size(), hash_block_size - block_.size());
      block_ += bytes.substr(0, size);
      bytes.remove_prefix(size);
      if (block_.size() == hash_block_size) hash_block();
    }
  }

  OutputDigest finish() && {
    hash_block();
    return digest_;
  }

 private:
  void hash_block() {
    digest_.hash = compute_stable_hash(block_ += std::to_string(digest_.hash));
    block_.clear();
  }

  std::string block_;
  OutputDigest digest_;
};

/// Hashes every file below `directory`, because a reader may append an extension to {out} or create it as a directory.
std::optional<OutputDigest> hash_files(const std::filesystem::path& directory) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) paths.insert(entry.path());
  }
  if (paths.empty()) return std::nullopt;
  OutputHasher hasher;
  std::string block(hash_block_size, '\0');
  for (const std::filesystem::path& path : paths) {
    // Which file holds the content matters if there are several.
    if (paths.size() > 1) hasher.append(path.lexically_relative(directory).string());
    std::ifstream file(path, std::ios::binary);
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
      hasher.append(std::string_view(block).substr(0, file.gcount()));
  }
  return std::move(hasher).finish();
}

}  // namespace

ReaderRunner::ReaderRunner(const std::string& file_name, std::chrono::milliseconds timeout)
    : input_path_(std::filesystem::path(input_directory_.get_path()) / file_name), timeout_(timeout) {}

ProcessResult ReaderRunner::run_on_text(const Command& command, std::string_view text) {
  namespace fs = std::filesystem;
  ++run_count_;
  replace_file(input_path_.string(), text);
  fs::permissions(input_path_, fs::perms::owner_read | fs::perms::owner_write);
  const fs::path output_directory = output_directory_.get_path();
  for (const fs::directory_entry& entry : fs::directory_iterator(output_directory)) fs::remove_all(entry);

  ProcessResult result =
      run_process(replace_placeholders(command, input_path_.string(), (output_directory / "output").string()));
  ReaderBehavior& behavior = result.behavior;
  if (behavior.exit_description != ReaderBehavior::timeout_exit_description)
    behavior.file_digest = hash_files(output_directory);
  has_seen_output_ |= behavior.stdout_digest.size > 0 || behavior.stderr_digest.size > 0 ||
                      (behavior.file_digest && behavior.file_digest->size > 0);
  if (ignores_stderr_text_) behavior.stderr_digest = {};
  return result;
}

ProcessResult ReaderRunner::run_process(const Command& command) const {
  constexpr std::size_t max_stderr_head_size = 2000;
  ProcessResult result;
  OutputHasher stdout_hasher;
  OutputHasher stderr_hasher;
  Subprocess process(command, [&](std::string_view bytes) {
    stderr_hasher.append(bytes);
    result.behavior.stderr_line_count += std::ranges::count(bytes, '\n');
    result.stderr_head += bytes.substr(0, max_stderr_head_size - result.stderr_head.size());
  });
  process.close_input();
  const Deadline deadline = std::chrono::steady_clock::now() + timeout_;
  Subprocess::Event event = Subprocess::Event::Output;
  for (std::string output; event == Subprocess::Event::Output; output.clear()) {
    event = process.wait_for_output(output, deadline);
    stdout_hasher.append(output);
  }
  if (event == Subprocess::Event::TimedOut) {
    result.behavior = {.exit_description = std::string(ReaderBehavior::timeout_exit_description)};
    return result;
  }
  result.behavior.exit_description = process.describe_exit();
  result.behavior.stdout_digest = std::move(stdout_hasher).finish();
  result.behavior.stderr_digest = std::move(stderr_hasher).finish();
  result.succeeded = process.has_succeeded();
  return result;
}

}  // namespace conform::readers
