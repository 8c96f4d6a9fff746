#include "validators/check/check_files.hpp"

#include <cstddef>
#include <expected>
#include <format>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "runner/progress_indicator.hpp"
#include "validators/schema/schema_file.hpp"

namespace conform {
namespace {

struct CheckArguments {
  ReportArguments reporting;
  std::vector<std::string> paths;
  std::optional<VersionRequirement> expected_version;
  std::optional<std::string> schema;
  bool latest = false;
  std::vector<std::string> xml, parts, plans, previous;
};

VersionRequirement parse_expected_version(const std::string& text) {
  if (auto requirement = VersionRequirement::parse(text)) return std::move(*requirement);
  throw CommandError(
      std::format("--expect is \"{}\"; expected a version such as 2.1, or a minimum such as '>=2.1'", text));
}

Report check_with_progress(const CheckArguments& arguments) {
  const ReportArguments& report_arguments = arguments.reporting;
  std::optional<Schema> schema;
  if (arguments.schema) {
    const std::expected<SchemaFile, Finding> schema_file = SchemaFile::read(*arguments.schema);
    if (!schema_file) return {.command = "check", .policy = report_arguments.policy, .findings = {schema_file.error()}};
    schema.emplace(schema_file->schema);
  }
  std::vector<std::string> output_paths;
  output_paths.reserve(report_arguments.reports.size() + 1);
  for (const ReportFile& file : report_arguments.reports) output_paths.push_back(file.path);
  if (report_arguments.baseline_output_path) output_paths.push_back(*report_arguments.baseline_output_path);
  ProgressIndicator progress("files");
  return check_files(
      {.paths = arguments.paths,
       .options = {report_arguments.policy, arguments.expected_version, schema ? &*schema : nullptr},
       .latest_only = arguments.latest,
       .related_files = {arguments.xml, arguments.parts, arguments.plans, arguments.previous},
       .output_paths = std::move(output_paths),
       .displayed_count = report_arguments.get_displayed_count(),
       .on_progress = [&](std::size_t completed, std::size_t total) { progress.update(completed, total); }});
}

ExitCode run_check(const CheckArguments& arguments) {
  return write_reports(check_with_progress(arguments), arguments.reporting);
}

void define_check_options(CommandParser& command, CheckArguments& arguments) {
  command.add_positional("PATH", "Result files, directories that contain them, or - for stdin", arguments.paths)
      .require();
  command.add_list_option("--xml", "FILE", "Compare the result with the NUnit or JUnit XML file of the same run",
                          arguments.xml);
  command.add_list_option("--part", "PATH",
                          "Compare a merged result with its partial results (file, directory or wildcard); repeatable",
                          arguments.parts);
  command.add_list_option("--plan", "FILE", "Compare the result with a dry run of the same configuration",
                          arguments.plans);
  command.add_list_option("--previous", "FILE",
                          "Compare the result's Previous member with the earlier result that it summarizes",
                          arguments.previous);
  command.add_string_option("--schema", "FILE", "Validate against this JSON Schema instead of the built-in schema",
                            arguments.schema);
  command.add_string_option(
      "--expect", "VERSION", "Report an error unless SchemaVersion is VERSION, or at least VERSION with '>=VERSION'",
      [&arguments](const std::string& text) { arguments.expected_version = parse_expected_version(text); });
  command.add_flag("--latest", "Check only the newest result of each tenant in each directory, by ExecutedAt",
                   arguments.latest);
  command.add_jobs_option();
  command.add_report_options(arguments.reporting);
  command.set_footer(
      "Examples:\n  maester-conform check TestResults.json\n  maester-conform check --latest --strict test-results/");
}

}  // namespace

void add_check_command(CommandParser& parent) {
  parent.add_subcommand("check", "Check result files against the schema and the consistency rules", run_check,
                        define_check_options);
}

}  // namespace conform
