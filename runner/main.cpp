#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "runner/commands.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/support/platform/signals.hpp"
#include "validators/support/platform/startup.hpp"

namespace {

constexpr auto incomplete_exit_code = static_cast<int>(conform::ExitCode::Incomplete);
constexpr const char* out_of_memory_message = "maester-conform: there is not enough memory\n";

/// nlohmann::json allocates in its noexcept destructor, so std::bad_alloc can reach std::terminate.
void handle_terminate() {
  try {
    if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    std::cerr << out_of_memory_message;
    std::_Exit(incomplete_exit_code);
  } catch (const std::exception& error) {
    std::cerr << "maester-conform: " << error.what() << '\n';
  }
  std::abort();
}

/// Runs before the static initializers, which allocate too.
[[gnu::constructor(101)]] void install_terminate_handler() { std::set_terminate(handle_terminate); }

}  // namespace

int main(int argc, char** argv) {
  conform::initialize_standard_streams();
  conform::install_signal_handlers(incomplete_exit_code);
  try {
    const std::vector<std::string> arguments = conform::get_program_arguments(argc, argv);
    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
    const conform::ExitCode exit_code = conform::run_command_line(static_cast<int>(pointers.size()), pointers.data());
    if (!std::cout.flush()) throw conform::CommandError("cannot write to standard output");
    return static_cast<int>(exit_code);
  } catch (const std::bad_alloc&) {
    std::cerr << out_of_memory_message;
  } catch (const std::exception& error) {
    std::cerr << "maester-conform: " << conform::escape_for_log(error.what()) << '\n';
  }
  return incomplete_exit_code;
}
