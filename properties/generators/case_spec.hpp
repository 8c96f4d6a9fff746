#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "properties/protocol/case.hpp"

namespace conform {

/// The description of a case, which generators produce and shrink. `build_case` converts it to a Case.
struct CaseSpec {
  Operation operation;
  /// One scenario per part for a merge, otherwise exactly one scenario.
  std::vector<Scenario> scenarios;
  /// The scenario that the parts were split from. Set only if no test is in more than one part.
  std::optional<Scenario> unsplit_scenario;
  XmlDialect dialect = XmlDialect::NUnit;
  bool sends_follow_ups = false;
};

Case build_case(const CaseSpec& spec);

// Each of these depends only on its arguments, so selecting fewer operations or cases does not change the others.
// `version` is the newest schema that a case may use.

/// Returns the cases that every certification runs. `seed` chooses among the ways to fail a check.
std::vector<CaseSpec> make_systematic_specs(std::uint64_t seed, Operation operation, SchemaVersion version);
/// Returns cases whose sizes exceed those of published results.
std::vector<CaseSpec> make_large_specs(Operation operation);
CaseSpec make_random_spec(std::uint64_t seed, Operation operation, SchemaVersion version, std::size_t index);

}  // namespace conform
