#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "validators/rules/result/result_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Returns the name of the first tenant member that differs between `left` and `right`.
std::optional<std::string_view> find_differing_member(const Partition& left, const Partition& right) {
  const auto are_different = [](const StringField& left_value, const StringField& right_value) {
    return left_value.is_non_empty() && right_value.is_non_empty() && *left_value != "Unknown" &&
           *right_value != "Unknown" && !equals_ignore_case(*left_value, *right_value);
  };
  // A partition that did not connect to Graph has a placeholder TenantId and a null TenantContext.TenantId.
  const bool both_connected = left.context.tenant_id.is_non_empty() && right.context.tenant_id.is_non_empty();
  if (both_connected && (are_different(left.context.tenant_id, right.context.tenant_id) ||
                         are_different(left.tenant_id, right.tenant_id)))
    return "TenantId";
  if (are_different(left.context.tenant_type, right.context.tenant_type)) return "TenantType";
  if (are_different(left.context.cloud, right.context.cloud)) return "Cloud";
  return std::nullopt;
}

}  // namespace

void check_partitions(const Result& result, Findings& findings) {
  const ListField<Partition>& partitions = result.partitions;
  if (!partitions.is_non_empty()) return;
  const FindingReporter reporter(findings);
  const auto has_partition = [&](auto predicate) { return std::ranges::any_of(partitions, predicate); };
  const auto* first_connected = std::ranges::find_if(
      partitions, [](const Partition& partition) { return partition.context.tenant_id.is_non_empty(); });
  std::int64_t partition_row_count = 0;
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    partition_row_count += *partitions[i].total_count;
    const Partition& reference = first_connected == partitions.end() ? partitions[0] : *first_connected;
    if (const auto member = find_differing_member(reference, partitions[i])) {
      FindingReporter(findings, "/Partitions", i)
          .report(rule::parts_differ, "TenantContext",
                  "{} differs between Partitions[{}] and Partitions[{}], so they are not parts of the same run",
                  *member, &reference - partitions.begin(), i);
    }
  }
  if (std::cmp_less(partition_row_count, result.rows.size()) &&
      !has_partition([](const Partition& partition) { return !partition.total_count.is_set(); })) {
    reporter.report(rule::partitions, "Partitions",
                    "TotalCount adds up to {} over all Partitions, but the merged result has {}",
                    format_count(partition_row_count, "row"), result.rows.size());
  }
  const Field<Duration>& duration = result.durations[0];
  // The specification does not define how durations are merged, and Maester's merge truncates them to milliseconds.
  if (duration.is_set() && has_partition([&](const Partition& partition) {
        return partition.total_duration->ticks >= duration->ticks + ticks_per_second;
      })) {
    reporter
        .report(rule::partitions, "TotalDuration",
                "TotalDuration is less than the TotalDuration of an entry of Partitions")
        .warn_unless(false);
  }
}

}  // namespace conform
