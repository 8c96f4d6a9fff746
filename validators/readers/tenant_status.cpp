#include "validators/readers/tenant_status.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string_view>

#include "generated/readers_rules.hpp"
#include "validators/json/json_pointer.hpp"

namespace conform::readers {

std::vector<EvaluatedTenant> describe_tenants(const Comparison& comparison) {
  std::vector<EvaluatedTenant> tenants;
  for (const RunPair& run_pair : comparison.run_pairs) {
    const auto pairs = std::span(comparison.test_pairs)
                           .subspan(run_pair.pair_range.begin, run_pair.pair_range.end - run_pair.pair_range.begin);
    const auto lost_verdict_count =
        std::ranges::count_if(pairs, &TestPair::has_lost_verdict) +
        std::ranges::count_if(run_pair.lost_rows, [](const ProjectedRow* test) { return is_verdict(test->result); });
    const bool is_added = comparison.before != nullptr && run_pair.before == nullptr;
    tenants.push_back(
        {.file = comparison.after.get_name(),
         .pointer = run_pair.after->loaded.pointer,
         .before_file = run_pair.before == nullptr || comparison.is_forecast ? "" : comparison.before->get_name(),
         .status = is_added ? TenantStatus::Added : TenantStatus::Fine,
         .shared_test_count = pairs.size(),
         .lost_verdict_count = static_cast<std::size_t>(lost_verdict_count)});
  }
  for (const Run* run : comparison.lost_runs) {
    tenants.push_back({.pointer = run->loaded.pointer,
                       .before_file = comparison.before->get_name(),
                       .status = TenantStatus::Missing,
                       .rule_ids = {rule::tenant_unpaired.id}});
  }
  return tenants;
}

void record_tenant_finding(const Comparison& comparison, std::span<EvaluatedTenant> tenants, const Finding& finding,
                           TenantStatus status, std::span<const Run* const> runs) {
  if (finding.severity == Severity::Note) return;
  const std::optional<ArrayItemPointer> item = parse_item_pointer(finding.pointer, "/Tenants");
  const std::string_view tenant_pointer =
      std::string_view(finding.pointer).substr(0, item ? finding.pointer.size() - item->suffix.size() : 0);
  for (auto&& [run_pair, tenant] : std::views::zip(comparison.run_pairs, tenants)) {
    const bool is_affected =
        runs.empty() ? tenant_pointer.empty() || tenant_pointer == tenant.pointer
                     : std::ranges::contains(runs, run_pair.after) || std::ranges::contains(runs, run_pair.before);
    if (!is_affected) continue;
    tenant.status = std::max(tenant.status, status);
    if (!std::ranges::contains(tenant.rule_ids, finding.rule->id)) tenant.rule_ids.push_back(finding.rule->id);
  }
}

}  // namespace conform::readers
