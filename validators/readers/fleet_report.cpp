#include "validators/readers/fleet_report.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <string_view>

#include "generated/readers_rules.hpp"
#include "validators/readers/result_changes.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

/// A reader that is already broken on one tenant can still drift or break on another, which matters more.
int get_verdict_rank(ReaderVerdict verdict) {
  return verdict == ReaderVerdict::AlreadyBroken ? 1 : 2 * static_cast<int>(verdict);
}

}  // namespace

void FleetReport::add(PartialReport&& pair_report) {
  Report& report = pair_report.report;
  ReaderSummary& summary = *report.reader_summary;
  ReaderSummary& merged_summary = *merged_.report.reader_summary;
  for (Finding& finding : report.findings) add_finding(std::move(finding));
  for (const std::string& remark : report.remarks) {
    const auto [entry, is_new] = remark_indexes_.try_emplace(remark, remarks_.size());
    if (is_new) remarks_.push_back({remark, {}});
    remarks_[entry->second].second.push_back(summary.tenants[0].file);
  }
  append_new_items(merged_.report.skipped_checks, "skipped checks", report.skipped_checks);
  for (EvaluatedReader& reader : summary.readers) add_reader(std::move(reader));
  if (summary.id_changes) add_id_changes(*summary.id_changes);
  for (const ResultTransition& transition : summary.transitions) add_transition(transition);
  for (ValueMapping& mapping : summary.mappings) {
    mapping_row_counts_[{std::move(mapping.field), std::move(mapping.before), std::move(mapping.after),
                         std::move(mapping.replacement), mapping.is_exact}] += mapping.row_count;
  }
  merged_summary.builds.append_range(summary.builds);
  merged_.build_remarks.append_range(pair_report.build_remarks);
  merged_summary.tenants.append_range(summary.tenants);
  merged_summary.is_forecast = merged_summary.is_forecast || summary.is_forecast;
  merged_.report.inputs.append_range(report.inputs);
  ++pair_count_;
  const auto is_added = [](const EvaluatedTenant& tenant) { return tenant.status == TenantStatus::Added; };
  if (!report.inputs.empty() && !std::ranges::all_of(summary.tenants, is_added)) ++evaluated_pair_count_;
}

void FleetReport::add_finding(Finding&& finding) {
  std::vector<Finding>& findings = merged_.report.findings;
  if (finding.is_file_unchecked) {
    findings.push_back(std::move(finding));
    return;
  }
  const auto [entry, is_new] =
      causes_.try_emplace({compute_finding_key(finding), finding.discriminator.empty() ? finding.message : ""},
                          Cause{findings.size(), pair_count_, pair_count_, {}});
  Cause& cause = entry->second;
  if (is_new || std::exchange(cause.last_pair_index, pair_count_) != pair_count_)
    cause.files.push_back({finding.file, finding.severity, 0});
  cause.files.back().count += finding.count;
  // Severity::Error is the lowest enumerator.
  cause.files.back().severity = std::min(cause.files.back().severity, finding.severity);
  if (cause.first_pair_index == pair_count_) {
    findings.push_back(std::move(finding));
  } else if (finding.severity < findings[cause.finding_index].severity) {
    findings[cause.finding_index] = std::move(finding);
  }
}

void FleetReport::add_reader(EvaluatedReader&& reader) {
  std::vector<EvaluatedReader>& readers = merged_.report.reader_summary->readers;
  auto merged_reader = std::ranges::find(readers, reader.name, &EvaluatedReader::name);
  if (merged_reader == readers.end()) merged_reader = readers.insert(readers.end(), {reader.name, reader.title});
  merged_reader->verdict = std::ranges::max(merged_reader->verdict, reader.verdict, {}, get_verdict_rank);
  append_new_items(merged_reader->tested_aspects, "aspects of " + reader.name, reader.tested_aspects);
  std::set<ChangedKey>& listed_keys = listed_keys_by_reader_[reader.name];
  for (ChangedKey& key : reader.changed_keys) {
    if (listed_keys.insert(key).second) merged_reader->changed_keys.push_back(std::move(key));
  }
}

void FleetReport::add_id_changes(const IdChanges& changes) {
  std::optional<IdChanges>& merged_changes = merged_.report.reader_summary->id_changes;
  if (!merged_changes) merged_changes.emplace();
  merged_changes->shared_count += changes.shared_count;
  append_new_items(merged_changes->removed, "removed ids", changes.removed);
  append_new_items(merged_changes->added, "added ids", changes.added);
  for (const RenamedId& id : changes.renamed) {
    if (listed_items_["renamed ids"].insert(id.before).second) merged_changes->renamed.push_back(id);
  }
}

void FleetReport::add_transition(const ResultTransition& transition) {
  std::vector<ResultTransition>& transitions = merged_.report.reader_summary->transitions;
  auto merged_transition = std::ranges::find_if(transitions, [&](const ResultTransition& other) {
    return other.before == transition.before && other.after == transition.after &&
           other.reason_code == transition.reason_code;
  });
  if (merged_transition == transitions.end()) {
    merged_transition = transitions.insert(
        transitions.end(), {transition.before, transition.after, transition.reason_code, transition.is_verdict_lost});
  }
  merged_transition->row_count += transition.row_count;
  append_new_items(merged_transition->test_ids, format_transition(transition), transition.test_ids);
}

void FleetReport::append_new_items(std::vector<std::string>& list, const std::string& list_name,
                                   const std::vector<std::string>& items) {
  std::set<std::string>& listed_items = listed_items_[list_name];
  for (const std::string& item : items) {
    if (listed_items.insert(item).second) list.push_back(item);
  }
}

PartialReport FleetReport::finish() && {
  std::vector<Finding>& findings = merged_.report.findings;
  for (const Cause& cause : causes_ | std::views::values) {
    Finding& finding = findings[cause.finding_index];
    // A filter or a field can be empty in some tenants. It is a likely typo only if it is empty in all.
    if (finding.rule == &rule::nothing_to_compare && cause.files.size() < evaluated_pair_count_) finding.rule = nullptr;
    if (cause.files.size() == 1) continue;
    const bool counts_tests = std::ranges::contains(finding.details, std::string_view("tests"), &FindingDetail::label);
    const auto format_status_line = [&](const AffectedFile& file) {
      return std::format("{}: {}{}", file.name, get_name(file.severity),
                         counts_tests ? ", " + format_count(file.count, "test") : "");
    };
    finding.message +=
        std::format(" (this cause also affects {})", format_count(cause.files.size() - 1, "other result"));
    finding.details.push_back({"tenants", join_strings(cause.files | std::views::transform(format_status_line), "\n")});
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.rule == nullptr; });
  for (const auto& [remark, files] : remarks_) {
    merged_.report.remarks.push_back(files.size() == 1
                                         ? std::format("{}: {}", files[0], remark)
                                         : std::format("in each of {} results: {}", files.size(), remark));
  }
  for (const auto& [key, row_count] : mapping_row_counts_) {
    const auto& [field, before, after, replacement, is_exact] = key;
    merged_.report.reader_summary->mappings.push_back({field, before, after, replacement, is_exact, row_count});
  }
  return std::move(merged_);
}

}  // namespace conform::readers
