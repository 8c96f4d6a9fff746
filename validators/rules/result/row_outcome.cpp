#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "generated/input_rules.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

void mark_outcome_invalid(Row& row) {
  row.result.mark_invalid();
  row.reason.mark_invalid();
}

/// Returns true if an applicability check stopped the test before its body started.
bool was_stopped(const Row& row) {
  // An invalid parameter can also be detected inside the body, and a file or a pack can fail to load when the test is
  // due to run.
  return row.get_failed_check_number() >= 0 && !row.reason.equals(ReasonCode::InvalidConfiguration) &&
         !row.reason.equals(ReasonCode::LoadFailed) && !row.reason.equals(ReasonCode::PackLoadFailed);
}

void check_missing_reason_code(Row& row, const FindingReporter& reporter) {
  if (is_verdict(*row.result)) {
    if (!row.reason_is_empty_string) {
      reporter.report_deviation(rule::departure_null_reason_code, "ReasonCode",
                                "has a null ReasonCode; the specification says that it is an empty string");
    }
  } else if (!row.is_native() && *row.result == Outcome::NotRun && !row.reason_detail.is_non_empty()) {
    reporter.report_deviation(
        rule::departure_no_reason, "ReasonCode",
        "was selected, but Pester never ran it, and it has no ReasonCode; the specification requires one");
  } else {
    reporter.report(rule::reason_result, "ReasonCode", "is {} but has no ReasonCode", get_name(*row.result));
    mark_outcome_invalid(row);
  }
}

void check_reason_code(Row& row, const FindingReporter& reporter) {
  const ReasonInfo& reason = get_reason_info(*row.reason);
  const std::string_view code = get_name(*row.reason);
  if (reason.result != *row.result) {
    reporter.report(rule::reason_result, "ReasonCode", "has Result {}, but its ReasonCode {} requires Result {}",
                    get_name(*row.result), code, get_name(reason.result));
    mark_outcome_invalid(row);
  } else if ((row.is_pester() && !reason.pester && row.lifecycle.is_null()) ||
             (row.is_native() && reason.stage == Stage::Pester && row.lifecycle.is_set())) {
    reporter.report(rule::reason_impossible, "ReasonCode", "has ReasonCode {}, which is not valid for a {} test", code,
                    row.is_native() ? "native" : "Pester-format");
    mark_outcome_invalid(row);
  } else if (reason.deviation != nullptr) {
    reporter.report_deviation(*reason.deviation, "ReasonCode",
                              "has ReasonCode {}, which the specification does not list", code);
  }
}

void check_reason_detail(const Row& row, const FindingReporter& reporter) {
  if (row.reason.is_null()) {
    if (!row.reason_detail.is_non_empty()) return;
    reporter.report(rule::reason_detail, "ReasonDetail", "is {} and has no ReasonCode, so ReasonDetail must be empty",
                    get_name(*row.result));
  } else if (row.reason_detail.is_null_or_empty() && get_reason_info(*row.reason).stage == Stage::Test) {
    reporter.report_deviation(
        rule::departure_no_reason, "ReasonDetail",
        "has no ReasonDetail, because the test supplied no message; the specification requires one");
  } else if (row.reason_detail.is_null_or_empty() && !row.reason.equals(ReasonCode::DisabledByConfig)) {
    reporter.report(rule::reason_detail, "ReasonDetail", "is {} but has no ReasonDetail", format_outcome(row));
  } else if (row.reason.equals(ReasonCode::TestError) && (*row.reason_detail).contains('\n')) {
    reporter.report_deviation(
        rule::departure_whole_message, "ReasonDetail",
        "has a multi-line ReasonDetail; the specification says that it is only the first line of the error message");
  }
}

/// Returns a description of the expected ResultDetail.TestSkipped, or std::nullopt if `code` is valid. The exact code
/// for a service depends on the tenant context, so `check_reasons` validates it.
std::optional<std::string> find_expected_skip_code(const Row& row, std::string_view code) {
  const auto expect_unless = [](bool is_valid, std::string expected) {
    return is_valid ? std::nullopt : std::optional(expected);
  };
  const bool implies_other_reason = equals_ignore_case(code, "Error") || equals_ignore_case(code, "NotApplicable");
  if (row.reason.is_null())
    return expect_unless(code.empty() || !row.is_native() || *row.result == Outcome::Investigate,
                         "null or an empty string");
  if (const std::string_view fixed_code = get_reason_info(*row.reason).skip_code; !fixed_code.empty()) {
    return expect_unless(equals_ignore_case(code, fixed_code), std::string(fixed_code));
  }
  switch (*row.reason) {
    case ReasonCode::ServiceNotConnected:
      return expect_unless(!code.empty(), "NotConnected<Service>");
    case ReasonCode::LicenseNotFound:
      return expect_unless(starts_with_ignore_case(code, "NotLicensed") || equals_ignore_case(code, "Custom"),
                           "a code that starts with NotLicensed, or Custom");
    case ReasonCode::TestSkipped:
      return expect_unless(
          !implies_other_reason && (!code.empty() || !row.is_native() || !row.parent_id.is_null_or_empty()),
          "a skip code other than Error and NotApplicable");
    case ReasonCode::NoInstances:
    case ReasonCode::NoResult:
      return expect_unless(code.empty(), "null or an empty string");
    default:
      return expect_unless(code.empty() || !row.is_native() || !was_stopped(row) || equals_ignore_case(code, "Error"),
                           "null or an empty string");
  }
}

void check_skip_code(Row& row, const FindingReporter& reporter) {
  StringField& code = row.detail->skip_code;
  if (!code.is_known()) return;
  if (const auto expected = find_expected_skip_code(row, *code)) {
    // A test can catch its own skip exception and continue to a verdict.
    reporter
        .report(rule::skip_code, "ResultDetail/TestSkipped",
                "is {}, but its ResultDetail.TestSkipped is {}; expected {}", format_outcome(row),
                quote_field("/Tests/*/ResultDetail/TestSkipped", code), *expected)
        .warn_unless(row.reason.is_set());
    code.mark_invalid();
    row.reason.mark_invalid();
  } else if (row.is_native() && row.reason.equals(ReasonCode::TestSkipped) && row.is_unexpanded_family() &&
             code.is_null_or_empty()) {
    reporter.report_deviation(rule::departure_source_skip, "ResultDetail/TestSkipped",
                              "was skipped by its instance source, but has no ResultDetail.TestSkipped; the "
                              "specification requires a skip code");
  }
}

void check_missing_error_record(const Row& row, const FindingReporter& reporter) {
  constexpr std::string_view message = "is Error with ReasonCode TestError, but its ErrorRecord is empty";
  const auto starts_reason_detail = [&](std::string_view prefix) { return (*row.reason_detail).starts_with(prefix); };
  if (row.detail->has_skip_code("Error") ||
      std::ranges::any_of(rule::departure_no_error_record.tolerated_values, starts_reason_detail)) {
    reporter.report_deviation(rule::departure_no_error_record, "ErrorRecord",
                              "{}, because it did not throw; the specification requires one", message);
  } else {
    reporter.report(rule::run_traces, "ErrorRecord", "{}", message);
  }
}

void check_native_execution_details(Row& row, const FindingReporter& reporter) {
  if (row.detail.is_null() && row.reason.is_set() &&
      (get_reason_info(*row.reason).stage != Stage::Test || !get_reason_info(*row.reason).skip_code.empty())) {
    reporter.report(rule::result_detail, "ResultDetail",
                    "is {}, so ResultDetail must not be null; tools written for Maester 2.x read it",
                    format_outcome(row));
  } else if (row.detail.is_null()) {
    reporter.report_deviation(
        rule::departure_null_detail, "ResultDetail",
        "has a null ResultDetail, because the test recorded no details; the specification describes an object");
  }
  if (was_stopped(row) && row.result.equals(Outcome::Skipped) && row.detail.is_set() &&
      row.detail->skipped_reason.is_null_or_empty() && row.reason_detail.is_non_empty()) {
    reporter.report(rule::result_detail, "ResultDetail/SkippedReason",
                    "is {}, so ResultDetail.SkippedReason must be set; tools written for Maester 2.x read it",
                    format_outcome(row));
  }
  if (row.reason.equals(ReasonCode::TestError) && row.has_error_record.equals(false)) {
    check_missing_error_record(row, reporter);
  }
  if (!was_stopped(row) || row.is_instance()) return;
  const bool has_duration = row.duration.is_set() && row.duration->ticks > 0;
  const bool has_parameters = row.parameters.is_non_empty() && row.get_failed_check_number() <= 10;
  if (has_duration || has_parameters || row.has_diagnostics.equals(true)) {
    const std::string_view key = has_duration ? "Duration" : has_parameters ? "Parameters" : "Diagnostics";
    reporter.report(rule::run_traces, key, "is {}, so it did not run, but it has {}{}", format_outcome(row),
                    has_duration ? "a non-zero " : "", key);
  }
}

}  // namespace

void check_investigation(Row& row, const FindingReporter& reporter) {
  if (!row.result.is_set() || !row.detail.is_known()) return;
  const bool is_investigate = *row.result == Outcome::Investigate;
  if (is_investigate && (row.detail.is_null() || row.detail->investigate.equals(false))) {
    reporter.report(rule::result_detail, "Result",
                    "has Result Investigate, but ResultDetail.TestInvestigate is not true");
    mark_outcome_invalid(row);
  } else if (row.detail.is_set() && row.detail->investigate.equals(true) && !is_investigate &&
             *row.result != Outcome::Error && (*row.result != Outcome::NotRun || row.is_native())) {
    reporter.report(rule::result_detail, "ResultDetail/TestInvestigate",
                    "has ResultDetail.TestInvestigate true, but its Result is {}; expected Investigate",
                    get_name(*row.result));
    mark_outcome_invalid(row);
  }
}

void check_reason_version(Row& row, SchemaVersion version, const FindingReporter& reporter) {
  if (version == latest_version || !row.reason.is_set()) return;
  const SchemaVersion first_version = get_reason_info(*row.reason).since;
  if (first_version <= version) return;
  reporter.report(rule::schema_value, "ReasonCode",
                  "has ReasonCode {}, which requires schema {}; the result is schema {}", get_name(*row.reason),
                  get_name(first_version), get_name(version));
  row.reason.mark_invalid();
}

void check_outcome(Row& row, const FindingReporter& reporter) {
  const auto is_outcome_known = [&] { return row.result.is_set() && row.reason.is_known(); };
  if (!is_outcome_known()) return;
  if (row.reason.is_set()) {
    check_reason_code(row, reporter);
  } else {
    check_missing_reason_code(row, reporter);
  }
  if (is_outcome_known()) check_investigation(row, reporter);
  if (is_outcome_known() && row.detail.is_set()) check_skip_code(row, reporter);
  if (!is_outcome_known()) return;
  check_reason_detail(row, reporter);
  if (row.is_native() && row.lifecycle.is_set()) check_native_execution_details(row, reporter);
}

}  // namespace conform
