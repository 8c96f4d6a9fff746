#include <chrono>
#include <cstdint>
#include <vector>

#include "properties/certify/certify.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <iostream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "runner/outputs.hpp"
#include "runner/progress_indicator.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/schema/versioned_file.hpp"
#include "validators/support/platform/file_system.hpp"
#include "validators/support/platform/signals.hpp"

namespace conform {
namespace {

struct CertifyArguments {
  ReportArguments reporting;
  std::uint64_t seed = 1;
  std::size_t case_count = default_random_case_count;
  std::optional<SchemaVersion> schema_version;
  std::vector<std::string> only, replay, command;
  std::chrono::milliseconds timeout = std::chrono::seconds(90);
  std::string save_directory = "certify-failures";
  bool fail_fast = false;
};

Case read_case_file(const std::string& path) {
  return read_versioned_file(path, case_file_format, [](const std::shared_ptr<const JsonDocument>& document) {
    Case saved_case = read_case(document->get_root());
    // Each family of a plan is evaluated against its own copy of the configuration, so the cost can be quadratic.
    constexpr std::size_t max_test_count = 1000;
    if (const auto* plan = std::get_if<Scenario>(&saved_case.request);
        plan != nullptr && plan->tests.size() > max_test_count)
      throw std::runtime_error(
          std::format("the plan request has {} tests, but the limit is {}", plan->tests.size(), max_test_count));
    // Throws if an edit made the request invalid, so that the error is not attributed to the producer.
    compute_reference_reply(saved_case.request);
    return saved_case;
  });
}

/// Increments `unsaved_case_count` for each failing case that cannot be written to the --save directory.
Report certify_adapter(const CertifyArguments& arguments, std::size_t& unsaved_case_count) {
  // Generated cases are synthetic, so their names are not tenant data.
  if (arguments.replay.empty()) set_reveal(true);
  ProgressIndicator progress({}, std::chrono::seconds(0));
  CertifyOptions options{.policy = arguments.reporting.policy,
                         .seed = arguments.seed,
                         .random_case_count = arguments.case_count,
                         .schema_version = arguments.schema_version,
                         .stops_at_first_failure = arguments.fail_fast,
                         .on_progress = [&](const std::string& status) { progress.update(status); }};
  if (!arguments.only.empty()) options.operations.clear();
  for (const std::string& name : arguments.only)
    options.operations.push_back(parse_enum_argument<Operation>(name, "operation"));
  for (const std::string& path : arguments.replay) options.replay_cases.push_back(read_case_file(path));
  const auto is_excluded = [&](const Case& test_case) {
    return !std::ranges::contains(options.operations, get_operation(test_case.request));
  };
  if (std::ranges::any_of(options.replay_cases, is_excluded))
    throw CommandError(
        "--only excludes the operation of a --replay case; add that operation to --only, or omit --only");
  options.save_case = [&](const std::string& name, const std::string& text) {
    // `name` contains a digest of `text`, so a file with other content has been edited.
    const Output output{to_portable_path(std::filesystem::path(arguments.save_directory) / name),
                        [&](std::string_view content) { return content == text; },
                        "exists with different content; move it or choose another --save directory"};
    try {
      write_output_file(output, text);
    } catch (const CommandError& error) {
      std::cerr << "maester-conform: " << escape_for_log(error.what()) << '\n';
      ++unsaved_case_count;
      throw;
    }
    return output.path;
  };
  const SignalGuard signal_guard;
  Adapter adapter(arguments.command, arguments.timeout);
  return certify_producer(adapter, arguments.command[0], options);
}

ExitCode run_certify(const CertifyArguments& arguments) {
  std::size_t unsaved_case_count = 0;
  const ExitCode exit_code = write_reports(certify_adapter(arguments, unsaved_case_count), arguments.reporting);
  return unsaved_case_count == 0 ? exit_code : ExitCode::Incomplete;
}

void define_certify_options(CommandParser& command, CertifyArguments& arguments) {
  command.add_number_option<std::uint64_t>("--seed", "Random seed; the same seed generates the same cases (default: 1)",
                                           arguments.seed, 0, UINT64_MAX);
  command.add_number_option<std::size_t>(
      "--cases", "Number of random cases per operation, in addition to the systematic cases (default: 30)",
      arguments.case_count, 0, 100'000'000);
  command
      .add_list_option("--only", "OP,...", "Test only these operations: merge, xml, plan (default: all)",
                       arguments.only)
      .split_at_commas();
  command.add_string_option("--schema-version", "VERSION",
                            "Test result schemas up to 2.1 or 2.2 (default: the one that the adapter declares)",
                            [&](const std::string& name) {
                              arguments.schema_version = parse_enum<SchemaVersion>(name);
                              if (arguments.schema_version < SchemaVersion::V2_1)
                                throw make_unknown_name_error("schema version", name,
                                                              std::span(enum_names<SchemaVersion>).subspan(1));
                            });
  command.add_list_option("--replay", "FILE", "Run this saved case instead of generating cases; repeatable",
                          arguments.replay);
  command.add_timeout_option("Timeout for each reply of the adapter (default: 90)", arguments.timeout);
  command.add_string_option("--save", "DIR", "Directory in which failing cases are saved (default: certify-failures)",
                            [&](const std::string& directory) { arguments.save_directory = directory; });
  command.add_flag("--fail-fast", "Stop at the first generated case that violates a property", arguments.fail_fast);
  command.add_report_options(arguments.reporting);
  command.add_positional("COMMAND", "After --: the adapter and its arguments, run without a shell", arguments.command)
      .require();
  command.set_footer(
      "The adapter is a program that reads JSON requests on stdin, calls the implementation under test, and replies\n"
      "on stdout. `maester-conform export adapters .` writes maester.ps1, the adapter for Maester.\n\n"
      "Examples:\n"
      "  maester-conform certify -- pwsh -NoProfile -File maester.ps1\n"
      "  maester-conform certify --only merge,xml -- ./my-adapter");
}

}  // namespace

void add_certify_command(CommandParser& parent) {
  parent.add_subcommand(
      "certify",
      "Test Maester, or another implementation, on generated inputs: merging results, writing XML and choosing "
      "reason codes",
      run_certify, define_certify_options);
}

}  // namespace conform
