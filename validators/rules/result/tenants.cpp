#include <deque>
#include <format>
#include <map>
#include <string>
#include <string_view>

#include "generated/result_rules.hpp"
#include "validators/rules/result/document_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {

void check_tenants_differ(const std::deque<LoadedResult>& tenants, Findings& findings) {
  std::map<std::string, std::string_view> pointer_by_tenant_id;
  for (const LoadedResult& tenant : tenants) {
    const std::string_view id = *tenant.result.tenant_id;
    if (id.empty() || id.contains("not connected")) continue;
    const auto [first, is_new] = pointer_by_tenant_id.try_emplace(fold_case(id), tenant.pointer);
    if (is_new) continue;
    findings.add(
        rule::repeated_tenant, tenant.pointer + "/TenantId",
        std::format(
            "TenantId is the same as that of {}; to merge the parts of one run, use Merge-MtMaesterResult -SameRun",
            first->second));
  }
}

}  // namespace conform
