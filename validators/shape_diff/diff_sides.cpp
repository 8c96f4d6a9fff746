#include "validators/shape_diff/diff_sides.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "generated/shape_rules.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/shape_diff/compare_shapes.hpp"
#include "validators/text/strings.hpp"

namespace conform::shape_diff {
namespace {

std::string describe_side(const Side& side) {
  if (side.shape.snapshot_outcomes) return "a snapshot";
  std::size_t row_count = 0;
  for (const ValidatedInput& input : side.report.inputs) row_count += input.row_count;
  return std::format("{} ({})", format_count(side.report.inputs.size(), "result"), format_count(row_count, "row"));
}

std::vector<Finding> convert_to_findings(const std::vector<ShapeChange>& changes, const Side& new_side) {
  std::vector<Finding> findings;
  findings.reserve(changes.size());
  std::map<const JsonDocument*, std::vector<Finding*>> findings_by_document;
  for (const ShapeChange& change : changes) {
    Finding& finding = findings.emplace_back(*change.rule, change.path,
                                             std::format("{} {}", change.path, change.description), new_side.name);
    if (change.location == nullptr) continue;
    finding.pointer = change.location->pointer + change.missing_suffix;
    finding.file = change.location->document->get_source().get_name();
    findings_by_document[change.location->document.get()].push_back(&finding);
  }
  for (const auto& [document, located] : findings_by_document) locate_findings(*document, located);
  std::ranges::stable_sort(findings, {},
                           [](const Finding& finding) { return std::tie(finding.file, finding.position); });
  return findings;
}

void add_path_remark(Report& report, std::string_view label, std::vector<std::string> paths) {
  constexpr std::size_t max_listed_paths = 30;
  std::ranges::sort(paths);
  if (!paths.empty())
    report.remarks.push_back(std::format("{}: {}", label, format_truncated_list(paths, max_listed_paths)));
}

}  // namespace

Report diff_sides(const std::optional<Side>& old_side, const Side& new_side) {
  Report report{.command = "shape-diff", .headline = "the shapes could not be compared"};
  if (old_side) report.append(Report(old_side->report));
  report.append(Report(new_side.report));
  if (!report.findings.empty()) return report;
  for (ValidatedInput& input : report.inputs) input.rule_groups = {"input"};
  if (!old_side) {
    report.headline = std::format("read the shape of {}, and compared nothing", describe_side(new_side));
    return report;
  }

  ShapeComparison comparison = compare_shapes(old_side->shape, new_side.shape);
  for (ValidatedInput& input : report.inputs) input.rule_groups.emplace_back("shape");
  report.findings = convert_to_findings(comparison.changes, new_side);
  report.headline = std::format("compared the shape of {} with {}; {} on both sides", describe_side(*old_side),
                                describe_side(new_side), format_count(comparison.shared_test_count, "test"));
  // Reports collapse notes, so the additions are also a remark.
  std::vector<std::string> added_paths;
  for (const ShapeChange& change : comparison.changes) {
    if (change.rule == &rule::shape_added) added_paths.push_back(change.path);
  }
  add_path_remark(report, "added", std::move(added_paths));
  add_path_remark(report, "not compared, because they depend on the run and only one side has them",
                  std::move(comparison.uncompared_paths));
  return report;
}

}  // namespace conform::shape_diff
