#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/group_result.hpp"
#include "reports/report_format.hpp"
#include "reports/repository_paths.hpp"
#include "reports/summary.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/support/xml_document.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// GitLab rejects a file of 30 MB.
constexpr std::size_t max_junit_size = 25'000'000;

/// In the order in which cases are kept when the file would exceed `max_junit_size`.
enum class JUnitOutcome : std::uint8_t { Error, Failure, Skipped, Passed };
/// The child element of a <testcase> with that outcome.
constexpr auto get_enum_names(JUnitOutcome) {
  return std::to_array<std::string_view>({"error", "failure", "skipped", "system-out"});
}

struct JUnitCounts {
  std::array<std::size_t, enum_names<JUnitOutcome>.size()> counts{};

  std::size_t& operator[](JUnitOutcome outcome) { return counts[get_index(outcome)]; }
  std::size_t operator[](JUnitOutcome outcome) const { return counts[get_index(outcome)]; }
  std::size_t compute_total() const { return std::ranges::fold_left(counts, std::size_t{0}, std::plus()); }
};

/// The findings of one rule in the files of one suite.
struct RuleFindings {
  FindingGroup findings;
  std::size_t accepted_count = 0;
  /// `readers` found a violation in this tenant. It reports one finding for all tenants with the same cause.
  bool affects_tenant = false;
};

struct JUnitSuite {
  std::string name;
  /// The repository path of the last input; empty if it is external.
  std::string_view file;
  std::map<std::string_view, RuleFindings> rules;
};

/// By `classname`, which with a case's name is the key of its history in every CI system.
using JUnitSuites = std::map<std::string, JUnitSuite>;

struct JUnitCase {
  std::string_view name;
  std::string_view file;
  JUnitOutcome outcome = JUnitOutcome::Passed;
  /// Azure DevOps shows the message of a skipped case, and GitLab its text.
  std::string message, text;
  bool is_included = false;
};

struct SuiteCases {
  std::string classname, name;
  std::vector<JUnitCase> cases;
};

std::string_view get_file_attribute(RepositoryPaths& paths, std::string_view file) {
  const RepositoryPath& path = paths.resolve(file);
  return path.is_external ? std::string_view() : path.path;
}

/// Jenkins splits a `classname` at its last dot into a package and a class.
std::string format_classname(const Report& report, std::string suite_name) {
  std::ranges::replace(suite_name, '.', '_');
  return std::format("maester-conform.{}.{}", report.command, suite_name);
}

/// Files whose paths differ only in a timestamp share a suite.
JUnitSuites build_suites(const Report& report, RepositoryPaths& paths) {
  JUnitSuites suites;
  std::map<std::string_view, JUnitSuite*> suites_by_file;
  const auto find_or_add_suite = [&](std::string_view file) -> JUnitSuite& {
    JUnitSuite*& suite = suites_by_file[file];
    if (suite != nullptr) return *suite;
    // The file of a law violation is its saved case, but the suite is named after the producer.
    const std::string name = escape_for_log(report.certification ? report.certification->producer
                                                                 : remove_timestamps(paths.resolve(file).path));
    suite = &suites[format_classname(report, name)];
    suite->name = name;
    if (!report.certification) suite->file = get_file_attribute(paths, file);
    return *suite;
  };
  for (const ValidatedInput& input : report.inputs) {
    JUnitSuite& suite = find_or_add_suite(input.file);
    for (const Rule* rule : get_all_rules()) {
      if (rule->kind != RuleKind::CannotValidate && contains(input.rule_groups, rule->group)) suite.rules[rule->id];
    }
  }
  for (const Finding& finding : report.findings)
    find_or_add_suite(finding.file).rules[finding.rule->id].findings.push_back(&finding);
  for (const AcceptedFinding& accepted : report.accepted_findings)
    ++find_or_add_suite(accepted.finding.file).rules[accepted.finding.rule->id].accepted_count;
  if (!report.reader_summary) return suites;
  for (const EvaluatedTenant& tenant : report.reader_summary->tenants) {
    if (tenant.file.empty() || report.reader_summary->tenants.size() == 1) continue;
    for (const std::string_view id : tenant.rule_ids) find_or_add_suite(tenant.file).rules[id].affects_tenant = true;
  }
  return suites;
}

std::string format_case_body(const FindingGroup& findings) {
  std::string body;
  for (const DisplayedFinding& displayed : select_displayed_findings(findings, 20)) {
    body += escape_for_log(std::format("{}: {}: {}", displayed.format_location(), get_name(displayed.finding->severity),
                                       displayed.message)) +
            '\n';
    for (const std::string& line : displayed.format_details()) body += "    " + escape_for_log(line) + '\n';
  }
  return body;
}

/// `result.findings` is sorted by reported severity.
JUnitCase build_case(const Report& report, const Rule& rule, const RuleFindings& result) {
  const std::string body = format_case_body(result.findings);
  const Severity severity =
      result.findings.empty() ? Severity::Note : get_reported_severity(report, *result.findings[0]);
  if (severity == Severity::Error) {
    return {.name = rule.id,
            .outcome = rule.kind == RuleKind::CannotValidate ? JUnitOutcome::Error : JUnitOutcome::Failure,
            .message = escape_for_log(result.findings[0]->message),
            .text = std::format("{}\n{}", body, rule.explanation)};
  }
  // GitLab and Azure DevOps discard the output of a passed case, so a warning makes the case skipped.
  std::string reason = severity == Severity::Warning ? body : "";
  if (result.accepted_count > 0) reason += "the baseline accepts " + format_count(result.accepted_count, "finding");
  if (reason.empty() && result.affects_tenant)
    reason = "this tenant shares a finding that is reported for another file";
  if (reason.empty() && !was_exercised(report, rule)) reason = "no case tested this property";
  if (reason.empty()) return {.name = rule.id, .text = body};
  reason = std::string(trim(reason));
  return {.name = rule.id, .outcome = JUnitOutcome::Skipped, .message = reason, .text = reason};
}

std::vector<SuiteCases> build_cases(const Report& report, RepositoryPaths& paths) {
  std::map<std::string_view, const Rule*> rules_by_id;
  for (const Rule* rule : get_all_rules()) rules_by_id.emplace(rule->id, rule);
  std::vector<SuiteCases> suites;
  for (auto& [classname, suite] : build_suites(report, paths)) {
    std::vector<JUnitCase>& cases = suites.emplace_back(classname, suite.name).cases;
    cases.reserve(suite.rules.size());
    for (auto& [id, result] : std::exchange(suite.rules, {})) {
      std::ranges::stable_sort(result.findings, {},
                               [&](const Finding* finding) { return get_reported_severity(report, *finding); });
      cases.emplace_back(build_case(report, *rules_by_id.at(id), result)).file =
          result.findings.empty() ? suite.file : get_file_attribute(paths, result.findings[0]->file);
    }
  }
  return suites;
}

/// Returns an upper bound of the size of `text` after it is escaped for a log and for XML.
std::size_t compute_max_xml_size(std::string_view text) {
  constexpr std::size_t max_escape_size = 6;
  const auto may_be_escaped = [](char byte) {
    return byte < ' ' || byte > '~' || std::string_view("&<>\":#").contains(byte);
  };
  return text.size() + (max_escape_size - 1) * std::ranges::count_if(text, may_be_escaped);
}

/// Sets `is_included` on as many cases as fit in `max_junit_size`. Returns the number of the others by outcome.
JUnitCounts select_cases(std::vector<SuiteCases>& suites) {
  // Upper bounds of the markup of one element.
  constexpr std::size_t suite_markup_size = 160;
  constexpr std::size_t case_markup_size = 60;
  constexpr std::size_t child_markup_size = 80;
  JUnitCounts omitted_counts;
  std::vector<bool> is_suite_included(suites.size());
  std::size_t total_size = 0;
  for (const JUnitOutcome outcome : get_enum_values<JUnitOutcome>()) {
    for (std::size_t i = 0; i < suites.size(); ++i) {
      const std::size_t classname_size = compute_max_xml_size(suites[i].classname);
      for (JUnitCase& test_case : suites[i].cases) {
        if (test_case.outcome != outcome) continue;
        std::size_t size =
            case_markup_size + test_case.name.size() + classname_size + compute_max_xml_size(test_case.file);
        if (!test_case.text.empty())
          size += child_markup_size + test_case.name.size() + compute_max_xml_size(test_case.message) +
                  compute_max_xml_size(test_case.text);
        if (!is_suite_included[i]) size += suite_markup_size + classname_size;
        if (total_size + size > max_junit_size) {
          ++omitted_counts[outcome];
          continue;
        }
        total_size += size;
        test_case.is_included = true;
        is_suite_included[i] = true;
      }
    }
  }
  return omitted_counts;
}

/// Returns a suite whose only case states `omitted`.
SuiteCases build_omission_suite(const Report& report, const JUnitCounts& omitted) {
  const std::size_t failing_count = omitted[JUnitOutcome::Error] + omitted[JUnitOutcome::Failure];
  const std::string message = std::format(
      "{} omitted to keep this file under 30 MB: {} failed, {} skipped, {} passed; --format json lists all findings",
      format_count(omitted.compute_total(), "test case"), failing_count, omitted[JUnitOutcome::Skipped],
      omitted[JUnitOutcome::Passed]);
  return {"maester-conform." + report.command,
          "maester-conform",
          {{.name = "omitted-cases",
            .outcome = failing_count > 0 ? JUnitOutcome::Failure : JUnitOutcome::Skipped,
            .message = message,
            .text = message,
            .is_included = true}}};
}

void write_counts(pugi::xml_node node, const JUnitCounts& counts) {
  node.append_attribute("tests") = counts.compute_total();
  node.append_attribute("failures") = counts[JUnitOutcome::Failure];
  node.append_attribute("errors") = counts[JUnitOutcome::Error];
  node.append_attribute("skipped") = counts[JUnitOutcome::Skipped];
  node.append_attribute("time") = 0;
}

void write_case(pugi::xml_node node, const std::string& classname, const JUnitCase& test_case) {
  const std::string name(test_case.name);
  node.append_attribute("name") = name.c_str();
  node.append_attribute("classname") = classname.c_str();
  if (!test_case.file.empty()) node.append_attribute("file") = escape_for_log(test_case.file).c_str();
  node.append_attribute("time") = 0;
  if (test_case.text.empty()) return;
  pugi::xml_node child = node.append_child(std::string(get_name(test_case.outcome)).c_str());
  if (test_case.outcome != JUnitOutcome::Passed) child.append_attribute("message") = test_case.message.c_str();
  if (test_case.outcome < JUnitOutcome::Skipped) child.append_attribute("type") = name.c_str();
  child.text() = test_case.text.c_str();
}

}  // namespace

void write_junit(std::ostream& out, const Report& report) {
  RepositoryPaths paths(report);
  std::vector<SuiteCases> suites = build_cases(report, paths);
  if (const JUnitCounts omitted = select_cases(suites); omitted.compute_total() > 0)
    suites.push_back(build_omission_suite(report, omitted));
  const auto document = make_xml_document();
  pugi::xml_node root = document->append_child("testsuites");
  root.append_attribute("name") = "maester-conform";
  JUnitCounts total;
  for (SuiteCases& suite : suites) {
    std::erase_if(suite.cases, std::not_fn(&JUnitCase::is_included));
    if (suite.cases.empty()) continue;
    pugi::xml_node node = root.append_child("testsuite");
    node.append_attribute("name") = suite.name.c_str();
    JUnitCounts counts;
    for (const JUnitCase& test_case : suite.cases) {
      write_case(node.append_child("testcase"), suite.classname, test_case);
      ++counts[test_case.outcome];
      ++total[test_case.outcome];
    }
    write_counts(node, counts);
  }
  write_counts(root, total);
  document->save(out, "  ");
}

}  // namespace conform
