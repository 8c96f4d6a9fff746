#include "validators/model/document_kind.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace conform {
namespace {

std::ptrdiff_t count_present_keys(JsonValue value, std::initializer_list<std::string_view> keys) {
  return std::ranges::count_if(keys, [&](std::string_view key) { return find_member(value, key).has_value(); });
}

}  // namespace

DocumentKind detect_document_kind(JsonValue root) {
  const std::ptrdiff_t maester_key_count = count_present_keys(
      root, {"TenantId", "TenantName", "CurrentVersion", "LatestVersion", "Blocks", "EndOfJson", "SchemaVersion"});
  const std::ptrdiff_t pester_key_count =
      count_present_keys(root, {"Containers", "FailedBlocksCount", "FailedContainersCount", "PSVersion",
                                "InconclusiveCount", "PendingCount", "Duration"});
  const std::ptrdiff_t common_key_count =
      count_present_keys(root, {"Tests", "Result", "FailedCount", "PassedCount", "TotalCount"});
  if (find_member(root, "Tenants") && !find_member(root, "Tests") && maester_key_count > 0)
    return DocumentKind::MultiTenant;
  if (pester_key_count > maester_key_count && common_key_count >= 2) return DocumentKind::Pester;
  return common_key_count > 0 && common_key_count + maester_key_count >= 3 ? DocumentKind::Result : DocumentKind::Other;
}

}  // namespace conform
