#pragma once

#include "validators/findings/finding.hpp"
#include "validators/input/source.hpp"

namespace conform {

/// Throws InputError if `source` could not be decoded because its XML declaration names an unknown encoding.
void require_known_encoding(const Source& source);

/// Reports an XML declaration that contradicts the bytes of `source`, as .NET's XmlReader compares them.
void check_declared_encoding(const Source& source, Findings& findings);

}  // namespace conform
