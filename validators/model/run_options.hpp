#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/model/applicability_check.hpp"
#include "validators/model/invocation.hpp"

// Combines the configuration and the command line into the effective options of a run.
namespace conform {

/// Returns the effective values of the selector `name`. An exclusion in `command` is appended to the one in `config`;
/// any other selector in `command` replaces the one in `config`.
std::vector<std::string_view> get_effective_values(SelectorName name, const Config& config, const Invocation& command);

/// If `command` is std::nullopt, every fact that the command line can change is unknown.
RunFacts compute_run_facts(const Config& config, const std::optional<Invocation>& command,
                           const TenantContext& context);

struct DefaultExclusion {
  std::string_view tag;
  Tribool applies;
};
/// Returns the tags that Maester adds to Selection.ExcludeTag, each with whether it applies to `run`.
std::array<DefaultExclusion, 3> get_default_exclusions(const RunFacts& run);

}  // namespace conform
