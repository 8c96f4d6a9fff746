#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/input/source.hpp"
#include "validators/model/xml_outcome.hpp"

namespace pugi {
class xml_document;
}

namespace conform {

inline constexpr std::string_view declared_encoding_pointer = "/declaration/encoding";

struct XmlCase {
  std::string_view name;
  /// The JUnit `classname` attribute.
  std::string_view class_name;
  /// The NUnit 3 `fullname` attribute.
  std::string_view full_name;
  /// The name of the parent JUnit suite, or of the enclosing NUnit suite of type Assembly.
  std::string_view suite_name;
  std::string_view message;
  /// `name` without Pester's -ForEach data; empty if `name` has none.
  std::string name_without_data;
  /// std::nullopt if the outcome is invalid. Absent for a case that is listed but was not run.
  std::optional<CaseOutcome> outcome;
  /// True for the JUnit case that Pester 6.1 writes for a test file that failed during discovery. It belongs to no
  /// test.
  bool is_discovery_failure = false;
  std::size_t offset = 0;

  bool is_failing() const { return outcome == CaseOutcome::Failure || outcome == CaseOutcome::Error; }
  std::string_view get_name_without_data() const { return name_without_data.empty() ? name : name_without_data; }
};

/// An attribute of the root or of a suite that reports a failure.
struct DeclaredFailure {
  std::string pointer;
  /// Such as `<test-run> has result="Failed"`.
  std::string description;
};

/// An NUnit or JUnit file. Findings point into it with /root, /suite/N or /case/N, optionally followed by an attribute
/// name. N is a zero-based index in document order. The only other pointer is `declared_encoding_pointer`.
struct XmlFile {
  Source source;
  XmlDialect dialect = XmlDialect::NUnit;
  std::vector<XmlCase> cases;
  std::size_t root_offset = 0;
  std::vector<std::size_t> suite_offsets;
  /// The counters that the root element declares.
  std::optional<std::int64_t> declared_total, declared_failures;
  /// The last such attribute in post-order, so the root's if it has one.
  std::optional<DeclaredFailure> declared_failure;
  /// The number of test files that Pester 6.1 reports as failed during discovery.
  std::size_t discovery_failure_count = 0;
  /// True if `cases` omits test cases because they are at a location that the dialect does not allow.
  bool has_misplaced_cases = false;
  /// True if a counter, a suite's result, or the location or outcome of a test case is reported as an error.
  bool has_count_error = false;
  /// Owns the strings that `cases` point into.
  std::shared_ptr<pugi::xml_document> document;

  std::size_t count_failing_cases() const;
};

/// Parses `source` and runs the rules that need no other file. Throws InputError.
XmlFile validate_xml(const Source& source, Findings& findings);

/// Returns true if the start of `text`, which may be malformed, contains an NUnit or JUnit root tag.
bool has_test_results_root(std::string_view text);

/// Sets the line and column of each of `findings` from its pointer into `file`.
void locate_findings(const XmlFile& file, std::span<Finding* const> findings);

}  // namespace conform
