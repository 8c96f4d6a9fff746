#pragma once

#include <functional>
#include <string>

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"

namespace conform {

/// If short strings or keys of `document` contain invisible characters, calls `validate(json)` on a copy without them.
/// The errors and warnings in `findings` that the copy does not have are replaced with findings that name the
/// characters. Does nothing if `findings` has only notes.
void attribute_to_invisible_characters(const JsonDocument& document, Findings& findings,
                                       const std::function<Findings(const std::string& json)>& validate);

}  // namespace conform
