#include "runner/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <span>
#include <utility>

#include "generated/version.hpp"
#include "validators/json/redaction.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

// The only file that includes CLI11.
namespace conform {
namespace {

/// CLI11 parses an argument in square brackets as a list and splits it. To prevent that, append a NUL, which no real
/// argument can contain.
std::string escape_brackets(std::string argument) {
  if (argument.starts_with('[') && argument.ends_with(']')) argument += '\0';
  return argument;
}

std::string unescape_brackets(std::string argument) {
  if (argument.ends_with('\0')) argument.pop_back();
  return argument;
}

/// Returns every command-line value that may be the path of an input file.
std::vector<std::string> collect_input_paths(const CLI::App& app) {
  std::vector<std::string> values;
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name();
    if (name == "--report" || name == "--format" || name == "--baseline" || name.starts_with("--write-")) continue;
    values.append_range(option->results());
  }
  return values;
}

std::vector<GivenOption> collect_given_options(const CLI::App& app) {
  std::vector<GivenOption> options;
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() == 0) continue;
    const std::string name = option->get_name();
    const bool is_flag = option->get_items_expected_max() == 0;
    options.push_back({name, option->get_positional() ? name : option->get_type_name(),
                       is_flag ? std::vector<std::string>() : option->reduced_results()});
  }
  return options;
}

/// Rejects the first of `arguments` that should name a subcommand of `app`, or of one of its groups, and does not.
void reject_unknown_command(const CLI::App& app, std::span<const std::string> arguments) {
  const auto commands = app.get_subcommands({});
  if (commands.empty() || arguments.empty() || arguments[0].starts_with('-')) return;
  std::vector<std::string_view> names;
  for (const CLI::App* command : commands) {
    if (command->get_name() == arguments[0]) return reject_unknown_command(*command, arguments.subspan(1));
    names.emplace_back(command->get_name());
  }
  throw make_unknown_name_error("command", arguments[0], names);
}

}  // namespace

void Option::require() const { option->required(); }
void Option::require_with(Option other) const { option->needs(other.option); }
void Option::exclude(Option other) const { option->excludes(other.option); }
void Option::split_at_commas() const { option->delimiter(','); }

CommandParser CommandParser::create_subcommand(const std::string& name, const std::string& help) {
  return {*app_.add_subcommand(name, help), selected_action_};
}

void CommandParser::add_deferred_subcommand(const std::string& name, const std::string& help,
                                            std::function<void(CommandParser&)> define) {
  CommandParser command = create_subcommand(name, help);
  command.app_.preparse_callback([command, define = std::move(define)](std::size_t) mutable { define(command); });
}

CommandParser CommandParser::add_group(const std::string& name, const std::string& help) {
  CommandParser group = create_subcommand(name, help);
  group.app_.require_subcommand(1);
  return group;
}

void CommandParser::set_action(Action action) {
  for (CLI::Option* option : app_.get_options()) option->transform(unescape_brackets);
  app_.callback([command = *this, action = std::move(action)] {
    command.selected_action_ = [command, action] {
      if (command.report_arguments_ != nullptr) {
        command.report_arguments_->given_options = collect_given_options(command.app_);
        prepare_reporting(*command.report_arguments_, collect_input_paths(command.app_));
      }
      return action();
    };
  });
}

Option CommandParser::add_positional(const std::string& name, const std::string& help, std::string& target) {
  return {app_.add_option(name, target, help)};
}

Option CommandParser::add_positional(const std::string& name, const std::string& help,
                                     std::vector<std::string>& target) {
  return {app_.add_option(name, target, help)};
}

Option CommandParser::add_flag(const std::string& name, const std::string& help, bool& target) {
  return {app_.add_flag(name, target, help)};
}

Option CommandParser::add_string_option(const std::string& name, const std::string& value_name, const std::string& help,
                                        const std::function<void(const std::string&)>& on_value) {
  return {app_.add_option_function<std::string>(name, on_value, help)->type_name(value_name)->take_last()};
}

Option CommandParser::add_string_option(const std::string& name, const std::string& value_name, const std::string& help,
                                        std::optional<std::string>& target) {
  return add_string_option(name, value_name, help, [&target](const std::string& value) { target = value; });
}

Option CommandParser::add_list_option(const std::string& name, const std::string& value_name, const std::string& help,
                                      std::vector<std::string>& target) {
  return {app_.add_option(name, target, help)->type_name(value_name)->allow_extra_args(false)};
}

void CommandParser::add_timeout_option(const std::string& help, std::chrono::milliseconds& target) {
  add_string_option("--timeout", "SECONDS", help, [&target](const std::string& text) {
    double seconds = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, seconds).ptr != end || !(seconds >= 0.001 && seconds <= 86'400)) {
      throw CommandError(std::format("--timeout is \"{}\"; expected a number of seconds from 0.001 to 86400", text));
    }
    target = std::chrono::milliseconds(std::llround(seconds * 1000));
  });
}

void CommandParser::add_jobs_option() {
  add_string_option("--jobs", "N", "Number of threads (default: one per core)", [](const std::string& value) {
    set_thread_limit(parse_number<unsigned>(value, "--jobs", 1, 1024));
  });
}

void CommandParser::add_report_options(ReportArguments& arguments) {
  report_arguments_ = &arguments;
  app_.add_flag("--strict", arguments.policy.strict, "Treat warnings as errors");
  app_.add_flag("--pedantic", arguments.policy.pedantic,
                "Treat Maester's known deviations from its specification as errors");
  app_.add_flag_callback(
      "--reveal", [] { set_reveal(true); }, "Show test names, titles and paths, which may contain tenant data");
  add_string_option(
      "--format", "FORMAT",
      std::format("Format of the report on stdout: {} (default: text)", join_strings(enum_names<ReportFormat>, ", ")),
      [&arguments](const std::string& name) { arguments.format = parse_enum_argument<ReportFormat>(name, "format"); });
  const auto add_report_file = [&arguments](const std::string& value) {
    const std::size_t separator_index = value.find('=');
    if (separator_index == std::string::npos || separator_index + 1 == value.size())
      throw CommandError(std::format("--report is \"{}\"; expected FORMAT=FILE, such as html=report.html", value));
    arguments.reports.push_back({parse_enum_argument<ReportFormat>(value.substr(0, separator_index), "format"),
                                 value.substr(separator_index + 1)});
  };
  add_string_option("--report", "FORMAT=FILE", "Also write the report in FORMAT to FILE (- for stdout); repeatable",
                    add_report_file)
      .option->trigger_on_parse();
  add_list_option("--baseline", "FILE", "Accept the findings listed in FILE, so that only new findings fail",
                  arguments.baseline_paths);
  add_string_option("--write-baseline", "FILE", "Write the current findings to FILE as a baseline, and accept them",
                    arguments.baseline_output_path);
}

void CommandParser::set_footer(const std::string& text) { app_.footer(text); }

std::optional<Action> parse_command_line(const std::vector<std::string>& arguments, const std::string& description,
                                         void (*define_commands)(CommandParser&)) {
  // The action refers to the parsed options, so it shares the ownership of the parser.
  const auto app = std::make_shared<CLI::App>(description, "maester-conform");
  app->set_version_flag("--version", std::format("maester-conform {}", program_version));
  app->require_subcommand(1);
  // On Windows, CLI11 would take a path that starts with a slash for an option.
  app->allow_windows_style_options(false);
  Action action;
  CommandParser program(*app, action);
  define_commands(program);
  reject_unknown_command(*app, arguments);
  try {
    app->parse(arguments | std::views::reverse | std::views::transform(escape_brackets) |
               std::ranges::to<std::vector>());
  } catch (const CLI::Success& request) {
    app->exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw CommandError(std::format("{}; see --help", error.what()));
  }
  return [app, action] { return action(); };
}

}  // namespace conform
