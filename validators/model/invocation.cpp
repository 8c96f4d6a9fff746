#include "validators/model/invocation.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr std::string_view command_name = "Invoke-Maester";

constexpr auto invocation_switches = std::to_array<std::pair<std::string_view, bool Invocation::*>>(
    {{"IncludePreview", &Invocation::include_preview},
     {"IncludeLongRunning", &Invocation::include_long_running},
     {"IncludePrerequisites", &Invocation::include_prerequisites},
     {"SkipBuiltIn", &Invocation::skip_built_in},
     {"DryRun", &Invocation::dry_run}});

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view consume_until(std::string_view& text, std::string_view delimiter) {
  const std::string_view consumed = text.substr(0, text.find(delimiter));
  text.remove_prefix(consumed.size());
  return consumed;
}

struct InvocationArgument {
  std::vector<std::string> strings;
  /// True for a value that is not a string, such as a number or a type name.
  bool is_non_string = false;
};

std::optional<InvocationArgument> parse_argument(std::string_view& text) {
  InvocationArgument argument;
  const auto parse_string = [&] {
    if (!consume_prefix(text, "'")) return false;
    argument.strings.emplace_back(consume_until(text, "'"));
    return consume_prefix(text, "'");
  };
  if (text.empty() || text.starts_with(" -") || consume_prefix(text, " @()")) return argument;
  if (!consume_prefix(text, " ")) return std::nullopt;
  if (text.starts_with('\'')) return parse_string() ? std::optional(argument) : std::nullopt;
  if (!consume_prefix(text, "@(")) {
    argument.is_non_string = true;
    consume_until(text, " -");
    return argument;
  }
  do {
    if (!parse_string()) return std::nullopt;
  } while (consume_prefix(text, ", "));
  return consume_prefix(text, ")") ? std::optional(argument) : std::nullopt;
}

}  // namespace

std::optional<Invocation> parse_invocation(std::string_view command) {
  if (!consume_prefix(command, command_name)) return std::nullopt;
  Invocation invocation;
  while (!command.empty()) {
    if (!consume_prefix(command, " -")) return std::nullopt;
    const std::string_view name = consume_until(command, " ");
    std::optional<InvocationArgument> argument = parse_argument(command);
    if (!argument || name.contains(':')) return std::nullopt;
    for (const SelectorName selector : get_enum_values<SelectorName>()) {
      if (!equals_ignore_case(name, get_name(selector))) continue;
      if (argument->is_non_string || argument->strings.empty() || contains(argument->strings, "")) return std::nullopt;
      invocation.selectors(selector) = argument->strings;
    }
    for (const auto& [switch_name, flag] : invocation_switches) {
      if (!equals_ignore_case(name, switch_name)) continue;
      if (argument->is_non_string || !argument->strings.empty()) return std::nullopt;
      invocation.*flag = true;
    }
    if (equals_ignore_case(name, "PesterConfiguration")) invocation.has_pester_configuration = true;
  }
  return invocation;
}

std::string format_invocation(const Invocation& invocation) {
  std::string command(command_name);
  for (const SelectorName selector : get_enum_values<SelectorName>()) {
    const std::vector<std::string>& values = invocation.selectors(selector);
    if (values.empty()) continue;
    command.append(" -").append(get_name(selector)).append(" @(");
    for (const std::string& value : values) command.append(&value == values.data() ? "'" : ", '").append(value) += '\'';
    command += ')';
  }
  for (const auto& [name, flag] : invocation_switches) {
    if (invocation.*flag) command.append(" -").append(name);
  }
  return command;
}

}  // namespace conform
