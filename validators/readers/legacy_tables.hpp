#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/json/json_document.hpp"
#include "validators/readers/row_field.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform::readers {

/// Maester.LegacyTags.json and Maester.LegacyIds.json, in which a Maester 3 module records the 2.x tags and ids of its
/// built-in tests. All lookups ignore case.
class LegacyTables {
 public:
  /// Returns a finding on the table in `directory` that is missing or malformed.
  static std::expected<LegacyTables, Finding> read(const std::string& directory);

  /// Returns std::nullopt unless Maester renamed `legacy_id` or merged its test into another.
  std::optional<std::string_view> find_current_id(std::string_view legacy_id) const;
  bool is_retired(std::string_view legacy_id) const { return retired_ids_.contains(legacy_id); }
  /// True if `id` is a current or former id of a built-in test, or of an instance of one.
  bool is_built_in(std::string_view id) const;
  /// Returns the id of the built-in family of which `id` is an instance.
  std::optional<std::string_view> find_family_id(std::string_view id) const;

  bool has_tag(std::string_view tag) const { return replacements_by_tag_.contains(tag); }
  /// Returns the filter that corresponds to the Replacement of `tag`, or null if it has none.
  const Filter* find_replacement(std::string_view tag) const;

 private:
  void read_tags(JsonValue root);
  void read_ids(JsonValue root);

  /// Owns the strings that the other members refer to.
  std::vector<std::shared_ptr<const JsonDocument>> documents_;
  CaseInsensitiveMap<std::optional<Filter>> replacements_by_tag_;
  CaseInsensitiveMap<std::string_view> current_ids_;
  CaseInsensitiveSet built_in_ids_, retired_ids_;
  std::vector<std::string_view> family_prefixes_;
};

}  // namespace conform::readers
