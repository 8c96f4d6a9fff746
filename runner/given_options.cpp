#include "runner/given_options.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <format>
#include <ranges>
#include <string_view>

#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Without these, the same check gives the same report wherever it is written and on any number of threads.
constexpr auto omitted_option_names = std::to_array<std::string_view>({"--format", "--report", "--jobs"});

/// The kinds of value that are shown as given: numbers, keywords and the paths by which a report names its inputs. A
/// value of any other kind is withheld.
constexpr auto public_value_names = std::to_array<std::string_view>(
    {"N", "SECONDS", "VERSION", "NAME", "OP,...", "FIELD,...", "NAME|FILE", "FILE", "DIR", "PATH", "OLD", "NEW"});

constexpr std::size_t max_listed_value_count = 10;

/// Shows the value of each FIELD=VALUE condition only if a report may show that field of a row.
std::string redact_filter(std::string_view filter) {
  std::vector<std::string> conditions;
  for (const auto part : filter | std::views::split(std::string_view("&&"))) {
    const std::string_view condition = trim(std::string_view(part));
    const std::size_t separator_index = condition.find('=');
    const std::string_view field = condition.substr(0, separator_index);
    std::string pointer = std::format("/Tests/*/{}", trim(field));
    std::ranges::replace(pointer, '.', '/');
    conditions.push_back(
        separator_index == std::string_view::npos
            ? std::string(withheld_text)
            : std::format("{}={}", field, show_or_redact(pointer, condition.substr(separator_index + 1))));
  }
  return join_strings(conditions, " && ");
}

std::string redact_option_value(std::string_view value_name, const std::string& value) {
  if (value_name == "FIELD=VALUE") return redact_filter(value);
  return contains(public_value_names, value_name) ? value : std::string(withheld_text);
}

/// The arguments of an adapter or a reader can hold credentials, so they are withheld even with --reveal.
std::string format_user_command(const std::vector<std::string>& command) {
  const std::string program = std::filesystem::path(command[0]).filename().string();
  if (command.size() == 1) return "-- " + program;
  return std::format("-- {} ({} withheld)", program, format_count(command.size() - 1, "argument"));
}

}  // namespace

std::vector<std::string> format_given_options(const std::vector<GivenOption>& options) {
  std::vector<std::string> texts;
  for (const auto& [name, value_name, values] : options) {
    if (contains(omitted_option_names, std::string_view(name)) || name == "COMMAND") continue;
    if (values.empty()) texts.push_back(name);
    for (const std::string& value : values | std::views::take(max_listed_value_count)) {
      const std::string text = redact_option_value(value_name, value);
      texts.push_back(std::format("{}{}", name.starts_with('-') ? name + ' ' : "",
                                  text.find_first_of(" <>") == std::string::npos ? text : '"' + text + '"'));
    }
    if (values.size() > max_listed_value_count)
      texts.push_back(std::format("(and {} more)", values.size() - max_listed_value_count));
  }
  if (const auto command = std::ranges::find(options, "COMMAND", &GivenOption::name); command != options.end())
    texts.push_back(format_user_command(command->values));
  return texts;
}

}  // namespace conform
