#include "validators/readers/suggestions.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/readers/legacy_tables.hpp"
#include "validators/readers/rewritten_field.hpp"
#include "validators/readers/value_mappings.hpp"
#include "validators/readers/xml_cases.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr std::size_t max_listed_values = 12;

template <class Key>
std::vector<std::pair<Key, std::size_t>> sort_most_frequent_first(const auto& counts) {
  std::vector<std::pair<Key, std::size_t>> sorted(counts.begin(), counts.end());
  const auto listed_end = sorted.begin() + static_cast<std::ptrdiff_t>(std::min(sorted.size(), max_listed_values));
  std::ranges::partial_sort(sorted, listed_end, [](const auto& left, const auto& right) {
    return std::tie(right.second, left.first) < std::tie(left.second, right.first);
  });
  return sorted;
}

template <class Key>
std::string format_frequency_lines(const auto& counts, auto format_line, std::string_view field = "") {
  const std::vector<std::pair<Key, std::size_t>> sorted = sort_most_frequent_first<Key>(counts);
  const auto format_entry = [&](const auto& entry) {
    return format_line(entry.first, format_count(entry.second, "test"));
  };
  if (sorted.size() > max_listed_values && contains(mapped_fields, field)) {
    return std::format(
        "{}\nthe mapping in the JSON and HTML reports also has the other {}",
        join_strings(sorted | std::views::take(max_listed_values) | std::views::transform(format_entry), "\n"),
        format_count(sorted.size() - max_listed_values, "value"));
  }
  return format_truncated_list(sorted | std::views::transform(format_entry), max_listed_values, "\n");
}

/// Counts the changed values that a description does not show.
class WithheldValues {
 public:
  /// Counts a value of this `sensitivity` and returns true if it is withheld.
  bool add_if_withheld(Sensitivity sensitivity) {
    if (can_show(sensitivity)) return false;
    ++(sensitivity == Sensitivity::Secret ? secret_count_ : private_count_);
    return true;
  }

  /// Returns `lines`, followed by one line for each kind of withheld value.
  std::string append_counts(std::string lines) const {
    const auto append_line = [&](std::size_t count, std::string_view explanation) {
      if (count == 0) return;
      lines += std::format("{}{} withheld; {}", lines.empty() ? "" : "\n", format_count(count, "changed value"),
                           explanation);
    };
    append_line(private_count_, "--reveal shows them");
    append_line(secret_count_, "this field describes the tenant, so it is never shown");
    return lines;
  }

 private:
  std::size_t private_count_ = 0;
  std::size_t secret_count_ = 0;
};

/// An array has no single new value, and a forecast has none, so this suggests a replacement filter for each old value.
std::string describe_changed_elements(const Comparison& comparison, ReplacementFinder& replacements,
                                      const std::string& field, std::span<const TestPair> changed_pairs) {
  const std::size_t column = comparison.columns[field];
  CaseInsensitiveMap<std::size_t> removed_counts;
  std::size_t own_id_count = 0;
  for (const auto& [before, after] : changed_pairs) {
    for (const std::string_view value : find_missing_values(before->cells[column], after->cells[column]))
      ++(equals_ignore_case(value, before->id) ? own_id_count : removed_counts[value]);
  }
  std::string lines = format_frequency_lines<std::string_view>(
      removed_counts,
      [&](std::string_view value, const std::string& test_count_text) {
        const auto replacement = replacements.find_for_filter({{Selector(field, std::string(value))}});
        return std::format("{} ({}): {}", quote_field_value(field, value), test_count_text,
                           replacement ? format_replacement(*replacement) : "no replacement filter was found");
      },
      field);
  if (own_id_count > 0)
    lines +=
        std::format("{}the test's own ID ({}): use Id", lines.empty() ? "" : "\n", format_count(own_id_count, "test"));
  WithheldValues withheld;
  for (const auto& [value, count] : removed_counts) withheld.add_if_withheld(classify_field_value(field, value));
  return withheld.append_counts(std::move(lines));
}

std::string describe_changed_case_names(std::span<const TestPair> changed_pairs) {
  std::map<std::string_view, std::size_t> cause_counts;
  for (const auto& [before, after] : changed_pairs) {
    if (after->xml_case == nullptr) {
      ++cause_counts["the test is no longer in the XML file"];
      continue;
    }
    const std::string_view old_name = strip_help_link(before->xml_case->name);
    if (old_name.size() < before->xml_case->name.size() &&
        strip_help_link(after->xml_case->name) == after->xml_case->name)
      ++cause_counts["the name no longer ends with the \"See https...\" help link"];
    const std::string_view block = *before->row->block;
    if (!old_name.starts_with(block) && !after->xml_case->name.starts_with(old_name.substr(0, old_name.find(block))))
      ++cause_counts["the name no longer includes the outer Describe and Context blocks"];
    if (block != *after->row->block) ++cause_counts["the name starts with a different Block"];
    if (*before->row->name != *after->row->name) ++cause_counts["the test has a different Name"];
  }
  return format_frequency_lines<std::string_view>(cause_counts,
                                                  [](std::string_view cause, const std::string& test_count_text) {
                                                    return std::format("{} ({})", cause, test_count_text);
                                                  });
}

}  // namespace

std::string format_replacement(const Replacement& replacement) {
  if (replacement.is_exact()) return std::format("use {}, which selects the same tests", replacement.filter);
  if (replacement.is_predicted) return std::format("the legacy tables suggest {}", replacement.filter);
  return std::format("the closest replacement is {}, which omits {} of these tests and adds {}", replacement.filter,
                     replacement.omitted_count, replacement.added_count);
}

std::string describe_alternative_filters(const Comparison& comparison, const Filter& empty_filter) {
  if (empty_filter.conditions.size() > 1) return "";
  const Selector& filter = empty_filter.conditions[0];
  std::vector<std::string> descriptions;
  for (const std::string_view field : replacement_fields) {
    const Selector alternative(field, std::string(strip_tag_prefix(filter.get_pattern())));
    const std::size_t column = comparison.columns[field];
    const std::size_t test_count =
        comparison.find_tests([&](const ProjectedRow& test) { return alternative.matches_cell(test.cells[column]); })
            .size();
    if (test_count > 0 && field != filter.get_field() && !alternative.get_pattern().empty())
      descriptions.push_back(
          std::format("{} selects {}", truncate_text(alternative.to_string()), format_count(test_count, "test")));
  }
  return format_list(descriptions);
}

std::string describe_changed_ids(const Comparison& comparison, std::span<const ProjectedRow* const> lost_tests) {
  CaseInsensitiveMap<std::string_view> id_by_title;
  CaseInsensitiveSet families;
  for (const ProjectedRow* test : comparison.added_tests) {
    if (test->row->title.is_non_empty()) id_by_title.emplace(*test->row->title, test->id);
    if (test->row->is_unexpanded_family()) families.insert(test->id);
  }
  std::map<std::string, std::size_t> description_counts;
  for (const ProjectedRow* test : lost_tests) {
    const std::vector<std::string_view> parents = get_family_candidates(test->id);
    const auto parent = std::ranges::find_if(parents, [&](std::string_view id) { return families.contains(id); });
    const LegacyTables* tables = comparison.legacy_tables;
    if (const auto current_id = tables != nullptr ? tables->find_current_id(test->id) : std::nullopt) {
      ++description_counts[std::format("Maester 3 renamed {} to {}, which continues another test or has no row",
                                       format_test_id(test->id), format_test_id(*current_id))];
    } else if (tables != nullptr && tables->is_retired(test->id)) {
      ++description_counts[std::format("Maester 3 retired {}", format_test_id(test->id))];
    } else if (parent != parents.end()) {
      ++description_counts[std::format("the test family {} is now a single row; use ParentId as the key",
                                       format_test_id(*parent))];
    } else if (const auto successor = id_by_title.find(*test->row->title); successor != id_by_title.end()) {
      ++description_counts[std::format("{} may have been renamed to {}, which has the same Title",
                                       format_test_id(test->id), format_test_id(successor->second))];
    }
  }
  return format_frequency_lines<std::string>(description_counts,
                                             [](const std::string& description, const std::string& test_count_text) {
                                               return std::format("{} ({})", description, test_count_text);
                                             });
}

std::string describe_changed_values(const Comparison& comparison, ReplacementFinder& replacements,
                                    const std::string& field, std::span<const TestPair> changed_pairs) {
  if (comparison.is_forecast && field != case_outcome_field) {
    const bool is_mapped = contains(mapped_fields, std::string_view(field));
    return is_mapped ? describe_changed_elements(comparison, replacements, field, changed_pairs) : "";
  }
  if (field == case_name_field) return describe_changed_case_names(changed_pairs);
  const RewrittenField* rewritten = find_rewritten_field(field);
  if ((field == case_class_field || field == case_suite_field) && rewritten->is_affected(*changed_pairs[0].after))
    return std::string(rewritten->explanation);
  const std::size_t column = comparison.columns[field];
  const auto has_multiple_values = [&](const TestPair& pair) {
    return pair.before->cells[column].size() > 1 || pair.after->cells[column].size() > 1;
  };
  if (field == "Tag" || std::ranges::any_of(changed_pairs, has_multiple_values))
    return describe_changed_elements(comparison, replacements, field, changed_pairs);
  const auto get_first_value = [&](const ProjectedRow* test) {
    return test->cells[column].empty() ? "" : test->cells[column][0];
  };
  // A changed XML outcome is reported with the row's Result, which explains it.
  using Transition = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Transition, std::size_t> transition_counts;
  WithheldValues withheld;
  for (const auto& [before, after] : changed_pairs) {
    const bool is_outcome = field == case_outcome_field && after->row->result.is_set();
    const Sensitivity sensitivity = std::max(classify_field_value(field, get_first_value(before)),
                                             classify_field_value(field, get_first_value(after)));
    if (!withheld.add_if_withheld(sensitivity))
      ++transition_counts[{get_first_value(before), get_first_value(after),
                           is_outcome ? get_name(*after->row->result) : ""}];
  }
  std::string lines = format_frequency_lines<Transition>(
      transition_counts,
      [&](const Transition& transition, const std::string& test_count_text) {
        const auto format_value = [&](std::string_view value) {
          return value.empty() ? "(empty)" : quote_field_value(field, value);
        };
        const auto& [before, after, result] = transition;
        return std::format("{} is now {} ({}{}{})", format_value(before), format_value(after), test_count_text,
                           result.empty() ? "" : " with Result ", result);
      },
      field);
  return withheld.append_counts(std::move(lines));
}

}  // namespace conform::readers
