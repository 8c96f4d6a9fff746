#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/check/validate_result.hpp"
#include "validators/parsers/pester/pester_run.hpp"
#include "validators/parsers/xml/xml_file.hpp"

namespace conform {

/// If the file cannot be read or validated, the returned file has a single finding with the reason.
struct ValidatedFile {
  std::string name;
  Findings findings;
  std::vector<ValidatedInput> inputs;
  /// Null unless the file is well-formed JSON.
  std::shared_ptr<const JsonDocument> document;
  /// One result, or one per tenant in a multi-tenant file.
  std::deque<LoadedResult> results;
  std::optional<PesterRun> pester;
  std::optional<XmlFile> xml;

  /// Returns nullptr unless the file is the result of a single Maester run.
  const LoadedResult* get_single_result() const {
    return results.size() == 1 && results[0].pointer.empty() ? &results[0] : nullptr;
  }
  /// Records that the rule group `group` was run on this file.
  void record_rule_group(std::string_view group) {
    for (ValidatedInput& input : inputs) input.rule_groups.push_back(group);
  }
  /// Returns true if a finding of `rule` aborted validation of this file.
  bool was_aborted_by(const Rule& rule) const {
    return inputs.empty() && findings.get_items().size() == 1 && findings.get_items()[0].rule == &rule;
  }
};

/// If the file cannot be read or validated, the returned file has a single finding with the reason.
ValidatedFile validate_file(const std::string& path, const ValidationOptions& options);
ValidatedFile validate_source(const Source& source, const ValidationOptions& options);

/// Returns the file `finding.file`, which could not be validated for the reason that `finding` gives.
ValidatedFile make_unchecked_file(Finding finding);
/// Calls `operation`, and turns any exception into a finding of `file`, so that one file never ends the run.
void report_exceptions(ValidatedFile& file, const std::function<void()>& operation);

/// Computes the positions of the findings of `file`, sorts them by position and moves them to `report`. For a report
/// that shows no notes, and at most `displayed_count` findings of each rule and severity, the others get no position
/// and come last, in any order.
void append_to_report(ValidatedFile&& file, Report& report, std::optional<std::size_t> displayed_count = std::nullopt);

}  // namespace conform
