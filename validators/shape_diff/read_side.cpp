#include "validators/shape_diff/read_side.hpp"

#include <cstddef>
#include <expected>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "generated/shape_rules.hpp"
#include "validators/check/missing_results.hpp"
#include "validators/check/unrelated_file.hpp"
#include "validators/check/xml_pairing.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/shape_diff/collect_shape.hpp"
#include "validators/shape_diff/snapshot.hpp"
#include "validators/support/parallel.hpp"

namespace conform::shape_diff {
namespace {

FileShape read_snapshot_file(const Source& source) try {
  return {parse_snapshot(source), {{.file = source.get_name(), .form = "snapshot"}}};
} catch (const InputError&) {
  throw;
} catch (const std::runtime_error& error) {
  throw InputError(rule::shape_unreadable, error.what());
}

FileShape read_document(const Source& source, RowSplitMode split_mode, const CollectOptions& options,
                        bool accepts_snapshot) {
  const auto document = std::make_shared<const JsonDocument>(source, split_mode);
  const JsonValue root = document->get_root();
  const DocumentKind kind = detect_document_kind(root);
  if (kind == DocumentKind::Result && is_partial_result(root)) reject_partial_result(document->get_full_result(""));
  if (kind == DocumentKind::Result || kind == DocumentKind::MultiTenant) return collect_shape(document, options);
  if (accepts_snapshot && is_snapshot(root)) return read_snapshot_file(source);
  if (kind == DocumentKind::Other) reject_result_traces(document->get_full_result(""));
  throw InputError(rule::not_a_result,
                   kind == DocumentKind::Pester ? "the file is a Pester result; expected a Maester result"
                                                : "the file is JSON, but neither a Maester result nor a snapshot",
                   {1, 1});
}

FileShape read_file_shape(const InputPath& input, const CollectOptions& options) {
  const Source source = Source::from_file(input.path);
  FileShape file = read_result_source(source, [&](const Source& content) {
    if (content.detect_syntax() == FileSyntax::Xml)
      throw InputError(rule::unsupported_form, "the file is XML; pass the JSON result of the run", {1, 1});
    return run_with_split_fallback(
        [&](RowSplitMode split_mode) { return read_document(content, split_mode, options, input.is_explicit); });
  });
  source.require_unchanged();
  return file;
}

/// `check` fails on a malformed file, but here it leaves the comparison undecided.
Report report_unreadable_file(Finding finding) {
  if (finding.rule->kind != RuleKind::CannotValidate) finding.rule = &rule::shape_unreadable;
  finding.severity = Severity::Error;
  return {.findings = {std::move(finding)}};
}

/// Decides with the logic of `check` whether a file that is not a result is unrelated.
Report classify_rejected_file(const InputPath& input, const InputError& error) {
  Finding finding = error.to_finding(get_input_name(input.path));
  if (may_be_unrelated(input)) {
    const std::expected<ValidatedFile, SkipReason> file = validate_unless_unrelated(input, {});
    if (!file || file->pester || is_unsupported_export(*file))
      return {.skipped_files = {{input.path, file.error_or(SkipReason::NoResult)}}};
    if (file->inputs.empty() && !file->findings.get_items().empty()) finding = file->findings.get_items().front();
    finding.file = input.path;
  }
  return report_unreadable_file(std::move(finding));
}

class SideReader {
 public:
  SideReader(Shape& shape, bool records_locations) : shape_(shape), records_locations_(records_locations) {}

  Report read(const InputPath& input, std::size_t file_index) try {
    if (is_unrelated_to_json_search(input) && !has_html_extension(input.path))
      return {.skipped_files = {{input.path, SkipReason::OtherExtension}}};
    try {
      return add_file(read_file_shape(input, {file_index, records_locations_}));
    } catch (const InputError& error) {
      return classify_rejected_file(input, error);
    }
  } catch (...) {
    return report_unreadable_file(convert_current_exception().to_finding(get_input_name(input.path)));
  }

 private:
  Report add_file(FileShape file) {
    const std::scoped_lock lock(mutex_);
    if (file.shape.snapshot_outcomes) {
      shape_ = std::move(file.shape);
    } else {
      shape_.merge(std::move(file.shape));
    }
    return {.inputs = std::move(file.inputs)};
  }

  std::mutex mutex_;
  Shape& shape_;
  bool records_locations_;
};

}  // namespace

Side read_side(const std::string& path, bool records_locations) {
  ExpandedPaths found_paths = expand_paths({path});
  Side side{
      .name = get_input_name(path),
      .report = {.findings = std::move(found_paths.errors), .skipped_files = std::move(found_paths.skipped_files)}};
  const std::vector<PairedInput> inputs = pair_files_by_name(found_paths.files);
  std::vector<Report> reports(inputs.size());
  SideReader reader(side.shape, records_locations);
  parallel_for_deferring_large(
      inputs.size(), [&](std::size_t i) { return is_large_file(inputs[i].input.path); },
      [&](std::size_t i) { reports[i] = reader.read(inputs[i].input, i); });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    side.report.append(std::move(reports[i]));
    // These are other outputs of the run whose result was read.
    for (const auto* files : {&inputs[i].xml_files, &inputs[i].html_files}) {
      for (const InputPath& file : *files) side.report.skipped_files.push_back({file.path, SkipReason::OtherExtension});
    }
  }
  side.report.findings.append_range(
      find_arguments_without_result(found_paths, get_file_contents(found_paths, side.report), FileContent::Result));
  side.shape.mark_absent_members();
  return side;
}

}  // namespace conform::shape_diff
