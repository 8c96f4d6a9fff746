#include "validators/readers/compose_report.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/readers/evaluate_gate.hpp"
#include "validators/readers/result_changes.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr std::size_t max_ids_per_remark = 5;

std::string format_id_list(const std::vector<std::string>& ids) {
  return format_truncated_list(ids | std::views::transform([](const std::string& id) { return truncate_text(id); }),
                               max_ids_per_remark);
}

std::string format_id_changes(const IdChanges& changes) {
  const auto format_group = [](const std::vector<std::string>& ids, std::string_view change) {
    return std::format("{} {}{}", ids.size(), change, ids.empty() ? "" : " (" + format_id_list(ids) + ')');
  };
  std::string text = std::format("test IDs: {} shared by both results, {}, {}", changes.shared_count,
                                 format_group(changes.removed, "removed"), format_group(changes.added, "added"));
  if (changes.renamed.empty()) return text;
  const auto format_renaming = [](const RenamedId& id) { return std::format("{} to {}", id.before, id.after); };
  return text + ", " +
         format_group(changes.renamed | std::views::transform(format_renaming) | std::ranges::to<std::vector>(),
                      "renamed");
}

std::string format_transition_remark(const ResultTransition& transition) {
  const std::string_view cause = transition.is_verdict_lost      ? "verdict lost"
                                 : is_verdict(transition.before) ? "change in the tenant"
                                 : is_verdict(transition.after)  ? "verdict gained"
                                                                 : "no verdict in either result";
  return std::format("{}, {}: {} ({})", format_transition(transition), format_count(transition.row_count, "test"),
                     format_id_list(transition.test_ids), cause);
}

/// Above `max_listed_tenants`, tenants with the same remark share one line.
std::vector<std::string> format_build_remarks(const std::vector<BuildStatusChange>& builds,
                                              const std::vector<std::string>& build_remarks) {
  constexpr std::size_t max_listed_tenants = 5;
  std::vector<std::string> remarks;
  const auto add_remark = [&](BuildSignal signal, const std::string& tenant_label, std::string_view text) {
    remarks.push_back(std::format("build gated on {}{}: {}", format_signal(signal),
                                  tenant_label.empty() ? "" : " of " + tenant_label, text));
  };
  std::map<std::pair<BuildSignal, std::string_view>, std::size_t> tenant_counts;
  for (const auto& [build, text] : std::views::zip(builds, build_remarks)) {
    if (builds.size() > max_listed_tenants * enum_names<BuildSignal>.size()) {
      ++tenant_counts[{build.signal, text}];
    } else if (builds.front().file == builds.back().file) {
      add_remark(build.signal, build.pointer, text);
    } else {
      add_remark(build.signal, build.file + (build.pointer.empty() ? "" : " at " + build.pointer), text);
    }
  }
  for (const auto& [key, count] : tenant_counts) add_remark(key.first, format_count(count, "tenant"), key.second);
  return remarks;
}

std::string format_tenant_remark(const EvaluatedTenant& tenant) {
  std::vector<std::string> details;
  if (!tenant.file.empty() && !tenant.before_file.empty()) details.push_back("before: " + tenant.before_file);
  if (tenant.lost_verdict_count > 0) details.push_back(format_count(tenant.lost_verdict_count, "lost verdict"));
  if (!tenant.rule_ids.empty()) details.push_back(join_strings(tenant.rule_ids, ", "));
  return std::format("tenant {}{}: {}{}", tenant.file.empty() ? tenant.before_file : tenant.file,
                     tenant.pointer.empty() ? "" : " at " + tenant.pointer, get_name(tenant.status),
                     details.empty() ? "" : " (" + join_strings(details, "; ") + ')');
}

std::string_view describe_verdict(ReaderVerdict verdict) {
  switch (verdict) {
    case ReaderVerdict::Fine:
      return "no change found";
    case ReaderVerdict::Drifts:
      return "reads the result, but its output changes";
    case ReaderVerdict::Breaks:
      return "cannot read the result";
    case ReaderVerdict::AlreadyBroken:
      return "cannot read 2.x results either";
  }
  std::unreachable();
}

/// "Fine" covers only what the reader's profile describes, so that is named.
std::string format_reader_name(const EvaluatedReader& reader) {
  if (reader.verdict != ReaderVerdict::Fine || reader.tested_aspects.empty()) return reader.name;
  return std::format("{} (tested: {}{})", reader.name, format_list(reader.tested_aspects),
                     reader.tested_aspects.size() == 1 ? " only" : "");
}

std::vector<std::string> format_verdict_remarks(const std::vector<EvaluatedReader>& readers) {
  std::vector<std::string> remarks;
  for (const ReaderVerdict verdict : get_enum_values<ReaderVerdict>()) {
    std::vector<std::string> names;
    for (const EvaluatedReader& reader : readers) {
      if (reader.verdict == verdict) names.push_back(format_reader_name(reader));
    }
    if (!names.empty())
      remarks.push_back(
          std::format("{} ({}): {}", get_name(verdict), describe_verdict(verdict), join_strings(names, ", ")));
  }
  return remarks;
}

/// Returns, for example, " (fine: 3, drifts: 4)".
template <class Item, class Status>
std::string format_status_counts(const std::vector<Item>& items, Status Item::* member) {
  std::vector<std::string> counts;
  for (const Status status : get_enum_values<Status>()) {
    if (const auto count = std::ranges::count(items, status, member); count > 0)
      counts.push_back(std::format("{}: {}", get_name(status), count));
  }
  return counts.empty() ? "" : std::format(" ({})", join_strings(counts, ", "));
}

/// Returns the start of the headline, which says that readers drift even if the run passes.
std::string format_drift_prefix(const ReaderSummary& summary) {
  const auto count = std::ranges::count(summary.readers, ReaderVerdict::Drifts, &EvaluatedReader::verdict);
  const std::string readers = format_count(count, "reader");
  if (!summary.is_forecast) return count == 0 ? "" : std::format("{} {}; ", readers, count == 1 ? "drifts" : "drift");
  return count == 0 ? "no drift is forecast; "
                    : std::format("{} {} forecast to drift; ", readers, count == 1 ? "is" : "are");
}

std::string format_headline(const Report& report) {
  const ReaderSummary& summary = *report.reader_summary;
  std::size_t test_count = 0;
  if (summary.id_changes && !summary.is_forecast) {
    for (const EvaluatedTenant& tenant : summary.tenants) test_count += tenant.shared_test_count;
  } else {
    for (const ValidatedInput& input : report.inputs) test_count += input.row_count;
  }
  std::string headline =
      std::format("{}checked {}{} on {}", format_drift_prefix(summary), format_count(summary.readers.size(), "reader"),
                  format_status_counts(summary.readers, &EvaluatedReader::verdict),
                  format_count(test_count, summary.id_changes && !summary.is_forecast ? "shared test" : "row"));
  if (summary.tenants.size() > 1)
    headline += std::format(" of {}{}", format_count(summary.tenants.size(), "tenant"),
                            format_status_counts(summary.tenants, &EvaluatedTenant::status));
  return headline;
}

void sort_summary(ReaderSummary& summary) {
  std::ranges::sort(summary.transitions, {}, [](const ResultTransition& transition) {
    return std::tuple(!transition.is_verdict_lost, transition.before, transition.after,
                      std::string_view(transition.reason_code));
  });
  std::ranges::stable_sort(summary.mappings, [](const ValueMapping& left, const ValueMapping& right) {
    return std::tie(left.field, right.row_count) < std::tie(right.field, left.row_count);
  });
}

}  // namespace

Report compose_report(PartialReport partial_report) {
  Report report = std::move(partial_report.report);
  ReaderSummary& summary = *report.reader_summary;
  sort_summary(summary);
  std::vector<std::string> remarks;
  if (summary.is_forecast)
    remarks.emplace_back(
        "this is a forecast from 2.x results and Maester's legacy tables, and assumes that no Result changes; confirm "
        "it with a Maester 3 result and --before");
  if (summary.id_changes) remarks.push_back(format_id_changes(*summary.id_changes));
  remarks.append_range(summary.transitions | std::views::transform(format_transition_remark));
  remarks.append_range(format_build_remarks(summary.builds, partial_report.build_remarks));
  remarks.append_range(report.remarks);
  if (summary.tenants.size() > 1) remarks.append_range(summary.tenants | std::views::transform(format_tenant_remark));
  remarks.append_range(format_verdict_remarks(summary.readers));
  report.remarks = std::move(remarks);
  report.headline = report.inputs.empty() ? "no reader could be checked" : format_headline(report);
  return report;
}

}  // namespace conform::readers
