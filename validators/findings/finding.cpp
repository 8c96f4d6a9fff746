#include "validators/findings/finding.hpp"

#include <algorithm>
#include <utility>

namespace conform {

Finding& Findings::add(const Rule& rule, std::string pointer, std::string message) {
  if (rule.kind != RuleKind::Deviation) return items_.emplace_back(rule, std::move(pointer), std::move(message));
  return store_finding(Finding(rule, std::move(pointer), std::move(message)));
}

bool Findings::try_aggregate(const Rule& rule) {
  Finding* aggregate = find_aggregate(rule);
  if (aggregate != nullptr) ++aggregate->count;
  return aggregate != nullptr;
}

void Findings::append(Findings&& other, std::string_view prefix) {
  if (items_.empty() && prefix.empty() && other.items_.size() > items_.capacity() &&
      list_deviations_ == other.list_deviations_) {
    *this = std::exchange(other, make_empty_copy());
    return;
  }
  const std::size_t required_capacity = items_.size() + other.items_.size();
  if (required_capacity > items_.capacity()) items_.reserve(std::max(required_capacity, 2 * items_.capacity()));
  for (Finding& finding : other.items_) {
    if (!prefix.empty()) finding.pointer.insert(0, prefix);
    store_finding(std::move(finding));
  }
  other.items_ = std::vector<Finding>();
}

void Findings::append_all(std::vector<Findings> others) {
  std::size_t total_count = items_.size();
  for (const Findings& other : others) total_count += other.items_.size();
  // Reserve extra capacity, so that the few findings of later rules do not cause a reallocation.
  if (total_count > items_.capacity()) items_.reserve(total_count + total_count / 8);
  for (Findings& other : others) append(std::move(other));
}

bool Findings::has_finding(const Rule& rule) const { return std::ranges::contains(items_, &rule, &Finding::rule); }

bool Findings::has_error_under(std::string_view pointer) const {
  return std::ranges::any_of(items_, [&](const Finding& finding) {
    return finding.severity == Severity::Error && finding.pointer.starts_with(pointer) &&
           (finding.pointer.size() == pointer.size() || finding.pointer[pointer.size()] == '/');
  });
}

Finding* Findings::find_aggregate(const Rule& rule) {
  for (const std::size_t index : aggregate_indexes_) {
    // The caller may have removed findings through get_items().
    if (index < items_.size() && items_[index].rule == &rule) return &items_[index];
  }
  return nullptr;
}

Finding& Findings::store_finding(Finding&& finding) {
  if (finding.rule->kind == RuleKind::Deviation && !list_deviations_) {
    if (Finding* aggregate = find_aggregate(*finding.rule)) {
      aggregate->count += finding.count;
      // The caller may modify the returned finding, which must not change the aggregate.
      discarded_ = std::move(finding);
      return discarded_;
    }
    aggregate_indexes_.push_back(items_.size());
  }
  return items_.emplace_back(std::move(finding));
}

}  // namespace conform
