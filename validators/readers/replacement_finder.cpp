#include "validators/readers/replacement_finder.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "validators/findings/log_text.hpp"
#include "validators/readers/legacy_tables.hpp"
#include "validators/readers/rewritten_field.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {

std::optional<Replacement> ReplacementFinder::find_for_filter(const Filter& old_filter) {
  const RowPredicate was_selected(old_filter, comparison_.columns);
  std::vector<std::uint32_t> pair_indexes;
  for (std::uint32_t i = 0; i < comparison_.test_pairs.size(); ++i) {
    if (was_selected(*comparison_.test_pairs[i].before)) pair_indexes.push_back(i);
  }
  const auto search_index = [&] { return find_in_index(old_filter.conditions[0].get_pattern(), pair_indexes); };
  const auto search_tables = [&] { return find_in_tables(old_filter); };
  return comparison_.is_forecast ? search_tables().or_else(search_index) : search_index().or_else(search_tables);
}

std::optional<Replacement> ReplacementFinder::find_for_value(std::string_view field, std::string_view old_value,
                                                             std::span<const std::uint32_t> pair_indexes) {
  const auto search_index = [&] { return find_in_index(old_value, pair_indexes); };
  if (comparison_.legacy_tables == nullptr) return search_index();
  const auto search_tables = [&] { return find_in_tables({{Selector(field, std::string(old_value))}}); };
  return comparison_.is_forecast ? search_tables().or_else(search_index) : search_index().or_else(search_tables);
}

std::optional<Replacement> ReplacementFinder::find_in_tables(const Filter& old_filter) const {
  if (comparison_.legacy_tables == nullptr) return std::nullopt;
  Filter filter;
  for (const Selector& condition : old_filter.conditions) {
    if (find_rewritten_field(condition.get_field()) == nullptr) {
      filter.conditions.push_back(condition);
      continue;
    }
    const Filter* replacement =
        condition.get_field() == "Tag" ? comparison_.legacy_tables->find_replacement(condition.get_pattern()) : nullptr;
    if (replacement == nullptr) return std::nullopt;
    filter.conditions.append_range(replacement->conditions);
  }
  if (filter == old_filter) return std::nullopt;
  return Replacement{.filter = truncate_text(filter.to_redacted_string()), .is_predicted = true};
}

void ReplacementFinder::build_index() {
  // Bounds the cost of a row with thousands of tags.
  constexpr std::size_t max_values_per_cell = 64;
  std::array<CaseInsensitiveMap<std::uint32_t>, replacement_fields.size()> index_by_value;
  std::array<std::size_t, replacement_fields.size()> columns{};
  std::ranges::transform(replacement_fields, columns.begin(),
                         [&](std::string_view field) { return comparison_.columns[field]; });
  condition_offsets_.push_back(0);
  for (std::uint32_t pair_index = 0; pair_index < comparison_.test_pairs.size(); ++pair_index) {
    const StringSpan* cells = comparison_.test_pairs[pair_index].after->cells;
    for (std::size_t field_index = 0; field_index < columns.size(); ++field_index) {
      for (const std::string_view value : cells[columns[field_index]] | std::views::take(max_values_per_cell)) {
        const auto [entry, is_new] =
            index_by_value[field_index].try_emplace(value, static_cast<std::uint32_t>(conditions_.size()));
        if (is_new) conditions_.push_back({field_index, value});
        std::vector<std::uint32_t>& pair_indexes = conditions_[entry->second].pair_indexes;
        if (!pair_indexes.empty() && pair_indexes.back() == pair_index) continue;
        pair_indexes.push_back(pair_index);
        condition_indexes_.push_back(entry->second);
      }
    }
    condition_offsets_.push_back(condition_indexes_.size());
  }
}

std::vector<ReplacementFinder::ConditionMatch> ReplacementFinder::count_matches(
    std::span<const std::uint32_t> pair_indexes) {
  std::vector<ConditionMatch> matches;
  matches.reserve(replacement_fields.size());
  for (const std::uint32_t pair_index : pair_indexes) {
    for (std::size_t i = condition_offsets_[pair_index]; i < condition_offsets_[pair_index + 1]; ++i) {
      Condition& condition = conditions_[condition_indexes_[i]];
      if (condition.match_count++ == 0) matches.push_back({&condition, 0});
    }
  }
  for (ConditionMatch& match : matches) match.test_count = std::exchange(match.condition->match_count, 0);
  return matches;
}

std::optional<Replacement> ReplacementFinder::find_in_index(std::string_view old_value,
                                                            std::span<const std::uint32_t> pair_indexes) {
  const std::scoped_lock lock(mutex_);
  if (condition_offsets_.empty()) build_index();
  const std::vector<ConditionMatch> matches = count_matches(pair_indexes);
  const auto count_errors = [&](const ConditionMatch& match) {
    return pair_indexes.size() + match.condition->pair_indexes.size() - 2 * match.test_count;
  };
  const auto compute_rank = [&](const ConditionMatch& match) {
    return std::tuple(count_errors(match), !equals_ignore_case(match.condition->value, strip_tag_prefix(old_value)),
                      match.condition->field_index);
  };
  // A forecast lacks most values, so that a near match or a conjunction would be a coincidence.
  const std::size_t max_error_count = comparison_.is_forecast ? 0 : pair_indexes.size() / 4;
  const ConditionMatch* best = nullptr;
  for (const ConditionMatch& match : matches) {
    if (count_errors(match) <= max_error_count && (best == nullptr || compute_rank(match) < compute_rank(*best)) &&
        can_display(*match.condition))
      best = &match;
  }
  if (!comparison_.is_forecast && (best == nullptr || count_errors(*best) > 0)) {
    if (auto conjunction = find_conjunction(matches, pair_indexes.size())) return conjunction;
  }
  if (best == nullptr) return std::nullopt;
  return Replacement{format_condition(*best->condition), pair_indexes.size() - best->test_count,
                     best->condition->pair_indexes.size() - best->test_count, comparison_.is_forecast};
}

/// Searches for an exact replacement that narrows the most selective condition that all selected tests satisfy.
std::optional<Replacement> ReplacementFinder::find_conjunction(std::span<const ConditionMatch> matches,
                                                               std::size_t selected_count) {
  // Keeps the time linear in `selected_count`.
  constexpr std::size_t max_superset_factor = 8;
  std::vector<Condition*> supersets;
  for (const ConditionMatch& match : matches) {
    if (match.test_count == selected_count && can_display(*match.condition)) supersets.push_back(match.condition);
  }
  if (supersets.size() < 2) return std::nullopt;
  const Condition* narrowest =
      std::ranges::min(supersets, {}, [](const Condition* condition) { return condition->pair_indexes.size(); });
  if (narrowest->pair_indexes.size() > max_superset_factor * selected_count) return std::nullopt;
  for (const ConditionMatch& match : count_matches(narrowest->pair_indexes)) {
    if (match.test_count == selected_count && std::ranges::contains(supersets, match.condition))
      return Replacement{std::format("{} && {}", format_condition(*narrowest), format_condition(*match.condition))};
  }
  return std::nullopt;
}

bool ReplacementFinder::can_display(Condition& condition) {
  if (!condition.is_displayable)
    condition.is_displayable = condition.value != unknown_value &&
                               can_display_value(replacement_fields[condition.field_index], condition.value);
  return *condition.is_displayable;
}

std::string ReplacementFinder::format_condition(const Condition& condition) {
  return std::format("{}={}", replacement_fields[condition.field_index], truncate_text(condition.value));
}

}  // namespace conform::readers
