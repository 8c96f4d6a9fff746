#include <algorithm>
#include <array>
#include <deque>
#include <format>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/protocol/producer.hpp"
#include "properties/protocol/serve.hpp"
#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "validators/check/related_files.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/model/merge.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/serialize_xml.hpp"
#include "validators/support/write_to_string.hpp"

namespace conform {
namespace {

struct ReferenceMergeArguments {
  std::vector<std::string> parts;
};

struct ReferenceXmlArguments {
  std::string result;
  std::optional<std::string> format;
};

struct NoArguments {};

/// The reference commands print only conforming output. If `files` contain an error, prints the report to stderr and
/// returns its exit code.
std::optional<ExitCode> report_input_errors(std::deque<ValidatedFile>& files) {
  const auto has_error = [](const ValidatedFile& file) { return file.findings.has_error_under(""); };
  if (std::ranges::none_of(files, has_error)) return std::nullopt;
  Report report;
  for (ValidatedFile& file : files) append_to_report(std::move(file), report);
  write_text(std::cerr, report, false);
  return get_exit_code(report);
}

std::vector<const LoadedResult*> require_current_results(const std::deque<ValidatedFile>& files) {
  std::vector<const LoadedResult*> results;
  for (const ValidatedFile& file : files) {
    const auto is_too_old = [](const LoadedResult& loaded) { return loaded.result.version < SchemaVersion::V2_1; };
    if (file.results.empty() || std::ranges::any_of(file.results, is_too_old)) {
      throw CommandError(file.name + " is not a schema 2.1 result or a later one");
    }
    for (const LoadedResult& loaded : file.results) results.push_back(&loaded);
  }
  return results;
}

std::string format_merged_result(const std::vector<const LoadedResult*>& parts) {
  const auto write_merge = [&](std::ostream& stream) {
    JsonWriter out(stream);
    write_merged_result(out, parts);
  };
  // Each part has a row for every test, so the merge is only a little larger than one.
  return write_to_string(write_merge, parts[0]->document->get_source().get_text().size() / 4 * 5);
}

ExitCode run_reference_merge(const ReferenceMergeArguments& arguments) {
  // Load each path separately, because a part that is listed twice is merged twice.
  std::deque<ValidatedFile> files;
  std::vector<SkippedFile> skipped_files;
  for (const std::string& path : arguments.parts) {
    for (ValidatedFile& file : validate_parts({path}, {}, skipped_files)) files.push_back(std::move(file));
  }
  if (const auto exit_code = report_input_errors(files)) return *exit_code;
  const std::vector<const LoadedResult*> parts = require_current_results(files);
  if (const auto html_part = std::ranges::find_if(parts, &LoadedResult::is_embedded); html_part != parts.end()) {
    throw CommandError((*html_part)->get_file_name() +
                       " is an HTML report, which omits members of the rows; pass the .json file of the run");
  }
  if (const auto conflict = find_merge_conflict(get_part_results(parts))) {
    std::cerr << escape_for_log(std::format(
                     "maester-conform: cannot merge: {} and {} differ in {}, so they are not parts of one run",
                     parts[conflict->first_part]->get_file_name(), parts[conflict->other_part]->get_file_name(),
                     conflict->member))
              << '\n';
    return ExitCode::Fail;
  }
  // Individually valid parts can still contradict each other, for example in the name of a product.
  const Source merged = Source::from_bytes("the merge", format_merged_result(parts));
  files.clear();
  files.push_back(validate_source(merged, {}));
  if (const auto exit_code = report_input_errors(files)) return *exit_code;
  std::cout << merged.get_text();
  return ExitCode::Pass;
}

ExitCode run_reference_serve(const NoArguments& /*arguments*/) {
  std::ios::sync_with_stdio(false);
  // Left uninitialized, so that unused pages are never committed.
  const auto buffer = std::make_unique_for_overwrite<std::array<char, max_protocol_line_size>>();
  char* line = buffer->data();
  while (std::cout && std::cin.getline(line, max_protocol_line_size)) {
    const std::string_view request(line, std::cin.gcount() - (std::cin.eof() ? 0 : 1));
    if (request.find_first_not_of(" \t\r") != std::string_view::npos)
      std::cout << handle_request_line(request) << '\n' << std::flush;
  }
  if (std::cin.bad()) throw CommandError("cannot read standard input");
  if (std::cout && !std::cin.eof())
    throw CommandError(std::format("a request line exceeds the limit of {} MiB", max_protocol_line_size >> 20));
  return ExitCode::Pass;
}

ExitCode run_reference_xml(const ReferenceXmlArguments& arguments) {
  std::deque<ValidatedFile> files;
  files.push_back(validate_file(arguments.result, {}));
  if (const auto exit_code = report_input_errors(files)) return *exit_code;
  const std::vector<const LoadedResult*> results = require_current_results(files);
  if (results.size() != 1)
    throw CommandError(
        "RESULT is a multi-tenant file, for which Maester writes no XML file; pass the result of one tenant");
  const Result& result = results[0]->result;
  if (result.selection.dry_run.equals(true))
    throw CommandError("RESULT is a dry run (Selection.DryRun is true), for which Maester writes no XML file");
  const std::optional<XmlDialect> dialect =
      parse_xml_dialect(arguments.format.value_or(std::string(*result.config->xml_format)));
  if (!dialect || dialect == XmlDialect::NUnit3)
    throw CommandError("the XML format is missing or unsupported; pass --format NUnitXml or --format JUnitXml");
  std::cout << serialize_xml(result, *dialect, result.config->errors_as_failures == Tribool::True,
                             [](const Row&) { return ReturnValue::Other; });
  return ExitCode::Pass;
}

void define_reference_merge_options(CommandParser& command, ReferenceMergeArguments& arguments) {
  command.add_positional("PART", "Partial results in merge order: files, directories or wildcards", arguments.parts)
      .require();
}

void define_reference_xml_options(CommandParser& command, ReferenceXmlArguments& arguments) {
  command.add_positional("RESULT", "A result of schema 2.1 or later", arguments.result).require();
  command.add_string_option("--format", "FORMAT",
                            "NUnitXml or JUnitXml (default: the format in the result's MaesterConfig)",
                            arguments.format);
}

}  // namespace

void add_reference_command(CommandParser& parent) {
  CommandParser reference =
      parent.add_group("reference", "Print the expected output, as the built-in reference implementation computes it");
  reference.add_subcommand("merge", "Merge partial results, as Merge-MtMaesterResult -SameRun does",
                           run_reference_merge, define_reference_merge_options);
  reference.add_subcommand("xml", "Print the NUnit or JUnit XML file for a result", run_reference_xml,
                           define_reference_xml_options);
  reference.add_subcommand<NoArguments>("serve", "Act as an adapter for certify, on stdin and stdout",
                                        run_reference_serve, [](CommandParser&, NoArguments&) {});
  reference.set_footer(
      "Examples:\n  maester-conform reference merge parts/ >merged.json\n  maester-conform reference xml "
      "TestResults.json --format JUnitXml");
}

}  // namespace conform
