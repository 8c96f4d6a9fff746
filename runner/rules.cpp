#include <cstddef>
#include <format>
#include <iostream>
#include <optional>
#include <ostream>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "reports/rule_reference.hpp"
#include "reports/summary.hpp"
#include "runner/commands.hpp"
#include "runner/options.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct RulesArguments {
  std::optional<std::string> id;
  bool markdown = false;
};

std::string wrap_text(std::string_view text) {
  constexpr std::size_t max_width = 100;
  std::string lines;
  std::size_t column = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool needs_newline = column + word.size() >= max_width;
    if (column > 0) lines += needs_newline ? '\n' : ' ';
    column = (needs_newline ? 0 : column + 1) + word.size();
    lines += word;
  }
  return lines;
}

const Rule& require_rule(const std::string& id) {
  if (const Rule* rule = find_rule(id)) return *rule;
  const auto ids = get_all_rules() | std::views::transform(&Rule::id) | std::ranges::to<std::vector>();
  const auto suggestion = find_closest_match(id, ids);
  throw CommandError(std::format(
      "unknown rule \"{}\"; {}", id,
      suggestion ? std::format("did you mean {}?", *suggestion) : "`maester-conform rules` lists all rules"));
}

ExitCode run_rules(const RulesArguments& arguments) {
  const std::optional<std::string>& id = arguments.id;
  if (arguments.markdown) {
    write_rule_reference(std::cout);
    return ExitCode::Pass;
  }
  if (!id) {
    for (const Rule* rule : get_all_rules()) {
      std::println(std::cout, "{:30} {:8} {}", rule->id, get_name(rule->severity),
                   get_first_sentence(rule->explanation));
    }
    return ExitCode::Pass;
  }
  const Rule& rule = require_rule(*id);
  std::println(std::cout, "{}\n\nSeverity: {}\nKind: {}\nGroup: {}\nSource: {}\n\n{}", rule.id, get_name(rule.severity),
               get_name(rule.kind), rule.group, rule.source, wrap_text(rule.explanation));
  if (!rule.tolerated_values.empty())
    std::println(std::cout, "\nTolerated values: {}", join_strings(rule.tolerated_values, ", "));
  return ExitCode::Pass;
}

void define_rules_options(CommandParser& command, RulesArguments& arguments) {
  const Option id =
      command.add_string_option("ID", "", "ID of the rule to explain (default: list all rules)", arguments.id);
  command.add_flag("--markdown", "Print all rules as one Markdown page", arguments.markdown).exclude(id);
  command.set_footer("Example:\n  maester-conform rules reason-order");
}

}  // namespace

void add_rules_command(CommandParser& parent) {
  parent.add_subcommand("rules", "List the rules, or explain one", run_rules, define_rules_options);
}

}  // namespace conform
