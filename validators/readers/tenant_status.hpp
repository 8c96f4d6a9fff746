#pragma once

#include <span>
#include <vector>

#include "validators/findings/reader_summary.hpp"
#include "validators/readers/comparison.hpp"

namespace conform::readers {

/// Returns one entry for each of `comparison.run_pairs`, followed by one for each of `comparison.lost_runs`.
std::vector<EvaluatedTenant> describe_tenants(const Comparison& comparison);

/// Raises the status of the tenants that `finding` affects to at least `status`, and lists its rule. Those are the
/// tenants of `runs` if it is not empty, or else the tenant that the finding points into, or else all.
void record_tenant_finding(const Comparison& comparison, std::span<EvaluatedTenant> tenants, const Finding& finding,
                           TenantStatus status, std::span<const Run* const> runs = {});

}  // namespace conform::readers
