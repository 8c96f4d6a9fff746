#pragma once

#include "validators/findings/finding.hpp"
#include "validators/parsers/loaded_parts.hpp"

// A merge copies the members that identify the tenant and the account from a part. Each function reports one finding
// for all such members of `merged` that equal those of no part, and never shows their values.
namespace conform {

/// Compares the members that Partitions records.
void check_tenant_against_partitions(const LoadedResult& merged, Findings& findings);

/// Compares all members with `parts`.
void check_tenant_against_parts(const LoadedResult& merged, LoadedParts parts, Findings& findings);

}  // namespace conform
