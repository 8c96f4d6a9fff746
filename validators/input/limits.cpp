#include "validators/input/limits.hpp"

#include <format>
#include <string_view>

#include "generated/input_rules.hpp"
#include "validators/findings/finding.hpp"

namespace conform {

namespace {

void enforce_limit(std::size_t count, std::size_t max_count, std::string_view plural_noun) {
  if (count > max_count)
    throw InputError(rule::limit,
                     std::format("the number of {} in the file exceeds the limit of {}", plural_noun, max_count));
}

}  // namespace

void enforce_row_limit(std::size_t count) { enforce_limit(count, max_rows, "rows"); }
void enforce_finding_limit(std::size_t count) { enforce_limit(count, max_findings, "findings"); }
void enforce_tenant_limit(std::size_t count) { enforce_limit(count, max_tenants, "tenants"); }

}  // namespace conform
