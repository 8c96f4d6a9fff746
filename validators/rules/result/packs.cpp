#include <algorithm>
#include <cstddef>
#include <format>
#include <string>
#include <string_view>

#include "validators/findings/test_id.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// Returns false if the status and the ReasonCode of `pack` are unknown or inconsistent.
bool check_pack_entry(const Pack& pack, const FindingReporter& reporter) {
  const std::string name = show_or_redact("/Packs/*/Id", *pack.id);
  if (pack.built_in.equals(true) && pack.risk.is_set()) {
    reporter.report(rule::pack_entry, "Risk", "the pack {} has BuiltIn true, so its Risk must be null", name);
  }
  if (!pack.status.is_set() || !pack.reason.is_known()) return false;
  const bool is_ready = *pack.status == PackStatus::Ready;
  // The specification does not define the status of a pack that requires a newer Maester.
  const bool is_consistent = pack.reason.is_null()
                                 ? is_ready
                                 : !is_ready && (get_reason_info(*pack.reason).pack_status == *pack.status ||
                                                 *pack.reason == ReasonCode::RequiresNewerMaester);
  if (!is_consistent) {
    reporter.report(rule::pack_entry, "ReasonCode", "the pack {} has Status {}, but has {}", name,
                    get_name(*pack.status),
                    pack.reason.is_set() ? std::format("the ReasonCode {}", get_name(*pack.reason)) : "no ReasonCode");
  } else if (is_ready == pack.has_reason.equals(true)) {
    reporter.report(rule::pack_entry, "Reason", "the pack {} has Status {}, but has {} Reason", name,
                    get_name(*pack.status), is_ready ? "a" : "no");
  }
  return is_consistent;
}

void compare_package_with_pack(const Row& row, const Package& package, const Pack& pack, bool is_proven,
                               const FindingReporter& reporter) {
  const auto are_different = [](const StringField& left, const StringField& right) {
    return left.is_set() && right.is_set() && *left != *right;
  };
  const bool built_in_differs = package.built_in.is_set() && !pack.built_in.equals(*package.built_in);
  const std::string_view key = are_different(package.name, pack.name)             ? "Name"
                               : are_different(package.version, pack.version)     ? "Version"
                               : are_different(package.publisher, pack.publisher) ? "Publisher"
                               : built_in_differs                                 ? "BuiltIn"
                                                                                  : "";
  if (!key.empty()) {
    reporter
        .report(rule::pack_row, std::format("Package/{}", key), "has a Package whose {} differs from that in Packs",
                key)
        .warn_unless(is_proven);
  } else if (pack.code.is_non_empty() && row.id.is_set() && !row.may_be_rejected()) {
    const std::string prefix = std::format("{}{}", pack.built_in.equals(true) ? "" : "MP.", *pack.code);
    const std::string_view declared_id = row.is_instance() ? *row.parent_id : *row.id;
    const bool is_other_bare_word = pack.built_in.equals(true) && !declared_id.empty() &&
                                    std::ranges::all_of(declared_id, is_ascii_letter) &&
                                    !equals_ignore_case(declared_id, prefix);
    if (is_other_bare_word) {
      reporter
          .report(rule::native_id, row.is_instance() ? "ParentId" : "Id",
                  "has an id of only letters, which Maester accepts only if it is {}, the code of its built-in pack",
                  quote_or_redact("/Packs/*/Code", prefix))
          .warn_unless(false);
    }
    if (is_other_bare_word || starts_with_ignore_case(*row.id, prefix)) return;
    reporter
        .report(rule::pack_row, "Id", "has an Id that does not start with {}, the id prefix of its pack",
                quote_or_redact("/Packs/*/Code", prefix))
        .warn_unless(false);
  }
}

}  // namespace

void check_packs(Result& result, Findings& findings) {
  struct PackEntry {
    const Pack* pack;
    bool is_valid;
  };
  CaseInsensitiveMap<PackEntry> entries;
  for (std::size_t i = 0; i < result.packs.size(); ++i) {
    const Pack& pack = result.packs[i];
    const FindingReporter reporter(findings, "/Packs", i);
    if (!entries.try_emplace(*pack.id, PackEntry{&pack, check_pack_entry(pack, reporter)}).second) {
      reporter.report(rule::pack_entry, "Id", "Packs lists {} twice", quote_or_redact("/Packs/*/Id", *pack.id));
    }
  }
  CaseInsensitiveSet reported_ids;
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    Row& row = result.rows[i];
    if (!row.package.is_set()) continue;
    const Package& package = **row.package;
    const FindingReporter reporter(findings, row, i);
    if (package.name.is_absent())
      reporter.report_deviation(rule::departure_package_name, "Package",
                                "has no Package.Name, which the specification lists");
    const auto entry = entries.find(*package.id);
    if (entry != entries.end()) {
      compare_package_with_pack(row, package, *entry->second.pack, !result.is_merged(), reporter);
      if (!entry->second.is_valid) row.package.mark_invalid();
    } else if (package.id.is_set() && !result.packs.is_invalid() &&
               reported_ids.insert(result.packs.is_set() ? *package.id : "").second) {
      reporter.report(rule::pack_row, "Package/Id", "is from the pack {}, {}",
                      quote_or_redact("/Packs/*/Id", *package.id),
                      result.packs.is_set() ? "which is missing from Packs" : "but the result has no Packs");
    }
  }
}

}  // namespace conform
