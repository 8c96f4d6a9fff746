#include "validators/rules/cross_file/check_xml.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/xml_rules.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/xml/match_cases.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

using enum CaseOutcome;

ExpectedCase make_expected_case(const Result& result, const Row& row, CaseOutcomeSet outcomes) {
  // A row with an invalid Name or Block may match any unmatched case.
  const bool is_name_known = row.name.is_set() && row.block.is_known();
  return {.name = format_case_name(row),
          .outcomes = outcomes,
          .test_id = row.display_id,
          .row_index = static_cast<std::size_t>(&row - result.rows.data()),
          .outcome_description = format_outcome(row),
          .unqualified_name = *row.name,
          .renamed = to_tribool(!is_name_known)};
}

CaseOutcomeSet to_pester_case_outcomes(Outcome outcome) {
  switch (outcome) {
    case Outcome::Passed:
      return {Success};
    case Outcome::Failed:
      return {Failure};
    case Outcome::Skipped:
      return {Ignored};
    case Outcome::Inconclusive:
      return {Inconclusive};
    case Outcome::NotRun:
      return {Absent};
    default:
      return {Success, Failure, Ignored, Inconclusive};
  }
}

/// Returns the case outcomes that Pester may write for `row`. Pester writes its XML before Maester reclassifies
/// outcomes.
CaseOutcomeSet get_allowed_pester_outcomes(const Row& row, bool has_duplicate_name, bool has_reason_codes) {
  const CaseOutcomeSet any_outcome{Success, Failure, Ignored, Inconclusive, Absent};
  if (!row.result.is_set() || (row.result.equals(Outcome::NotRun) && row.is_instance())) return any_outcome;
  // Maester looks up result details by test name, so an Error or Investigate from a test with the same name also
  // reclassifies this row.
  const bool is_reclassified = row.result.equals(Outcome::Error) || row.result.equals(Outcome::Investigate);
  if (is_reclassified && has_duplicate_name) return any_outcome;
  if (row.result.equals(Outcome::Error)) return {row.detail->has_skip_code("Error") ? Ignored : Failure};
  if (row.result.equals(Outcome::Skipped) && has_reason_codes) return {Ignored, Inconclusive};
  return to_pester_case_outcomes(*row.result);
}

std::vector<ExpectedCase> make_expected_pester_cases(const Result& result) {
  CaseInsensitiveMap<int> name_counts;
  for (const Row& row : result.rows) ++name_counts[*row.name];
  std::vector<ExpectedCase> expected;
  for (const Row& row : result.rows) {
    if (row.is_from_engine()) continue;
    ExpectedCase& test = expected.emplace_back(make_expected_case(
        result, row,
        get_allowed_pester_outcomes(row, name_counts[*row.name] > 1, result.get_version_info().has_reason_codes)));
    test.renamed =
        test.renamed |
        (row.may_be_retitled ? Tribool::True : to_tribool(row.detail->has_title.equals(true)) & Tribool::Unknown);
  }
  return expected;
}

std::vector<ExpectedCase> make_expected_maester_cases(const Result& result, const XmlFacts& facts) {
  Tribool errors_as_failures = result.config.is_set() ? result.config->errors_as_failures : Tribool::Unknown;
  if (facts.errors_as_failures) errors_as_failures = to_tribool(*facts.errors_as_failures);
  std::vector<ExpectedCase> expected;
  expected.reserve(result.rows.size());
  for (const Row& row : result.rows) {
    const CaseRule rule =
        get_case_rule(row, errors_as_failures, facts.get_return_value ? facts.get_return_value(row) : std::nullopt);
    expected.push_back(make_expected_case(result, row, rule.outcomes));
    if (rule.requires_message) expected.back().message = *row.reason_detail;
  }
  return expected;
}

/// Removes the warnings about a file without a failed case, because a finding against the result explains it.
void remove_no_failure_warnings(Findings& findings) {
  std::erase_if(findings.get_items(), [](const Finding& finding) {
    return finding.rule == &rule::xml_no_cases || finding.rule == &rule::xml_hidden_failure;
  });
}

/// Reports if `xml` has more discovery failures than the result allows. Returns true if it has not.
bool check_discovery_failures(const XmlFile& xml, const Field<Outcome>& run_outcome,
                              const Field<std::int64_t>& failed_containers_count, Findings& findings) {
  const bool has_failed = !run_outcome.is_set() || run_outcome.equals(Outcome::Failed);
  const bool exceeds_count =
      failed_containers_count.is_set() && std::cmp_greater(xml.discovery_failure_count, *failed_containers_count);
  if (xml.discovery_failure_count == 0 || (has_failed && !exceeds_count)) return true;
  findings.add(rule::xml_extra_case, "/root",
               std::format("this file reports {} that failed during discovery, but the run's {}, so the file is from "
                           "a different run or one of the two was edited",
                           format_count(xml.discovery_failure_count, "test file"),
                           has_failed ? std::format("FailedContainersCount is {}", *failed_containers_count)
                                      : std::format("Result is {}", get_name(*run_outcome))));
  return false;
}

/// Reports if a pipeline that gates on `xml` and one that gates on `run_outcome` would disagree.
void check_gates(const XmlFile& xml, const Field<Outcome>& run_outcome, Findings& findings) {
  const std::size_t failing_count = xml.count_failing_cases();
  const bool all_outcomes_valid =
      std::ranges::all_of(xml.cases, [](const XmlCase& test_case) { return test_case.outcome.has_value(); });
  if (!run_outcome.is_set() || !all_outcomes_valid || run_outcome.equals(Outcome::Failed) == (failing_count > 0))
    return;
  remove_no_failure_warnings(findings);
  const std::string cause =
      xml.discovery_failure_count == 0
          ? ""
          : std::format(" because {} failed during discovery", format_count(xml.discovery_failure_count, "test file"));
  findings.add(
      rule::gates_disagree, "/root",
      failing_count == 0
          ? std::format("the run's Result is Failed{}, but this file has no failed test case, so a CI job that "
                        "reads only this file passes",
                        cause)
          : std::format("the run's Result is {}, but this file has {}, so a CI job that reads this file fails",
                        get_name(*run_outcome), format_count(failing_count, "failed test case")));
}

/// Compares only the counters, for an export that lacks the tests. Returns true if they match.
bool match_counts(const XmlFile& xml, const PesterGroup& run, Findings& findings) {
  for (const Outcome outcome : pester_outcomes) {
    const Field<std::int64_t>& declared = run.counts[outcome];
    const CaseOutcome expected_outcome = to_pester_case_outcomes(outcome).get_first();
    const auto case_count = std::ranges::count(xml.cases, std::optional(expected_outcome), &XmlCase::outcome);
    if (expected_outcome == Absent || !declared.is_set() || *declared == case_count) continue;
    findings.add(rule::xml_outcome, "/root",
                 std::format("the run has {} with Result {}, but this file has {} with the outcome {}",
                             format_count(*declared, "test"), get_name(outcome), format_count(case_count, "test case"),
                             get_name(expected_outcome)));
    return false;
  }
  return true;
}

}  // namespace

void check_xml(const XmlFile& xml, const Result& result, Findings& findings, const XmlFacts& facts) {
  if (!result.tests.is_set() || xml.has_misplaced_cases) return;
  if (result.selection.dry_run.equals(true)) {
    remove_no_failure_warnings(findings);
    findings.add(rule::xml_for_dry_run, "/root",
                 "the result is from a dry run, which writes no XML, so this file is from a different run");
    return;
  }
  // A result without tests has its own warning.
  if (result.rows.empty() && !xml.declared_failure) remove_no_failure_warnings(findings);
  const bool writes_own_xml = result.get_version_info().writes_own_xml;
  const bool is_partial = writes_own_xml && xml.dialect == XmlDialect::NUnit3;
  const bool cases_match =
      !writes_own_xml || is_partial
          ? match_cases(xml, make_expected_pester_cases(result), CaseNaming::Pester, findings)
          : match_cases(xml, make_expected_maester_cases(result, facts), CaseNaming::Exact, findings);
  if (is_partial) {
    const auto omitted_count = std::ranges::count_if(
        result.rows, [](const Row& row) { return row.is_from_engine() && !row.result.equals(Outcome::NotRun); });
    if (omitted_count > 0 && !xml.declared_failure) remove_no_failure_warnings(findings);
    findings.add(rule::xml_partial, "/root",
                 std::format("the file omits {} of this run, because Pester writes NUnit 3 for Pester-format tests "
                             "only; set Output.TestResult.Format to NUnitXml or JUnitXml",
                             format_count(omitted_count, "row")));
  }
  if (cases_match && check_discovery_failures(xml, result.result, {}, findings)) {
    check_gates(xml, result.result, findings);
  } else {
    remove_no_failure_warnings(findings);
  }
}

void check_xml(const XmlFile& xml, const PesterRun& run, Findings& findings) {
  if (xml.has_misplaced_cases) return;
  if (run.root.counts.total.equals(0) && !xml.declared_failure) remove_no_failure_warnings(findings);
  std::vector<ExpectedCase> expected;
  const std::optional<std::vector<const PesterNode*>> tests = run.collect_named_tests();
  for (const PesterNode* test : tests.value_or(std::vector<const PesterNode*>())) {
    const std::string_view name = test->path.is_set() ? *test->path : *test->name;
    expected.push_back(
        {.name = std::string(name),
         .outcomes = to_pester_case_outcomes(test->result.is_set() ? *test->result : Outcome::Error),
         .test_id = name,
         .pester_pointer = test->pointer,
         .outcome_description = std::string(test->result.is_set() ? get_name(*test->result) : "in the result"),
         .unqualified_name = *test->name});
  }
  const bool cases_match =
      tests ? match_cases(xml, expected, CaseNaming::Pester, findings) : match_counts(xml, run.root, findings);
  if (cases_match && check_discovery_failures(xml, run.root.result, run.failed_containers_count, findings)) {
    check_gates(xml, run.root.result, findings);
  } else {
    remove_no_failure_warnings(findings);
  }
}

}  // namespace conform
