#include "reports/summary.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "generated/result_rules.hpp"
#include "reports/certification.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

bool is_summarized_note(const Report& report, const Finding& finding) {
  return finding.severity == Severity::Note && !report.policy.is_failure(finding);
}

std::string format_inputs(const Report& report) {
  if (!report.headline.empty()) return report.headline;
  if (report.certification) return format_certification(*report.certification);
  std::unordered_set<std::string_view> files;
  std::map<std::string_view, std::size_t> form_counts;
  std::size_t row_count = 0;
  std::size_t case_count = 0;
  bool has_rows = false;
  bool has_cases = false;
  std::size_t dry_run_count = 0;
  OutcomeCounts outcomes;
  for (const ValidatedInput& input : report.inputs) {
    files.insert(input.file);
    ++form_counts[input.form];
    (input.is_xml ? case_count : row_count) += input.row_count;
    (input.is_xml ? has_cases : has_rows) = true;
    outcomes += input.outcomes;
    dry_run_count += input.is_dry_run ? 1 : 0;
  }
  std::string_view previous_file;
  for (const Finding& finding : report.findings) {
    if (finding.file == previous_file || finding.file.empty()) continue;
    if (finding.rule->kind == RuleKind::CannotValidate || finding.rule->group == "baseline") continue;
    files.insert(previous_file = finding.file);
  }
  for (const AcceptedFinding& accepted : report.accepted_findings) files.insert(accepted.finding.file);
  std::string text = "checked " + format_count(files.size(), "file");
  if (report.inputs.empty()) return text;
  std::vector<std::string> form_texts;
  form_texts.reserve(form_counts.size() + 1);
  for (const auto& [form, count] : form_counts) form_texts.push_back(format_count(count, form));
  if (dry_run_count > 0) form_texts.push_back(format_count(dry_run_count, "dry run"));
  text += std::format(" ({})", join_strings(form_texts, ", "));
  if (has_cases) text += ", " + format_count(case_count, "test case");
  if (has_rows) text += ", " + format_count(row_count, "row");
  std::vector<std::string> outcome_texts;
  for (const Outcome outcome : get_enum_values<Outcome>()) {
    if (outcomes[outcome] > 0) outcome_texts.push_back(std::format("{} {}", outcomes[outcome], get_name(outcome)));
  }
  return outcome_texts.empty() ? text : std::format("{} ({})", text, join_strings(outcome_texts, ", "));
}

std::string format_skipped_files(const std::vector<SkippedFile>& files) {
  const std::size_t superseded_count = std::ranges::count(files, SkipReason::Superseded, &SkippedFile::reason);
  std::vector<std::string> counts;
  if (superseded_count < files.size())
    counts.push_back(format_count(files.size() - superseded_count, "unrelated file"));
  if (superseded_count > 0) counts.push_back(format_count(superseded_count, "older file"));
  return format_list(counts);
}

}  // namespace

std::vector<FindingGroup> group_findings(const Report& report) {
  std::vector<FindingGroup> groups;
  std::map<std::tuple<const Rule*, Severity, std::string_view>, std::size_t> group_indexes;
  for (const Finding& finding : report.findings) {
    if (is_summarized_note(report, finding)) continue;
    const auto [entry, is_new] =
        group_indexes.try_emplace({finding.rule, finding.severity, finding.file}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(&finding);
  }
  return groups;
}

std::string DisplayedFinding::format_location() const {
  return is_overflow ? finding->file : format_finding_location(*finding);
}

std::vector<std::string> DisplayedFinding::format_details() const {
  std::vector<std::string> lines;
  for (const FindingDetail& detail : std::span(finding->details).first(is_overflow ? 0 : finding->details.size())) {
    std::string heading = std::format("{}:", detail.label);
    for (const std::string_view line : split(detail.text, '\n'))
      lines.push_back(std::format("{:10} {}", std::exchange(heading, ""), line));
  }
  return lines;
}

std::vector<DisplayedFinding> select_displayed_findings(const FindingGroup& group, std::size_t max_count,
                                                        std::size_t earlier_count) {
  const std::size_t displayed_count = group.size() > max_count + 1 ? max_count : group.size();
  std::vector<DisplayedFinding> displayed;
  for (const Finding* finding : std::span(group).first(displayed_count))
    displayed.push_back({finding, finding->message});
  if (displayed_count < group.size()) {
    displayed.push_back({group[0],
                         std::format("and {} more findings of this rule ({} in total); --format json lists them",
                                     group.size() - displayed_count, group.size() + earlier_count),
                         true});
  }
  return displayed;
}

std::string truncate_to_size(std::string_view text, std::size_t max_size) {
  constexpr std::string_view ellipsis = "...";
  if (text.size() <= max_size) return std::string(text);
  std::size_t end = max_size - ellipsis.size();
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)).append(ellipsis);
}

Severity get_reported_severity(const Report& report, const Finding& finding) {
  return report.policy.is_failure(finding) ? Severity::Error : finding.severity;
}

RunStatus compute_run_status(const Report& report) {
  const Verdict verdict = report.compute_verdict();
  if (verdict != Verdict::Pass) return verdict == Verdict::Fail ? RunStatus::Fail : RunStatus::Incomplete;
  return report.reader_summary && report.reader_summary->has_drift() ? RunStatus::Drift : RunStatus::Pass;
}

std::string format_heading(const Report& report) {
  const bool is_forecast = report.reader_summary && report.reader_summary->is_forecast;
  return std::format("{}{}", get_name(compute_run_status(report)), is_forecast ? " (forecast)" : "");
}

std::string format_notes(const Report& report) {
  std::set<std::string_view> deviation_ids;
  std::size_t unchecked_count = 0;
  std::size_t other_count = 0;
  for (const Finding& finding : report.findings) {
    if (!is_summarized_note(report, finding)) continue;
    if (finding.rule->kind == RuleKind::Deviation) {
      deviation_ids.insert(finding.rule->id);
    } else {
      ++(finding.rule == &rule::not_checked ? unchecked_count : other_count);
    }
  }
  std::vector<std::string> parts;
  if (!deviation_ids.empty())
    parts.push_back(format_count(deviation_ids.size(), "known deviation") +
                    " (where Maester itself does not follow its specification)");
  if (unchecked_count > 0) parts.push_back(format_count(unchecked_count, "item") + " that could not be checked");
  if (other_count > 0)
    parts.push_back(format_count(other_count, parts.empty() ? "informational finding" : "other informational finding"));
  return parts.empty() ? "" : format_list(parts) + "; --format json lists them";
}

std::string format_summary(const Report& report) {
  std::array<std::size_t, enum_names<Severity>.size()> counts{};
  for (const Finding& finding : report.findings) {
    if (!is_summarized_note(report, finding)) ++counts[get_index(finding.severity)];
  }
  std::string text =
      std::format("{}; {}, {}", format_inputs(report), format_count(counts[get_index(Severity::Error)], "error"),
                  format_count(counts[get_index(Severity::Warning)], "warning"));
  if (const std::size_t failing_note_count = counts[get_index(Severity::Note)]; failing_note_count > 0)
    text += ", " + format_count(failing_note_count, "known deviation");
  if (!report.accepted_findings.empty())
    text += std::format(", {} accepted by the baseline", report.accepted_findings.size());
  if (!report.skipped_files.empty()) text += "; skipped " + format_skipped_files(report.skipped_files);
  if (!report.skipped_checks.empty()) text += std::format("; not run: {}", join_strings(report.skipped_checks, ", "));
  return text;
}

std::vector<std::string> collect_remarks(const Report& report) {
  return report.certification ? format_coverage(*report.certification) : report.remarks;
}

std::string format_finding_location(const Finding& finding) {
  if (finding.position.line == 0) return finding.file;
  return std::format("{}:{}:{}", finding.file, finding.position.line, finding.position.column);
}

}  // namespace conform
