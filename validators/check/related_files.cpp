#include "validators/check/related_files.hpp"

#include <algorithm>
#include <deque>
#include <expected>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/across_rules.hpp"
#include "generated/input_rules.hpp"
#include "validators/check/missing_results.hpp"
#include "validators/check/unrelated_file.hpp"
#include "validators/check/xml_pairing.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/rules/cross_file/check_merge.hpp"
#include "validators/rules/cross_file/check_xml.hpp"
#include "validators/rules/cross_file/cross_run_checks.hpp"

namespace conform {
namespace {

/// Returns `is_expected_kind`. If it is false, adds `message` as a finding, unless `file` could not be validated and
/// therefore already has one.
bool require_file_kind(ValidatedFile& file, bool is_expected_kind, std::string_view message) {
  if (!is_expected_kind && !file.inputs.empty()) file.findings.add(rule::wrong_companion, "", std::string(message));
  return is_expected_kind;
}

/// Returns nullptr unless `file` is a single result of schema 2.1 or later.
const LoadedResult* get_versioned_result(const ValidatedFile& file) {
  const LoadedResult* loaded = file.get_single_result();
  return loaded != nullptr && loaded->result.version >= SchemaVersion::V2_1 ? loaded : nullptr;
}

/// A comparison with such a file would report each flattened value again.
bool is_flattened_file(const ValidatedFile& file) {
  return std::ranges::any_of(file.findings.get_items(), [](const Finding& finding) {
    return finding.rule == &rule::flattened && finding.severity == Severity::Error;
  });
}

void check_parts(ValidatedFile& merged, std::deque<ValidatedFile>& parts) {
  std::vector<const LoadedResult*> results;
  bool all_parts_loaded = true;
  for (ValidatedFile& part : parts) {
    all_parts_loaded =
        require_file_kind(part, !part.results.empty(), "the file is not a Maester result, which --part requires") &&
        all_parts_loaded;
    for (const LoadedResult& result : part.results) results.push_back(&result);
  }
  if (!require_file_kind(merged, get_versioned_result(merged) != nullptr,
                         "--part can be used only to check a merged schema 2.1 result, and this file is not one") ||
      !all_parts_loaded)
    return;
  if (is_flattened_file(merged) || std::ranges::any_of(parts, is_flattened_file)) return;
  check_merge(*merged.get_single_result(), results, merged.findings);
  merged.record_rule_group("merge");
}

void check_plan_file(ValidatedFile& real_run, ValidatedFile& plan) {
  const auto matches_dry_run = [](const ValidatedFile& file, bool expected_dry_run) {
    return get_versioned_result(file) != nullptr &&
           !file.get_single_result()->result.selection.dry_run.equals(!expected_dry_run);
  };
  if (!require_file_kind(plan, matches_dry_run(plan, true),
                         "the file is not the result of a dry run (Invoke-Maester -DryRun), which --plan requires") ||
      !require_file_kind(real_run, matches_dry_run(real_run, false),
                         "--plan can be used only to check the schema 2.1 result of a run without -DryRun, and this "
                         "file is not one")) {
    return;
  }
  if (is_flattened_file(real_run) || is_flattened_file(plan)) return;
  check_plan(*real_run.get_single_result(), *plan.get_single_result(), real_run.findings);
  real_run.record_rule_group("plan");
}

void check_previous_file(ValidatedFile& result, ValidatedFile& previous) {
  if (!require_file_kind(previous, previous.get_single_result() != nullptr,
                         "the file is not the result of a single Maester run, which --previous requires") ||
      !require_file_kind(
          result, get_versioned_result(result) != nullptr,
          "--previous can be used only to check the schema 2.1 result of a single run, and this file is not one")) {
    return;
  }
  if (is_flattened_file(result) || is_flattened_file(previous)) return;
  check_previous(*result.get_single_result(), *previous.get_single_result(), result.findings);
  result.record_rule_group("previous");
}

}  // namespace

void check_xml_pair(const ValidatedFile& result, ValidatedFile& xml) {
  if (!xml.xml || is_flattened_file(result)) return;
  report_exceptions(xml, [&] {
    if (result.pester) {
      check_xml(*xml.xml, *result.pester, xml.findings);
    } else if (const LoadedResult* loaded = result.get_single_result()) {
      check_xml(*xml.xml, loaded->result, xml.findings);
      remove_inapplicable_findings(xml.findings, loaded->result.version);
    } else {
      return;
    }
    xml.record_rule_group("outcomes");
  });
}

std::deque<ValidatedFile> validate_parts(const std::vector<std::string>& paths, const FailurePolicy& policy,
                                         std::vector<SkippedFile>& skipped_files, const std::string& excluded_path) {
  const ExpandedPaths found_paths = expand_paths(paths);
  skipped_files.append_range(found_paths.skipped_files);
  std::deque<ValidatedFile> parts;
  for (const Finding& finding : found_paths.errors) parts.push_back(make_unchecked_file(finding));
  std::set<std::string> paired_html_paths;
  for (const PairedInput& paired : pair_files_by_name(found_paths.files)) {
    for (const InputPath& html : paired.html_files) paired_html_paths.insert(html.path);
  }
  const auto has_other_format = [&](const InputPath& input) {
    return has_html_extension(input.path) ? paired_html_paths.contains(input.path) : is_unrelated_to_json_search(input);
  };
  std::vector<FileContent> contents;
  for (const InputPath& input : found_paths.files) {
    contents.push_back(FileContent::Unrelated);
    if (!input.is_explicit && is_same_file(input.path, excluded_path)) continue;
    std::expected<ValidatedFile, SkipReason> part = has_other_format(input)
                                                        ? std::unexpected(SkipReason::OtherExtension)
                                                        : validate_unless_unrelated(input, {policy});
    if (part) {
      contents.back() = FileContent::Result;
      parts.push_back(std::move(*part));
    } else {
      skipped_files.push_back({input.path, part.error()});
    }
  }
  for (Finding& finding : find_arguments_without_result(found_paths, contents, FileContent::Result))
    parts.push_back(make_unchecked_file(std::move(finding)));
  return parts;
}

std::deque<ValidatedFile> check_related_files(ValidatedFile& result, const RelatedFiles& related_files,
                                              const FailurePolicy& policy, std::vector<SkippedFile>& skipped_files) {
  std::deque<ValidatedFile> files;
  const auto add_validated_file = [&](const std::string& path) -> ValidatedFile& {
    return files.emplace_back(validate_file(path, {policy}));
  };
  const bool accepts_xml =
      related_files.xml.empty() ||
      require_file_kind(result, result.get_single_result() != nullptr || result.pester,
                        "--xml can be used only to check the result of a single run, and this file is not one");
  for (const std::string& path : related_files.xml) {
    ValidatedFile& xml = add_validated_file(path);
    if (require_file_kind(xml, xml.xml.has_value(), "the file is not NUnit or JUnit XML, which --xml requires") &&
        accepts_xml)
      check_xml_pair(result, xml);
  }
  if (!related_files.parts.empty()) {
    std::deque<ValidatedFile> parts = validate_parts(related_files.parts, policy, skipped_files, result.name);
    report_exceptions(result, [&] { check_parts(result, parts); });
    std::ranges::move(parts, std::back_inserter(files));
  }
  for (const std::string& path : related_files.plans)
    report_exceptions(result, [&] { check_plan_file(result, add_validated_file(path)); });
  for (const std::string& path : related_files.previous)
    report_exceptions(result, [&] { check_previous_file(result, add_validated_file(path)); });
  if (const LoadedResult* loaded = result.get_single_result())
    remove_inapplicable_findings(result.findings, loaded->result.version);
  return files;
}

}  // namespace conform
