#include "validators/check/validate_result.hpp"

#include <cstddef>
#include <format>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/check/rule_inputs.hpp"
#include "validators/check/serialization_depth.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/parsers/read_envelope.hpp"
#include "validators/parsers/read_row.hpp"
#include "validators/rules/common/credentials.hpp"
#include "validators/rules/common/merged_tenant.hpp"
#include "validators/rules/result/document_rules.hpp"
#include "validators/rules/result/identity_tokens.hpp"
#include "validators/rules/result/passes.hpp"
#include "validators/schema/html_omissions.hpp"
#include "validators/schema/integer_ranges.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/schema/schema_reporter.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Validates the envelope and returns its invalid paths. The envelope has an empty array instead of the rows, so the
/// whole result is parsed if `schema` has keywords that need all of it or all of Tests, such as `allOf` and `minItems`.
InvalidPaths check_envelope(const LoadedResult& loaded, const SchemaNode& schema, SchemaReporter& schema_reporter) {
  const auto validate_against = [&](const SchemaNode& node) {
    const InvalidPaths* paths = schema_reporter.validate(&node, loaded.envelope);
    return paths == nullptr ? InvalidPaths() : *paths;
  };
  if (can_validate_rows_separately(schema) || loaded.document->find_row_array(loaded.pointer) == nullptr)
    return validate_against(schema);

  SchemaNode envelope_schema = schema;
  if (needs_whole_result(schema)) envelope_schema.leaf_schema = nullptr;
  if (needs_whole_tests(schema)) {
    auto names = std::ranges::to<std::vector<std::string_view>>(schema.member_names.get_keys());
    if (!contains(names, "Tests")) {
      names.emplace_back("Tests");
      envelope_schema.members.emplace_back();
      envelope_schema.member_names = KeyTable(names);
    }
    envelope_schema.members[envelope_schema.member_names.find("Tests")].schema = nullptr;
  }
  InvalidPaths invalid_paths = validate_against(envelope_schema);
  const JsonValue result = loaded.document->get_full_result(loaded.pointer);
  if (needs_whole_result(schema)) schema_reporter.validate_leaf(*schema.leaf_schema, result, "");
  if (needs_whole_tests(schema))
    schema_reporter.validate_leaf(*schema.find_member_schema("Tests")->leaf_schema, *find_member(result, "Tests"),
                                  "Tests");
  return invalid_paths;
}

ValidatedInput summarize_result(const LoadedResult& loaded) {
  const Result& result = loaded.result;
  ValidatedInput input{loaded.get_file_name(), loaded.pointer, "1.x or 2.x result", result.rows.size(),
                       result.count_outcomes()};
  input.rule_groups = {"input", "schema", "run", "rows", "blocks"};
  if (result.current_version.is_set())
    input.producer_version = show_or_redact("/CurrentVersion", *result.current_version);
  if (result.schema_version.is_set()) input.schema_version = show_or_redact("/SchemaVersion", *result.schema_version);
  if (result.version == SchemaVersion::Legacy) return input;
  input.form = std::format("{}schema {} result", result.is_merged() ? "merged " : "",
                           get_display_name({result.version, result.is_newer_than_known}, result.schema_version));
  input.is_merged = result.is_merged();
  input.is_dry_run = result.selection.dry_run.equals(true);
  input.rule_groups.insert(input.rule_groups.end(), {"reasons", "catalogues", "configuration"});
  if (result.version >= SchemaVersion::V2_2) input.rule_groups.emplace_back("steps");
  return input;
}

}  // namespace

ValidatedInput validate_result(LoadedResult& loaded, const ValidationOptions& options, Findings& findings) {
  Result& result = loaded.result;
  const DetectedVersion detected = options.detect_version_of(loaded.envelope);
  result.version = detected.version;
  result.is_newer_than_known = detected.is_newer_than_known;
  result.is_new_major = detected.is_new_major;
  const bool is_newer_version = result.is_newer_than_known && options.schema == nullptr;
  const SchemaNode& schema = options.schema != nullptr ? options.schema->get_root() : get_result_schema(result.version);
  const SchemaNode* row_schema = find_row_schema(schema);

  const Serialization serialization = detect_serialization(loaded.document->get_source());
  const SchemaNode& built_in_schema = get_result_schema(result.version);
  const DepthProbe depth_probe(loaded);
  const auto make_schema_reporter = [&](Findings& target) {
    SchemaReporter reporter(target, is_newer_version, serialization);
    reporter.set_level_predicate([&](std::size_t level) { return depth_probe.has_only_scalars_at(level); });
    return reporter;
  };

  Arena& envelope_arena = result.arenas.emplace_back();
  const auto validate_envelope = [&] {
    SchemaReporter schema_reporter = make_schema_reporter(findings);
    InvalidPaths invalid_paths = check_envelope(loaded, schema, schema_reporter);
    check_dates(loaded.envelope, result.version, invalid_paths, findings);
    check_integer_ranges(built_in_schema, loaded.envelope, "", invalid_paths, findings);
    read_envelope(FieldReader(loaded.envelope, &invalid_paths, envelope_arena), result);
    check_credentials(loaded.envelope, findings);
  };

  const RowChecker check_row = get_row_checker(result.version);
  const auto make_row_reader = [&](Findings& batch_findings) -> RowReader {
    return [&, schema_reporter = make_schema_reporter(batch_findings), members = make_row_members()](
               JsonValue value, std::size_t index, Row& row, Arena& arena) mutable {
      const InvalidPaths* invalid_paths = schema_reporter.validate_row(row_schema, value, index, members);
      read_row(FieldReader(value, invalid_paths, arena), members, row);
      if (row.index.equals(max_integer_magnitude) || row.index.equals(-max_integer_magnitude)) {
        InvalidPaths row_paths;
        check_integer_ranges(*find_row_schema(built_in_schema), value, std::format("/Tests/{}", index), row_paths,
                             batch_findings);
        if (row_paths.find_child("Index") != nullptr) row.index.mark_invalid();
      }
      if (row.parameters.is_non_empty()) check_flattened_parameters(value, index, batch_findings);
      const FindingReporter reporter(batch_findings, row, index);
      check_row(row, reporter);
      check_row_credentials(row, value, row.byte_range.slice(loaded.document->get_source().get_text()), reporter);
    };
  };

  const Findings empty_findings = findings.make_empty_copy();
  std::vector<Findings> row_findings;
  const auto validate_rows = [&] { row_findings = read_rows(loaded, empty_findings, make_row_reader); };
  constexpr std::size_t min_rows_for_threads = 64;
  const RowArray* row_array = loaded.document->find_row_array(loaded.pointer);
  if (row_array != nullptr && row_array->rows.size() >= min_rows_for_threads) {
    // read_rows takes over the last arena, which must not be the one that the envelope is using.
    result.arenas.emplace_back();
    parallel_invoke({validate_envelope, validate_rows});
  } else {
    validate_envelope();
    validate_rows();
  }
  envelope_arena.clear_intern_table();
  findings.append_all(std::move(row_findings));
  check_version(loaded, options.expected_version, options.schema != nullptr, findings);
  check_latest_version(loaded, findings);
  run_passes(result, findings);
  check_tenant_against_partitions(loaded, findings);
  remove_inapplicable_findings(findings, result.version);
  if (options.schema != nullptr) check_rule_inputs(loaded, *options.schema, findings);
  remove_flattening_effects(depth_probe, findings);
  if (result.version != SchemaVersion::Legacy) attribute_to_identity_tokens(loaded, findings);
  return summarize_result(loaded);
}

}  // namespace conform
