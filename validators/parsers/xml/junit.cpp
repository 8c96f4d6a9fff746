#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "generated/xml_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/xml/xml_element.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using enum CaseOutcome;

/// A value of Pester's `status` attribute, the outcome that it denotes, and the outcome that the case's child element
/// must indicate.
struct JUnitStatus {
  std::string_view name;
  CaseOutcome outcome;
  CaseOutcome child_outcome;
};
constexpr auto junit_statuses = std::to_array<JUnitStatus>({{"Passed", Success, Success},
                                                            {"Failed", Failure, Failure},
                                                            {"Skipped", Ignored, Ignored},
                                                            {"Inconclusive", Inconclusive, Ignored},
                                                            {"Pending", Inconclusive, Ignored},
                                                            {"NotRun", Absent, Ignored}});

std::optional<CaseOutcome> read_junit_case(const XmlElement& element) {
  element.check_case_name();
  element.check_seconds("time");
  XmlCase& test_case = element.as_case();
  test_case.class_name = element.get_attribute("classname");
  CaseOutcome child_outcome = Success;
  for (const auto& [name, outcome] :
       {std::pair("failure", Failure), std::pair("error", Error), std::pair("skipped", Ignored)}) {
    const pugi::xml_node child = element.get_node().child(name);
    if (child.empty()) continue;
    if (child_outcome != Success) {
      element.report(rule::xml_case, "", "has more than one of <failure>, <error> and <skipped>");
      return std::nullopt;
    }
    child_outcome = outcome;
    test_case.message = child.attribute("message").as_string(get_full_text(child));
  }
  // Pester 6.1 names this case, and its class, by the path of the file.
  test_case.is_discovery_failure =
      child_outcome == Error && element.get_attribute("status") == "Failed" && test_case.name == test_case.class_name;
  if (test_case.is_discovery_failure) return Error;
  for (const JUnitStatus& status : junit_statuses) {
    if (status.name != element.get_attribute("status")) continue;
    if (status.child_outcome == child_outcome) return status.outcome;
    element.report(rule::xml_case, "status",
                   std::format("has status=\"{}\", but its child elements indicate the outcome {}", status.name,
                               get_name(child_outcome)));
    return std::nullopt;
  }
  return child_outcome;
}

void check_junit_counters(const XmlElement& element, bool is_root, XmlFile& file, CaseCounts& counts) {
  std::optional<std::int64_t> tests = element.read_count("tests", !is_root);
  const std::optional<std::int64_t> failures = element.read_count("failures");
  std::optional<std::int64_t> errors = element.read_count("errors");
  // Only Pester writes `disabled`. Its `tests` counter includes the tests that it did not run and omits from the file,
  // and its `errors` counter counts failed blocks and files.
  if (element.has_attribute("disabled")) {
    const std::optional<std::int64_t> disabled = element.read_count("disabled");
    const std::int64_t not_run_count = disabled.value_or(0) - (is_root ? counts[Ignored] : 0);
    const bool includes_not_run = tests && disabled && *tests > counts.get_total() &&
                                  (counts.invalid_count > 0 || *tests - not_run_count == counts.get_total());
    if (includes_not_run || (!disabled && tests > counts.get_total())) tests = counts.get_total();
    if (errors > counts[Error]) {
      element.record_declared_failure("errors");
      errors.reset();
    }
  }
  if (is_root) {
    file.declared_total = tests.transform(
        [&](std::int64_t count) { return count - static_cast<std::int64_t>(file.discovery_failure_count); });
    file.declared_failures = failures;
  }
  element.check_counters({{"tests", tests, counts.get_total(), ""},
                          {"failures", failures, counts[Failure], "failed"},
                          {"errors", errors, counts[Error], "errored"},
                          {"skipped", element.read_count("skipped"), counts[Ignored], "skipped"}},
                         counts);
}

/// Reports if `element` lacks the counter for its failed or errored cases. Returns true if it does.
bool check_failure_counters(const XmlElement& element, const CaseCounts& counts) {
  const bool lacks_failures = counts[Failure] > 0 && !element.has_attribute("failures");
  if (!lacks_failures && (counts[Error] == 0 || element.has_attribute("errors"))) return false;
  const std::string_view counter = lacks_failures ? "failures" : "errors";
  const auto attributes = element.get_node().attributes();
  const auto misspelled = std::ranges::find_if(attributes, [&](pugi::xml_attribute attribute) {
    return find_closest_match(attribute.name(), std::span(&counter, 1)).has_value();
  });
  element.report(rule::xml_import, counter,
                 std::format("contains {}, but lacks the attribute {}{}. A script that reads the counters sees no "
                             "failure, and the Jenkins xUnit plugin rejects a suite without it",
                             format_count(counts[lacks_failures ? Failure : Error],
                                          lacks_failures ? "failed test case" : "errored test case"),
                             counter,
                             misspelled == attributes.end() ? ""
                                                            : std::format(" ({} may be a misspelling)",
                                                                          format_key("/suite", misspelled->name()))));
  return true;
}

class JUnitReader {
 public:
  JUnitReader(XmlFile& file, Findings& findings) : file_(file), findings_(findings) {}

  CaseCounts read_suite(const XmlElement& suite, bool is_root) {
    const bool allows_cases = suite.get_node().name() == std::string_view("testsuite");
    if (allows_cases) suite.require_attribute("name");
    suite.check_seconds("time");
    const std::string_view suite_name = suite.get_attribute("name");
    CaseCounts counts;
    for (const pugi::xml_node child : suite.get_node().children()) {
      const std::string_view name = child.name();
      if (name == "testsuite") {
        counts += read_suite(XmlElement(child, XmlElementKind::Suite, file_, findings_), false);
      } else if (name == "testcase" && allows_cases) {
        const XmlElement element(child, XmlElementKind::Case, file_, findings_);
        XmlCase& test_case = element.as_case();
        test_case.suite_name = suite_name;
        test_case.outcome = read_junit_case(element);
        counts.add(test_case.outcome);
        if (test_case.is_discovery_failure) ++file_.discovery_failure_count;
      } else {
        suite.check_unexpected_child(child, counts);
      }
    }
    check_junit_counters(suite, is_root, file_, counts);
    // <testsuites> may omit all of its counters.
    if (!is_missing_counter_reported_ && (allows_cases || suite.has_attribute("tests")))
      is_missing_counter_reported_ = check_failure_counters(suite, counts);
    return counts;
  }

 private:
  XmlFile& file_;
  Findings& findings_;
  bool is_missing_counter_reported_ = false;
};

}  // namespace

void read_junit(const XmlElement& root, XmlFile& file, Findings& findings) {
  file.has_count_error = JUnitReader(file, findings).read_suite(root, true).has_error();
}

}  // namespace conform
