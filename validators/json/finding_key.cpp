#include "validators/json/finding_key.hpp"

#include <cstdint>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "validators/json/json_pointer.hpp"
#include "validators/text/strings.hpp"

namespace conform {

std::uint64_t FindingKey::hash() const {
  return compute_stable_hash(
      std::format("{}\n{}\n{}\n{}\n{}", rule, test_id, field, discriminator, tenant_index.value_or(-1)));
}

FindingKey compute_finding_key(const Finding& finding) {
  FindingKey key{std::string(finding.rule->id), finding.test_id, "", std::string(finding.discriminator.get())};
  std::string_view pointer = finding.pointer;
  if (const std::optional<ArrayItemPointer> tenant = parse_item_pointer(pointer, "/Tenants")) {
    key.tenant_index = static_cast<std::int64_t>(tenant->index);
    pointer = tenant->suffix;
  }
  const auto is_index = [](std::string_view segment) {
    return !segment.empty() && segment.size() < 10 && segment.find_first_not_of("0123456789") == std::string_view::npos;
  };
  for (const std::string_view segment : split(pointer, '/') | std::views::drop(1))
    key.field.append("/").append(is_index(segment) ? "*" : segment);
  return key;
}

}  // namespace conform
