#include "validators/testing/workspace.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "validators/testing/directories.hpp"

namespace conform::testing {
namespace {

std::string quote_for_shell(std::string_view text) {
  std::string quoted = "'";
  for (const char character : text) quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
  return quoted + "'";
}

/// packaging/test_packages.sh sets CONFORM_PROGRAM, to run tests on the Windows executable.
std::string get_program_path() {
  const char* path = std::getenv("CONFORM_PROGRAM");
  return path != nullptr ? path : (get_build_directory() / "maester-conform").string();
}

}  // namespace

Workspace::Workspace() { std::filesystem::create_directory(directory_); }

void Workspace::write_text(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories((directory_ / name).parent_path());
  std::ofstream(directory_ / name, std::ios::binary) << bytes;
}

std::string Workspace::read_text(const std::string& name) const { return read_file(directory_ / name); }

ProgramRun Workspace::run(const std::vector<std::string>& arguments) const {
  std::string command = "\"$PROGRAM\"";
  for (const std::string& argument : arguments) command += ' ' + quote_for_shell(argument);
  return run_shell(command);
}

ProgramRun Workspace::run_shell(const std::string& command) const {
  const std::string script = "export PROGRAM=" + quote_for_shell(get_program_path()) + "; cd " +
                             quote_for_shell(directory_.string()) + " && (" + command + ") </dev/null >../out 2>../err";
  // NOLINTNEXTLINE(bugprone-command-processor): tests use pipes and redirection, as users do.
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), read_file(root_.get_path() + "/out"), read_file(root_.get_path() + "/err")};
}

ProgramRun Workspace::run_with_memory_limit(const std::string& command, int megabytes) const {
  return run_shell((can_limit_memory ? "ulimit -v " + std::to_string(megabytes * 1000) + "; " : "") + command);
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::string read_example(const std::string& name) {
  return read_file(get_source_directory() / "fixtures/examples" / name);
}

std::string replace_first(std::string text, std::string_view from, std::string_view to) {
  const std::size_t offset = text.find(from);
  if (offset == std::string::npos) throw std::runtime_error("the text lacks " + std::string(from));
  return text.replace(offset, from.size(), to);
}

}  // namespace conform::testing
