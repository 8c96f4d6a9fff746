#pragma once

#include <charconv>
#include <chrono>
#include <format>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "runner/commands.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// Declares commands and their options without CLI11's header, which is slow to compile.
namespace conform {

/// Parses `text`, the value of `option`. Throws a CommandError unless it is an integer within the bounds.
template <class Number>
Number parse_number(const std::string& text, std::string_view option, Number min_value, Number max_value) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end && number >= min_value && number <= max_value) return number;
  throw CommandError(
      std::format("{} is \"{}\"; expected an integer from {} to {}", option, text, min_value, max_value));
}

struct Option {
  CLI::Option* option;

  void require() const;
  void require_with(Option other) const;
  void exclude(Option other) const;
  void split_at_commas() const;
};

using Action = std::function<ExitCode()>;

class CommandParser {
 public:
  /// Parsing sets `selected_action` to the action of the selected subcommand.
  CommandParser(CLI::App& app, Action& selected_action) : app_(app), selected_action_(selected_action) {}

  /// Adds a subcommand that only has subcommands.
  CommandParser add_group(const std::string& name, const std::string& help);

  template <class Arguments>
  void add_subcommand(const std::string& name, const std::string& help, ExitCode (*run)(const Arguments&),
                      void (*define_options)(CommandParser&, Arguments&)) {
    add_deferred_subcommand(name, help, [run, define_options](CommandParser& command) {
      const auto arguments = std::make_shared<Arguments>();
      define_options(command, *arguments);
      command.set_action([arguments, run] { return run(*arguments); });
    });
  }

  Option add_positional(const std::string& name, const std::string& help, std::string& target);
  Option add_positional(const std::string& name, const std::string& help, std::vector<std::string>& target);
  Option add_flag(const std::string& name, const std::string& help, bool& target);
  Option add_string_option(const std::string& name, const std::string& value_name, const std::string& help,
                           const std::function<void(const std::string&)>& on_value);
  Option add_string_option(const std::string& name, const std::string& value_name, const std::string& help,
                           std::optional<std::string>& target);
  /// Adds a repeatable option that takes one value per occurrence.
  Option add_list_option(const std::string& name, const std::string& value_name, const std::string& help,
                         std::vector<std::string>& target);

  template <class Number>
  Option add_number_option(const std::string& name, const std::string& help, Number& target, Number min_value,
                           Number max_value) {
    return add_string_option(name, "N", help, [=, &target](const std::string& text) {
      target = parse_number(text, name, min_value, max_value);
    });
  }

  void add_timeout_option(const std::string& help, std::chrono::milliseconds& target);
  void add_jobs_option();
  /// Also makes the command call `prepare_reporting` before it runs.
  void add_report_options(ReportArguments& arguments);
  void set_footer(const std::string& text);

 private:
  CommandParser create_subcommand(const std::string& name, const std::string& help);
  /// Calls `define` only if the subcommand is selected, which saves start-up time.
  void add_deferred_subcommand(const std::string& name, const std::string& help,
                               std::function<void(CommandParser&)> define);
  void set_action(Action action);

  CLI::App& app_;
  Action& selected_action_;
  ReportArguments* report_arguments_ = nullptr;
};

/// Defines the commands with `define_commands`, and parses `arguments`, which exclude the program name. Returns the
/// action of the selected command, or nothing if the help or the version was printed instead.
std::optional<Action> parse_command_line(const std::vector<std::string>& arguments, const std::string& description,
                                         void (*define_commands)(CommandParser&));

}  // namespace conform
