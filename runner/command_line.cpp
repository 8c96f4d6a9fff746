#include <cstddef>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

void define_commands(CommandParser& program) {
  add_check_command(program);
  add_certify_command(program);
  add_readers_command(program);
  add_schema_diff_command(program);
  add_shape_diff_command(program);
  add_reference_command(program);
  add_generate_command(program);
  add_rules_command(program);
  add_export_command(program);
  program.set_footer(
      "Examples:\n"
      "  maester-conform check test-results/ --report html=conformance.html\n"
      "  maester-conform readers new.json --before old.json\n"
      "  maester-conform check --help\n\n"
      "Exit codes: 0 pass, 1 fail, 2 incomplete (an input could not be checked, or the command line is invalid).");
}

/// An unset shell variable leaves an empty argument, or `--option=`, for which CLI11 takes the next argument.
void reject_empty_arguments(std::span<const char* const> arguments) {
  std::string_view previous;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    const std::string_view command = arguments[1];
    // The remaining arguments belong to the user's program.
    if (argument == "--" && (command == "certify" || command == "readers")) return;
    const bool is_empty_value = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    if (argument.empty() || is_empty_value) {
      throw CommandError(std::format("{} is empty; check for an unset shell variable",
                                     is_empty_value ? std::format("the value of {}", argument)
                                     : i == 1       ? "argument 1"
                                                    : std::format("argument {}, after {},", i, previous)));
    }
    previous = argument;
  }
}

}  // namespace

CommandError make_unknown_name_error(std::string_view kind, std::string_view name,
                                     std::span<const std::string_view> choices) {
  const auto suggestion = find_closest_match(name, choices);
  return CommandError(std::format("unknown {} \"{}\"; {}", kind, name,
                                  suggestion ? std::format("did you mean {}?", *suggestion)
                                             : std::format("expected one of {}", join_strings(choices, ", "))));
}

ExitCode run_command_line(int argc, const char* const* argv) {
  reject_empty_arguments({argv, static_cast<std::size_t>(argc)});
  const auto action = parse_command_line(
      {argv + 1, argv + argc}, "Checks the result files of Maester, the Microsoft 365 security test framework.",
      define_commands);
  return action ? (*action)() : ExitCode::Pass;
}

}  // namespace conform
