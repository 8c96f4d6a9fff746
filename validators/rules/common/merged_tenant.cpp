#include "validators/rules/common/merged_tenant.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/json_value.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct IdentityMember {
  std::string_view pointer;
  bool is_in_partitions = false;
};

constexpr auto identity_members = std::to_array<IdentityMember>({
    {.pointer = "/TenantId", .is_in_partitions = true},
    {.pointer = "/TenantName"},
    {.pointer = "/Account"},
    {.pointer = "/TenantContext/TenantId", .is_in_partitions = true},
    {.pointer = "/TenantContext/TenantName", .is_in_partitions = true},
    {.pointer = "/TenantContext/PrimaryDomain", .is_in_partitions = true},
    {.pointer = "/TenantContext/Account", .is_in_partitions = true},
    {.pointer = "/MgContext/TenantId"},
    {.pointer = "/MgContext/Account"},
});

/// Returns an empty string if there is no string at `pointer`.
std::string_view get_string_at(JsonValue value, std::string_view pointer) {
  JsonValue member;
  return value.at_pointer(pointer).get(member) == simdjson::SUCCESS && member.is_string() ? as_string(member) : "";
}

/// Returns true if the tenant of `merged` or the record of its parts already has an error.
bool has_identity_error(const Findings& findings) {
  return findings.has_error_under("/Partitions") ||
         std::ranges::any_of(identity_members,
                             [&](const IdentityMember& member) { return findings.has_error_under(member.pointer); });
}

void report_foreign_members(const Rule& rule, JsonValue merged, std::span<const JsonValue> parts,
                            bool are_parts_partitions, Findings& findings) {
  std::vector<std::string_view> pointers;
  for (const IdentityMember& member : identity_members) {
    const std::string_view value = get_string_at(merged, member.pointer);
    const auto has_value = [&](JsonValue part) {
      return equals_ignore_case(get_string_at(part, member.pointer), value);
    };
    if (!value.empty() && (member.is_in_partitions || !are_parts_partitions) && std::ranges::none_of(parts, has_value))
      pointers.push_back(member.pointer);
  }
  if (pointers.empty() || has_identity_error(findings)) return;
  // A warning that two copies of a member differ has the same cause.
  findings.remove_if([&](const Finding& finding) {
    const auto has_same_key = [&](std::string_view pointer) {
      return finding.pointer.ends_with(pointer.substr(pointer.rfind('/')));
    };
    return finding.rule == &rule::tenant_context && finding.severity == Severity::Warning &&
           std::ranges::any_of(pointers, has_same_key);
  });
  const auto paths = pointers | std::views::transform(to_dotted_path) | std::ranges::to<std::vector>();
  FindingReporter(findings).report(rule, pointers.front().substr(1),
                                   "{} of the merged result {} {}, so it attributes the rows to another tenant or "
                                   "account; expected the {} of a part",
                                   format_list(paths), paths.size() == 1 ? "matches" : "match",
                                   are_parts_partitions ? "no entry of Partitions" : "no partial result",
                                   paths.size() == 1 ? "value" : "values");
}

}  // namespace

void check_tenant_against_partitions(const LoadedResult& merged, Findings& findings) {
  if (!merged.result.partitions.is_non_empty()) return;
  report_foreign_members(rule::partitions, merged.envelope, get_array_items(merged.envelope, "/Partitions"), true,
                         findings);
}

void check_tenant_against_parts(const LoadedResult& merged, LoadedParts parts, Findings& findings) {
  const auto envelopes = parts | std::views::transform(&LoadedResult::envelope) | std::ranges::to<std::vector>();
  report_foreign_members(rule::merge_parts, merged.envelope, envelopes, false, findings);
}

}  // namespace conform
