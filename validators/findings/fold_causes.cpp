#include "validators/findings/fold_causes.hpp"

#include <cstddef>
#include <format>
#include <map>
#include <string>

namespace conform {

void fold_repeated_causes(std::vector<Finding>& findings) {
  struct CauseGroup {
    Finding* representative;
    std::size_t count = 0;
  };
  std::map<std::string, CauseGroup> groups;
  for (Finding& finding : findings) {
    if (finding.cause.empty()) continue;
    CauseGroup& group = groups.try_emplace(std::string(finding.cause.get()), CauseGroup{&finding}).first->second;
    // Severity::Error is the lowest enumerator.
    if (finding.severity < group.representative->severity) group.representative = &finding;
    group.count += finding.count;
  }
  for (const auto& [cause, group] : groups) {
    if (group.count > 1) group.representative->message += std::format(" ({} values are affected)", group.count);
    group.representative->count = 1;
    group.representative->cause = "";
  }
  std::erase_if(findings, [](const Finding& finding) { return !finding.cause.empty(); });
}

}  // namespace conform
