#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/xml_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/xml/pester_data.hpp"
#include "validators/parsers/xml/xml_element.hpp"
#include "validators/text/strings.hpp"

// Reads NUnit 2.5 as written by Maester and Pester 3 to 6, and NUnit 3 as written by Pester.
namespace conform {
namespace {

using enum CaseOutcome;

struct NUnitResultName {
  std::string_view name;
  CaseOutcome outcome;
};

constexpr auto nunit2_result_names = std::to_array<NUnitResultName>({{"Success", Success},
                                                                     {"Failure", Failure},
                                                                     {"Ignored", Ignored},
                                                                     {"Skipped", Ignored},
                                                                     {"Inconclusive", Inconclusive},
                                                                     {"Error", Error}});
constexpr auto nunit3_result_names = std::to_array<NUnitResultName>(
    {{"Passed", Success}, {"Failed", Failure}, {"Skipped", Ignored}, {"Inconclusive", Inconclusive}});

/// Returns true for the suite that Pester 6.1 writes for a test file that failed during discovery.
bool is_discovery_failure(pugi::xml_node suite, bool is_nunit3) {
  if (suite.child("failure").empty()) return false;
  const pugi::xml_node container = is_nunit3 ? suite : suite.child("results");
  if (!container.child("test-case").empty() || !container.child("test-suite").empty()) return false;
  return !is_nunit3 ||
         (suite.attribute("type").value() == std::string_view("Assembly") && suite.attribute("total").as_int() > 0);
}

/// What a suite passes on to its children.
struct SuiteScope {
  /// The name of the innermost suite of type Assembly, if there is one.
  std::optional<std::string_view> assembly_name;
  /// The suite's full name if its children are the instances of one -ForEach test or block.
  std::string_view template_name;
};

class NUnitReader {
 public:
  NUnitReader(XmlFile& file, Findings& findings)
      : file_(file), findings_(findings), is_nunit3_(file.dialect == XmlDialect::NUnit3) {}

  /// Reads the suites and cases that are direct children of `container`, which is `parent` or its <results> element.
  CaseCounts read_children(const XmlElement& parent, pugi::xml_node container, bool allows_cases,
                           const SuiteScope& scope) {
    CaseCounts counts;
    for (const pugi::xml_node child : container.children()) {
      const std::string_view name = child.name();
      if (name == "test-suite" && (is_nunit3_ || container != parent.get_node() || !allows_cases)) {
        counts += read_suite(XmlElement(child, XmlElementKind::Suite, file_, findings_), scope);
      } else if (name == "test-case" && allows_cases && (is_nunit3_ || container != parent.get_node())) {
        const XmlElement element(child, XmlElementKind::Case, file_, findings_);
        read_case_names(element, scope);
        counts.add(element.as_case().outcome = read_case(element));
      } else if (name == "results" && allows_cases && !is_nunit3_) {
        counts += read_children(parent, child, true, scope);
      } else {
        parent.check_unexpected_child(child, counts);
      }
    }
    return counts;
  }

  void check_nunit3_counters(const XmlElement& element, CaseCounts& counts) const {
    const std::int64_t total = counts.get_total() + counts.discovery_failure_count;
    // `testcasecount` may also count the tests that a filter excluded.
    const std::optional<std::int64_t> case_count = element.read_count("testcasecount");
    element.check_counters(
        {{"total", element.read_count("total", true), total, ""},
         {"testcasecount", case_count < total ? case_count : std::nullopt, total, ""},
         {"passed", element.read_count("passed"), counts[Success], "passed"},
         {"failed", element.read_count("failed"), counts[Failure] + counts.discovery_failure_count, "failed"},
         {"skipped", element.read_count("skipped"), counts[Ignored], "skipped"},
         {"inconclusive", element.read_count("inconclusive"), counts[Inconclusive], "inconclusive"}},
        counts);
  }

  void check_suite_result(const XmlElement& element, CaseCounts& counts) const {
    const std::optional<CaseOutcome> result = element.has_attribute("result") ? read_outcome(element) : std::nullopt;
    if (!result || counts.has_error()) return;
    const bool has_failure = counts[Failure] + counts[Error] > 0;
    const bool declares_failure = result == Failure || result == Error;
    if (declares_failure && !has_failure) element.record_declared_failure("result");
    // Pester, identified by the `description` attribute, also fails a suite whose setup or teardown fails.
    const bool may_fail_without_failed_case = is_nunit3_ || element.has_attribute("description");
    if (has_failure != declares_failure && (has_failure || !may_fail_without_failed_case)) {
      element.report(
          rule::xml_suite, "result",
          std::format("has result={}, but contains {} failed test case",
                      quote_or_redact("/case/*/result", element.get_attribute("result")), has_failure ? "a" : "no"));
      counts.has_counter_error = true;
    } else if (element.read_boolean("success") == declares_failure && (declares_failure || result == Success)) {
      element.report(rule::xml_suite, "success", "has a success attribute that contradicts its result attribute");
    }
  }

  /// True if Pester discovered the tests without running them.
  bool is_discovery_only = false;

 private:
  std::optional<CaseOutcome> read_outcome(const XmlElement& element) const {
    for (const NUnitResultName& entry :
         is_nunit3_ ? std::span<const NUnitResultName>(nunit3_result_names) : nunit2_result_names) {
      if (entry.name == element.get_attribute("result")) return entry.outcome;
    }
    element.report(rule::xml_structure, "result",
                   std::format("has result={}, which is not a valid value in this NUnit version",
                               quote_or_redact("/case/*/result", element.get_attribute("result"))));
    return std::nullopt;
  }

  std::string_view get_full_name(const XmlElement& suite) const {
    return suite.get_attribute(is_nunit3_ ? "fullname" : "name");
  }

  CaseCounts read_suite(const XmlElement& suite, const SuiteScope& parent_scope) {
    suite.require_attribute("name");
    suite.check_seconds(is_nunit3_ ? "duration" : "time");
    const std::string_view type = suite.get_attribute("type");
    const SuiteScope scope{type == "Assembly" ? suite.get_attribute("name") : parent_scope.assembly_name,
                           type.starts_with("Parameterized") ? get_full_name(suite) : ""};
    const std::optional<DataSuffix> suffix = find_data_suffix(parent_scope.template_name, get_full_name(suite));
    if (suffix) data_suffixes_.push_back(*suffix);
    CaseCounts counts = read_children(suite, suite.get_node(), true, scope);
    if (suffix) data_suffixes_.pop_back();
    if (is_discovery_failure(suite.get_node(), is_nunit3_)) {
      ++counts.discovery_failure_count;
      ++file_.discovery_failure_count;
    }
    if (is_nunit3_) check_nunit3_counters(suite, counts);
    check_suite_result(suite, counts);
    return counts;
  }

  void read_case_names(const XmlElement& element, const SuiteScope& scope) {
    element.check_case_name();
    XmlCase& test_case = element.as_case();
    test_case.suite_name = scope.assembly_name.value_or("");
    const std::optional<DataSuffix> suffix = find_data_suffix(scope.template_name, test_case.name);
    if (suffix) data_suffixes_.push_back(*suffix);
    if (!data_suffixes_.empty()) test_case.name_without_data = remove_data_suffixes(test_case.name, data_suffixes_);
    if (suffix) data_suffixes_.pop_back();
    if (!is_nunit3_) return;
    test_case.full_name = element.get_attribute("fullname");
    if (!scope.assembly_name && !std::exchange(is_missing_assembly_reported_, true)) {
      element.report(rule::xml_import, "",
                     "is not inside a <test-suite type=\"Assembly\">. Azure DevOps imports only the test cases in such "
                     "a suite, and omits the others, even failed ones");
    }
    // A blank name already has a finding.
    if (trim(test_case.full_name).empty() && !trim(test_case.name).empty() &&
        !std::exchange(is_missing_full_name_reported_, true)) {
      element.report(
          rule::xml_import, "fullname",
          "has a missing or blank fullname attribute, by which Azure DevOps identifies a test across builds");
    }
  }

  std::optional<CaseOutcome> read_case(const XmlElement& element) const {
    element.check_seconds(is_nunit3_ ? "duration" : "time");
    const pugi::xml_node failure = element.get_node().child("failure");
    element.as_case().message =
        get_full_text((failure.empty() ? element.get_node().child("reason") : failure).child("message"));
    if (is_discovery_only &&
        (is_nunit3_ ? element.get_attribute("result") == "Inconclusive" || !element.has_attribute("result")
                    : !element.has_attribute("result")))
      return Absent;
    const std::optional<CaseOutcome> outcome =
        element.require_attribute("result") ? read_outcome(element) : std::nullopt;
    if (!outcome) return std::nullopt;
    const bool is_failure = outcome == Failure || outcome == Error;
    const std::optional<bool> executed =
        is_nunit3_ || !element.require_attribute("executed") ? std::nullopt : element.read_boolean("executed");
    std::string_view conflict;
    if (element.read_boolean("success") == (outcome != Success) && (is_failure || outcome == Success))
      conflict = "its success attribute";
    if (outcome != Inconclusive && executed == (outcome == Ignored)) conflict = "its executed attribute";
    if (is_failure == failure.empty())
      conflict = is_failure ? "the absence of a <failure> element" : "its <failure> element";
    if (conflict.empty()) return outcome;
    element.report(rule::xml_case, "result",
                   std::format("has result=\"{}\", which contradicts {}", element.get_attribute("result"), conflict));
    return std::nullopt;
  }

  XmlFile& file_;
  Findings& findings_;
  bool is_nunit3_;
  /// The -ForEach data of the enclosing blocks, outermost first.
  std::vector<DataSuffix> data_suffixes_;
  bool is_missing_assembly_reported_ = false;
  bool is_missing_full_name_reported_ = false;
};

/// Warns about the counters that the NUnit 2.5 schema requires on `root` and that this program does not need.
void check_optional_root_counters(const XmlElement& root) {
  std::vector<std::string> missing;
  for (const char* counter : {"errors", "not-run", "inconclusive", "ignored", "skipped", "invalid"}) {
    if (!root.has_attribute(counter)) missing.emplace_back(counter);
  }
  if (missing.empty()) return;
  root.report(rule::xml_import, missing.front(),
              std::format("lacks the attribute{} {}, which the NUnit 2.5 schema requires. Importers that rely on the "
                          "counters, such as SonarQube, can reject the file",
                          missing.size() == 1 ? "" : "s", format_list(missing)));
}

}  // namespace

void read_nunit(const XmlElement& root, XmlFile& file, Findings& findings) {
  NUnitReader reader(file, findings);
  reader.is_discovery_only = root.get_attribute("total") == "0";
  CaseCounts counts = reader.read_children(root, root.get_node(), false, {});
  if (file.suite_offsets.empty() && !counts.has_counter_error)
    root.report(rule::xml_structure, "", "has no <test-suite> element");
  check_optional_root_counters(root);
  const std::optional<std::int64_t> errors = root.read_count("errors");
  if (errors > 0) root.record_declared_failure("errors");
  file.declared_total = root.read_count("total", true);
  file.declared_failures = root.read_count("failures", true);
  root.read_count("not-run");
  // Pester counts its ignored cases as skipped.
  const std::optional<std::int64_t> ignored = root.read_count("ignored");
  const std::optional<std::int64_t> skipped = root.read_count("skipped");
  const bool has_valid_skip_counters = (ignored || skipped) && ignored.has_value() == root.has_attribute("ignored") &&
                                       skipped.has_value() == root.has_attribute("skipped");
  root.check_counters(
      {{"total", file.declared_total, counts.get_total(), ""},
       {"failures", file.declared_failures, counts[Failure], "failed"},
       {"errors", errors, counts[Error] + counts.discovery_failure_count, "errored"},
       {skipped > 0 ? "skipped" : "ignored",
        has_valid_skip_counters ? std::optional(ignored.value_or(0) + skipped.value_or(0)) : std::nullopt,
        counts[Ignored], "ignored"},
       {"inconclusive", root.read_count("inconclusive"), counts[Inconclusive], "inconclusive"},
       {"invalid", root.read_count("invalid"), 0, "invalid"}},
      counts);
  file.has_count_error = counts.has_error() || file.suite_offsets.empty();
}

void read_nunit3(const XmlElement& root, XmlFile& file, Findings& findings) {
  NUnitReader reader(file, findings);
  const auto discovery_failure_count = std::ranges::count_if(
      root.get_node().children("test-suite"), [](pugi::xml_node suite) { return is_discovery_failure(suite, true); });
  reader.is_discovery_only = root.get_attribute("total") == std::to_string(discovery_failure_count);
  CaseCounts counts = reader.read_children(root, root.get_node(), false, {});
  if (!root.has_attribute("start-time")) {
    root.report(rule::xml_import, "start-time",
                "lacks the attribute start-time, without which Azure DevOps imports no test case, even a failed one");
  }
  root.check_seconds("duration");
  reader.check_nunit3_counters(root, counts);
  reader.check_suite_result(root, counts);
  file.has_count_error = counts.has_error();
}

}  // namespace conform
