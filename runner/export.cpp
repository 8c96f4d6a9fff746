#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "runner/outputs.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform {
namespace {

struct ExportArguments {
  std::string category, output_directory;
  bool force = false;
};

enum class Bundle : std::uint8_t { Schemas, Fixtures, Readers, Adapters };
constexpr auto get_enum_names(Bundle) {
  return std::to_array<std::string_view>({"schemas", "fixtures", "readers", "adapters"});
}
constexpr auto bundle_directories =
    std::to_array<std::string_view>({"schemas/", "fixtures/", "schemas/readers/", "properties/adapters/"});

ExitCode run_export(const ExportArguments& arguments) {
  const std::string_view source_directory =
      bundle_directories[get_index(parse_enum_argument<Bundle>(arguments.category, "export category"))];
  std::vector<std::pair<Output, std::string_view>> files;
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (!file.path.starts_with(source_directory)) continue;
    Output output{
        (std::filesystem::path(arguments.output_directory) / file.path.substr(source_directory.size())).string(),
        [&](std::string_view content) { return arguments.force || content == file.text; },
        "exists with different content; --force replaces it"};
    require_replaceable(output);
    files.emplace_back(std::move(output), file.text);
  }
  for (const auto& [output, text] : files) write_output_file(output, text);
  std::cout << escape_for_log(
                   std::format("wrote {} to {}", format_count(files.size(), "file"), arguments.output_directory))
            << '\n';
  return ExitCode::Pass;
}

void define_export_options(CommandParser& command, ExportArguments& arguments) {
  command.add_positional("WHAT", "schemas, fixtures, readers or adapters", arguments.category).require();
  command.add_positional("DIR", "Output directory", arguments.output_directory).require();
  command.add_flag("--force", "Overwrite existing files whose content differs", arguments.force);
  command.set_footer("Example:\n  maester-conform export schemas ./schemas");
}

}  // namespace

void add_export_command(CommandParser& parent) {
  parent.add_subcommand("export", "Write the built-in schemas, fixtures, reader profiles or adapters to a directory",
                        run_export, define_export_options);
}

}  // namespace conform
