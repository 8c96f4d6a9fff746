#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/group_result.hpp"
#include "validators/findings/report.hpp"

namespace conform {

/// The status of one file that a command read, or of one tenant in a multi-tenant file.
struct InputResult {
  std::string_view file;
  std::optional<std::size_t> tenant_index;
  /// Null if no rule group ran on the file.
  const ValidatedInput* input = nullptr;
  /// std::nullopt for a file that only served to check others, such as a baseline.
  std::optional<GroupState> state;
  /// The number of findings that fail the run or are warnings, and of those that a baseline accepts.
  std::size_t finding_count = 0, accepted_count = 0;
  /// Set in a fleet of `readers`, where a finding that several tenants share is located in only one of them.
  std::optional<TenantStatus> tenant_status;
  /// Empty if the file could not be read, or if the report has no provenance.
  std::string_view sha256;
};

/// Returns N for a `pointer` that starts with /Tenants/N.
std::optional<std::size_t> find_tenant_index(std::string_view pointer);

/// Returns the inputs of `report` in order, followed by the other files that have a finding or were read.
std::vector<InputResult> compute_input_results(const Report& report);

}  // namespace conform
