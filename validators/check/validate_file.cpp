#include "validators/check/validate_file.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <deque>
#include <format>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "generated/result_rules.hpp"
#include "validators/check/invisible_characters.hpp"
#include "validators/check/leading_findings.hpp"
#include "validators/check/preload_schema.hpp"
#include "validators/findings/fold_causes.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/model/result_traces.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/parsers/pester/read_pester_run.hpp"
#include "validators/rules/common/credentials.hpp"
#include "validators/rules/common/no_tests.hpp"
#include "validators/rules/pester/check_pester_run.hpp"
#include "validators/rules/result/document_rules.hpp"
#include "validators/rules/xml/check_cases.hpp"
#include "validators/schema/html_omissions.hpp"
#include "validators/schema/schema_reporter.hpp"
#include "validators/support/parallel.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// One result of a file, validated independently of the others.
struct ValidatedResult {
  LoadedResult loaded;
  Findings findings;
  /// std::nullopt for a tenant with an unsupported SchemaVersion.
  std::optional<ValidatedInput> input;

  void append_to(ValidatedFile& file) && {
    file.findings.append(std::move(findings), loaded.pointer);
    if (!input) return;
    file.inputs.push_back(std::move(*input));
    file.results.push_back(std::move(loaded));
  }
};

void validate_single_result(ValidatedFile& file, const ValidationOptions& options) {
  ValidatedResult result{{file.document, "", file.document->get_root()}, file.findings.make_empty_copy()};
  result.input = validate_result(result.loaded, options, result.findings);
  std::move(result).append_to(file);
}

/// Validates the multi-tenant wrapper with each tenant replaced by {}, since tenants are validated separately.
void check_tenant_wrapper(JsonValue root, Findings& findings) {
  const FileBuffer wrapper_json = FileBuffer::from_string(to_json_line([&](JsonWriter& writer) {
    writer.write_object([&] {
      for (const auto member : as_object(root)) {
        writer.write_key(member.key);
        if (member.key != "Tenants" || !member.value.is_array()) {
          write_json_value(writer, member.value);
          continue;
        }
        writer.write_array([&] {
          for (const JsonValue item : as_array(member.value)) {
            if (item.is_object()) {
              writer.write_raw("{}");
            } else {
              write_json_value(writer, item);
            }
          }
        });
      }
    });
  }));
  FragmentParser parser;
  SchemaReporter(findings, false)
      .validate(&Schema::get_built_in("multi-tenant.schema.json").get_root(), parser.parse(wrapper_json.text).value());
}

void validate_tenants(ValidatedFile& file, const ValidationOptions& options) {
  check_tenant_wrapper(file.document->get_root(), file.findings);
  const JsonValue tenant_array = *find_member(file.document->get_root(), "Tenants");
  if (!tenant_array.is_array()) return;
  std::deque<ValidatedResult> tenants;
  std::size_t index = 0;
  for (const JsonValue tenant : as_array(tenant_array)) {
    std::string pointer = std::format("/Tenants/{}", index++);
    if (tenant.is_object())
      tenants.push_back({{file.document, std::move(pointer), tenant}, file.findings.make_empty_copy()});
  }
  const auto is_large = [&](std::size_t i) {
    constexpr std::size_t max_small_tenant_rows = 2500;
    const RowArray* row_list = file.document->find_row_array(tenants[i].loaded.pointer);
    return row_list != nullptr && row_list->rows.size() > max_small_tenant_rows;
  };
  std::atomic<std::size_t> finding_count = 0;
  parallel_for_deferring_large(tenants.size(), is_large, [&](std::size_t i) {
    ValidatedResult& tenant = tenants[i];
    try {
      tenant.input = validate_result(tenant.loaded, options, tenant.findings);
    } catch (const InputError& error) {
      if (&error.get_rule() != &rule::unsupported_version) throw;
      tenant.findings.add(error.get_rule(), "/SchemaVersion", error.what());
    }
    enforce_finding_limit(finding_count += tenant.findings.get_items().size());
  });
  for (ValidatedResult& tenant : tenants) std::move(tenant).append_to(file);
  check_tenants_differ(file.results, file.findings);
  check_wrapper_latest_version(file.document->get_root(), file.results, file.findings);
  check_credentials(file.document->get_root(), file.findings);
}

void validate_pester_result(ValidatedFile& file, const ValidationOptions& options) {
  // The search for credentials visits every value of the export, so it runs beside the other rules.
  Findings credential_findings = file.findings.make_empty_copy();
  parallel_invoke({[&] {
                     file.pester.emplace(read_pester_run(*file.document, file.findings));
                     reject_partial_pester_export(*file.document);
                     check_pester_run(*file.pester, file.findings);
                     check_pester_run_has_tests(*file.pester, file.findings);
                   },
                   [&] { check_credentials(*file.document, credential_findings); }});
  file.findings.append(std::move(credential_findings));
  const PesterRun& run = *file.pester;
  ValidatedInput input{.file = file.name, .form = "Pester result", .rule_groups = {"input", "schema", "pester"}};
  for (const Outcome outcome : pester_outcomes) input.outcomes[outcome] = *run.root.counts[outcome];
  input.row_count = input.outcomes.compute_total();
  file.inputs.push_back(std::move(input));
  if (options.expected_version)
    file.findings.add(rule::expected_version, "",
                      "--expect requires a SchemaVersion, but the file is a Pester result, which has none");
}

ValidatedFile validate_xml_source(const Source& source) {
  ValidatedFile file{source.get_name()};
  const XmlFile& xml = file.xml.emplace(validate_xml(source, file.findings));
  check_cases(xml, file.findings);
  constexpr auto forms = std::to_array<std::string_view>({"NUnit 2.5 file", "JUnit file", "NUnit 3 file"});
  file.inputs.push_back({.file = file.name,
                         .form = std::string(forms[get_index(xml.dialect)]),
                         .row_count = xml.cases.size(),
                         .is_xml = true,
                         .rule_groups = {"input", "xml"}});
  return file;
}

/// Splits the arrays that the document's kind parses item by item, and no array that would then remain unparsed.
std::shared_ptr<const JsonDocument> parse_document(const Source& source, RowSplitMode split_mode) {
  auto document = std::make_shared<const JsonDocument>(source, split_mode, pester_list_keys);
  if (detect_document_kind(document->get_root()) == DocumentKind::Pester) {
    const auto is_top_level = [](const RowArray& row_array) { return row_array.result_pointer.empty(); };
    if (!document->has_duplicate_row_arrays() && std::ranges::all_of(document->get_row_arrays(), is_top_level))
      return document;
    split_mode = RowSplitMode::None;
  } else if (!document->has_other_arrays()) {
    return document;
  }
  document.reset();
  return std::make_shared<const JsonDocument>(source, split_mode);
}

ValidatedFile validate_json_document(const Source& source, RowSplitMode split_mode, const ValidationOptions& options) {
  ValidatedFile file{source.get_name(), Findings(options.policy.pedantic)};
  const auto parse = [&] { file.document = parse_document(source, split_mode); };
  constexpr std::size_t min_size_for_threads = 1 << 18;
  if (source.get_text().size() >= min_size_for_threads) {
    parallel_invoke({parse, [&] { preload_schema(source.get_text()); }});
  } else {
    parse();
  }
  // Needed if the arrays that were split off are not rows and must be parsed with the rest of the document.
  const auto reparse_without_splitting = [&] {
    if (file.document->get_row_arrays().empty()) return;
    file.document.reset();
    file.document = std::make_shared<JsonDocument>(source, RowSplitMode::None);
  };
  switch (detect_document_kind(file.document->get_root())) {
    case DocumentKind::Result:
      if (file.document->find_row_array("") == nullptr) reparse_without_splitting();
      if (is_partial_result(file.document->get_root())) {
        // An unsupported version and a syntax error in a row take precedence.
        options.detect_version_of(file.document->get_root());
        reject_partial_result(file.document->get_full_result(""));
      }
      validate_single_result(file, options);
      break;
    case DocumentKind::MultiTenant:
      validate_tenants(file, options);
      break;
    case DocumentKind::Pester:
      reject_unsupported_pester_formats(file.document->get_root());
      validate_pester_result(file, options);
      break;
    case DocumentKind::Other:
      reject_unsupported_pester_formats(file.document->get_root());
      reparse_without_splitting();
      reject_result_traces(file.document->get_root());
      throw InputError(rule::not_a_result, "the file is JSON, but not a Maester result", {1, 1});
  }
  return file;
}

ValidatedFile validate_json_source(const Source& source, RowSplitMode split_mode, const ValidationOptions& options) {
  ValidatedFile file = validate_json_document(source, split_mode, options);
  attribute_to_invisible_characters(*file.document, file.findings, [&](const std::string& json) {
    return validate_json_document(make_rewritten_source(source, json), RowSplitMode::Exact, options).findings;
  });
  fold_repeated_causes(file.findings.get_items());
  return file;
}

/// Stable sort. A Finding is large, so the permutation is applied in place and each is moved only once.
/// For 75,000 findings with 1% out of order, this takes 10 ms; std::ranges::stable_sort on the findings takes 33 ms.
void sort_by_position(std::span<Finding> findings) {
  std::vector<std::pair<Position, std::size_t>> order;
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.emplace_back(finding.position, order.size());
  std::ranges::stable_sort(order);
  for (std::size_t start = 0; start < order.size(); ++start) {
    if (order[start].second == start) continue;
    Finding first = std::move(findings[start]);
    std::size_t index = start;
    for (; order[index].second != start; index = std::exchange(order[index].second, index))
      findings[index] = std::move(findings[order[index].second]);
    findings[index] = std::move(first);
    order[index].second = index;
  }
}

/// Returns `validate()`. If that throws, returns a file with a single finding for the exception.
ValidatedFile catch_input_errors(const std::string& name, auto validate) try { return validate(); } catch (...) {
  return make_unchecked_file(convert_current_exception().to_finding(name));
}

}  // namespace

ValidatedFile make_unchecked_file(Finding finding) {
  ValidatedFile file{finding.file};
  file.findings.get_items().push_back(std::move(finding));
  return file;
}

void report_exceptions(ValidatedFile& file, const std::function<void()>& operation) try { operation(); } catch (...) {
  file.findings.get_items().push_back(convert_current_exception().to_finding(file.name));
}

ValidatedFile validate_source(const Source& source, const ValidationOptions& options) {
  ValidatedFile file = catch_input_errors(source.get_name(), [&] {
    return read_result_source(source, [&](const Source& content) {
      if (content.detect_syntax() == FileSyntax::Xml) return validate_xml_source(content);
      return run_with_split_fallback(
          [&](RowSplitMode split_mode) { return validate_json_source(content, split_mode, options); });
    });
  });
  return catch_input_errors(source.get_name(), [&] {
    source.require_unchanged();
    return std::move(file);
  });
}

ValidatedFile validate_file(const std::string& path, const ValidationOptions& options) {
  return catch_input_errors(path, [&] { return validate_source(Source::from_file(path), options); });
}

void append_to_report(ValidatedFile&& file, Report& report, std::optional<std::size_t> displayed_count) {
  // The memory of the rows is then reused for the positions and the file names.
  file.results.clear();
  std::vector<Finding>& findings = file.findings.get_items();
  for (Finding& finding : findings) finding.file = file.name;
  report_exceptions(file, [&] {
    const std::span<Finding> displayed =
        displayed_count ? select_leading_findings(findings, file.document.get(), *displayed_count) : findings;
    const auto addresses =
        displayed | std::views::transform([](Finding& finding) { return &finding; }) | std::ranges::to<std::vector>();
    if (file.document) locate_findings(*file.document, addresses);
    if (file.xml) locate_findings(*file.xml, addresses);
    sort_by_position(displayed);
  });
  report.append({.inputs = std::move(file.inputs), .findings = std::move(findings)});
}

}  // namespace conform
