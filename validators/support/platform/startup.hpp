#pragma once

#include <string>
#include <vector>

namespace conform {

/// Makes the standard streams transfer bytes unchanged, and a terminal display them as UTF-8 with escape sequences. A
/// closed stream keeps failing, but no other file can get its descriptor.
void initialize_standard_streams();

/// Returns the arguments of `main`, which on Windows are converted to UTF-8. Wildcards are not expanded.
std::vector<std::string> get_program_arguments(int argc, char** argv);

}  // namespace conform
