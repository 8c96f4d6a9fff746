#include "validators/check/leading_findings.hpp"

#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "validators/json/locate_findings.hpp"

namespace conform {

std::span<Finding> select_leading_findings(std::span<Finding> findings, const JsonDocument* document,
                                           std::size_t count) {
  // For each group, the `count` lowest row offsets of its findings so far, with the highest on top.
  std::map<std::pair<const Rule*, Severity>, std::priority_queue<std::size_t>> leading_offsets;
  const auto may_lead = [&](const Finding& finding) {
    const std::optional<RowLocation> row = document == nullptr ? std::nullopt : find_row(*document, finding.pointer);
    if (!row) return true;
    std::priority_queue<std::size_t>& offsets = leading_offsets[{finding.rule, finding.severity}];
    if (offsets.size() == count && row->range.begin > offsets.top()) return false;
    offsets.push(row->range.begin);
    if (offsets.size() > count) offsets.pop();
    return true;
  };
  std::size_t selected_count = 0;
  for (Finding& finding : findings) {
    if (finding.severity != Severity::Note && may_lead(finding)) std::swap(findings[selected_count++], finding);
  }
  return findings.first(selected_count);
}

}  // namespace conform
