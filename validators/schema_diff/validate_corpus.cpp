#include "validators/schema_diff/validate_corpus.hpp"

#include <array>
#include <cstddef>
#include <expected>
#include <format>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generated/evolution_rules.hpp"
#include "generated/input_rules.hpp"
#include "validators/check/missing_results.hpp"
#include "validators/check/unrelated_file.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/schema/schema_reporter.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform::schema_diff {
namespace {

struct CorpusFileResult {
  Report report;
  std::size_t invalid_under_both_count = 0;
};

/// The first violation of a schema, and the number of all.
struct SchemaErrors {
  std::optional<Finding> first_error;
  std::size_t error_count = 0;

  void append(SchemaErrors other) {
    if (!first_error) first_error = std::move(other.first_error);
    error_count += other.error_count;
  }
};

class CorpusValidator {
 public:
  CorpusValidator(const NormalizedSchema& old_schema, const NormalizedSchema& new_schema, bool version_was_bumped)
      : old_schema_(old_schema), new_schema_(new_schema), version_was_bumped_(version_was_bumped) {}

  CorpusFileResult run(const InputPath& input) const try {
    if (is_unrelated_to_json_search(input)) return {{.skipped_files = {{input.path, SkipReason::OtherExtension}}}};
    const auto validate_file = [&](RowSplitMode split_mode) { return try_validate_file(input, split_mode); };
    if (std::optional<CorpusFileResult> result = run_with_split_fallback(validate_file)) return std::move(*result);
    std::expected<ValidatedFile, SkipReason> file = validate_unless_unrelated(input, {});
    if (!file) return {{.skipped_files = {{input.path, file.error()}}}};
    CorpusFileResult result;
    append_to_report(std::move(*file), result.report);
    return result;
  } catch (...) {
    return {{.findings = {convert_current_exception().to_finding(input.path)}}};
  }

 private:
  /// Returns std::nullopt for a file that a search found, unless it is a well-formed, whole result.
  std::optional<CorpusFileResult> try_validate_file(const InputPath& input, RowSplitMode split_mode) const try {
    const bool can_split_rows =
        can_validate_rows_separately(old_schema_.get_root()) && can_validate_rows_separately(new_schema_.get_root());
    const Source source = Source::from_file(input.path);
    auto document = std::make_unique<const JsonDocument>(source, can_split_rows ? split_mode : RowSplitMode::None);
    const DocumentKind kind = detect_document_kind(document->get_root());
    if (may_be_unrelated(input) &&
        (kind == DocumentKind::Other || (kind == DocumentKind::Result && is_partial_result(document->get_root())))) {
      return std::nullopt;
    }
    if (document->has_duplicate_row_arrays() ||
        document->get_row_arrays().size() != (document->find_row_array("") == nullptr ? 0U : 1U)) {
      document = std::make_unique<const JsonDocument>(source, RowSplitMode::None);
    }
    CorpusFileResult result = validate_document(*document);
    if (kind != DocumentKind::Other || result.invalid_under_both_count == 0) return result;
    return CorpusFileResult{{.skipped_files = {{input.path, SkipReason::NoResult}}}};
  } catch (const InputError&) {
    if (!may_be_unrelated(input)) throw;
    return std::nullopt;
  }

  CorpusFileResult validate_document(const JsonDocument& document) const {
    CorpusFileResult result;
    enforce_tenant_limit(get_array_items(document.get_root(), "/Tenants").size());
    compare_validity(document, document.get_root(), "", result);
    // The multi-tenant wrapper is the validated document only if one of the schemas accepts it.
    const bool has_tenants = detect_document_kind(document.get_root()) == DocumentKind::MultiTenant &&
                             find_member(document.get_root(), "Tenants")->is_array();
    if (has_tenants && result.invalid_under_both_count > 0) {
      result = {};
      for (const JsonValue tenant : get_array_items(document.get_root(), "/Tenants")) {
        compare_validity(document, tenant, std::format("/Tenants/{}", result.report.inputs.size()), result);
      }
    }
    locate_findings(document, result.report.findings);
    return result;
  }

  /// Returns the errors among `findings`, and empties it.
  SchemaErrors take_schema_errors(Findings& findings) const {
    SchemaErrors errors;
    for (Finding& finding : std::exchange(findings.get_items(), {})) {
      if (finding.rule == &rule::near_miss || finding.rule == &rule::repeated_key ||
          (version_was_bumped_ && finding.rule == &rule::schema_value && finding.pointer.ends_with("/SchemaVersion"))) {
        continue;
      }
      errors.append({std::move(finding), 1});
    }
    return errors;
  }

  /// Returns the errors against the old and the new schema of `value`, which is at `pointer`, and of its split rows.
  std::array<SchemaErrors, 2> find_schema_errors(const JsonDocument& document, JsonValue value,
                                                 const std::string& pointer) const {
    constexpr std::size_t batch_size = 256;
    const std::array schemas{&old_schema_.get_root(), &new_schema_.get_root()};
    std::array<SchemaErrors, 2> errors;
    for (std::size_t side = 0; side < schemas.size(); ++side) {
      Findings findings;
      SchemaReporter(findings, false).validate(schemas[side], value, pointer);
      errors[side] = take_schema_errors(findings);
    }
    const RowArray* row_array = document.find_row_array(pointer);
    if (row_array == nullptr) return errors;
    const std::array row_schemas{find_row_schema(*schemas[0]), find_row_schema(*schemas[1])};
    std::vector<std::array<SchemaErrors, 2>> batch_errors(row_array->rows.size() / batch_size + 1);
    parallel_for_batches(row_array->rows.size(), batch_size, [&](IndexRange batch) {
      FragmentParser parser;
      std::array<Findings, 2> findings;
      std::array reporters{SchemaReporter(findings[0], false), SchemaReporter(findings[1], false)};
      for (std::size_t i = batch.begin; i < batch.end; ++i) {
        const JsonValue row = document.parse_row(parser, row_array->rows[i]);
        const std::string row_pointer = std::format("{}/Tests/{}", pointer, i);
        for (std::size_t side = 0; side < schemas.size(); ++side)
          reporters[side].validate(row_schemas[side], row, row_pointer);
      }
      batch_errors[batch.begin / batch_size] = {take_schema_errors(findings[0]), take_schema_errors(findings[1])};
    });
    for (auto& [old_errors, new_errors] : batch_errors) {
      errors[0].append(std::move(old_errors));
      errors[1].append(std::move(new_errors));
    }
    return errors;
  }

  void compare_validity(const JsonDocument& document, JsonValue value, const std::string& pointer,
                        CorpusFileResult& result) const {
    const std::string& file = document.get_source().get_name();
    const auto [old_errors, new_errors] = find_schema_errors(document, value, pointer);
    result.report.inputs.push_back(
        {.file = file, .pointer = pointer, .form = "stored result", .rule_groups = {"replay"}});
    if (old_errors.first_error && new_errors.first_error) {
      ++result.invalid_under_both_count;
      return;
    }
    const bool passes_now = !new_errors.first_error;
    const auto& [first_error, error_count] = passes_now ? old_errors : new_errors;
    if (!first_error) return;
    const std::string message =
        std::format("{}: {}{}",
                    passes_now ? "valid against the new schema, but not against the old one"
                               : "valid against the old schema, but not against the new one",
                    first_error->message,
                    error_count == 1 ? "" : std::format(" (and {})", format_count(error_count - 1, "more error")));
    result.report.findings.emplace_back(passes_now ? rule::stored_now_passes : rule::stored_now_fails,
                                        first_error->pointer, message, file);
  }

  Schema old_schema_, new_schema_;
  bool version_was_bumped_;
};

}  // namespace

void validate_corpus(const std::vector<std::string>& paths, const NormalizedSchema& old_schema,
                     const NormalizedSchema& new_schema, bool version_was_bumped, Report& report) {
  const CorpusValidator validator(old_schema, new_schema, version_was_bumped);
  ExpandedPaths found_paths = expand_paths(paths);
  std::vector<CorpusFileResult> file_results(found_paths.files.size());
  parallel_for_deferring_large(
      file_results.size(), [&](std::size_t i) { return is_large_file(found_paths.files[i].path); },
      [&](std::size_t i) { file_results[i] = validator.run(found_paths.files[i]); });
  Report corpus_report{.findings = std::move(found_paths.errors),
                       .skipped_files = std::move(found_paths.skipped_files)};
  std::size_t invalid_under_both_count = 0;
  for (CorpusFileResult& file_result : file_results) {
    corpus_report.append(std::move(file_result.report));
    invalid_under_both_count += file_result.invalid_under_both_count;
  }
  corpus_report.findings.append_range(
      find_arguments_without_result(found_paths, get_file_contents(found_paths, corpus_report), FileContent::Result));
  std::size_t changed_count = 0;
  for (const Finding& finding : corpus_report.findings) {
    changed_count += finding.rule->group == "replay" ? 1 : 0;
    // Reports collapse notes, but the user requested these, so they are also added as remarks.
    if (finding.severity == Severity::Note) report.remarks.push_back(finding.file + " is " + finding.message);
  }
  report.headline +=
      std::format("; validated {} ({} valid against only one schema, {} against neither)",
                  format_count(corpus_report.inputs.size(), "stored result"), changed_count, invalid_under_both_count);
  report.append(std::move(corpus_report));
}

}  // namespace conform::schema_diff
