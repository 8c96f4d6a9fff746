#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "validators/findings/test_id.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Returns the member name and message of the first inconsistency between Id, ParentId and InstanceId.
std::optional<std::pair<std::string_view, std::string>> find_id_error(const Row& row) {
  if (!row.is_instance()) {
    if (row.parent_id.is_null_or_empty() || equals_ignore_case(*row.id, *row.parent_id)) return std::nullopt;
    return {{"ParentId", std::format("has ParentId {} and no InstanceId, so it represents a whole test family and its "
                                     "Id must equal its ParentId",
                                     quote_or_redact("/Tests/*/ParentId", *row.parent_id))}};
  }
  if (*row.instance_id != *row.id) {
    return {{"InstanceId", "has an InstanceId that differs from its Id: " +
                               format_mismatch("/Tests/*/InstanceId", *row.instance_id, *row.id)}};
  }
  if (row.parent_id.is_null_or_empty()) return {{"ParentId", "has an InstanceId but no ParentId"}};
  const std::optional<std::string_view> suffix = strip_prefix_ignore_case(*row.id, *row.parent_id);
  if (!suffix || (row.is_native() && !suffix->starts_with('.'))) {
    return {{"ParentId", std::format("has an Id that is not its ParentId {} followed by an instance suffix",
                                     quote_or_redact("/Tests/*/ParentId", *row.parent_id))}};
  }
  if (row.is_native() && !is_instance_suffix(suffix->substr(1))) {
    return {{"InstanceId",
             "has an InstanceId with an invalid suffix, which Maester would reject with ReasonCode InvalidInstanceId"}};
  }
  return std::nullopt;
}

void check_native_outcome(Row& row, const FindingReporter& reporter) {
  if (!row.result.is_set() || !row.reason.is_known()) return;
  const Stage stage = row.reason.is_set() ? get_reason_info(*row.reason).stage : Stage::Test;
  // The instance source can skip the family. It runs like a test, so it can also encounter another Maester module.
  const bool is_from_instance_source =
      row.reason.equals(ReasonCode::TestSkipped) || row.reason.equals(ReasonCode::ForeignModuleLoaded);
  if (stage == Stage::Family && !row.is_unexpanded_family()) {
    reporter.report(rule::family_row, "ReasonCode",
                    "is {}, which is valid only for a row that represents a whole test family (ParentId equal to Id, "
                    "no InstanceId)",
                    format_outcome(row));
  } else if (stage == Stage::Test && row.is_unexpanded_family() && !is_from_instance_source) {
    reporter.report(
        rule::family_row, "ParentId",
        "is {}, but represents a whole test family (ParentId equal to Id, no InstanceId); only instances run",
        format_outcome(row));
  } else {
    return;
  }
  row.parent_id.mark_invalid();
  row.reason.mark_invalid();
}

}  // namespace

void check_family_members(Row& row, const FindingReporter& reporter) {
  if (!row.id.is_set() || !row.parent_id.is_known() || !row.instance_id.is_known()) return;
  if (row.is_pester() && row.may_be_retitled) return;
  if (const auto error = find_id_error(row)) {
    reporter.report(rule::family_row, error->first, "{}", error->second);
    row.parent_id.mark_invalid();
    row.instance_id.mark_invalid();
    return;
  }
  if (row.fields.is_set() && !row.is_instance()) {
    reporter.report(rule::family_row, "Fields", "is not an instance of a test family, so Fields must be null");
  }
  if (row.is_native()) check_native_outcome(row, reporter);
}

}  // namespace conform
