#include "reports/ranking.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "reports/summary.hpp"

namespace conform {

std::vector<const Finding*> rank_findings(const Report& report) {
  struct RankedFinding {
    Severity level;
    std::size_t index_in_file, file_index;
    bool is_input_checked;
    const Finding* finding;
  };
  std::vector<RankedFinding> ranked;
  std::map<std::pair<const Rule*, Severity>, std::size_t> file_counts;
  for (const FindingGroup& group : group_findings(report)) {
    const Rule& rule = *group[0]->rule;
    const Severity level = get_reported_severity(report, *group[0]);
    const std::size_t file_index = file_counts[{&rule, level}]++;
    for (std::size_t i = 0; i < group.size(); ++i)
      ranked.push_back({level, i, file_index, rule.kind != RuleKind::CannotValidate, group[i]});
  }
  std::ranges::stable_sort(ranked, {}, [](const RankedFinding& item) {
    return std::tuple(item.level, item.index_in_file, item.file_index, item.is_input_checked);
  });
  return ranked | std::views::transform(&RankedFinding::finding) | std::ranges::to<std::vector>();
}

}  // namespace conform
