#include "properties/reader_command/evaluate_user_command.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "generated/readers_rules.hpp"
#include "properties/reader_command/change_bisector.hpp"
#include "properties/reader_command/control_file.hpp"
#include "properties/reader_command/edge_cases.hpp"
#include "properties/reader_command/placeholders.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/html_input.hpp"
#include "validators/readers/rewritten_field.hpp"
#include "validators/support/platform/signals.hpp"

namespace conform::readers {
namespace {

/// Thrown if the reader command cannot be evaluated.
struct CommandEvaluationError {
  Finding finding;
};

/// Describes for a message how the command ended.
std::string_view format_exit(const ProcessResult& result) {
  const std::string& description = result.behavior.exit_description;
  if (description == ReaderBehavior::timeout_exit_description) return "timed out; increase --timeout";
  return description;
}

/// Describes for a message how `result` differs from `expected`, a successful run.
std::string format_difference(const ProcessResult& result, const ProcessResult& expected) {
  if (!result.succeeded) return std::format("fails ({})", format_exit(result));
  if (result.behavior.stdout_digest != expected.behavior.stdout_digest) return "prints different output";
  if (result.behavior.file_digest != expected.behavior.file_digest) return "writes a different {out} file";
  return "writes different text to stderr";
}

std::string format_cause(const MemberChange& change) {
  constexpr std::string_view rewritten = "whose value differs from the --before result";
  constexpr auto descriptions = std::to_array<std::string_view>(
      {"which Maester 3 adds", "which can be null in Maester 3", rewritten,
       "which is Error, Skipped or NotRun for a test that had a verdict in the --before result",
       "which lacks a test that had a verdict in the --before result", rewritten});
  return std::format("{}, {}", change.format_path(), descriptions[get_index(change.kind)]);
}

Finding attach_stderr(Finding finding, const ProcessResult& result) {
  if (result.stderr_head.empty()) return finding;
  finding.details.push_back(
      {"stderr", can_show(Sensitivity::Private) ? std::string(trim(result.stderr_head)) : "(withheld; use --reveal)"});
  return finding;
}

std::string choose_file_name(const Source& source) {
  std::filesystem::path input_path(source.get_name());
  if (source.is_embedded() && input_path.has_extension()) input_path.replace_extension(".json");
  return input_path.has_extension() ? input_path.filename().string() : "TestResults-new.json";
}

std::string get_program_name(const Command& command) {
  return truncate_text(std::filesystem::path(command[0]).filename().string());
}

/// Returns the command that runs on the control.
Command make_control_command(const UserCommandOptions& options) {
  if (options.before_command.empty()) return options.command;
  Command command = options.before_command;
  command.emplace_back("{input}");
  if (has_output_placeholder(options.command)) command.emplace_back("{out}");
  return command;
}

class CommandEvaluator {
 public:
  CommandEvaluator(const Comparison& comparison, const UserCommandOptions& options)
      : comparison_(comparison),
        options_(options),
        runner_(choose_file_name(comparison.after.document->get_source()), options.timeout) {}

  CommandEvaluation evaluate() && {
    try {
      evaluate_result();
      if (options_.include_edge_cases) evaluate_edge_cases();
      if (verdict_ == ReaderVerdict::Fine && !runner_.has_seen_output()) {
        throw CommandEvaluationError{
            {rule::command_silent, "",
             std::format("{} gave no output, so it has not shown what it reads; make it print its result, or write it "
                         "to '{{out}}'",
                         name_)}};
      }
      evaluation_.reader = {.name = "command " + name_,
                            .title = "Your reader command",
                            .verdict = verdict_,
                            .tested_aspects = {"exit code", "output"}};
    } catch (CommandEvaluationError& error) {
      evaluation_.findings = {std::move(error.finding)};
    } catch (const std::system_error& error) {
      // The control runs first.
      const std::string& name = runner_.get_run_count() == 1 ? control_name_ : name_;
      evaluation_.findings = {
          Finding(rule::command_unusable, "", std::format("{} could not be run: {}", name, error.code().message()))};
    }
    return std::move(evaluation_);
  }

 private:
  bool has_before_command() const { return !options_.before_command.empty(); }

  /// The output of another program cannot be attributed to members, so its control must not differ incidentally.
  ChangeBisector create_bisector(const Comparison& comparison) {
    return {runner_, control_command_, comparison, has_before_command()};
  }

  /// The controls are serialized by this program, so a result must be reserialized before a difference is attributed to
  /// a member.
  ProcessResult run_on_reserialized(const Comparison& comparison) {
    return runner_.run_on_text(options_.command, revert_changes(comparison, {}));
  }

  void require_usable_control(const ProcessResult& result) const {
    std::string message;
    if (!result.succeeded) {
      message = std::format(
          "fails ({}) even on the 2.x-equivalent file, a copy of the result without the changes of Maester 3, so their "
          "effect cannot be checked; the command must exit with code 0 on a 2.x result{}",
          format_exit(result),
          is_reduced_html_report(comparison_.after)
              ? ". The HTML report omits ErrorRecord; if the command needs it, pass the .json file of the run"
              : "");
    } else if (has_output_placeholder(control_command_) && !result.behavior.file_digest) {
      message = "writes no file to {out}, even for the 2.x-equivalent file";
    } else {
      return;
    }
    throw CommandEvaluationError{
        attach_stderr({rule::command_unusable, "", std::format("{} {}", control_name_, message)}, result)};
  }

  void require_deterministic(ChangeBisector& bisector, bool may_ignore_stderr_text = false) const {
    if (bisector.is_deterministic(may_ignore_stderr_text)) return;
    throw CommandEvaluationError{
        {rule::command_varies, "",
         std::format("{} is not deterministic: two runs on the same file differ in output or exit code; remove "
                     "timestamps, random ordering and similar from its output",
                     control_name_)}};
  }

  void evaluate_result() {
    ChangeBisector bisector = create_bisector(comparison_);
    const ProcessResult& control_result = bisector.get_control_result();
    require_usable_control(control_result);
    require_deterministic(bisector, true);
    const ProcessResult original_result =
        runner_.run_on_text(options_.command, comparison_.after.document->get_source().get_raw_bytes());
    if (original_result.behavior != control_result.behavior) {
      const ProcessResult reserialized_result = run_on_reserialized(comparison_);
      if (reserialized_result.behavior != control_result.behavior) report_causes(bisector, reserialized_result, "");
      require_deterministic(bisector);
      if (original_result.behavior != reserialized_result.behavior)
        report_serialization_difference(original_result, reserialized_result);
    }
    evaluation_.remarks.push_back(std::format(
        "{} ran {}, on the result and on copies with the changes of Maester 3 reverted{}{}{}",
        has_before_command() ? std::format("{} and {}", control_name_, name_) : name_,
        format_count(runner_.get_run_count(), "time"),
        runner_.is_stderr_text_ignored() ? "; stderr varies between runs, so only its number of lines was compared"
                                         : "",
        incidental_paths_.empty() ? ""
                                  : std::format("; the output depends on {}, which any two runs can differ in",
                                                format_list(incidental_paths_)),
        comparison_.before == nullptr ? "; changed values were not tested (needs --before)" : ""));
  }

  /// `result` is the run that differs from the control.
  Finding& add_difference(const ProcessResult& result, std::string pointer, std::string message,
                          std::string file = "") {
    verdict_ = std::max(verdict_, result.succeeded ? ReaderVerdict::Drifts : ReaderVerdict::Breaks);
    return evaluation_.findings.emplace_back(
        attach_stderr({result.succeeded ? rule::command_drifts : rule::command_breaks, std::move(pointer),
                       std::move(message), std::move(file)},
                      result));
  }

  void report_serialization_difference(const ProcessResult& original_result, const ProcessResult& reserialized_result) {
    const bool has_more_errors =
        original_result.behavior.stderr_line_count > reserialized_result.behavior.stderr_line_count;
    if (!reserialized_result.succeeded || (original_result.succeeded && !has_more_errors)) {
      evaluation_.remarks.push_back(std::format(
          "the output of {} depends on JSON formatting, so it was compared on identically formatted copies", name_));
      return;
    }
    add_difference(original_result, "",
                   std::format("{} {} on the original file, but not on the same JSON rewritten as plain UTF-8; the "
                               "cause is the file's encoding, byte order mark or formatting",
                               name_, format_difference(original_result, reserialized_result)))
        .discriminator = "command encoding";
  }

  /// `new_result` is the run on the result without reverts. `edge_case` is the description of a generated case, or
  /// empty for the user's own result.
  void report_causes(ChangeBisector& bisector, const ProcessResult& new_result, const std::string& edge_case) {
    const ProcessResult& control_result = bisector.get_control_result();
    const std::string subject =
        edge_case.empty() ? name_ : std::format("on the generated result for {}, {}", edge_case, name_);
    const std::string file = edge_case.empty() ? "" : "generated";
    if (has_before_command()) {
      // A generated result has no 2.x values, so the old reader's output for it is not the expected one.
      if (!edge_case.empty() && new_result.succeeded) return;
      add_difference(
          new_result, "",
          std::format("{} {} for the result, compared with {} (--before-command) for the 2.x-equivalent file", subject,
                      format_difference(new_result, control_result), control_name_),
          file)
          .discriminator = "before-command " + edge_case;
      return;
    }
    for (const auto& [change, result] : bisector.find_causes()) {
      if (change->kind == MemberChangeKind::Incidental && result.succeeded &&
          result.behavior.stderr_line_count <= control_result.behavior.stderr_line_count) {
        incidental_paths_.push_back(change->format_path());
        continue;
      }
      if (!reported_causes_.emplace(change->format_path(), result.succeeded).second) continue;
      Finding& finding = add_difference(
          result, change->pointer,
          std::format("{} {} because of {}", subject, format_difference(result, control_result), format_cause(*change)),
          file);
      finding.discriminator = change->get_discriminator();
      const RewrittenField* rewritten = find_rewritten_field(change->member);
      if (change->kind == MemberChangeKind::Rewritten && rewritten != nullptr)
        finding.details.push_back({"why", std::string(rewritten->explanation)});
    }
  }

  Finding make_edge_case_finding(const EdgeCase& edge_case, const ProcessResult& control_result) const {
    Finding finding(rule::command_edge_case, "",
                    std::format("{} fails ({}) on the generated result for {} even without the changes of Maester 3, "
                                "so their effect could not be checked",
                                control_name_, format_exit(control_result), edge_case.description),
                    "generated");
    finding.discriminator =
        std::format("command {} ({})", edge_case.description, control_result.behavior.exit_description);
    return attach_stderr(std::move(finding), control_result);
  }

  void evaluate_edge_cases() {
    const std::vector<EdgeCase> cases = generate_edge_cases();
    const Columns columns;
    std::vector<Finding> failures;
    for (const EdgeCase& edge_case : cases) {
      const auto file = read_run_file(Source::from_bytes("generated", edge_case.text), columns, {});
      const Comparison comparison = compare_files(columns, *file, nullptr);
      ChangeBisector bisector = create_bisector(comparison);
      if (!bisector.get_control_result().succeeded) {
        failures.push_back(make_edge_case_finding(edge_case, bisector.get_control_result()));
      } else if (const ProcessResult result = run_on_reserialized(comparison);
                 result.behavior != bisector.get_control_result().behavior) {
        report_causes(bisector, result, edge_case.description);
        require_deterministic(bisector);
      }
    }
    evaluation_.remarks.push_back(std::format("{} was compared on {} of {}", name_, cases.size() - failures.size(),
                                              format_count(cases.size(), "generated result")));
    evaluation_.findings.append_range(failures);
  }

  const Comparison& comparison_;
  const UserCommandOptions& options_;
  const Command control_command_ = make_control_command(options_);
  const std::string name_ = get_program_name(options_.command);
  const std::string control_name_ = get_program_name(control_command_);
  ReaderRunner runner_;
  ReaderVerdict verdict_ = ReaderVerdict::Fine;
  std::set<std::pair<std::string, bool>> reported_causes_;
  std::vector<std::string> incidental_paths_;
  CommandEvaluation evaluation_;
};

}  // namespace

CommandEvaluation evaluate_user_command(const Comparison& comparison, const UserCommandOptions& options) {
  const SignalGuard signal_guard;
  return CommandEvaluator(comparison, options).evaluate();
}

}  // namespace conform::readers
