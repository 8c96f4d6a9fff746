#pragma once

#include <string>

#include "properties/laws/law_checker.hpp"
#include "validators/parsers/loaded_parts.hpp"

namespace conform {

/// Validates the result `merged` against `parts` with the rules of `check`, and reports each error as a violation of
/// the corresponding law.
void check_merge_output(const std::string& merged, LoadedParts parts, LawChecker& checker);

}  // namespace conform
