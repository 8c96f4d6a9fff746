#include "validators/readers/value_mappings.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "validators/text/case_insensitive_map.hpp"

namespace conform::readers {
namespace {

struct LegacyValue {
  std::string_view text;
  /// The shared tests that had the value.
  std::vector<std::uint32_t> pair_indexes;
  /// The number of tests that no longer have the value, by their new value.
  std::map<std::string_view, std::size_t> counts_by_new_value;
};

std::vector<LegacyValue> collect_legacy_values(const Comparison& comparison, std::string_view field) {
  const std::size_t column = comparison.columns[field];
  const bool has_new_value = field == "Block" && !comparison.is_forecast;
  std::vector<LegacyValue> values;
  CaseInsensitiveMap<std::size_t> index_by_text;
  for (std::uint32_t pair_index = 0; pair_index < comparison.test_pairs.size(); ++pair_index) {
    const StringSpan before = comparison.test_pairs[pair_index].before->cells[column];
    const StringSpan after = comparison.test_pairs[pair_index].after->cells[column];
    const std::vector<std::string_view> removed_values = find_missing_values(before, after);
    auto next_removed = removed_values.begin();
    for (const std::string_view text : before) {
      const bool is_removed = next_removed != removed_values.end() && *next_removed == text;
      if (is_removed) ++next_removed;
      const auto [entry, is_new] = index_by_text.try_emplace(text, values.size());
      LegacyValue& value = is_new ? values.emplace_back(text) : values[entry->second];
      if (!is_new && value.pair_indexes.back() == pair_index) continue;
      value.pair_indexes.push_back(pair_index);
      if (is_removed) ++value.counts_by_new_value[has_new_value && !after.empty() ? after[0] : ""];
    }
  }
  return values;
}

}  // namespace

std::vector<ValueMapping> compute_value_mappings(const Comparison& comparison, ReplacementFinder& replacements) {
  std::vector<ValueMapping> mappings;
  for (const std::string_view field : mapped_fields) {
    for (const LegacyValue& value : collect_legacy_values(comparison, field)) {
      if (value.counts_by_new_value.empty()) continue;
      const std::optional<Replacement> replacement = replacements.find_for_value(field, value.text, value.pair_indexes);
      for (const auto& [new_value, row_count] : value.counts_by_new_value) {
        mappings.push_back({.field = std::string(field),
                            .before = redact_field_value(field, value.text),
                            .after = new_value.empty() ? "" : redact_field_value(field, new_value),
                            .replacement = replacement ? replacement->filter : "",
                            .is_exact = replacement && replacement->is_exact(),
                            .row_count = row_count});
      }
    }
  }
  return mappings;
}

}  // namespace conform::readers
