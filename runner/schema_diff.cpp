#include <expected>
#include <string>
#include <utility>
#include <vector>
#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/schema_diff/diff_schemas.hpp"

namespace conform {
namespace {

struct SchemaDiffArguments {
  ReportArguments reporting;
  std::string old_schema, new_schema;
  std::string direction = "readers";
  std::vector<std::string> corpus;
};

ExitCode run_schema_diff(const SchemaDiffArguments& arguments) {
  const auto direction = parse_enum_argument<CompatibilityDirection>(arguments.direction, "direction");
  Report report{.command = "schema-diff", .headline = "the schemas could not be compared"};
  const std::expected<SchemaFile, Finding> old_file = SchemaFile::read(arguments.old_schema);
  const std::expected<SchemaFile, Finding> new_file = SchemaFile::read(arguments.new_schema);
  if (!old_file) report.findings.push_back(old_file.error());
  if (!new_file) report.findings.push_back(new_file.error());
  try {
    if (old_file && new_file) report = diff_schemas(*old_file, *new_file, direction, arguments.corpus);
  } catch (...) {
    report.findings.push_back(convert_current_exception().to_finding(arguments.new_schema));
  }
  report.policy = arguments.reporting.policy;
  return write_reports(std::move(report), arguments.reporting);
}

void define_schema_diff_options(CommandParser& command, SchemaDiffArguments& arguments) {
  command.add_positional("OLD", "The old JSON Schema (draft-07)", arguments.old_schema).require();
  command.add_positional("NEW", "The new JSON Schema (draft-07)", arguments.new_schema).require();
  command.add_string_option(
      "--direction", "NAME",
      "readers (default): OLD must accept every document that NEW accepts; stored: the reverse; both: check both",
      [&](const std::string& name) { arguments.direction = name; });
  command.add_list_option("--corpus", "PATH",
                          "Also validate these result files or directories against both schemas; repeatable",
                          arguments.corpus);
  command.add_report_options(arguments.reporting);
  command.set_footer(
      "Examples:\n  maester-conform schema-diff released.json draft.json\n  maester-conform schema-diff released.json "
      "draft.json --direction both --corpus results/");
}

}  // namespace

void add_schema_diff_command(CommandParser& parent) {
  parent.add_subcommand("schema-diff", "Find the breaking changes between two JSON Schemas, each with a counterexample",
                        run_schema_diff, define_schema_diff_options);
}

}  // namespace conform
