#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "runner/outputs.hpp"
#include "validators/shape_diff/diff_sides.hpp"
#include "validators/shape_diff/draft_schema.hpp"
#include "validators/shape_diff/snapshot.hpp"

namespace conform {
namespace {

/// A file that is derived from the shape of NEW.
struct ShapeFileKind {
  const char* option;
  const char* help;
  std::string_view description;
  bool (*is_same_kind)(JsonValue root);
  std::string (*format)(const shape_diff::Shape& shape);
};

constexpr auto shape_file_kinds = std::to_array<ShapeFileKind>({
    {"--write-snapshot", "Write the shape of NEW to FILE, without tenant data, for later use as OLD",
     "a shape snapshot", shape_diff::is_snapshot, shape_diff::format_snapshot},
    {"--write-schema", "Write a draft JSON Schema to FILE: the built-in schema plus the members that NEW adds",
     "a schema that shape-diff wrote", shape_diff::is_draft_schema, shape_diff::format_draft_schema},
});

struct ShapeDiffArguments {
  ReportArguments reporting;
  std::string old_path, new_path;
  /// The kind of each of `reporting.other_outputs`.
  std::vector<const ShapeFileKind*> output_kinds;
};

Output make_shape_output(const std::string& path, const ShapeFileKind& kind) {
  const auto can_replace = [&kind](std::string_view content) {
    try {
      return kind.is_same_kind(
          JsonDocument(Source::from_bytes("", std::string(content)), RowSplitMode::None).get_root());
    } catch (const InputError&) {
      return false;
    }
  };
  return {path, can_replace,
          std::format("exists and is not {}; choose another path or delete the file", kind.description)};
}

ExitCode run_shape_diff(const ShapeDiffArguments& arguments) {
  const bool has_both_sides = !arguments.new_path.empty();
  if (!has_both_sides && arguments.output_kinds.empty())
    throw CommandError("NEW is required, unless --write-snapshot or --write-schema is given; see --help");
  if (arguments.old_path == "-" && arguments.new_path == "-")
    throw CommandError("OLD and NEW are both -; only one side can be read from stdin");
  std::optional<shape_diff::Side> old_side;
  if (has_both_sides) old_side = shape_diff::read_side(arguments.old_path, false);
  const shape_diff::Side new_side =
      shape_diff::read_side(has_both_sides ? arguments.new_path : arguments.old_path, has_both_sides);
  Report report = shape_diff::diff_sides(old_side, new_side);
  report.policy = arguments.reporting.policy;

  const OutputWriter writer(report);
  for (std::size_t i = 0; i < arguments.output_kinds.size(); ++i) {
    const ShapeFileKind& kind = *arguments.output_kinds[i];
    if (report.compute_verdict() == Verdict::Incomplete) {
      report.remarks.push_back(std::format("{} wrote nothing, because an input could not be read", kind.option));
    } else {
      writer.write(arguments.reporting.other_outputs[i], kind.format(new_side.shape));
    }
  }
  return write_reports(std::move(report), arguments.reporting);
}

void define_shape_diff_options(CommandParser& command, ShapeDiffArguments& arguments) {
  command
      .add_positional("OLD", "Results of the old build (a file, a directory or a quoted wildcard), or a snapshot",
                      arguments.old_path)
      .require();
  command.add_positional("NEW", "Results of the new build. If it is omitted, --write-* describes OLD",
                         arguments.new_path);
  for (const ShapeFileKind& kind : shape_file_kinds) {
    command.add_string_option(kind.option, "FILE", kind.help, [&](const std::string& path) {
      arguments.reporting.other_outputs.push_back(make_shape_output(path, kind));
      arguments.output_kinds.push_back(&kind);
    });
  }
  command.add_jobs_option();
  command.add_report_options(arguments.reporting);
  command.set_footer(
      "Examples:\n"
      "  maester-conform shape-diff release-results/ new-results/\n"
      "  maester-conform shape-diff release-results/ --write-snapshot shape.json\n"
      "  maester-conform shape-diff shape.json new-results/ --write-schema draft.json");
}

}  // namespace

void add_shape_diff_command(CommandParser& parent) {
  parent.add_subcommand("shape-diff", "Find changes in the structure of results between two builds, without a schema",
                        run_shape_diff, define_shape_diff_options);
}

}  // namespace conform
