#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <functional>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "reports/recognition.hpp"
#include "reports/summary.hpp"
#include "runner/commands.hpp"
#include "runner/outputs.hpp"
#include "runner/provenance.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/input/input_digests.hpp"
#include "validators/support/platform/output_file.hpp"
#include "validators/support/write_to_string.hpp"

namespace conform {
namespace {

namespace fs = std::filesystem;

constexpr int stdout_descriptor = 1;

bool should_use_color(bool is_terminal) {
  const auto get_environment_variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return is_terminal && get_environment_variable("NO_COLOR").empty() && get_environment_variable("TERM") != "dumb";
}

Output make_report_output(const ReportFile& file) {
  return {
      file.path, [format = file.format](std::string_view content) { return is_report(content, format); },
      std::format("exists and is not a maester-conform report in the {} format; choose another path or delete the file",
                  get_name(file.format))};
}

/// `read_existing_baseline` validates the content, so that the error message can give the position of a violation.
Output make_baseline_output(const std::string& path) { return {path, is_any_content}; }

std::vector<Output> list_outputs(const ReportArguments& arguments) {
  std::vector<Output> outputs;
  outputs.reserve(arguments.reports.size() + 1);
  for (const ReportFile& file : arguments.reports) outputs.push_back(make_report_output(file));
  if (arguments.baseline_output_path) outputs.push_back(make_baseline_output(*arguments.baseline_output_path));
  outputs.append_range(arguments.other_outputs);
  return outputs;
}

/// Returns std::nullopt if `path` is a stream, is empty or does not exist. Throws CommandError if it is not a baseline.
std::optional<Baseline> read_existing_baseline(const std::string& path) {
  std::error_code ignored;
  if (is_stream(path) || !fs::is_regular_file(path, ignored) || fs::is_empty(path)) return std::nullopt;
  try {
    const InputDigestPause pause;
    return Baseline::read_from_file(path);
  } catch (const std::runtime_error& error) {
    throw CommandError(std::format(
        "{} (--write-baseline replaces only a valid baseline; fix the file or choose another path)", error.what()));
  }
}

/// Records the findings of `report` in the --write-baseline file, and then accepts them.
void update_baseline(Report& report, const ReportArguments& arguments, const OutputWriter& writer) {
  const Output output = make_baseline_output(*arguments.baseline_output_path);
  // Read again, because another command may have updated the file during this run.
  const std::optional<Baseline> existing = read_existing_baseline(output.path);
  const Baseline baseline = Baseline::from_report(report, existing.value_or(Baseline()), arguments.baselines);
  if (!existing || !baseline.has_same_entries(*existing)) writer.write(output, baseline.to_json_text());
  baseline.apply(report);
}

/// Prints the --format report: on standard output, or on standard error if another output goes to standard output.
void print_report(const Report& report, const ReportArguments& arguments) {
  const bool is_stdout_taken = std::ranges::any_of(list_outputs(arguments), [](const Output& output) {
    return find_output_descriptor(output.path) == stdout_descriptor;
  });
  std::ostream& out = is_stdout_taken ? std::cerr : std::cout;
  write_report(out, report, arguments.format,
               should_use_color(is_stdout_taken ? is_stderr_terminal() : is_stdout_terminal()));
  out.flush();
}

/// Returns false, after printing the error, if `write` throws. One failed output does not stop the others.
bool try_write(const std::function<void()>& write) try {
  write();
  return true;
} catch (const std::runtime_error& error) {
  std::cerr << "maester-conform: " << escape_for_log(error.what()) << '\n';
  return false;
}

}  // namespace

std::optional<std::size_t> ReportArguments::get_displayed_count() const {
  const bool is_plain_text =
      format == ReportFormat::Text && !policy.pedantic && reports.empty() && baselines.empty() && !baseline_output_path;
  // One more finding is shown if it would be the only omitted one.
  return is_plain_text ? std::optional(max_findings_per_group + 1) : std::nullopt;
}

void prepare_reporting(ReportArguments& arguments, const std::vector<std::string>& inputs) {
  require_writable_outputs(list_outputs(arguments), inputs);
  prepare_provenance(arguments);
  for (const std::string& path : arguments.baseline_paths)
    arguments.baselines.push_back(Baseline::read_from_file(path));
  if (arguments.baseline_output_path) read_existing_baseline(*arguments.baseline_output_path);
}

ExitCode get_exit_code(const Report& report) {
  const Verdict verdict = report.compute_verdict();
  return verdict == Verdict::Pass ? ExitCode::Pass : verdict == Verdict::Fail ? ExitCode::Fail : ExitCode::Incomplete;
}

ExitCode write_reports(Report report, const ReportArguments& arguments) {
  const OutputWriter writer(report);
  bool all_written = true;
  if (!arguments.baseline_output_path) {
    for (const Baseline& baseline : arguments.baselines) baseline.apply(report);
  } else if (report.compute_verdict() == Verdict::Incomplete) {
    std::cerr << "maester-conform: the baseline was not written, because an input could not be checked\n";
  } else {
    all_written = try_write([&] { update_baseline(report, arguments, writer); });
  }
  report.provenance = collect_provenance(report, arguments);
  print_report(report, arguments);
  for (const ReportFile& file : arguments.reports) {
    all_written &= try_write([&] {
      writer.write(make_report_output(file),
                   write_to_string([&](std::ostream& out) { write_report(out, report, file.format); }));
    });
  }
  return all_written ? get_exit_code(report) : ExitCode::Incomplete;
}

}  // namespace conform
