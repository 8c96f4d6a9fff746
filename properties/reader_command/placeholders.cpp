#include "properties/reader_command/placeholders.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <string_view>

#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr auto input_placeholders = std::to_array<std::string_view>({"{input}", "{}"});
constexpr std::string_view output_placeholder = "{out}";

/// Like `find`, but skips a shell variable, as in ${out}.
std::size_t find_placeholder(std::string_view argument, std::string_view placeholder, std::size_t offset = 0) {
  offset = argument.find(placeholder, offset);
  while (offset != std::string_view::npos && argument.substr(0, offset).ends_with('$'))
    offset = argument.find(placeholder, offset + 1);
  return offset;
}

bool contains_placeholder(std::string_view argument, std::string_view placeholder) {
  return find_placeholder(argument, placeholder) != std::string_view::npos;
}

/// Decides where placeholders count. An inline script may have braces of its own, so it is left unchanged if the input
/// placeholder is a whole argument.
class PlaceholderSyntax {
 public:
  explicit PlaceholderSyntax(const Command& command) {
    for (const bool is_whole_argument : {true, false}) {
      is_whole_argument_ = is_whole_argument;
      for (const std::string_view placeholder : input_placeholders) {
        input_ = placeholder;
        if (std::ranges::any_of(command, [&](std::string_view argument) { return has_input(argument); })) return;
      }
    }
  }

  std::string_view get_input() const { return input_; }
  bool has_input(std::string_view argument) const {
    return is_whole_argument_ ? argument == input_ : contains_placeholder(argument, input_);
  }
  bool has_output(std::string_view argument) const {
    const bool is_script = argument.find_first_of(" \t\n'\"") != std::string_view::npos;
    return !(is_whole_argument_ && is_script) && contains_placeholder(argument, output_placeholder);
  }

 private:
  std::string_view input_;
  bool is_whole_argument_ = false;
};

void replace_placeholder(std::string& argument, std::string_view placeholder, const std::string& path) {
  for (std::size_t offset = 0; (offset = find_placeholder(argument, placeholder, offset)) != std::string::npos;
       offset += path.size())
    argument.replace(offset, placeholder.size(), path);
}

/// PowerShell passes an unquoted script block to a program as -encodedCommand and the block's text, in Base64 of
/// UTF-16.
bool has_encoded_placeholder(const Command& command) {
  constexpr auto encoded_placeholders = std::to_array<std::string_view>({"", "aQBuAHAAdQB0AA==", "bwB1AHQA"});
  return std::ranges::any_of(command | std::views::pairwise, [&](const auto& arguments) {
    const auto& [option, value] = arguments;
    // Windows PowerShell drops the empty argument, so the next option follows.
    return option == "-encodedCommand" && (contains(encoded_placeholders, value) || value == "-inputFormat");
  });
}

}  // namespace

std::optional<std::string> find_placeholder_error(const Command& command) {
  if (has_encoded_placeholder(command)) {
    return "PowerShell replaced an unquoted placeholder of the reader command by -encodedCommand; quote it, as in "
           "'{input}' and '{out}'";
  }
  const PlaceholderSyntax syntax(command);
  if (std::ranges::any_of(command, [&](std::string_view argument) { return syntax.has_input(argument); }))
    return std::nullopt;
  return "the reader command has no '{input}' or '{}' placeholder for the result path; if you meant a 2.x result, "
         "pass it with --before; if the shell expanded a pattern, quote it";
}

bool has_output_placeholder(const Command& command) {
  const PlaceholderSyntax syntax(command);
  return std::ranges::any_of(command, [&](std::string_view argument) { return syntax.has_output(argument); });
}

Command replace_placeholders(Command command, const std::string& input_path, const std::string& output_path) {
  const PlaceholderSyntax syntax(command);
  for (std::string& argument : command) {
    const bool has_input = syntax.has_input(argument);
    if (syntax.has_output(argument)) replace_placeholder(argument, output_placeholder, output_path);
    if (has_input) replace_placeholder(argument, syntax.get_input(), input_path);
  }
  return command;
}

}  // namespace conform::readers
