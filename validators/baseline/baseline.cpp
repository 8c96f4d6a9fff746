#include "validators/baseline/baseline.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/baseline_rules.hpp"
#include "generated/law_rules.hpp"
#include "validators/baseline/rule_commands.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/field_reader.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/json/redaction.hpp"
#include "validators/json/visible_finding.hpp"
#include "validators/schema/versioned_file.hpp"

namespace conform {
namespace {

constexpr FileFormat baseline_format{.name = "the baseline",
                                     .description = "a baseline",
                                     .version_member = "format",
                                     .version = 1,
                                     .schema_file = "baseline.schema.json"};

/// Returns true if `finding` stands for a file that was not read or a case that was not answered, whose other findings
/// are therefore unknown.
bool hides_other_findings(const Finding& finding) {
  return finding.rule->kind == RuleKind::CannotValidate || finding.is_file_unchecked ||
         finding.rule == &rule::law_answers;
}

bool can_be_accepted(const Finding& finding, const FailurePolicy& policy) {
  return !hides_other_findings(finding) && finding.rule != &rule::baseline_stale &&
         (finding.severity != Severity::Note || policy.is_failure(finding));
}

/// Returns true if an entry that matches no finding may belong to an input that was not validated.
bool has_unknown_findings(const Report& report) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return hides_other_findings(finding) && report.policy.is_failure(finding);
  });
}

/// Like `compute_finding_key`, but replaces each part that reports redact by default with a digest, regardless of
/// --reveal.
FindingKey compute_redacted_key(const Finding& finding) {
  FindingKey key = compute_finding_key(finding);
  // A change of shape applies to all tenants; its pointer leads to an arbitrary one.
  if (finding.rule->group == "shape") key.tenant_index.reset();
  if (!has_public_test_id(finding)) key.test_id = compute_text_digest(key.test_id);
  if (has_schema_pointer(finding)) return key;
  std::string field = digest_private_keys(key.field);
  // The discriminator can contain a key from the pointer.
  if (field != key.field && !key.discriminator.empty()) key.discriminator = compute_text_digest(key.discriminator);
  key.field = std::move(field);
  return key;
}

/// Returns true if the run would have reported the finding of an entry, had it occurred. Only such an entry can be
/// stale or be removed. No run reports an unknown rule or accepts a CannotValidate finding, so every run covers their
/// entries.
bool is_covered_by_run(std::string_view rule_id, std::string_view entry_command, const Report& report) {
  if (!entry_command.empty() && entry_command != report.command) return false;
  const Rule* rule = find_rule(rule_id);
  if (rule == nullptr || rule->kind == RuleKind::CannotValidate || rule == &rule::baseline_stale) return true;
  // Without --pedantic, known deviations are not listed individually.
  if (rule->kind == RuleKind::Deviation && !report.policy.pedantic) return false;
  return !entry_command.empty() || find_reporting_command(*rule) == report.command;
}

/// Counts the findings of each key in each file.
class OccurrenceCounter {
 public:
  std::size_t add(const void* entry, const Finding& finding) { return ++counts_[{entry, finding.file}]; }

 private:
  std::map<std::pair<const void*, std::string>, std::size_t> counts_;
};

}  // namespace

Baseline Baseline::read_from_file(const std::string& path) {
  Baseline baseline;
  baseline.document_ = read_versioned_file(path, baseline_format, std::identity());
  Arena arena;
  std::size_t index = 0;
  FieldReader(baseline.document_->get_root(), nullptr, arena)["entries"].read_items([&](const FieldReader& item) {
    const auto get_string = [&](std::string_view key) { return std::string(*item[key].read_string()); };
    const FindingKey key{get_string("rule"), get_string("test"), get_string("field"), get_string("topic"),
                         item["tenant"].read_integer().to_optional()};
    Entry& entry = baseline.entries_.try_emplace({key, get_string("command")}, Entry{0, "", index}).first->second;
    entry.count += item["count"].read_integer().to_optional().value_or(1);
    entry.reason += (entry.reason.empty() || get_string("reason").empty() ? "" : "; ") + get_string("reason");
    return index++;
  });
  return baseline;
}

Baseline Baseline::from_report(const Report& report, const Baseline& existing,
                               const std::vector<Baseline>& reason_sources) {
  Baseline baseline;
  const bool keeps_all_entries = has_unknown_findings(report);
  for (const auto& [key, entry] : existing.entries_) {
    if (keeps_all_entries || !is_covered_by_run(key.finding.rule, key.command, report))
      baseline.entries_.emplace(key, entry);
  }
  OccurrenceCounter occurrences;
  for (const Finding& finding : report.findings) {
    if (!can_be_accepted(finding, report.policy)) continue;
    EntryKey key{compute_redacted_key(finding), ""};
    // An existing entry without a command may also apply to other commands, so it is updated without setting its
    // command.
    if (find_reporting_command(*finding.rule) != report.command && !baseline.entries_.contains(key))
      key.command = report.command;
    Entry& entry = baseline.entries_[key];
    entry.count = std::max(entry.count, occurrences.add(&entry, finding));
    const auto copy_reason = [&](const Baseline& source) {
      const Entry* source_entry = source.find_entry(finding, report.command);
      if (source_entry != nullptr && entry.reason.empty()) entry.reason = source_entry->reason;
    };
    copy_reason(existing);
    std::ranges::for_each(reason_sources | std::views::reverse, copy_reason);
  }
  return baseline;
}

bool Baseline::has_same_entries(const Baseline& other) const {
  return std::ranges::equal(entries_, other.entries_, [](const auto& left, const auto& right) {
    return left.first == right.first && left.second.count == right.second.count &&
           left.second.reason == right.second.reason;
  });
}

const Baseline::Entry* Baseline::find_entry(const Finding& finding, const std::string& command) const {
  if (entries_.empty()) return nullptr;
  // An entry may also contain the plain ID: version 0.1.0 wrote no digests, and users edit entries.
  for (const auto compute_key : {compute_redacted_key, compute_finding_key}) {
    const FindingKey key = compute_key(finding);
    auto entry = entries_.find({key, command});
    if (entry == entries_.end()) entry = entries_.find({key, ""});
    if (entry != entries_.end()) return &entry->second;
  }
  return nullptr;
}

std::string Baseline::to_json_text() const {
  return to_json_string([&](JsonWriter& out) {
    out.write_object([&] {
      out.write_member(baseline_format.version_member, baseline_format.version);
      out.write_key("entries").write_objects(entries_, [&](const auto& item) {
        const auto& [key, command] = item.first;
        const Entry& entry = item.second;
        out.write_member("rule", key.rule);
        if (!command.empty()) out.write_member("command", command);
        if (key.tenant_index) out.write_member("tenant", *key.tenant_index);
        if (!key.test_id.empty()) out.write_member("test", key.test_id);
        if (!key.field.empty()) out.write_member("field", key.field);
        if (!key.discriminator.empty()) out.write_member("topic", key.discriminator);
        if (entry.count > 1) out.write_member("count", entry.count);
        out.write_member("reason", entry.reason);
      });
    });
  });
}

void Baseline::apply(Report& report) const {
  std::set<const Entry*> matched_entries;
  OccurrenceCounter occurrences;
  std::vector<Finding> remaining_findings;
  for (Finding& finding : report.findings) {
    const Entry* entry = find_entry(finding, report.command);
    if (entry != nullptr) matched_entries.insert(entry);
    if (entry != nullptr && can_be_accepted(finding, report.policy) &&
        occurrences.add(entry, finding) <= entry->count) {
      report.accepted_findings.push_back({std::move(finding), entry->reason});
    } else {
      remaining_findings.push_back(std::move(finding));
    }
  }
  report.findings = std::move(remaining_findings);
  if (!document_ || has_unknown_findings(report)) return;
  const std::size_t first_stale_index = report.findings.size();
  for (const auto& [entry_key, entry] : entries_) {
    const auto& [key, command] = entry_key;
    if (matched_entries.contains(&entry) || !is_covered_by_run(key.rule, command, report)) continue;
    report.findings.emplace_back(
        rule::baseline_stale, std::format("/entries/{}", entry.index),
        std::format("the baseline entry for rule {}{} matches no finding; remove it", truncate_text(key.rule),
                    key.test_id.empty() ? "" : " and test " + format_test_id(key.test_id)),
        document_->get_source().get_name());
  }
  locate_findings(*document_, std::span(report.findings).subspan(first_stale_index));
}

}  // namespace conform
