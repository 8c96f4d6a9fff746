#pragma once

#include <vector>

#include "properties/generators/case_spec.hpp"
#include "properties/generators/random_source.hpp"

// The cases of the operation merge. `version` is the newest schema that a part may have.
namespace conform {

std::vector<CaseSpec> make_systematic_merges(SchemaVersion version);
std::vector<CaseSpec> make_large_merges();
CaseSpec make_random_merge(SchemaVersion version, RandomSource& random);

}  // namespace conform
