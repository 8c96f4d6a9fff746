#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/certification.hpp"
#include "validators/findings/finding.hpp"
#include "validators/findings/outcome_counts.hpp"
#include "validators/findings/provenance.hpp"
#include "validators/findings/reader_summary.hpp"
#include "validators/findings/skipped_file.hpp"

namespace conform {

enum class Verdict : std::uint8_t { Pass, Fail, Incomplete };
constexpr auto get_enum_names(Verdict) { return std::to_array<std::string_view>({"pass", "fail", "unjudged"}); }

/// Selects which findings fail the run in addition to errors.
struct FailurePolicy {
  bool strict = false;
  bool pedantic = false;

  bool is_failure(const Finding& finding) const;
};

/// A validated file, or one tenant of a multi-tenant file.
struct ValidatedInput {
  std::string file;
  std::string pointer;
  /// The kind of input, as a noun with a regular plural, such as "schema 2.1 result".
  std::string form;
  /// The number of rows in a result, tests in a Pester result, or cases in an XML file.
  std::size_t row_count = 0;
  OutcomeCounts outcomes;
  bool is_dry_run = false;
  bool is_merged = false;
  /// The cases of an XML file are not added to the row total of the results.
  bool is_xml = false;
  /// The rule groups that ran on this input. A group without findings passed.
  std::vector<std::string_view> rule_groups;
  /// A result's CurrentVersion and SchemaVersion, redacted. Empty if the input has none.
  std::string producer_version, schema_version;
};

/// An XML file and the result that it was validated against.
struct XmlPairing {
  std::string result_path;
  std::string xml_path;
};

/// A finding that a baseline suppresses.
struct AcceptedFinding {
  Finding finding;
  std::string reason;
};

/// The complete output of a validating command, and the only input of the formats in reports/.
struct Report {
  std::string command;
  FailurePolicy policy;
  std::vector<ValidatedInput> inputs;
  std::vector<Finding> findings;
  /// The pairings that were detected automatically.
  std::vector<XmlPairing> xml_pairings;
  std::vector<SkippedFile> skipped_files;
  /// Descriptions of the checks that were skipped because their input was not given.
  std::vector<std::string> skipped_checks;
  /// Describes what was validated, for a command whose `inputs` do not. The summary line starts with it.
  std::string headline;
  /// Informational output other than findings, one sentence each.
  std::vector<std::string> remarks;
  std::optional<Certification> certification;
  std::optional<ReaderSummary> reader_summary;
  /// Not included in `findings`.
  std::vector<AcceptedFinding> accepted_findings;
  /// Set by `write_reports`, and only if an output shows it.
  std::optional<Provenance> provenance;

  Verdict compute_verdict() const;
  /// Moves in the inputs, findings, XML pairings and skipped files of `other`.
  void append(Report&& other);
};

}  // namespace conform
