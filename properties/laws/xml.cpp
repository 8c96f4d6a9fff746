#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "generated/xml_rules.hpp"
#include "properties/laws/law_checker.hpp"
#include "properties/protocol/xml_outline.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/rules/cross_file/check_xml.hpp"

namespace conform {
namespace {

const Rule& get_xml_law(const Rule& violated_rule) {
  if (&violated_rule == &rule::xml_outcome) return rule::law_xml_outcome;
  if (&violated_rule == &rule::xml_message) return rule::law_xml_message;
  const bool is_case_rule = &violated_rule == &rule::xml_case_name || &violated_rule == &rule::xml_missing_case ||
                            &violated_rule == &rule::xml_extra_case;
  return is_case_rule ? rule::law_xml_cases : rule::law_xml_conforms;
}

void mark_exercised_xml_laws(const XmlRequest& request, const Result& result, LawChecker& checker) {
  for (const Row& row : result.rows) {
    const CaseRule expected = get_case_rule(row, to_tribool(request.errors_as_failures), request.get_return_value(row));
    checker.mark_exercised(rule::law_xml_cases);
    if (!expected.outcomes.contains(CaseOutcome::Absent)) checker.mark_exercised(rule::law_xml_outcome);
    if (expected.requires_message) checker.mark_exercised(rule::law_xml_message);
  }
  if (checker.get_coverage() != nullptr) checker.get_coverage()->add_xml(request, result);
}

/// Compares the time of each test case with the Duration of its row. Of rows with the same name, any may match.
void check_case_times(const XmlOutline& outline, const Result& result, LawChecker& checker) {
  std::multimap<std::string, Field<Duration>, std::less<>> durations;
  for (const Row& row : result.rows) {
    if (!row.result.equals(Outcome::NotRun)) durations.emplace(format_case_name(row), row.duration);
  }
  for (const auto& [index, test_case] : std::views::enumerate(outline.cases)) {
    const std::string_view name = test_case.find_attribute("name").value_or("");
    const auto [first, last] = durations.equal_range(name);
    if (first == last || !first->second.is_set()) continue;
    if (first->second->ticks > 0) checker.mark_exercised(rule::law_xml_time);
    const std::optional<std::string_view> time = test_case.find_attribute("time");
    double seconds = 0;
    if (time) std::from_chars(time->data(), time->data() + time->size(), seconds);
    const auto to_seconds = [](const Field<Duration>& duration) {
      return static_cast<double>(duration->ticks) / ticks_per_second;
    };
    // Both values have three decimals.
    constexpr double tolerance = 0.0009;
    if (std::any_of(first, last,
                    [&](const auto& entry) { return std::abs(to_seconds(entry.second) - seconds) < tolerance; }))
      continue;
    checker.report_violation(
        rule::law_xml_time,
        std::format("{} has {}; expected {:.3f} s, the Duration of its row",
                    format_named("the test case", case_name_pointer, name),
                    time ? std::format("the time {} s", seconds) : "no time", to_seconds(first->second)),
        std::format("/case/{}/time", index));
  }
}

}  // namespace

void check_xml_laws(const XmlRequest& request, LawChecker& checker) {
  const LoadedResult loaded = load_result(Source::from_bytes("the result", request.result));
  const std::optional<Reply> reply = checker.send_request(request);
  if (!reply) return;
  checker.mark_exercised(rule::law_xml_conforms);
  Findings findings;
  try {
    const XmlFile xml = validate_xml(Source::from_bytes("the XML", reply->text), findings);
    if (xml.dialect != request.dialect) {
      checker.report_violation(rule::law_xml_conforms,
                               std::format("the XML format is {}; expected the requested format {}",
                                           get_name(xml.dialect), get_name(request.dialect)));
      return;
    }
    mark_exercised_xml_laws(request, loaded.result, checker);
    check_xml(xml, loaded.result, findings,
              {request.errors_as_failures, [&](const Row& row) { return request.get_return_value(row); }});
  } catch (const InputError& error) {
    findings.get_items().push_back(error.to_finding(""));
  }
  for (const Finding& finding : findings.get_items()) {
    if (finding.severity != Severity::Error) continue;
    const Rule& law = get_xml_law(*finding.rule);
    // A missing test case is reported at the root.
    const bool is_missing_case = &law == &rule::law_xml_cases && finding.pointer == "/root";
    checker.report_violation(law, finding.message, is_missing_case ? "/case" : finding.pointer);
  }
  // A time that is not a number, or the time of a misnamed case, would repeat a violation.
  if (checker.has_law_violation()) return;
  if (const std::optional<XmlOutline> outline = read_xml_outline(reply->text))
    check_case_times(*outline, loaded.result, checker);
}

}  // namespace conform
