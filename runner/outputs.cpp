#include "runner/outputs.hpp"

#include <filesystem>
#include <format>
#include <optional>
#include <set>
#include <system_error>

#include "runner/commands.hpp"
#include "validators/input/limits.hpp"
#include "validators/input/paths.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/support/platform/output_file.hpp"

namespace conform {
namespace {

CommandError make_write_error(const std::string& path, const std::system_error& error) {
  return CommandError(
      std::format("cannot write {}: {}", path == "-" ? "to standard output" : path, error.code().message()));
}

/// `can_replace` alone does not protect an input: it may be empty, or be a report of this program.
void require_not_input(const std::string& output, const std::string& input) {
  const std::string path = output == "-" ? "/dev/stdout" : output;
  const std::optional<FileStatus> status = get_file_status(path);
  if (status && status->is_regular() && is_same_file(path, input == "-" ? "/dev/stdin" : input))
    throw CommandError(std::format("{} is an input of this run; choose another output path", output));
}

}  // namespace

bool is_stream(const std::string& path) try {
  return find_output_descriptor(path) || is_special_file(path);
} catch (const std::system_error& error) {
  throw make_write_error(path, error);
}

void require_replaceable(const Output& output) try {
  const std::filesystem::file_status status = std::filesystem::status(output.path);
  if (is_stream(output.path) || std::filesystem::is_directory(status))
    throw CommandError(std::format("{} is a directory or a stream, not a file; choose another path", output.path));
  if (!std::filesystem::exists(status)) return;
  if (is_read_only(output.path))
    throw CommandError(std::format("{} is read-only; make it writable or choose another path", output.path));
  const FileBuffer content = read_bytes(output.path, max_file_size);
  if (!content.text.empty() && !output.can_replace(content.text))
    throw CommandError(std::format("{} {}", output.path, output.conflict_message));
} catch (const std::system_error& error) {
  throw make_write_error(output.path, error);
}

void write_output_file(const Output& output, std::string_view text) try {
  require_replaceable(output);
  if (const auto directory = resolve_symlinks(output.path).parent_path(); !directory.empty())
    std::filesystem::create_directories(directory);
  replace_file(output.path, text);
} catch (const std::system_error& error) {
  throw make_write_error(output.path, error);
}

void require_writable_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  std::set<std::filesystem::path> targets;
  for (const Output& output : outputs) {
    for (const std::string& input : inputs) require_not_input(output.path, input);
    if (is_stream(output.path)) continue;
    require_replaceable(output);
    const std::filesystem::path target = std::filesystem::absolute(resolve_symlinks(output.path));
    if (!targets.insert(std::filesystem::weakly_canonical(target)).second)
      throw CommandError(output.path + " is the path of two outputs; use a different path for each");
  }
}

OutputWriter::OutputWriter(const Report& report) {
  for (const ValidatedInput& subject : report.inputs) inputs_.insert(subject.file);
  for (const Finding& finding : report.findings) inputs_.insert(finding.file);
}

void OutputWriter::write(const Output& output, std::string_view text) const try {
  for (const std::string& input : inputs_) require_not_input(output.path, input);
  if (const auto descriptor = find_output_descriptor(output.path)) {
    write_to_descriptor(*descriptor, text);
  } else if (is_special_file(output.path)) {
    write_to_device(output.path, text);
  } else {
    write_output_file(output, text);
  }
} catch (const std::system_error& error) {
  throw make_write_error(output.path, error);
}

}  // namespace conform
