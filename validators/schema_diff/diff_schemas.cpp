#include "validators/schema_diff/diff_schemas.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/evolution_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema_diff/ambiguous_draft.hpp"
#include "validators/schema_diff/breaking_changes.hpp"
#include "validators/schema_diff/compatible_additions.hpp"
#include "validators/schema_diff/explain_change.hpp"
#include "validators/schema_diff/ineffective_edits.hpp"
#include "validators/schema_diff/schema_locations.hpp"
#include "validators/schema_diff/schema_translator.hpp"
#include "validators/schema_diff/solver.hpp"
#include "validators/schema_diff/validate_corpus.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform::schema_diff {
namespace {

using Json = nlohmann::json;

std::string format_location(const Finding& finding) {
  return std::format("{}:{}:{} #{}", finding.file, finding.position.line, finding.position.column, finding.pointer);
}

/// Returns the pointer of the deepest subschema of `document` on the path to the value at `pointer`.
std::string find_schema_pointer(const Json& document, const std::string& pointer) {
  SchemaLocations locations{resolve_references(SchemaLocation{&document}, document)};
  for (const std::string& token : split_pointer(pointer)) {
    const SchemaLocations in_place_schemas =
        collect_in_place_schemas(locations, document, [](auto&&...) { return true; });
    SchemaLocations child_schemas = collect_member_schemas(in_place_schemas, token);
    if (child_schemas.empty())
      child_schemas = collect_item_schemas(in_place_schemas, std::strtoul(token.c_str(), nullptr, 10));
    if (child_schemas.empty()) break;
    locations = std::move(child_schemas);
  }
  return locations[0].pointer;
}

std::string_view format_direction(CompatibilityDirection direction) {
  return direction == CompatibilityDirection::Readers ? "readers" : "stored files";
}

std::string format_compatibility(const DirectionalDiff& diff) {
  if (diff.breaking_changes.empty()) return diff.undecided_reasons.empty() ? "compatible" : "undecided";
  return std::format("breaking ({}{})", format_count(diff.breaking_changes.size(), "change"),
                     diff.undecided_reasons.empty() ? "" : ", the rest undecided");
}

std::string format_displayed_witness(const BreakingChange& change) {
  constexpr std::size_t max_displayed_bytes = 120;
  if (change.witness.empty()) return change.witness_excerpt;
  if (change.witness.size() <= max_displayed_bytes) return change.witness;
  return std::format("{} (--format json has all {} bytes)", change.witness_excerpt, change.witness.size());
}

/// Returns true only if it is proven that no document is valid.
bool is_unsatisfiable(const Json& document) try {
  TermTable terms;
  return Solver(terms).solve({SchemaTranslator(document, terms).translate_exact(document)}).is_unsatisfiable();
} catch (const StepLimitExceeded&) {
  return false;
}

std::vector<Finding> find_warnings(const SchemaFile& old_file, const SchemaFile& new_file) {
  std::vector<Finding> findings = find_ineffective_edits(old_file.schema, new_file.schema);
  if (is_unsatisfiable(*new_file.schema.document)) {
    findings.emplace_back(rule::schema_unsatisfiable, "",
                          "the new schema accepts no document, so it is trivially compatible for readers; check it "
                          "for keywords that contradict each other");
  }
  return findings;
}

DirectionalDiff diff_direction(const SchemaFile& old_file, const SchemaFile& new_file, CompatibilityDirection direction,
                               const CompatibleAdditions& additions) {
  constexpr std::size_t max_witness_bytes = 64'000'000;
  DirectionalDiff diff =
      find_breaking_changes(old_file.schema, new_file.schema, direction, additions, max_witness_bytes);
  if (diff.breaking_changes.empty() && diff.undecided_reasons.empty()) {
    if (auto reason = find_draft_dependent_change(old_file, new_file, direction))
      diff.undecided_reasons.push_back(std::move(*reason));
  }
  return diff;
}

/// Converts the differences between two schemas to findings in their source files.
class DiffReporter {
 public:
  DiffReporter(const SchemaFile& old_file, const SchemaFile& new_file, Report& report)
      : old_file_(old_file), new_file_(new_file), report_(report) {}

  void report_direction(const DirectionalDiff& diff, CompatibilityDirection direction) {
    const bool is_for_readers = direction == CompatibilityDirection::Readers;
    FindingPairs pairs;
    for (const BreakingChange& breaking_change : diff.breaking_changes) {
      Finding& finding = add_change(pairs, is_for_readers ? rule::breaks_readers : rule::breaks_stored,
                                    breaking_change.change, direction, "");
      finding.details = {{"witness", format_displayed_witness(breaking_change)}};
      finding.witness = breaking_change.witness;
    }
    for (const auto& [message, pointer] : diff.undecided_reasons) {
      Finding& finding = add_pair(pairs, rule::diff_undecided, find_schema_pointer(*old_file_.schema.document, pointer),
                                  find_schema_pointer(*new_file_.schema.document, pointer));
      finding.message = std::format("compatibility for {} could not be determined in {}: {}",
                                    format_direction(direction), format_value_path(pointer), message);
      finding.discriminator = get_name(direction);
    }
    report_pairs(std::move(pairs));
  }

  /// `diff` is for stored files, which the user did not ask about.
  void report_unrequested_direction(const DirectionalDiff& diff) {
    FindingPairs pairs;
    for (const BreakingChange& breaking_change : diff.breaking_changes) {
      if (!breaking_change.change.is_required_member) continue;
      add_change(pairs, rule::required_added, breaking_change.change, CompatibilityDirection::Stored,
                 ", which is an error only with --direction stored or both");
    }
    if (const std::size_t count = diff.breaking_changes.size() - pairs.new_findings.size(); count > 0) {
      report_.remarks.push_back(
          std::format("stored files can become invalid through {}; --direction both lists such changes",
                      format_count(count, pairs.new_findings.empty() ? "change" : "other change")));
    }
    report_pairs(std::move(pairs));
  }

  void report_findings(std::vector<Finding> findings) {
    new_file_.set_finding_locations(findings);
    append_sorted(std::move(findings));
  }

  void report_additions(const CompatibleAdditions& additions) {
    constexpr std::size_t max_listed_fields = 20;
    std::vector<Finding> findings;
    std::vector<std::string> paths;
    for (const CompatibleAdditions::AddedField& field : additions.fields) {
      if (field.is_required) continue;
      findings.emplace_back(rule::field_added, new_file_.schema.get_source_pointer(field.entry.pointer),
                            field.path + " is a new optional field");
      paths.push_back(field.path);
    }
    if (!paths.empty())
      report_.remarks.push_back("new optional fields: " + format_truncated_list(paths, max_listed_fields));
    for (const CompatibleAdditions::VersionBump& bump : additions.version_bumps) {
      report_.remarks.push_back("SchemaVersion increases to " + bump.version);
      findings.emplace_back(rule::version_bumped, new_file_.schema.get_source_pointer(bump.new_entry.pointer),
                            report_.remarks.back());
    }
    report_findings(std::move(findings));
  }

 private:
  /// The findings to report, and for each the corresponding location in the old file.
  struct FindingPairs {
    std::vector<Finding> old_findings, new_findings;
  };

  Finding& add_pair(FindingPairs& pairs, const Rule& rule, const std::string& old_pointer,
                    const std::string& new_pointer) const {
    pairs.old_findings.emplace_back(rule, old_file_.schema.get_source_pointer(old_pointer), "");
    return pairs.new_findings.emplace_back(rule, new_file_.schema.get_source_pointer(new_pointer), "");
  }

  Finding& add_change(FindingPairs& pairs, const Rule& rule, const SchemaChange& change,
                      CompatibilityDirection direction, std::string_view message_suffix) const {
    const bool is_for_readers = direction == CompatibilityDirection::Readers;
    Finding& finding = add_pair(pairs, rule, is_for_readers ? change.target_pointer : change.source_pointer,
                                is_for_readers ? change.source_pointer : change.target_pointer);
    finding.message =
        std::format("{}; {}{} (old schema: #{})", change.message,
                    is_for_readers ? "readers of the old schema can break" : "stored files can become invalid",
                    message_suffix, pairs.old_findings.back().pointer);
    finding.discriminator = change.discriminator;
    return finding;
  }

  void report_pairs(FindingPairs pairs) {
    old_file_.set_finding_locations(pairs.old_findings);
    new_file_.set_finding_locations(pairs.new_findings);
    for (auto&& [old_finding, finding] : std::views::zip(pairs.old_findings, pairs.new_findings)) {
      finding.details.insert(finding.details.begin(),
                             {{"old", format_location(old_finding)}, {"new", format_location(finding)}});
    }
    append_sorted(std::move(pairs.new_findings));
  }

  void append_sorted(std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, std::less{}, &Finding::position);
    report_.append({.findings = std::move(findings)});
  }

  const SchemaFile& old_file_;
  const SchemaFile& new_file_;
  Report& report_;
};

}  // namespace
}  // namespace conform::schema_diff

namespace conform {

Report diff_schemas(const SchemaFile& old_file, const SchemaFile& new_file, CompatibilityDirection direction,
                    const std::vector<std::string>& corpus) {
  Report report{
      .command = "schema-diff",
      .inputs = {{.file = new_file.get_file_name(), .form = "schema", .rule_groups = {"input", "evolution"}}}};
  const schema_diff::CompatibleAdditions additions =
      schema_diff::find_compatible_additions(*old_file.schema.document, *new_file.schema.document);
  schema_diff::DiffReporter reporter(old_file, new_file, report);
  constexpr std::array directions{CompatibilityDirection::Readers, CompatibilityDirection::Stored};
  const auto is_requested = [&](CompatibilityDirection candidate) {
    return direction == candidate || direction == CompatibilityDirection::Both;
  };
  std::array<schema_diff::DirectionalDiff, directions.size()> diffs;
  std::vector<Finding> warnings;
  // The two directions and the warnings are independent.
  parallel_for(directions.size() + 1, [&](std::size_t i) {
    if (i == directions.size()) {
      warnings = schema_diff::find_warnings(old_file, new_file);
    } else if (is_requested(directions[i])) {
      diffs[i] = schema_diff::diff_direction(old_file, new_file, directions[i], additions);
    } else if (directions[i] == CompatibilityDirection::Stored) {
      diffs[i] = schema_diff::find_breaking_changes(old_file.schema, new_file.schema, directions[i], additions, 0);
    }
  });
  std::vector<std::string> summaries;
  for (auto&& [current_direction, diff] : std::views::zip(directions, diffs)) {
    if (is_requested(current_direction)) {
      summaries.push_back(std::format("{} for {}", schema_diff::format_compatibility(diff),
                                      schema_diff::format_direction(current_direction)));
      reporter.report_direction(diff, current_direction);
    } else if (current_direction == CompatibilityDirection::Stored) {
      reporter.report_unrequested_direction(diff);
    }
  }
  reporter.report_findings(std::move(warnings));
  reporter.report_additions(additions);
  report.headline = std::format("the change from {} to {} is {}", old_file.get_file_name(), new_file.get_file_name(),
                                format_list(summaries));
  if (!corpus.empty())
    schema_diff::validate_corpus(corpus, old_file.schema, new_file.schema, !additions.version_bumps.empty(), report);
  return report;
}

}  // namespace conform
