#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "validators/findings/report.hpp"

namespace conform {

/// In ascending order of precedence, when the findings of one input disagree.
enum class GroupState : std::uint8_t { Passed, Warned, Failed, Unchecked };
constexpr auto get_enum_names(GroupState) {
  return std::to_array<std::string_view>({"passed", "warned", "failed", "not checked"});
}

struct GroupResult {
  std::string_view name;
  GroupState state = GroupState::Unchecked;
  /// The number of findings that fail the run or are warnings.
  std::size_t finding_count = 0;
};

/// Returns the state of every rule group of `report.command`, including the groups that were not run.
std::vector<GroupResult> compute_group_results(const Report& report);

/// False if `rule` is a law that no case could have violated.
bool was_exercised(const Report& report, const Rule& rule);

}  // namespace conform
