#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "validators/input/source.hpp"

namespace conform {

/// Returns the file name of the generated part with this 1-based `number`.
std::string format_part_name(std::size_t number);

/// Writes `parts` to `directory` under their names, and deletes the other parts of an earlier call. Throws CommandError
/// before any change if a part-N.json file in `directory` has been edited or was not generated.
void save_parts(const std::filesystem::path& directory, std::span<const Source> parts);

}  // namespace conform
