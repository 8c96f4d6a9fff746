#include "reports/rule_reference.hpp"

#include <format>
#include <map>
#include <ostream>
#include <string>
#include <string_view>

#include "validators/findings/rule.hpp"
#include "validators/text/strings.hpp"

namespace conform {

void write_rule_reference(std::ostream& out) {
  std::map<std::string_view, std::string> table_by_group;
  for (const Rule* rule : get_all_rules()) {
    std::string text(rule->explanation);
    if (!rule->tolerated_values.empty())
      text += std::format(" Tolerated: {}.", join_strings(rule->tolerated_values, ", "));
    std::string& table = table_by_group[rule->group];
    table += std::format("| `{}` | {} | ", rule->id,
                         rule->kind == RuleKind::Rule ? get_name(rule->severity) : get_name(rule->kind));
    for (const char byte : text) table += std::string(byte == '|' || byte == '<' || byte == '*' ? 1 : 0, '\\') + byte;
    table += std::format(" | {} |\n", rule->source);
  }
  out << "# Rules\n\nWritten by `maester-conform rules --markdown` from `schemas/rules/`. A refusal is exit 2, a "
         "broken law is an error,\nand a departure is a note that fails with `--pedantic`.\n";
  for (const auto& [group, table] : table_by_group)
    std::print(out, "\n## {}\n\n| Rule | Kind | Explanation | Source |\n|---|---|---|---|\n{}", group, table);
}

}  // namespace conform
