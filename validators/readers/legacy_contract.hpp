#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "validators/readers/comparison.hpp"

// The 2.x compatibility guarantee of the specification: every 2.x field is still present, with the types and values
// that 2.x wrote.
namespace conform::readers {

/// Returns the profile that requires exactly what 2.x wrote. Its name is empty, which no other profile's name can be.
const Profile& get_legacy_contract_profile();

/// Classifies `read_errors`, the read errors of that profile: a value that schema 2.1 allows is a warning, and any
/// other is an error.
std::vector<Finding> check_legacy_contract(const Comparison& comparison, std::span<const Finding* const> read_errors);

/// True if `profile` reads the member that `widening`, a finding of `rule::promise_widened`, is about.
bool is_affected_by(const Profile& profile, const Finding& widening);

/// True if Maester 2.x has the member at `pointer`, in a result or a multi-tenant file, and 3.0 populates it
/// identically.
bool is_unchanged_member(std::string_view pointer);

}  // namespace conform::readers
