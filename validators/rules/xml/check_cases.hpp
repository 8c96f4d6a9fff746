#pragma once

#include "validators/findings/finding.hpp"
#include "validators/parsers/xml/xml_file.hpp"

namespace conform {

/// Warns if a CI system would draw a wrong conclusion from the test cases of `file`: there is none, none shows the
/// run's failure, or two with opposite outcomes share a history key.
void check_cases(const XmlFile& file, Findings& findings);

}  // namespace conform
