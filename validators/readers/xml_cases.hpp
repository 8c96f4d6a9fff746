#pragma once

#include <string_view>

#include "validators/readers/run_file.hpp"

namespace conform::readers {

/// Links each test of `file`, which must have a single run, to its case in `file.xml`, and fills the cells of the XML
/// fields. Throws InputError if the XML file belongs to another run.
void attach_xml_cases(RunFile& file, const Columns& columns);

/// Returns `case_name` without the help link that Pester leaves at its end.
std::string_view strip_help_link(std::string_view case_name);

}  // namespace conform::readers
