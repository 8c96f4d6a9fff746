#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "reports/report_format.hpp"
#include "runner/outputs.hpp"
#include "validators/baseline/baseline.hpp"
#include "validators/text/strings.hpp"

// What the commands share. Each command defines its arguments, options and entry point in its own source file.
namespace conform {

enum class ExitCode : std::uint8_t { Pass = 0, Fail = 1, Incomplete = 2 };

/// Terminates a command with an error message and exit code 2.
class CommandError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns the error for an unknown `name` of the given `kind`. It suggests the closest of `choices`, or lists them
/// all.
CommandError make_unknown_name_error(std::string_view kind, std::string_view name,
                                     std::span<const std::string_view> choices);

/// Parses `name` as an enumerator, or throws a CommandError that refers to it as a `kind`.
template <class Enum>
Enum parse_enum_argument(std::string_view name, std::string_view kind) {
  if (const auto value = parse_enum<Enum>(name)) return *value;
  throw make_unknown_name_error(kind, name, enum_names<Enum>);
}

struct ReportFile {
  ReportFormat format;
  std::string path;
};

/// An option or a positional argument that is on the command line.
struct GivenOption {
  /// Such as "--seed" or "PATH".
  std::string name;
  /// The placeholder of the value in --help, such as "N". For a positional argument it is `name`.
  std::string value_name;
  /// Empty for a flag.
  std::vector<std::string> values;
};

/// The options of every command that produces a report.
struct ReportArguments {
  FailurePolicy policy;
  ReportFormat format = ReportFormat::Text;
  std::vector<ReportFile> reports;
  std::vector<std::string> baseline_paths;
  std::optional<std::string> baseline_output_path;
  /// The files that the command writes itself.
  std::vector<Output> other_outputs;
  /// Loaded from `baseline_paths` by `prepare_reporting`.
  std::vector<Baseline> baselines;
  /// The whole command line, unredacted, in the order of --help.
  std::vector<GivenOption> given_options;

  /// Returns how many findings of one rule in one file are shown, or std::nullopt if the position of any finding can
  /// matter. A baseline hides findings, so that later ones are shown.
  std::optional<std::size_t> get_displayed_count() const;
};

/// Call before the command runs. Loads the baselines, and rejects an output path that would overwrite one of `inputs`
/// or an unrelated file.
void prepare_reporting(ReportArguments& arguments, const std::vector<std::string>& inputs);
ExitCode get_exit_code(const Report& report);
/// Applies the baselines, writes `report` to every requested output and returns the exit code.
ExitCode write_reports(Report report, const ReportArguments& arguments);

class CommandParser;
void add_certify_command(CommandParser& parent);
void add_check_command(CommandParser& parent);
void add_export_command(CommandParser& parent);
void add_generate_command(CommandParser& parent);
void add_readers_command(CommandParser& parent);
void add_reference_command(CommandParser& parent);
void add_rules_command(CommandParser& parent);
void add_schema_diff_command(CommandParser& parent);
void add_shape_diff_command(CommandParser& parent);

ExitCode run_command_line(int argc, const char* const* argv);

}  // namespace conform
