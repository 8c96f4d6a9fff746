#include <chrono>

#include "validators/readers/check_readers.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/reader_command/evaluate_user_command.hpp"
#include "properties/reader_command/placeholders.hpp"
#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "validators/readers/fleet.hpp"

namespace conform {
namespace {

struct ReadersArguments {
  ReportArguments reporting;
  std::string result;
  std::optional<std::string> before, xml, before_xml, legacy_tables;
  std::vector<std::string> readers, filters, now, keys, command, before_arguments;
  std::optional<std::string> before_command;
  bool generated = false;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
};

using namespace readers;

void validate_readers_arguments(const ReadersArguments& arguments) {
  if (arguments.before_xml && !(arguments.before && arguments.xml))
    throw CommandError("--before-xml requires --before and --xml");
  if (!arguments.now.empty() && arguments.now.size() != arguments.filters.size())
    throw CommandError(
        std::format("got {} --now and {} --filter options; pass one --now for each --filter, in the same order",
                    arguments.now.size(), arguments.filters.size()));
  if (!arguments.now.empty() && !arguments.before)
    throw CommandError("--now requires --before, the result to which --filter is applied");
  if (!arguments.command.empty()) {
    if (const auto error = find_placeholder_error(arguments.command)) throw CommandError(*error);
  } else if (arguments.generated || arguments.before_command) {
    throw CommandError(std::format("{} requires a reader command; append -- COMMAND... '{{input}}'",
                                   arguments.generated ? "--generated" : "--before-command"));
  }
}

/// A built-in profile takes precedence over a file named `name`; ./NAME selects the file. Throws InputError if the file
/// is not a valid profile.
Profile resolve_profile(const std::string& name, const std::vector<Profile>& built_ins) {
  std::vector<std::string_view> names;
  for (const Profile& profile : built_ins) {
    if (equals_ignore_case(profile.name, name)) return profile;
    names.push_back(profile.name);
  }
  std::error_code ignored_error;
  if (name.find_first_of("./") == std::string::npos && name != "-" && !std::filesystem::exists(name, ignored_error))
    throw make_unknown_name_error("reader", name, names);
  return read_profile(Source::from_file(name));
}

void add_selected_profile(std::vector<Profile>& profiles, Profile profile, const ReadersArguments& arguments) {
  if (profile.reads_xml() && !arguments.xml && is_single_file(arguments.result))
    throw CommandError(std::format("the reader {} requires the run's XML file; pass it with --xml", profile.name));
  if (std::ranges::contains(profiles, profile.name, &Profile::name))
    throw CommandError(
        std::format("two readers have the name {}; pass each reader once, with a unique name", profile.name));
  profiles.push_back(std::move(profile));
}

Report build_readers_report(const ReadersArguments& arguments) {
  validate_readers_arguments(arguments);
  ReadersOptions options{arguments.reporting.policy, arguments.result, arguments.before, arguments.xml,
                         arguments.before_xml};
  options.legacy_tables_directory = arguments.legacy_tables;
  const std::vector<Profile> built_ins = load_built_in_profiles();
  for (const std::string& name : arguments.readers) {
    try {
      add_selected_profile(options.profiles, resolve_profile(name, built_ins), arguments);
    } catch (const InputError& error) {
      return {.command = "readers",
              .policy = options.policy,
              .findings = {error.to_finding(name)},
              .headline = "no reader could be checked",
              .reader_summary = ReaderSummary()};
    }
  }
  for (std::size_t i = 0; i < arguments.filters.size(); ++i) {
    const auto new_filter = arguments.now.empty() ? std::nullopt : std::optional<std::string_view>(arguments.now[i]);
    add_selected_profile(options.profiles, make_filter_profile(arguments.filters[i], new_filter), arguments);
  }
  for (const std::string& key : arguments.keys)
    add_selected_profile(options.profiles, make_key_profile(key), arguments);
  if (!arguments.command.empty()) {
    UserCommandOptions command_options{arguments.command, arguments.before_arguments, arguments.timeout,
                                       arguments.generated};
    Command& before_command = command_options.before_command;
    if (arguments.before_command) before_command.insert(before_command.begin(), *arguments.before_command);
    options.evaluate_command = [command_options](const Comparison& comparison) mutable {
      CommandEvaluation evaluation = evaluate_user_command(comparison, command_options);
      // The generated results are the same for every tenant.
      command_options.include_edge_cases = false;
      return evaluation;
    };
  }
  options.profile_selection =
      options.profiles.empty() && !options.evaluate_command ? ProfileSelection::AllBuiltIn : ProfileSelection::Explicit;
  if (options.profile_selection == ProfileSelection::AllBuiltIn) options.profiles = built_ins;
  return check_readers(options);
}

ExitCode run_readers(const ReadersArguments& arguments) {
  return write_reports(build_readers_report(arguments), arguments.reporting);
}

void define_readers_options(CommandParser& command, ReadersArguments& arguments) {
  command
      .add_positional(
          "NEW",
          "A Maester 3 result, or a directory or quoted pattern with one per tenant; for a forecast, 2.x results",
          arguments.result)
      .require();
  command.add_string_option("--before", "OLD",
                            "The Maester 2.x results to compare NEW with: a file, a directory or a quoted pattern",
                            arguments.before);
  command.add_string_option(
      "--legacy-tables", "DIR",
      "The assets directory of a Maester 3 module: forecast the upgrade of a 2.x result, or pair renamed IDs",
      arguments.legacy_tables);
  command.add_string_option("--xml", "FILE", "The NUnit or JUnit XML file of NEW", arguments.xml);
  command.add_string_option("--before-xml", "FILE", "The NUnit or JUnit XML file of OLD", arguments.before_xml);
  command.add_list_option(
      "--reader", "NAME|FILE",
      "Check this built-in reader or reader profile file; repeatable (default: all built-in readers)",
      arguments.readers);
  command.add_list_option("--filter", "FIELD=VALUE",
                          "Check that this filter still selects the same tests; join conditions with &&; repeatable",
                          arguments.filters);
  command.add_list_option("--now", "FIELD=VALUE",
                          "The filter to apply to NEW instead of --filter; both must select the same tests",
                          arguments.now);
  command.add_list_option("--key", "FIELD,...",
                          "Check that test history keyed on these fields continues after the upgrade; repeatable",
                          arguments.keys);
  command.add_flag("--generated", "Also run COMMAND on generated results that cover edge cases", arguments.generated);
  const Option before_command = command.add_string_option(
      "--before-command", "PROGRAM", "The old version of COMMAND, whose output for the 2.x-equivalent file is expected",
      arguments.before_command);
  command
      .add_list_option("--before-argument", "ARG", "An argument for PROGRAM, before the result path; repeatable",
                       arguments.before_arguments)
      .require_with(before_command);
  command.add_timeout_option("Timeout for each run of COMMAND (default: 60)", arguments.timeout);
  command.add_jobs_option();
  command.add_report_options(arguments.reporting);
  command.add_positional("COMMAND",
                         "After --: your own reader, with '{input}' for the result path and '{out}' for a file that it "
                         "writes. It runs many times and must have no side effects",
                         arguments.command);
  command.set_footer(
      "A reader is any script, report or CI system that consumes Maester results.\n\n"
      "Examples:\n"
      "  maester-conform readers old.json --legacy-tables Maester/3.1.0/assets\n"
      "  maester-conform readers new.json --before old.json\n"
      "  maester-conform readers results-3.1 --before results-2.2\n"
      "  maester-conform readers new.json --before old.json --filter Tag=CISA --now Source=CISA\n"
      "  maester-conform readers new.json --before old.json -- python3 dashboard.py '{input}'");
}

}  // namespace

void add_readers_command(CommandParser& parent) {
  parent.add_subcommand("readers",
                        "Check whether scripts and tools written for Maester 2.x still work with a Maester 3 result",
                        run_readers, define_readers_options);
}

}  // namespace conform
