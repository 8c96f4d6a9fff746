#include "validators/rules/xml/check_cases.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstddef>
#include <format>
#include <functional>
#include <string>
#include <string_view>

#include "generated/xml_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The key by which Azure DevOps identifies a test across builds. GitLab and Jenkins add the name of the JUnit suite.
struct HistoryKey {
  /// The JUnit `classname`, or the name of the NUnit suite of type Assembly.
  std::string_view storage;
  std::string_view name;

  bool operator==(const HistoryKey&) const = default;
};

struct HistoryKeyHash {
  std::size_t operator()(const HistoryKey& key) const {
    return (std::hash<std::string_view>()(key.storage) * 31) + std::hash<std::string_view>()(key.name);
  }
};

HistoryKey get_history_key(const XmlCase& test_case, XmlDialect dialect) {
  return {dialect == XmlDialect::JUnit ? test_case.class_name : test_case.suite_name,
          dialect == XmlDialect::NUnit3 ? test_case.full_name : test_case.name};
}

std::string_view describe_history_key(XmlDialect dialect) {
  if (dialect == XmlDialect::JUnit) return "classname and name";
  return dialect == XmlDialect::NUnit3 ? "fullname and Assembly suite" : "name";
}

void check_history_keys(const XmlFile& file, Findings& findings) {
  tsl::robin_map<HistoryKey, std::size_t, HistoryKeyHash> failing_indexes;
  for (std::size_t i = 0; i < file.cases.size(); ++i) {
    if (!file.cases[i].is_failing()) continue;
    const HistoryKey key = get_history_key(file.cases[i], file.dialect);
    // A blank name already has a finding.
    if (!trim(key.name).empty()) failing_indexes.try_emplace(key, i);
  }
  for (std::size_t i = 0; i < file.cases.size() && !failing_indexes.empty(); ++i) {
    const XmlCase& test_case = file.cases[i];
    if (test_case.outcome != CaseOutcome::Success) continue;
    const auto failing = failing_indexes.find(get_history_key(test_case, file.dialect));
    if (failing == failing_indexes.end()) continue;
    const bool affects_all_systems =
        file.dialect == XmlDialect::JUnit && file.cases[failing->second].suite_name == test_case.suite_name;
    findings.add(rule::xml_history_key, std::format("/case/{}", i),
                 std::format("{} passed, but /case/{}, which has the same {}, failed. {} one history for both, so a "
                             "new failure can go unnoticed. Make the names unique, for example with a <placeholder> "
                             "for -ForEach data",
                             format_named("the test case", case_name_pointer, test_case.name), failing->second,
                             describe_history_key(file.dialect),
                             affects_all_systems ? "Azure DevOps, GitLab and Jenkins keep" : "Azure DevOps keeps"));
    failing_indexes.erase(failing);
  }
}

void report_hidden_failure(const XmlFile& file, const DeclaredFailure& failure, Findings& findings) {
  findings.add(
      rule::xml_hidden_failure, failure.pointer,
      std::format(
          "{}, but no test case failed: {}. {} only the test cases and would report no failure. Gate the CI "
          "job on the run's Result",
          failure.description,
          file.discovery_failure_count > 0
              ? std::format("{} failed during discovery", format_count(file.discovery_failure_count, "test file"))
              : "a test file failed during discovery, or a BeforeAll or AfterAll block failed",
          file.dialect == XmlDialect::JUnit ? "Azure DevOps, GitLab and Jenkins read" : "Azure DevOps reads"));
}

void report_no_cases(const XmlFile& file, Findings& findings) {
  const bool is_junit = file.dialect == XmlDialect::JUnit;
  std::string_view consequence =
      is_junit ? "Azure DevOps, GitLab and Jenkins report no failure" : "Azure DevOps reports no failure";
  if (is_junit && file.cases.empty())
    consequence = "Azure DevOps and GitLab report no failure; Jenkins fails the build unless allowEmptyResults is set";
  findings.add(rule::xml_no_cases, "/root",
               file.cases.empty()
                   ? std::format("the file has no test case, so nothing was tested. {}. Check the run's test path and "
                                 "filters",
                                 consequence)
                   : std::format("the file lists {}, but none was run, as with Pester's Run.SkipRun. {}. Publish the "
                                 "file of a real run",
                                 format_count(file.cases.size(), "test case"), consequence));
}

}  // namespace

void check_cases(const XmlFile& file, Findings& findings) {
  if (file.count_failing_cases() > 0) {
    check_history_keys(file, findings);
  } else if (file.has_count_error) {
    // A failed test case may be missing or unreadable, which is already reported.
    return;
  } else if (file.declared_failure) {
    report_hidden_failure(file, *file.declared_failure, findings);
  } else if (std::ranges::all_of(file.cases,
                                 [](const XmlCase& test_case) { return test_case.outcome == CaseOutcome::Absent; })) {
    report_no_cases(file, findings);
  }
}

}  // namespace conform
