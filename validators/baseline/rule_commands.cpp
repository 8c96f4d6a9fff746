#include "validators/baseline/rule_commands.hpp"

#include "generated/departure_rules.hpp"

namespace conform {

std::optional<std::string_view> find_reporting_command(const Rule& rule) {
  // Every command reads input files, `readers` validates its --xml file, and `certify` reports one known deviation.
  if (rule.group == "input" || rule.group == "xml" || &rule == &rule::departure_license_pair) return std::nullopt;
  if (rule.group.ends_with("-laws")) return "certify";
  if (rule.group == "readers" || rule.group == "promise") return "readers";
  if (rule.group == "evolution" || rule.group == "replay") return "schema-diff";
  if (rule.group == "shape") return "shape-diff";
  return "check";
}

}  // namespace conform
