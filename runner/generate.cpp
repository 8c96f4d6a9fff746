#include <cstddef>
#include <cstdint>
#include <deque>
#include <format>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "runner/saved_parts.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/sample_scenario.hpp"
#include "validators/reference/simulated_result.hpp"

namespace conform {
namespace {

struct GenerateArguments {
  std::size_t row_count = 750;
  std::uint64_t seed = 1;
  SchemaVersion version = SchemaVersion::V2_1;
  /// 0 generates a run that is not split into parts.
  std::size_t part_count = 0;
  std::optional<std::string> parts_directory;
};

ExitCode run_generate(const GenerateArguments& arguments) try {
  // Each part has a row for every test, and all parts are in memory at once.
  constexpr std::size_t max_total_row_count = 2'000'000;
  if (arguments.row_count * arguments.part_count > max_total_row_count)
    throw CommandError(std::format("--rows multiplied by --parts is {}, but the limit is {}",
                                   arguments.row_count * arguments.part_count, max_total_row_count));
  const Scenario scenario = generate_sample_scenario(arguments.row_count, arguments.seed, arguments.version);
  // Throwing on a write error stops generation as soon as the consumer closes the pipe.
  std::ostream stream(std::cout.rdbuf());
  stream.exceptions(std::ios::badbit);
  JsonWriter out(stream);
  if (arguments.part_count == 0) {
    write_result(out, scenario);
    return ExitCode::Pass;
  }
  std::vector<Source> sources;
  sources.reserve(arguments.part_count);
  for (std::size_t i = 0; i < arguments.part_count; ++i)
    sources.push_back(Source::from_bytes(format_part_name(i + 1),
                                         serialize_result(make_part_scenario(scenario, i, arguments.part_count))));
  if (arguments.parts_directory) save_parts(*arguments.parts_directory, sources);
  std::deque<LoadedResult> loaded;
  std::vector<const LoadedResult*> parts;
  parts.reserve(sources.size());
  for (const Source& source : sources) parts.push_back(&loaded.emplace_back(load_result(source)));
  write_merged_result(out, parts);
  return ExitCode::Pass;
} catch (const std::ios::failure&) {
  throw CommandError("cannot write to standard output");
}

SchemaVersion parse_generated_version(std::string_view name) {
  const std::optional<SchemaVersion> version = parse_enum<SchemaVersion>(name);
  if (version >= SchemaVersion::V2_1) return *version;
  throw make_unknown_name_error("schema version", name,
                                std::span(enum_names<SchemaVersion>).subspan(get_index(SchemaVersion::V2_1)));
}

void define_generate_options(CommandParser& command, GenerateArguments& arguments) {
  command.add_number_option<std::size_t>("--rows", "Number of rows in Tests, up to 500000 (default: 750)",
                                         arguments.row_count, 0, 500'000);
  command.add_number_option<std::uint64_t>(
      "--seed", "Random seed; the same seed generates the same output (default: 1)", arguments.seed, 0, UINT64_MAX);
  command.add_string_option("--schema-version", "VERSION", "Schema version of the result: 2.1 (default) or 2.2",
                            [&](const std::string& name) { arguments.version = parse_generated_version(name); });
  const Option parts = command.add_number_option<std::size_t>(
      "--parts", "Split the run into N partial results (up to 100), and print the merged result", arguments.part_count,
      1, 100);
  command
      .add_string_option("--save-parts", "DIR", "Also write the partial results to this directory",
                         arguments.parts_directory)
      .require_with(parts);
  command.set_footer("Example:\n  maester-conform generate --rows 7500 >large.json");
}

}  // namespace

void add_generate_command(CommandParser& parent) {
  parent.add_subcommand("generate", "Print a valid schema 2.1 or 2.2 result with synthetic data", run_generate,
                        define_generate_options);
}

}  // namespace conform
