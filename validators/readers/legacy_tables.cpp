#include "validators/readers/legacy_tables.hpp"
#include "validators/support/platform/file_system.hpp"

#include <cstddef>
#include <filesystem>
#include <format>
#include <utility>

#include "generated/readers_rules.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/input/source.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

[[noreturn]] void throw_type_error(const std::string& pointer, std::string_view expected_type) {
  throw InputError(rule::legacy_tables, std::format("{} is missing or is not {}", pointer, expected_type));
}

std::string_view require_string(std::optional<JsonValue> value, const std::string& pointer) {
  if (!value || !value->is_string() || as_string(*value).empty()) throw_type_error(pointer, "a non-empty string");
  return as_string(*value);
}

/// Calls `visit(item, item_pointer)` for each item of the array `key` of `object`, which is at `pointer`.
void for_each_table_item(JsonValue object, const std::string& pointer, std::string_view key, auto visit) {
  const std::string array_pointer = std::format("{}/{}", pointer, key);
  const std::optional<JsonValue> array = find_member(object, key);
  if (!array || !array->is_array()) throw_type_error(array_pointer, "an array");
  std::size_t index = 0;
  for (const JsonValue item : as_array(*array)) visit(item, std::format("{}/{}", array_pointer, index++));
}

/// Converts parameters of Invoke-Maester, such as `-Product entra`, to conditions on the row members of the same names.
/// Returns std::nullopt for any other syntax.
std::optional<Filter> parse_replacement(std::string_view parameters) {
  std::vector<std::string_view> tokens = split(parameters, ' ');
  std::erase(tokens, "");
  if (tokens.empty() || tokens.size() % 2 != 0) return std::nullopt;
  Filter filter;
  for (std::size_t i = 0; i < tokens.size(); i += 2) {
    const std::string_view field = tokens[i].substr(1);
    if (!tokens[i].starts_with('-') || field.empty() || field.contains('.')) return std::nullopt;
    filter.conditions.emplace_back(equals_ignore_case(field, "TestId") ? "Id" : field, std::string(tokens[i + 1]));
  }
  return filter;
}

}  // namespace

std::expected<LegacyTables, Finding> LegacyTables::read(const std::string& directory) {
  LegacyTables tables;
  for (const auto& [name, read_table] : {std::pair("Maester.LegacyTags.json", &LegacyTables::read_tags),
                                         std::pair("Maester.LegacyIds.json", &LegacyTables::read_ids)}) {
    const std::string path = to_portable_path(std::filesystem::path(directory) / name);
    try {
      tables.documents_.push_back(std::make_shared<const JsonDocument>(Source::from_file(path), RowSplitMode::None));
      (tables.*read_table)(tables.documents_.back()->get_root());
    } catch (...) {
      Finding finding = convert_current_exception().to_finding(path);
      finding.rule = &rule::legacy_tables;
      finding.message += "; --legacy-tables expects the assets directory of a Maester 3 module";
      return std::unexpected(std::move(finding));
    }
  }
  return tables;
}

void LegacyTables::read_tags(JsonValue root) {
  for_each_table_item(root, "", "Tags", [&](JsonValue entry, const std::string& pointer) {
    replacements_by_tag_.emplace(require_string(find_member(entry, "Tag"), pointer + "/Tag"),
                                 parse_replacement(get_string_member(entry, "Replacement")));
    for_each_table_item(entry, pointer, "Tests", [&](JsonValue id, const std::string& id_pointer) {
      built_in_ids_.insert(require_string(id, id_pointer));
    });
  });
  if (built_in_ids_.empty()) throw InputError(rule::legacy_tables, "/Tags lists no test");
}

void LegacyTables::read_ids(JsonValue root) {
  for_each_table_item(root, "", "Entries", [&](JsonValue entry, const std::string& pointer) {
    const std::string_view legacy_id = require_string(find_member(entry, "LegacyId"), pointer + "/LegacyId");
    const std::string_view current_id = require_string(find_member(entry, "CurrentId"), pointer + "/CurrentId");
    built_in_ids_.insert(legacy_id);
    if (equals_ignore_case(current_id, "retired")) {
      retired_ids_.insert(legacy_id);
    } else if (!equals_ignore_case(current_id, legacy_id)) {
      current_ids_.emplace(legacy_id, current_id);
    }
  });
  if (!find_member(root, "FamilyPrefixes")) return;
  for_each_table_item(root, "", "FamilyPrefixes", [&](JsonValue prefix, const std::string& pointer) {
    family_prefixes_.push_back(require_string(prefix, pointer));
  });
}

std::optional<std::string_view> LegacyTables::find_current_id(std::string_view legacy_id) const {
  const auto entry = current_ids_.find(legacy_id);
  return entry == current_ids_.end() ? std::nullopt : std::optional(entry->second);
}

bool LegacyTables::is_built_in(std::string_view id) const { return built_in_ids_.contains(id) || find_family_id(id); }

std::optional<std::string_view> LegacyTables::find_family_id(std::string_view id) const {
  for (const std::string_view prefix : family_prefixes_) {
    if (starts_with_ignore_case(id, prefix)) return prefix.substr(0, prefix.find_last_not_of('.') + 1);
  }
  return std::nullopt;
}

const Filter* LegacyTables::find_replacement(std::string_view tag) const {
  const auto entry = replacements_by_tag_.find(tag);
  return entry != replacements_by_tag_.end() && entry->second ? &*entry->second : nullptr;
}

}  // namespace conform::readers
