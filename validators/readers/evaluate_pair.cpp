#include "validators/readers/evaluate_pair.hpp"

#include <algorithm>
#include <deque>
#include <expected>
#include <format>
#include <functional>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>

#include "generated/input_rules.hpp"
#include "generated/readers_rules.hpp"
#include "validators/check/validate_file.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/input/paths.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/evaluate_query.hpp"
#include "validators/readers/html_input.hpp"
#include "validators/readers/legacy_contract.hpp"
#include "validators/readers/predict_upgrade.hpp"
#include "validators/readers/tenant_status.hpp"
#include "validators/readers/xml_cases.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

/// Returns `operation()`, or the finding on `path` for the exception that it throws.
template <class Operation>
std::expected<std::invoke_result_t<Operation>, Finding> attribute_errors_to(const std::string& path,
                                                                            Operation operation) {
  try {
    return operation();
  } catch (...) {
    return std::unexpected(convert_current_exception().to_finding(path));
  }
}

std::unexpected<Finding> make_error(const Rule& rule, const std::string& path, const std::string& message) {
  return std::unexpected(InputError(rule, message).to_finding(path));
}

bool has_run(const RunFile& file, VersionRange versions) {
  return std::ranges::any_of(file.runs, [&](const Run& run) { return versions.contains(run.detected.version); });
}

bool has_versioned_run(const RunFile& file) { return has_run(file, since(SchemaVersion::V2_1)); }

std::expected<void, Finding> require_version_order(const RunFile& after, const RunFile* before) {
  if (has_versioned_run(after) || (before != nullptr && !has_versioned_run(*before))) return {};
  return make_error(rule::wrong_run, after.get_name(),
                    before == nullptr
                        ? "SchemaVersion is missing, so this is a 2.x result; pass --legacy-tables for a forecast, or "
                          "pass a Maester 3 result as NEW and this one with --before"
                        : "the two files are swapped: only the --before result has a SchemaVersion; pass the Maester 3 "
                          "result as NEW, and the 2.x result with --before");
}

void report_same_version(const RunFile& after, const RunFile& before, Findings& out) {
  if (has_versioned_run(after) && has_run(before, only(SchemaVersion::Legacy))) return;
  const auto is_after_2_1 = [](const Run& run) {
    return run.detected.version > SchemaVersion::V2_1 || run.detected.is_newer_than_known;
  };
  std::string versions = has_versioned_run(after) ? "schema 2.1" : "Maester 2.x or earlier";
  if (std::ranges::any_of(after.runs, is_after_2_1) || std::ranges::any_of(before.runs, is_after_2_1))
    versions += " or later";
  out.add(rule::same_generation, "",
          std::format(
              "both results are in the same format ({}), so the comparison does not test the upgrade to Maester 3.0",
              versions));
}

void require_test_cases(RunFile& file, Profiles profiles) {
  if (!file.xml->cases.empty()) return;
  for (const Profile* profile : profiles) {
    if (profile->has_limit(ParserLimit::NoTestCases))
      file.read_errors.emplace_back(rule::reader_breaks, "", "the XML file has no test case, which fails the build")
          .discriminator = profile->name;
  }
}

/// Reads the XML file at `path` into each of `files`, which are copies of one result. Returns the errors in the XML
/// file itself.
std::expected<Findings, Finding> read_and_attach_xml(const std::vector<RunFile*>& files, const std::string& path,
                                                     const Columns& columns, Profiles profiles) {
  return attribute_errors_to(path, [&] {
    if (files[0]->has_tenants())
      throw InputError(
          rule::wrong_run,
          "an XML file describes one run, but the result is a multi-tenant file; omit --xml and --before-xml");
    const Source source = Source::from_file(path);
    if (source.detect_syntax() == FileSyntax::Json)
      throw InputError(rule::wrong_run,
                       "the file is JSON; --xml and --before-xml expect the run's NUnit or JUnit XML file");
    reject_unsupported_syntax(source);
    Findings findings;
    const XmlFile xml = validate_xml(source, findings);
    source.require_unchanged();
    for (RunFile* file : files) {
      file->xml = xml;
      attach_xml_cases(*file, columns);
      require_test_cases(*file, profiles);
    }
    std::erase_if(findings.get_items(), [](const Finding& finding) { return finding.severity != Severity::Error; });
    return findings;
  });
}

std::string format_result_form(const Run& run) {
  if (run.detected.version == SchemaVersion::Legacy) return "2.x result";
  return std::format("schema {} result", get_display_name(run.detected, run.loaded.result.schema_version));
}

std::vector<ValidatedInput> describe_inputs(const RunFile& file) {
  std::vector<ValidatedInput> inputs;
  for (const Run& run : file.runs) {
    const Result& result = run.loaded.result;
    inputs.push_back({.file = file.get_name(),
                      .pointer = run.loaded.pointer,
                      .form = format_result_form(run),
                      .row_count = result.rows.size(),
                      .outcomes = result.count_outcomes(),
                      .is_dry_run = result.selection.dry_run.equals(true),
                      .rule_groups = {"promise", "readers"},
                      .producer_version = show_or_redact("/CurrentVersion", *result.current_version),
                      .schema_version = show_or_redact("/SchemaVersion", *result.schema_version)});
  }
  return inputs;
}

std::vector<std::string> collect_ids(const std::vector<const ProjectedRow*>& tests) {
  return tests | std::views::transform([](const ProjectedRow* test) { return redact_test_id(test->id); }) |
         std::ranges::to<std::vector>();
}

IdChanges collect_id_changes(const Comparison& comparison) {
  IdChanges changes{comparison.shared_id_count, collect_ids(comparison.lost_tests),
                    collect_ids(comparison.added_tests)};
  if (comparison.legacy_tables == nullptr) return changes;
  CaseInsensitiveSet listed_ids;
  for (const TestPair& pair : comparison.test_pairs) {
    if (pair.is_renamed() && listed_ids.insert(pair.before->id).second)
      changes.renamed.push_back({redact_test_id(pair.before->id), redact_test_id(pair.after->id)});
  }
  return changes;
}

void report_paired_tenants(const Comparison& comparison, Findings& out) {
  for (const RunPair& run_pair : comparison.run_pairs) {
    const std::string& pointer = run_pair.after->loaded.pointer;
    if (run_pair.before == nullptr) {
      out.add(rule::tenant_unpaired, pointer + "/TenantId",
              "the --before file has no tenant with this TenantId, so this tenant's tests were not compared");
    } else if (!equals_ignore_case(*run_pair.before->loaded.result.tenant_id,
                                   *run_pair.after->loaded.result.tenant_id)) {
      out.add(rule::tenant_unpaired, pointer + "/TenantId",
              "TenantId differs from the --before result, so some differences may not be caused by the upgrade");
    }
  }
}

void report_missing_tenants(const Comparison& comparison, Findings& out) {
  for (const Run* run : comparison.lost_runs) {
    const std::string& pointer = run->loaded.pointer;
    Finding& finding = out.add(
        rule::tenant_unpaired, "",
        std::format("the tenant{} of the --before file is missing from this file, so its tests were not compared",
                    pointer.empty() ? "" : " at " + pointer));
    finding.discriminator = "earlier" + pointer;
    finding.severity = Severity::Error;
  }
}

std::expected<void, Finding> require_comparable_tests(const Comparison& comparison) {
  const std::string& name = comparison.after.get_name();
  if (comparison.before == nullptr) {
    if (comparison.find_tests([](const ProjectedRow&) { return true; }).empty())
      return make_error(rule::nothing_to_compare, name,
                        "Tests is empty, so no reader can be checked; use a result with at least one test");
  } else if (std::ranges::none_of(comparison.run_pairs,
                                  [](const RunPair& run_pair) { return run_pair.before != nullptr; })) {
    return make_error(rule::nothing_to_compare, name,
                      "this file and the --before file have no TenantId in common; use results of the same tenant");
  } else if (comparison.shared_id_count == 0) {
    if (comparison.is_forecast)
      return make_error(rule::nothing_to_compare, name,
                        "this result has no test that Maester 3 keeps, so no reader can be checked");
    return make_error(rule::nothing_to_compare, name,
                      "this result and the --before result have no test ID in common; use runs of the same tests");
  }
  return {};
}

TenantStatus to_tenant_status(const Finding& command_finding) {
  if (command_finding.rule->kind == RuleKind::CannotValidate) return TenantStatus::Unchecked;
  if (command_finding.severity != Severity::Error) return TenantStatus::Fine;
  return command_finding.rule == &rule::command_breaks ? TenantStatus::Breaks : TenantStatus::Drifts;
}

class PairEvaluator {
 public:
  PairEvaluator(const ResultPair& pair, const ReadersOptions& options, const LegacyTables* legacy_tables)
      : pair_(pair), options_(options), legacy_tables_(legacy_tables) {}

  /// Returns the finding that prevents any reader from being evaluated, if there is one.
  std::expected<PartialReport, Finding> evaluate() && {
    return select_profiles()
        .and_then([&] { return read_results(); })
        .and_then([&] { return read_xml_files(); })
        .and_then([&] { return compare_results(); })
        .transform([&] { return std::move(output_); });
  }

 private:
  /// Selects the profiles that can be evaluated with the files of the pair, and lists the omitted checks.
  std::expected<void, Finding> select_profiles() {
    std::vector<std::string> skipped_names;
    for (const Profile& profile : options_.profiles) {
      if (!profile.reads_xml() || pair_.after.xml_path) {
        profiles_.push_back(is_added_tenant() ? &make_parse_only_profile(profile) : &profile);
      } else if (options_.profile_selection == ProfileSelection::AllBuiltIn) {
        skipped_names.push_back(profile.name);
      } else {
        return make_error(rule::wrong_run, get_input_name(pair_.after.path),
                          std::format("the reader {} requires the run's XML file, but none has the name of this result",
                                      profile.name));
      }
    }
    std::vector<std::string>& skipped_checks = output_.report.skipped_checks;
    if (!skipped_names.empty()) skipped_checks.push_back(format_list(skipped_names) + " (needs --xml)");
    if (pair_.before && pair_.after.xml_path && !pair_.before->xml_path)
      skipped_checks.emplace_back("comparison of XML test cases (needs --before-xml)");
    add_query_columns(columns_, profiles_);
    return {};
  }

  bool is_added_tenant() const { return options_.before_path && !pair_.before; }

  /// A tenant without a 2.x result has no output or history that could drift.
  const Profile& make_parse_only_profile(const Profile& profile) {
    Profile& copy = parse_only_profiles_.emplace_back(profile);
    copy.queries.clear();
    copy.gates.clear();
    return copy;
  }

  std::expected<void, Finding> read_results() {
    const auto open_source = [&](const std::string& path) {
      return options_.evaluate_command ? Source::from_file_copy(path) : Source::from_file(path);
    };
    std::vector<const Profile*> checked_profiles = profiles_;
    checked_profiles.push_back(&get_legacy_contract_profile());
    const Source source = open_source(pair_.after.path);
    after_ = read_run_file(source, columns_, checked_profiles, pair_.after.tenant_indexes);
    // A reader's errors on the earlier file matter only if it also has errors on the new file.
    checked_profiles = profiles_;
    std::erase_if(checked_profiles, [&](const Profile* profile) {
      return std::ranges::none_of(after_->read_errors,
                                  [&](const Finding& error) { return error.discriminator.get() == profile->name; });
    });
    is_forecast_ = legacy_tables_ != nullptr && !options_.before_path && !has_versioned_run(*after_);
    if (is_forecast_) {
      if (options_.evaluate_command)
        return make_error(rule::wrong_run, after_->get_name(),
                          "a forecast cannot run a reader command; pass a Maester 3 result as NEW, and this 2.x result "
                          "with --before");
      // An older 2.x result can lack a member that Maester 3 always writes.
      std::erase_if(after_->read_errors, [](const Finding& error) { return error.rule == &rule::schema_required; });
      before_ = read_run_file(source, columns_, checked_profiles, pair_.after.tenant_indexes);
      return {};
    }
    if (pair_.before) {
      auto before = attribute_errors_to(pair_.before->path, [&] {
        return read_run_file(open_source(pair_.before->path), columns_, checked_profiles, pair_.before->tenant_indexes);
      });
      if (!before) return std::unexpected(before.error());
      before_ = std::move(*before);
    }
    return is_added_tenant() ? std::expected<void, Finding>() : require_version_order(*after_, before_.get());
  }

  std::expected<void, Finding> read_xml_files() {
    if (!pair_.after.xml_path) return {};
    std::vector files{after_.get()};
    if (is_forecast_) files.push_back(before_.get());
    std::expected<Findings, Finding> errors;
    std::expected<Findings, Finding> before_errors;
    const auto read_before_xml = [&] {
      if (pair_.before && pair_.before->xml_path)
        before_errors = read_and_attach_xml({before_.get()}, *pair_.before->xml_path, columns_, profiles_);
    };
    parallel_invoke(
        {[&] { errors = read_and_attach_xml(files, *pair_.after.xml_path, columns_, profiles_); }, read_before_xml});
    if (!errors) return std::unexpected(errors.error());
    xml_errors_ = std::move(*errors);
    return before_errors.transform([](const Findings&) {});
  }

  std::expected<void, Finding> compare_results() {
    if (is_forecast_) predict_upgrade(*after_, columns_, *legacy_tables_);
    Comparison comparison = compare_files(columns_, *after_, before_.get(), legacy_tables_);
    comparison.is_forecast = is_forecast_;
    if (auto status = require_comparable_tests(comparison); !status) return status;
    Report& report = output_.report;
    if (!before_ && !options_.before_path)
      report.skipped_checks.insert(report.skipped_checks.begin(), "comparison with 2.x values (needs --before)");
    if (const auto checks = describe_checks_needing_json(comparison)) report.skipped_checks.push_back(*checks);
    report.reader_summary->is_forecast = is_forecast_;
    if (before_) report.reader_summary->id_changes = collect_id_changes(comparison);

    ValidatedFile file{.name = after_->get_name(), .inputs = describe_inputs(*after_), .document = after_->document};
    file.findings.get_items() = evaluate_readers(comparison, profiles_, options_.profile_selection, output_);
    report_pairing(comparison, file.findings);
    std::vector<Finding> other_file_findings = run_reader_command(comparison, file.findings);
    append_to_report(std::move(file), report);
    if (after_->xml)
      append_to_report({.name = *pair_.after.xml_path, .findings = std::move(xml_errors_), .xml = after_->xml}, report);
    report.append({.findings = std::move(other_file_findings)});
    return {};
  }

  void report_pairing(const Comparison& comparison, Findings& out) {
    if (pair_.before) {
      Findings findings;
      report_same_version(*after_, *before_, findings);
      report_paired_tenants(comparison, findings);
      for (const Finding& finding : findings.get_items())
        record_tenant_finding(comparison, output_.report.reader_summary->tenants, finding, TenantStatus::Fine);
      out.append(std::move(findings));
      report_missing_tenants(comparison, out);
    } else if (is_added_tenant()) {
      for (EvaluatedTenant& tenant : output_.report.reader_summary->tenants) {
        out.add(rule::tenant_unpaired, tenant.pointer + "/TenantId",
                "--before has no result with this TenantId, so this tenant's tests were not compared");
        tenant.status = TenantStatus::Added;
        tenant.rule_ids.push_back(rule::tenant_unpaired.id);
      }
    }
  }

  /// Adds the findings on the new result to `out`, and returns those on other files.
  std::vector<Finding> run_reader_command(const Comparison& comparison, Findings& out) {
    if (!options_.evaluate_command) return {};
    CommandEvaluation evaluation = options_.evaluate_command(comparison);
    ReaderSummary& summary = *output_.report.reader_summary;
    std::vector<Finding> other_file_findings;
    for (Finding& finding : evaluation.findings) {
      if (finding.file.empty()) record_tenant_finding(comparison, summary.tenants, finding, to_tenant_status(finding));
      (finding.file.empty() ? out.get_items() : other_file_findings).push_back(std::move(finding));
    }
    if (evaluation.reader) summary.readers.push_back(std::move(*evaluation.reader));
    output_.report.remarks.append_range(evaluation.remarks);
    return other_file_findings;
  }

  const ResultPair& pair_;
  const ReadersOptions& options_;
  const LegacyTables* legacy_tables_;
  std::vector<const Profile*> profiles_;
  std::deque<Profile> parse_only_profiles_;
  Columns columns_;
  std::unique_ptr<RunFile> after_, before_;
  Findings xml_errors_;
  bool is_forecast_ = false;
  PartialReport output_;
};

}  // namespace

PartialReport evaluate_pair(const ResultPair& pair, const ReadersOptions& options, const LegacyTables* legacy_tables) {
  auto output = attribute_errors_to(pair.after.path, [&] {
                  return PairEvaluator(pair, options, legacy_tables).evaluate();
                }).and_then(std::identity());
  if (output) return std::move(*output);
  PartialReport failure;
  failure.report.reader_summary->tenants.push_back({.file = get_input_name(pair.after.path),
                                                    .before_file = pair.before ? get_input_name(pair.before->path) : "",
                                                    .status = TenantStatus::Unchecked,
                                                    .rule_ids = {output.error().rule->id}});
  failure.report.findings.push_back(std::move(output.error()));
  return failure;
}

}  // namespace conform::readers
