#include "validators/check/invisible_characters.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/input/text_problems.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/json/redaction.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Source code and prose, which no rule compares, and which often start or end with white space.
constexpr auto free_text_keys =
    std::to_array<std::string_view>({"ScriptBlock", "ErrorRecord", "TestResult", "TestDescription"});

struct InvisibleOccurrence {
  /// Of the string or, if `is_key`, of the member.
  std::string pointer;
  bool is_key;
  VisibleText visible;
};

/// Appends the occurrences in `value`, with pointers relative to it.
void collect_occurrences(JsonValue value, std::vector<InvisibleOccurrence>& occurrences) {
  const auto prepend_segment = [&](std::size_t first_index, auto make_segment) {
    for (std::size_t i = first_index; i < occurrences.size(); ++i) occurrences[i].pointer.insert(0, make_segment());
  };
  if (value.is_string()) {
    if (auto visible = remove_invisible_characters(as_string(value))) occurrences.push_back({"", false, *visible});
  } else if (value.is_object()) {
    for (const auto member : as_object(value)) {
      const std::size_t first_index = occurrences.size();
      if (auto visible = remove_invisible_characters(member.key)) occurrences.push_back({"", true, *visible});
      if (!contains(free_text_keys, member.key)) collect_occurrences(member.value, occurrences);
      prepend_segment(first_index, [&] { return to_pointer_segment(member.key); });
    }
  } else if (value.is_array()) {
    std::size_t index = 0;
    for (const JsonValue item : as_array(value)) {
      const std::size_t first_index = occurrences.size();
      collect_occurrences(item, occurrences);
      prepend_segment(first_index, [&] { return std::format("/{}", index); });
      ++index;
    }
  }
}

std::vector<InvisibleOccurrence> find_occurrences(const JsonDocument& document) {
  constexpr std::size_t batch_size = 128;
  std::vector<InvisibleOccurrence> occurrences;
  collect_occurrences(document.get_root(), occurrences);
  for (const RowArray& row_array : document.get_row_arrays()) {
    std::vector<std::vector<InvisibleOccurrence>> by_row(row_array.rows.size());
    parallel_for_batches(by_row.size(), batch_size, [&](IndexRange batch) {
      thread_local FragmentParser parser;
      for (std::size_t i = batch.begin; i < batch.end; ++i)
        collect_occurrences(document.parse_row(parser, row_array.rows[i]), by_row[i]);
    });
    for (std::size_t i = 0; i < by_row.size(); ++i) {
      for (InvisibleOccurrence& occurrence : by_row[i]) {
        occurrence.pointer.insert(0, std::format("{}/{}/{}", row_array.result_pointer, row_array.key, i));
        occurrences.push_back(std::move(occurrence));
      }
    }
  }
  return occurrences;
}

/// A prefilter that avoids parsing every row again. Returns false if all errors and warnings are in rows, and neither
/// the envelope nor the first rows reported by each rule have an occurrence.
bool may_have_causing_occurrence(const JsonDocument& document, const std::vector<Finding>& findings) {
  // A Pester result has each test in several arrays, so the cause can be outside the reported item.
  if (document.has_other_arrays()) return true;
  constexpr std::size_t max_rows_per_rule = 64;
  std::map<const Rule*, std::size_t> row_counts;
  std::vector<InvisibleOccurrence> occurrences;
  FragmentParser parser;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Note || ++row_counts[finding.rule] > max_rows_per_rule) continue;
    const std::optional<RowLocation> row = find_row(document, finding.pointer);
    if (!row) return true;
    collect_occurrences(document.parse_row(parser, row->range), occurrences);
  }
  collect_occurrences(document.get_root(), occurrences);
  return !occurrences.empty();
}

std::string get_visible_text(std::string_view text) {
  std::optional<VisibleText> visible = remove_invisible_characters(text);
  return visible ? std::move(visible->text) : std::string(text);
}

void write_visible_value(JsonWriter& writer, JsonValue value) {
  if (value.is_string()) {
    writer.write_value(get_visible_text(as_string(value)));
  } else if (value.is_object()) {
    writer.write_object([&] {
      for (const auto [key, member] : as_object(value))
        write_visible_value(writer.write_key(get_visible_text(key)), member);
    });
  } else if (value.is_array()) {
    writer.write_array([&] {
      for (const JsonValue item : as_array(value)) write_visible_value(writer, item);
    });
  } else {
    write_json_value(writer, value);
  }
}

std::string_view get_parent_pointer(std::string_view pointer) { return pointer.substr(0, pointer.rfind('/')); }

/// Reports `occurrence` instead of `effect`, a finding that it caused.
void report_occurrence(const InvisibleOccurrence& occurrence, const Finding& effect, Findings& findings) {
  const std::string_view parent_pointer = get_parent_pointer(occurrence.pointer);
  const std::string path = to_dotted_path(redact_pointer(occurrence.is_key ? parent_pointer : occurrence.pointer));
  const std::string subject = !occurrence.is_key ? path
                                                 : std::format("the key that looks like {}{}",
                                                               format_key(parent_pointer, occurrence.visible.text),
                                                               path.empty() ? "" : " in " + path);
  const std::string character = describe_character(occurrence.visible.first_invisible);
  Finding& finding = findings.add(
      rule::invisible_character, occurrence.pointer,
      std::format("{} has the invisible character {} at character {}, so it does not match the text that it looks "
                  "like; remove the character, or retype the text",
                  subject, character, occurrence.visible.first_invisible_index + 1));
  // A newer version may add an enum value, but not one that looks like a known value.
  finding.warn_unless(effect.severity == Severity::Error || effect.rule == &rule::schema_value);
  finding.cause = character;
}

}  // namespace

void attribute_to_invisible_characters(const JsonDocument& document, Findings& findings,
                                       const std::function<Findings(const std::string& json)>& validate) {
  std::vector<Finding>& items = findings.get_items();
  if (std::ranges::all_of(items, [](const Finding& finding) { return finding.severity == Severity::Note; })) return;
  if (!may_have_causing_occurrence(document, items)) return;
  const std::vector<InvisibleOccurrence> occurrences = find_occurrences(document);
  if (occurrences.empty()) return;

  const Findings copy_findings =
      validate(to_json_line([&](JsonWriter& writer) { write_visible_value(writer, document.get_full_result("")); }));
  std::set<std::pair<const Rule*, std::string_view>> remaining;
  for (const Finding& finding : copy_findings.get_items()) remaining.emplace(finding.rule, finding.pointer);
  const auto is_effect = [&](const Finding& finding) {
    return finding.severity != Severity::Note && !remaining.contains({finding.rule, finding.pointer});
  };
  std::map<std::string, Finding> effects_by_pointer;
  std::optional<Finding> worst_effect;
  for (const Finding& finding : items) {
    if (!is_effect(finding)) continue;
    effects_by_pointer.try_emplace(finding.pointer, finding);
    if (!worst_effect || finding.severity < worst_effect->severity) worst_effect = finding;
  }
  if (!worst_effect) return;
  std::erase_if(items, is_effect);

  const std::size_t initial_size = items.size();
  for (const InvisibleOccurrence& occurrence : occurrences) {
    const auto effect = effects_by_pointer.find(occurrence.pointer);
    if (effect == effects_by_pointer.end()) continue;
    report_occurrence(occurrence, worst_effect->severity == Severity::Error ? *worst_effect : effect->second, findings);
  }
  if (items.size() > initial_size) return;
  // The findings were on the values that refer to the string. A title may have harmless occurrences, so prefer a word.
  const auto word = std::ranges::find_if(
      occurrences, [](const InvisibleOccurrence& occurrence) { return !occurrence.visible.text.contains(' '); });
  report_occurrence(word == occurrences.end() ? occurrences.front() : *word, *worst_effect, findings);
}

}  // namespace conform
