#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <format>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "validators/findings/test_id.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/collation.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr auto severities = std::to_array<std::string_view>({"Medium", "High", "Low", "Critical", "Info"});

bool is_number(std::string_view text, std::size_t digit_count) {
  return text.size() == digit_count && std::ranges::all_of(text, is_ascii_digit);
}

bool is_technique(std::string_view id) {
  return id.starts_with('T') && is_number(id.substr(1, 4), 4) &&
         (id.size() == 5 || (id[5] == '.' && is_number(id.substr(6), 3)));
}

/// Returns true if `text` has at least `min_segment_count` non-empty, colon-separated segments.
bool has_segments(std::string_view text, std::size_t min_segment_count) {
  for (; min_segment_count > 1; --min_segment_count) {
    const std::size_t colon = text.find(':');
    if (colon == 0 || colon == std::string_view::npos) return false;
    text.remove_prefix(colon + 1);
  }
  return !text.empty();
}

bool is_permission(std::string_view element) {
  for (std::size_t separator_position = 0; (separator_position = element.find('|')) != std::string_view::npos;
       element.remove_prefix(separator_position + 1)) {
    if (!has_segments(element.substr(0, separator_position), 3)) return false;
  }
  return has_segments(element, 3);
}

void check_items(std::string_view key, StringListField& items, auto is_valid, std::string_view expected,
                 const FindingReporter& reporter) {
  bool all_valid = true;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (is_valid(items[i])) continue;
    reporter.report(rule::attribute_value, std::format("{}/{}", key, i), "has {} in {}; expected {}",
                    quote_or_redact(std::format("/Tests/*/{}/*", key), items[i]), key, expected);
    all_valid = false;
  }
  if (!all_valid) items.mark_invalid();
}

/// Returns the index of the first name that equals an earlier one. `get_name_at(i)` returns name `i` of `count`.
std::optional<std::size_t> find_first_duplicate(std::size_t count, auto get_name_at) {
  if (count < 2) return std::nullopt;
  if (count <= 16) {
    for (std::size_t i = 1; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (get_name_at(i) == get_name_at(j)) return i;
      }
    }
    return std::nullopt;
  }
  std::unordered_set<std::string_view> seen;
  for (std::size_t i = 0; i < count; ++i) {
    if (!seen.insert(get_name_at(i)).second) return i;
  }
  return std::nullopt;
}

void check_references(Row& row, const FindingReporter& reporter) {
  const auto is_mitre = [&](std::string_view id) {
    return is_technique(id) || (row.mitre.size() == 1 && equals_ignore_case(id, "None"));
  };
  check_items("Mitre", row.mitre, is_mitre, "a technique id such as T1078.004, or None as the only item", reporter);
  check_items(
      "Control", row.controls, [](std::string_view control) { return has_segments(control, 2); },
      "<framework-key>:<requirement-id>", reporter);
  check_items("Permission", row.permissions, is_permission, "<Service>:<Kind>:<Name>, with | between alternatives",
              reporter);
  if (const auto duplicate_index =
          find_first_duplicate(row.controls.size(), [&](std::size_t i) { return row.controls[i]; })) {
    reporter.report(rule::attribute_value, std::format("Control/{}", *duplicate_index), "lists {} twice in Control",
                    quote_or_redact("/Tests/*/Control/*", row.controls[*duplicate_index]));
  }
  for (const std::string_view element : row.licenses) {
    if (!element.contains('&')) continue;
    reporter.report_deviation(rule::departure_license_pair, "License",
                              "has a License item that requires several service plans (joined by &); the specification "
                              "says that any one plan is sufficient");
  }
}

void check_tags(const Row& row, const FindingReporter& reporter) {
  // An instance adds its own tags, which the specification does not constrain.
  if (!row.instance_id.is_null_or_empty()) return;
  for (std::size_t i = 0; i < row.tags.size(); ++i) {
    const std::string_view tag = row.tags[i];
    const auto tag_equals = [&](std::string_view name) { return equals_ignore_case(tag, name); };
    const bool is_implied = tag_equals(*row.id) || tag_equals("Preview") || tag_equals("LongRunning");
    const bool is_retired = row.is_built_in() && (tag_equals(*row.suite) || tag_equals("L1") || tag_equals("L2") ||
                                                  tag.starts_with("Severity:"));
    if (tag.empty() || (!is_implied && !is_retired)) continue;
    reporter
        .report(rule::row_tag, std::format("Tag/{}", i),
                "has {} in Tag; a native test's id, suite, level, severity, Preview and LongRunning must not be tags",
                quote_or_redact("/Tests/*/Tag/*", tag))
        .warn_unless(row.is_built_in());
  }
}

void check_row_source(Row& row, const FindingReporter& reporter) {
  if (row.package.is_set() && row.source.is_set() && *row.source != "Custom") {
    reporter.report(rule::row_source, "Source", "is from a pack, but has Source {}; expected \"Custom\"",
                    quote_or_redact("/Tests/*/Source", *row.source));
  }
  // Each built-in suite declares its own Source, so the list is open.
  if (row.is_built_in() && row.package.is_null() && (row.source.equals("Custom") || row.source.equals(""))) {
    reporter.report(rule::row_source, "Source",
                    "is built in but has Source {}; expected its suite's, such as Maester or CISA",
                    quote_or_redact("/Tests/*/Source", *row.source));
  }
  if (row.shim_of.is_non_empty() && !row.is_built_in() && row.script_file.is_known()) {
    reporter.report(rule::shim, "ShimOf", "has ShimOf, but is not a built-in test").warn_unless(false);
    row.shim_of.mark_invalid();
  }
}

/// A built-in pack may use its bare code as an Id; `check_packs` compares the two.
bool may_be_pack_code(std::string_view id, const Row& row) {
  return row.package.is_set() && !(*row.package)->built_in.equals(false) && !id.empty() &&
         std::ranges::all_of(id, is_ascii_letter);
}

void check_settings_read(const Row& row, const FindingReporter& reporter) {
  const StringListField& keys = row.settings_read;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    // Cultures and ordinal comparison sort punctuation differently.
    if (keys[i - 1] != keys[i] && (std::is_lteq(compare_collated(keys[i - 1], keys[i])) || keys[i - 1] < keys[i] ||
                                   fold_case(keys[i - 1]) < fold_case(keys[i])))
      continue;
    reporter.report(rule::setting_reference, std::format("SettingsRead/{}", i),
                    "lists {} after {} in SettingsRead; expected distinct keys in sorted order",
                    quote_or_redact("/Tests/*/SettingsRead/*", keys[i]),
                    quote_or_redact("/Tests/*/SettingsRead/*", keys[i - 1]));
    return;
  }
}

void check_parameter_settings(const Row& row, const FindingReporter& reporter) {
  for (std::size_t i = 0; i < row.parameters.size(); ++i) {
    const Parameter& parameter = row.parameters[i];
    if (!parameter.source.equals(ParameterSource::Setting) || parameter.setting.is_non_empty() ||
        parameter.setting.is_invalid())
      continue;
    reporter.report(rule::setting_reference, std::format("Parameters/{}/Source", i),
                    "has the parameter {} with Source Setting, but its member Setting names no key of GlobalSettings",
                    quote_or_redact("/Tests/*/Parameters/*/Name", *parameter.name));
  }
}

}  // namespace

void check_severity(Row& row, const FindingReporter& reporter) {
  if (!row.severity.is_non_empty() || contains(severities, *row.severity)) return;
  reporter.report(rule::severity_value, "Severity", "has Severity {}; expected Critical, High, Medium, Low or Info",
                  quote_or_redact("/Tests/*/Severity", *row.severity));
}

void check_attributes(Row& row, const FindingReporter& reporter) {
  check_row_source(row, reporter);
  if (row.may_be_rejected()) return;
  const StringField& declared_id = row.is_instance() ? row.parent_id : row.id;
  if (declared_id.is_set() && row.instance_id.is_known() && !is_test_id(*declared_id) &&
      !may_be_pack_code(*declared_id, row)) {
    reporter
        .report(rule::native_id, row.is_instance() ? "ParentId" : "Id",
                "has {} that Maester would reject; expected a letter first, then letters, digits, underscores, dots or "
                "hyphens, 64 characters at most",
                format_named("an id", test_id_pointer, *declared_id))
        .warn_unless(declared_id.is_null_or_empty());
  }
  if (row.replaced_by.is_non_empty() && row.lifecycle.is_set() && *row.lifecycle != Lifecycle::Deprecated) {
    reporter.report(rule::replaced_by, "ReplacedBy", "has ReplacedBy, but its Lifecycle is {}; expected Deprecated",
                    get_name(*row.lifecycle));
  }
  if (const auto duplicate_index =
          find_first_duplicate(row.parameters.size(), [&](std::size_t i) { return *row.parameters[i].name; })) {
    reporter.report(rule::parameters, std::format("Parameters/{}/Name", *duplicate_index),
                    "lists the parameter {} twice",
                    quote_or_redact("/Tests/*/Parameters/*/Name", *row.parameters[*duplicate_index].name));
  }
  check_parameter_settings(row, reporter);
  check_settings_read(row, reporter);
  check_references(row, reporter);
  check_tags(row, reporter);
}

}  // namespace conform
