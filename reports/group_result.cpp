#include "reports/group_result.hpp"

#include <algorithm>

namespace conform {
namespace {

std::vector<std::string_view> get_command_groups(std::string_view command) {
  if (command == "certify") return {"protocol-laws", "merge-laws", "xml-laws", "order-laws"};
  if (command != "check") return {};
  return {"input", "schema", "run",      "rows",  "blocks", "reasons",  "catalogues", "configuration",
          "steps", "xml",    "outcomes", "merge", "plan",   "previous", "pester"};
}

}  // namespace

bool was_exercised(const Report& report, const Rule& rule) {
  if (!report.certification) return true;
  const std::vector<LawStatistics>& laws = report.certification->laws;
  return std::ranges::none_of(
      laws, [&](const LawStatistics& counts) { return counts.law == &rule && counts.checked_count == 0; });
}

std::vector<GroupResult> compute_group_results(const Report& report) {
  std::vector<GroupResult> groups;
  const auto find_or_add_group = [&](std::string_view name) -> GroupResult& {
    const auto match = std::ranges::find(groups, name, &GroupResult::name);
    return match == groups.end() ? groups.emplace_back(GroupResult{name}) : *match;
  };
  for (const std::string_view name : get_command_groups(report.command)) find_or_add_group(name);
  for (const ValidatedInput& input : report.inputs) {
    for (const std::string_view name : input.rule_groups) find_or_add_group(name).state = GroupState::Passed;
  }
  for (const Rule* rule : get_all_rules()) {
    if (!was_exercised(report, *rule)) find_or_add_group(rule->group).state = GroupState::Unchecked;
  }
  for (const AcceptedFinding& accepted : report.accepted_findings)
    find_or_add_group(accepted.finding.rule->group).state = GroupState::Warned;
  for (const Finding& finding : report.findings) {
    const bool fails = report.policy.is_failure(finding);
    if (!fails && finding.severity == Severity::Note) continue;
    GroupResult& result = find_or_add_group(finding.rule->group);
    ++result.finding_count;
    if (result.state == GroupState::Failed) continue;
    result.state = finding.rule->kind == RuleKind::CannotValidate ? GroupState::Unchecked
                   : fails                                        ? GroupState::Failed
                                                                  : GroupState::Warned;
  }
  return groups;
}

}  // namespace conform
