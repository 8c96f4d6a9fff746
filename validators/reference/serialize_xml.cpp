#include "validators/reference/serialize_xml.hpp"

#include <algorithm>
#include <compare>
#include <cstddef>
#include <format>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "validators/support/write_to_string.hpp"
#include "validators/support/xml_document.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/collation.hpp"

namespace conform {
namespace {

struct OutputCase {
  const Row* row;
  CaseOutcome outcome;
};

struct OutputSuite {
  std::string_view name;
  std::vector<OutputCase> cases;
  std::size_t case_count = 0;
  std::size_t failure_count = 0;
  std::size_t ignored_count = 0;
  Ticks duration_ticks = 0;

  void count_case(const OutputCase& test_case) {
    ++case_count;
    failure_count += test_case.outcome == CaseOutcome::Failure ? 1 : 0;
    ignored_count += test_case.outcome == CaseOutcome::Ignored ? 1 : 0;
    duration_ticks += test_case.row->duration->ticks;
  }
};

template <class T>
void set_attribute(pugi::xml_node node, const char* attribute, const T& value) {
  node.append_attribute(attribute) = sanitize_xml_text(std::format("{}", value)).c_str();
}

std::string format_seconds(Ticks ticks) {
  return std::format("{}.{:03}", ticks / ticks_per_second, ticks % ticks_per_second / ticks_per_millisecond);
}

CaseOutcome choose_case_outcome(const Row& row, bool errors_as_failures, ReturnValue return_value) {
  // PackLoadFailed fails the run, but Maester's XML writer does not list it among the codes that do.
  if (row.reason.equals(ReasonCode::PackLoadFailed) && !errors_as_failures) return CaseOutcome::Ignored;
  return get_case_rule(row, to_tribool(errors_as_failures), return_value).outcomes.get_first();
}

std::string get_case_message(const Row& row) {
  if (row.reason_detail.is_non_empty()) return sanitize_xml_text(*row.reason_detail);
  return row.result.equals(Outcome::Failed) ? "The test failed." : sanitize_xml_text(*row.detail->skipped_reason);
}

void write_nunit_result(pugi::xml_node node, bool failed) {
  set_attribute(node, "executed", "True");
  set_attribute(node, "result", failed ? "Failure" : "Success");
  set_attribute(node, "success", failed ? "False" : "True");
}

/// Appends a <test-suite> to `parent`, and returns its <results> element.
pugi::xml_node write_nunit_suite(pugi::xml_node parent, const OutputSuite& suite) {
  pugi::xml_node node = parent.append_child("test-suite");
  set_attribute(node, "type", "TestFixture");
  set_attribute(node, "name", suite.name);
  write_nunit_result(node, suite.failure_count > 0);
  set_attribute(node, "time", format_seconds(suite.duration_ticks));
  set_attribute(node, "asserts", 0);
  return node.append_child("results");
}

void write_nunit_case(pugi::xml_node node, const OutputCase& test_case) {
  for (const char* attribute : {"name", "description"})
    set_attribute(node, attribute, format_case_name(*test_case.row));
  set_attribute(node, "time", format_seconds(test_case.row->duration->ticks));
  set_attribute(node, "asserts", 0);
  const bool failed = test_case.outcome == CaseOutcome::Failure;
  if (test_case.outcome == CaseOutcome::Ignored) {
    set_attribute(node, "executed", "False");
    set_attribute(node, "result", "Ignored");
  } else {
    write_nunit_result(node, failed);
  }
  if (test_case.outcome == CaseOutcome::Success) return;
  node.append_child(failed ? "failure" : "reason").append_child("message").text() =
      get_case_message(*test_case.row).c_str();
}

void write_nunit(pugi::xml_node root, const OutputSuite& root_suite, const std::vector<OutputSuite>& suites,
                 const Instant& executed_at) {
  set_attribute(root, "name", root_suite.name);
  set_attribute(root, "total", root_suite.case_count);
  set_attribute(root, "failures", root_suite.failure_count);
  set_attribute(root, "ignored", root_suite.ignored_count);
  for (const char* attribute : {"errors", "not-run", "inconclusive", "skipped", "invalid"})
    set_attribute(root, attribute, 0);
  const std::string timestamp = format_instant(executed_at);
  set_attribute(root, "date", timestamp.substr(0, 10));
  set_attribute(root, "time", timestamp.substr(11, 8));
  const pugi::xml_node root_results = write_nunit_suite(root, root_suite);
  for (const OutputSuite& suite : suites) {
    pugi::xml_node results = write_nunit_suite(root_results, suite);
    for (const OutputCase& test_case : suite.cases) write_nunit_case(results.append_child("test-case"), test_case);
  }
}

void write_junit_counters(pugi::xml_node node, const OutputSuite& suite) {
  set_attribute(node, "name", suite.name);
  set_attribute(node, "tests", suite.case_count);
  set_attribute(node, "failures", suite.failure_count);
  set_attribute(node, "skipped", suite.ignored_count);
  set_attribute(node, "time", format_seconds(suite.duration_ticks));
}

void write_junit(pugi::xml_node root, const OutputSuite& root_suite, const std::vector<OutputSuite>& suites) {
  write_junit_counters(root, root_suite);
  for (const OutputSuite& suite : suites) {
    pugi::xml_node suite_node = root.append_child("testsuite");
    write_junit_counters(suite_node, suite);
    for (const OutputCase& test_case : suite.cases) {
      pugi::xml_node node = suite_node.append_child("testcase");
      set_attribute(node, "name", format_case_name(*test_case.row));
      set_attribute(node, "classname", *test_case.row->block);
      set_attribute(node, "time", format_seconds(test_case.row->duration->ticks));
      if (test_case.outcome == CaseOutcome::Success) continue;
      set_attribute(node.append_child(test_case.outcome == CaseOutcome::Failure ? "failure" : "skipped"), "message",
                    get_case_message(*test_case.row));
    }
  }
}

}  // namespace

std::string serialize_xml(const Result& result, XmlDialect dialect, bool errors_as_failures,
                          const std::function<ReturnValue(const Row&)>& get_return_value) {
  OutputSuite root_suite{"Maester"};
  std::vector<OutputSuite> suites;
  CaseInsensitiveMap<std::size_t> suite_indexes;
  for (const Row& row : result.rows) {
    const OutputCase test_case{&row, choose_case_outcome(row, errors_as_failures, get_return_value(row))};
    if (test_case.outcome == CaseOutcome::Absent) continue;
    const auto [position, is_new] = suite_indexes.try_emplace(*row.block, suites.size());
    OutputSuite& suite = is_new ? suites.emplace_back(OutputSuite{*row.block}) : suites[position->second];
    suite.cases.push_back(test_case);
    suite.count_case(test_case);
    root_suite.count_case(test_case);
  }
  std::ranges::stable_sort(suites, [](const OutputSuite& left, const OutputSuite& right) {
    return std::is_lt(compare_collated(left.name, right.name));
  });

  const auto document = make_xml_document();
  const pugi::xml_node declaration = document->append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "utf-8");
  if (dialect == XmlDialect::JUnit) {
    write_junit(document->append_child("testsuites"), root_suite, suites);
  } else {
    write_nunit(document->append_child("test-results"), root_suite, suites, *result.executed_at);
  }
  return write_to_string([&](std::ostream& stream) { document->save(stream, "  "); });
}

}  // namespace conform
