#include "validators/model/xml_outcome.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/json/field_reader.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct OutcomeTableEntry {
  Outcome result;
  Field<bool> fails_run, errors_as_failures;
  Field<ReturnValue> return_value;
  CaseOutcome outcome;
  bool has_message;
};

std::span<const OutcomeTableEntry> get_outcome_table() {
  static Arena arena;
  static const ListField<OutcomeTableEntry> entries = [] {
    simdjson::dom::parser parser;
    const std::string_view text = get_embedded_text("schemas/xml-outcomes.json");
    return FieldReader(parser.parse(text.data(), text.size()).value(), nullptr, arena)["lines"].read_items(
        [](const FieldReader& entry) {
          return OutcomeTableEntry{
              *entry["result"].read_enum<Outcome>(),      entry["failsRun"].read_boolean(),
              entry["errorsAsFailures"].read_boolean(),   entry["returned"].read_enum<ReturnValue>(),
              *entry["outcome"].read_enum<CaseOutcome>(), entry["message"].read_boolean().equals(true)};
        });
  }();
  return *entries;
}

/// Returns false only if `condition` is set and `actual` is known to contradict it.
bool matches_condition(const Field<bool>& condition, Tribool actual) {
  return !condition.is_set() || actual != to_tribool(!*condition);
}

}  // namespace

CaseOutcome CaseOutcomeSet::get_first() const {
  const auto outcomes = get_enum_values<CaseOutcome>();
  return *std::ranges::find_if(outcomes, [&](CaseOutcome outcome) { return contains(outcome); });
}

std::string CaseOutcomeSet::format_names() const {
  std::vector<std::string> names;
  for (const CaseOutcome outcome : get_enum_values<CaseOutcome>()) {
    if (contains(outcome) && outcome != CaseOutcome::Absent) names.emplace_back(get_name(outcome));
  }
  return format_list(names, "or");
}

CaseRule get_case_rule(const Row& row, Tribool errors_as_failures, std::optional<ReturnValue> return_value) {
  // The specification's outcome table does not cover reason codes that the specification does not define.
  const bool is_specified = row.reason.is_set() && get_reason_info(*row.reason).deviation == nullptr;
  const Tribool is_run_failure = is_specified ? to_tribool(get_reason_info(*row.reason).fails_run) : Tribool::Unknown;
  if (row.is_pester()) return_value = ReturnValue::Other;
  CaseRule rule;
  for (const OutcomeTableEntry& entry : get_outcome_table()) {
    if ((row.result.is_set() && entry.result != *row.result) || !matches_condition(entry.fails_run, is_run_failure) ||
        !matches_condition(entry.errors_as_failures, errors_as_failures) ||
        (return_value && entry.return_value.is_set() && *entry.return_value != *return_value)) {
      continue;
    }
    rule.outcomes.add(entry.outcome);
    rule.requires_message = rule.requires_message && entry.has_message;
  }
  return rule;
}

std::string sanitize_xml_text(std::string_view text) {
  const auto is_printable_ascii = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (std::ranges::all_of(text, is_printable_ascii)) return std::string(text);
  std::string sanitized;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    const char32_t code_point = decode_code_point(text, offset);
    const bool is_allowed = code_point < 0x20 ? code_point == '\t' || code_point == '\n' || code_point == '\r'
                                              : code_point != 0xFFFE && code_point != 0xFFFF;
    if (is_allowed) sanitized += text.substr(start, offset - start);
  }
  return sanitized;
}

std::string format_case_name(const Row& row) {
  return sanitize_xml_text(*row.block) + '.' + sanitize_xml_text(*row.name);
}

std::optional<XmlDialect> parse_xml_dialect(std::string_view name) {
  const std::string folded = fold_case(name);
  if (folded.empty() || folded == "nunitxml" || folded == "nunit2.5" || folded == "nunit") return XmlDialect::NUnit;
  if (folded == "junitxml" || folded == "junit") return XmlDialect::JUnit;
  return folded == "nunit3" ? std::optional(XmlDialect::NUnit3) : std::nullopt;
}

}  // namespace conform
