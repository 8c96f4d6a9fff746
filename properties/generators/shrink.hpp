#pragma once

#include <functional>

#include "properties/generators/case_spec.hpp"

namespace conform {

/// Calls `still_fails` with ever simpler copies of `failing_spec`, a bounded number of times. The last copy for which
/// it returned true is the simplest.
void shrink_spec(const CaseSpec& failing_spec, const std::function<bool(const CaseSpec&)>& still_fails);

/// Returns the distinct Ids of the tests of `spec`, in order of first occurrence.
Strings collect_test_ids(const CaseSpec& spec);
/// Returns a copy of `spec` with only the tests that have one of `ids`.
CaseSpec keep_tests(const CaseSpec& spec, const Strings& ids);

}  // namespace conform
