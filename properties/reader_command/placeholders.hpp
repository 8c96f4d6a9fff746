#pragma once

#include <optional>
#include <string>

#include "properties/process/subprocess.hpp"

// A reader command has `{input}` or `{}` for the result's path, and may have `{out}` for a file that it writes.
namespace conform::readers {

/// Returns why `command` is unusable as a reader command, or std::nullopt.
std::optional<std::string> find_placeholder_error(const Command& command);

bool has_output_placeholder(const Command& command);

Command replace_placeholders(Command command, const std::string& input_path, const std::string& output_path);

}  // namespace conform::readers
