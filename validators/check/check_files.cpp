#include "validators/check/check_files.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <expected>
#include <format>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "generated/xml_rules.hpp"
#include "validators/check/html_files.hpp"
#include "validators/check/latest_results.hpp"
#include "validators/check/missing_results.hpp"
#include "validators/check/unrelated_file.hpp"
#include "validators/check/xml_pairing.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

bool is_any_of_files(const std::string& path, const std::vector<std::string>& paths) {
  return std::ranges::any_of(paths, [&](const std::string& other_path) { return is_same_file(path, other_path); });
}

/// Like `validate_unless_unrelated`, with the exceptions that apply to the path arguments of `request`.
std::expected<ValidatedFile, SkipReason> validate_found_file(const InputPath& input, const CheckRequest& request,
                                                             bool is_output_of_run = false) {
  std::expected<ValidatedFile, SkipReason> file = validate_unless_unrelated(input, request.options, is_output_of_run);
  if (!file || input.is_explicit) return file;
  if (file->was_aborted_by(rule::file_empty) && !has_result_name(input.path) &&
      is_any_of_files(input.path, request.output_paths))
    return std::unexpected(SkipReason::Output);
  if (!is_output_of_run && is_unsupported_export(*file)) {
    Finding& finding = file->findings.get_items().front();
    finding.rule = &rule::unchecked_export;
    finding.severity = rule::unchecked_export.severity;
  }
  return file;
}

/// Returns false if the file was skipped or only causes a warning that it was not validated.
bool is_result_candidate(const std::expected<ValidatedFile, SkipReason>& file) {
  return file && !file->was_aborted_by(rule::unchecked_export);
}

bool is_found_xml(const InputPath& input) { return !input.is_explicit && has_extension(input.path, ".xml"); }

/// Validates each input independently and then frees it. XML files that are matched through a result's configuration
/// are validated in a second pass.
class CheckRunner {
 public:
  CheckRunner(const CheckRequest& request, std::vector<PairedInput> inputs)
      : request_(request), inputs_(std::move(inputs)), reports_(inputs_.size()), xml_matches_(inputs_.size()) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const InputPath& input = inputs_[i].input;
      if (!is_found_xml(input)) continue;
      unpaired_input_indexes_.push_back(i);
      unpaired_xml_paths_.push_back(input.path);
      candidates_.add(input.path);
    }
  }

  void run(Report& report) {
    const auto is_large = [&](std::size_t i) { return is_large_file(inputs_[i].input.path); };
    parallel_for_deferring_large(inputs_.size(), is_large, [&](std::size_t i) {
      if (!is_found_xml(inputs_[i].input)) run_task(i, [&] { validate_input(i); });
    });
    validate_unpaired_xml();
    std::size_t finding_count = report.findings.size();
    for (const Report& input_report : reports_) finding_count += input_report.findings.size();
    if (reports_.size() > 1) report.findings.reserve(finding_count);
    for (Report& input_report : reports_) report.append(std::move(input_report));
  }

 private:
  /// A match between a result's configured XML output and an unpaired XML file.
  struct XmlMatch {
    ConfiguredXml configured_xml;
    /// Index in `unpaired_xml_paths_`.
    std::size_t xml_index;
  };

  void append_file(ValidatedFile&& file, Report& report) const {
    append_to_report(std::move(file), report, request_.displayed_count);
  }

  /// Runs `task` for the input at `index`. An exception becomes a finding of that input.
  void run_task(std::size_t index, auto task) {
    try {
      task();
    } catch (...) {
      reports_[index].findings.push_back(
          convert_current_exception().to_finding(get_input_name(inputs_[index].input.path)));
    }
    if (request_.on_progress) request_.on_progress(++completed_count_, inputs_.size());
  }

  /// Checks `xml` against `result` and records the pair. Returns false if `result` is not the result of a single run.
  bool check_pair(const ValidatedFile& result, ValidatedFile& xml, Report& report) const {
    if (result.get_single_result() == nullptr && !result.pester) return false;
    check_xml_pair(result, xml);
    report.xml_pairings.push_back({result.name, xml.name});
    return true;
  }

  static void warn_unpaired(ValidatedFile& xml) {
    if (xml.xml)
      xml.findings.add(rule::xml_unpaired, "/root",
                       "no matching JSON result was found, so the test cases were not compared with one; pass the "
                       "result and --xml FILE");
  }

  static void check_dialect(ValidatedFile& xml, const ConfiguredXml& configured_xml) {
    if (!xml.xml || !configured_xml.dialect || configured_xml.dialect == xml.xml->dialect) return;
    xml.findings.add(
        rule::xml_configured, "/root",
        std::format("the file has the format {}, but the configuration in {} specifies {}", get_name(xml.xml->dialect),
                    configured_xml.result_path, get_name(*configured_xml.dialect)));
  }

  void validate_input(std::size_t index) {
    const auto& [input, paired_xml, paired_html] = inputs_[index];
    Report& report = reports_[index];
    std::expected<ValidatedFile, SkipReason> result = validate_found_file(input, request_);
    const bool is_candidate = is_result_candidate(result);

    std::deque<ValidatedFile> related_files;
    for (const InputPath& path : paired_xml) {
      std::expected<ValidatedFile, SkipReason> xml = validate_found_file(path, request_, is_candidate);
      if (!xml) {
        report.skipped_files.push_back({path.path, xml.error()});
        continue;
      }
      if (!(result && check_pair(*result, *xml, report)) && !path.is_explicit) warn_unpaired(*xml);
      related_files.push_back(std::move(*xml));
    }
    if (is_candidate) {
      const std::optional<ConfiguredXml> configured_xml =
          input.is_explicit ? std::nullopt : get_configured_xml(*result);
      if (configured_xml && request_.related_files.xml.empty())
        resolve_configured_xml(*configured_xml, index, *result, related_files);
      for (ValidatedFile& file :
           check_related_files(*result, request_.related_files, request_.options.policy, report.skipped_files))
        related_files.push_back(std::move(file));
    }
    for (const InputPath& path : paired_html) {
      std::expected<ValidatedFile, SkipReason> html = validate_found_file(path, request_, is_candidate);
      if (!html) {
        report.skipped_files.push_back({path.path, html.error()});
        continue;
      }
      if (result) check_html_pair(*result, *html);
      related_files.push_back(std::move(*html));
    }
    if (result) {
      append_file(std::move(*result), report);
    } else {
      report.skipped_files.push_back({input.path, result.error()});
    }
    for (ValidatedFile& file : related_files) append_file(std::move(file), report);
  }

  void resolve_configured_xml(const ConfiguredXml& configured_xml, std::size_t index, ValidatedFile& result,
                              std::deque<ValidatedFile>& paired_xml) {
    const auto has_configured_dialect = [&](const ValidatedFile& file) {
      return !file.xml || !configured_xml.dialect || file.xml->dialect == configured_xml.dialect;
    };
    if (const auto xml_index = candidates_.find_best_match(configured_xml)) {
      xml_matches_[index] = {configured_xml, *xml_index};
    } else if (paired_xml.empty()) {
      result.findings.add(rule::xml_configured, configured_xml.pointer,
                          "the run's configuration specifies an XML file that is not in the directory; check the run's "
                          "log, because Maester only warns if it cannot write the file");
    } else if (std::ranges::none_of(paired_xml, has_configured_dialect)) {
      check_dialect(paired_xml.front(), configured_xml);
    }
  }

  void validate_unpaired_xml() {
    // Each run overwrites the previous XML file, so the file belongs to the newest result that configures it.
    std::vector<const ConfiguredXml*> owners(unpaired_xml_paths_.size());
    for (const std::optional<XmlMatch>& match : xml_matches_) {
      if (!match) continue;
      const ConfiguredXml*& owner = owners[match->xml_index];
      if (owner == nullptr || match->configured_xml.executed_at > owner->executed_at) owner = &match->configured_xml;
    }
    const auto is_large = [&](std::size_t i) {
      return is_large_file(unpaired_xml_paths_[i]) || (owners[i] != nullptr && is_large_file(owners[i]->result_path));
    };
    parallel_for_deferring_large(unpaired_xml_paths_.size(), is_large, [&](std::size_t i) {
      const std::size_t index = unpaired_input_indexes_[i];
      run_task(index, [&] { validate_found_xml(index, owners[i]); });
    });
  }

  /// `owner` is null unless a result configures the file.
  void validate_found_xml(std::size_t index, const ConfiguredXml* owner) {
    const InputPath& input = inputs_[index].input;
    Report& report = reports_[index];
    std::expected<ValidatedFile, SkipReason> xml = validate_found_file(input, request_, owner != nullptr);
    if (!xml) {
      report.skipped_files.push_back({input.path, xml.error()});
      return;
    }
    if (owner != nullptr) {
      check_dialect(*xml, *owner);
      check_pair(validate_file(owner->result_path, request_.options), *xml, report);
    } else {
      warn_unpaired(*xml);
    }
    append_file(std::move(*xml), report);
  }

  const CheckRequest& request_;
  std::vector<PairedInput> inputs_;
  std::vector<Report> reports_;
  std::vector<std::optional<XmlMatch>> xml_matches_;
  /// The XML files found by a directory search that are not paired by name, and their indexes in `inputs_`.
  std::vector<std::string> unpaired_xml_paths_;
  std::vector<std::size_t> unpaired_input_indexes_;
  XmlCandidates candidates_;
  std::atomic<std::size_t> completed_count_ = 0;
};

/// Removes the files that --xml names too, so that each is validated once.
void remove_xml_option_files(std::vector<PairedInput>& inputs, const std::vector<std::string>& xml_paths) {
  const auto is_named = [&](const InputPath& input) { return is_any_of_files(input.path, xml_paths); };
  std::erase_if(inputs,
                [&](const PairedInput& paired) { return is_found_xml(paired.input) && is_named(paired.input); });
  for (PairedInput& paired : inputs) std::erase_if(paired.xml_files, is_named);
}

/// Related files apply to one result. Throws std::invalid_argument if `inputs` has several.
void require_single_result(const std::vector<PairedInput>& inputs, const CheckRequest& request) {
  const auto result_count = std::ranges::count_if(inputs, [&](const PairedInput& paired) {
    return !may_be_unrelated(paired.input) ||
           (!is_found_xml(paired.input) && is_result_candidate(validate_found_file(paired.input, request)));
  });
  if (result_count > 1) {
    throw std::invalid_argument(std::format(
        "--xml, --part, --plan and --previous require exactly one result to check, but {} were given", result_count));
  }
}

void report_missing_results(const ExpandedPaths& found_paths, const CheckRequest& request, Report& report) {
  const std::vector<FileContent> contents = get_file_contents(found_paths, report);
  const bool needs_json = request.options.expected_version || !request.related_files.empty();
  report.findings.append_range(find_arguments_without_result(
      found_paths, contents, needs_json ? FileContent::Result : FileContent::UnpairedXml));
  if (request.latest_only) report.findings.append_range(find_directories_without_result(found_paths, contents));
}

std::vector<std::string> list_checks_not_run(const CheckRequest& request, const Report& report) {
  const auto has_validated_input = [&](auto predicate) { return std::ranges::any_of(report.inputs, predicate); };
  const auto was_run = [&](std::string_view group) {
    return has_validated_input([&](const ValidatedInput& input) { return contains(input.rule_groups, group); });
  };
  const bool has_merge = has_validated_input(&ValidatedInput::is_merged);
  std::vector<std::string> option_names;
  if (!report.inputs.empty() && !was_run("outcomes")) option_names.emplace_back("--xml");
  if (has_merge && request.related_files.parts.empty()) option_names.emplace_back("--part");
  if (was_run("reasons") && !was_run("plan")) option_names.emplace_back("--plan");
  if (was_run("reasons") && !was_run("previous")) option_names.emplace_back("--previous");
  return option_names;
}

}  // namespace

Report check_files(const CheckRequest& request) {
  ExpandedPaths found_paths = expand_paths(request.paths);
  Report report{.command = "check",
                .policy = request.options.policy,
                .findings = std::move(found_paths.errors),
                .skipped_files = std::move(found_paths.skipped_files)};
  std::vector<PairedInput> inputs = pair_files_by_name(found_paths.files);
  if (request.latest_only) report.skipped_files.append_range(keep_latest_results(inputs));
  if (!request.related_files.empty()) {
    remove_xml_option_files(inputs, request.related_files.xml);
    require_single_result(inputs, request);
  }
  CheckRunner(request, std::move(inputs)).run(report);
  report_missing_results(found_paths, request, report);
  report.skipped_checks = list_checks_not_run(request, report);
  return report;
}

}  // namespace conform
