#pragma once

#include <deque>
#include <optional>

#include "validators/findings/finding.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/parsers/read_result.hpp"

// Rules that read the JSON document of a result, not only its records.
namespace conform {

/// Reports each ExecutedAt, ReadAt and Reviewed that is not a calendar date, and adds its pointer to `invalid_paths`.
void check_dates(JsonValue envelope, SchemaVersion version, InvalidPaths& invalid_paths, Findings& findings);

/// Checks SchemaVersion against the members of the result and against `expected_version`. A later version is reported
/// unless `has_custom_schema`.
void check_version(const LoadedResult& loaded, const std::optional<VersionRequirement>& expected_version,
                   bool has_custom_schema, Findings& findings);

/// Checks the type of LatestVersion against the Maester version, which the 2.x schema cannot express.
void check_latest_version(const LoadedResult& loaded, Findings& findings);
/// Like `check_latest_version`, for the `root` of a multi-tenant file, which copies LatestVersion from a tenant.
void check_wrapper_latest_version(JsonValue root, const std::deque<LoadedResult>& tenants, Findings& findings);

/// Reports each result of a multi-tenant file that repeats the TenantId of an earlier one.
void check_tenants_differ(const std::deque<LoadedResult>& tenants, Findings& findings);

}  // namespace conform
