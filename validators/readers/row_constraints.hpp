#pragma once

#include <optional>

#include "validators/readers/comparison.hpp"
#include "validators/readers/difference.hpp"
#include "validators/readers/profile.hpp"

namespace conform::readers {

/// Checks what `query` requires of the rows of each run: a unique key, a maximum length or a listed value. Returns
/// std::nullopt if no row of the new file violates that. The caller sets the finding's discriminator.
std::optional<Difference> check_row_constraint(const Comparison& comparison, const Query& query);

}  // namespace conform::readers
