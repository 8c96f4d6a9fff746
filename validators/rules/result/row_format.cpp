#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <string_view>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct RowMember {
  std::string_view key;
  FieldState* state;
};

/// Returns the attributes that are never null on a native row.
auto get_required_attributes(Row& row) {
  return std::to_array<RowMember>({{"RelatedProduct", &row.related_products},
                                   {"Mitre", &row.mitre},
                                   {"Control", &row.controls},
                                   {"Lifecycle", &row.lifecycle},
                                   {"Service", &row.services},
                                   {"License", &row.licenses},
                                   {"Permission", &row.permissions}});
}

auto get_optional_attributes(Row& row) {
  return std::to_array<RowMember>({{"Product", &row.product},
                                   {"Feature", &row.feature},
                                   {"Area", &row.area},
                                   {"ResourceType", &row.resource_type},
                                   {"UserImpact", &row.user_impact},
                                   {"ImplementationCost", &row.implementation_cost},
                                   {"ReplacedBy", &row.replaced_by},
                                   {"Benchmark", &row.benchmark}});
}

auto get_native_only_members(Row& row) {
  return std::to_array<RowMember>({{"Package", &row.package}, {"Fields", &row.fields}, {"ShimOf", &row.shim_of}});
}

/// If every required attribute indicates the other format, reports Format instead of each attribute.
void check_format_member(Row& row, const FindingReporter& reporter) {
  const auto attributes = get_required_attributes(row);
  const auto contradicts_format = [&](const RowMember& attribute) {
    return row.is_native() ? attribute.state->is_null() : attribute.state->is_set();
  };
  if (!row.format.is_set() || !std::ranges::all_of(attributes, contradicts_format)) return;
  reporter.report(
      rule::row_format, "Format", "has Format {}, but its attributes (Lifecycle, Service, License and others) are {}",
      get_name(*row.format), row.is_native() ? "all null, as on a Pester-format row" : "all set, as on a native row");
  row.format.mark_invalid();
}

void check_native_name(Row& row, const FindingReporter& reporter) {
  if (!row.id.is_set() || !row.title.is_known() || !row.name.is_set()) return;
  const std::string_view name = *row.name;
  if (name.size() == row.id.size() + 2 + row.title.size() && name.starts_with(*row.id) && name.ends_with(*row.title) &&
      name.substr(row.id.size(), 2) == ": ") {
    return;
  }
  reporter.report(rule::row_name, "Name", "has a Name that differs from \"<Id>: <Title>\": {}",
                  format_mismatch(test_name_pointer, name, std::format("{}: {}", *row.id, *row.title)));
  if (!name.starts_with(std::string(*row.id) + ": ")) row.id.mark_invalid();
  row.title.mark_invalid();
  row.name.mark_invalid();
}

bool is_absolute_path(std::string_view path) {
  return path.starts_with('/') || path.starts_with("\\\\") || path.contains(":\\") || path.contains(":/");
}

void check_native_file(Row& row, const FindingReporter& reporter) {
  if (row.has_script.equals(true))
    reporter.report(rule::native_row, "ScriptBlock", "is a native test, so ScriptBlock must be empty");
  const bool is_valid_path =
      row.package.is_set() || row.package.is_invalid() || row.is_built_in() || is_absolute_path(*row.script_file);
  if (row.script_file.is_known() && !is_valid_path) {
    reporter.report(rule::native_row, "ScriptBlockFile",
                    "has an invalid ScriptBlockFile; expected tests/... for a built-in test, or an absolute path");
    row.script_file.mark_invalid();
  }
}

void check_native(Row& row, const FindingReporter& reporter) {
  const auto require_non_null = [&](const RowMember& member) {
    if (!member.state->is_null()) return;
    reporter.report(rule::native_row, member.key, "is a native test, so {} must not be null", member.key);
    member.state->mark_invalid();
  };
  for (const RowMember& attribute : get_required_attributes(row)) require_non_null(attribute);
  for (const RowMember& member : std::to_array<RowMember>({{"Id", &row.id},
                                                           {"Block", &row.block},
                                                           {"Source", &row.source},
                                                           {"Suite", &row.suite},
                                                           {"Parameters", &row.parameters}})) {
    require_non_null(member);
  }
  for (const RowMember& member : get_native_only_members(row)) {
    if (!member.state->is_absent()) continue;
    reporter.report(rule::native_row, "", "lacks {}, which is required for a native test", member.key);
    member.state->mark_invalid();
  }
  if (!row.may_be_rejected()) require_non_null({"Title", &row.title});
  if (row.title.is_null())
    reporter.report_deviation(rule::departure_null_text, "Title",
                              "has a null Title; Maester 2.x always wrote a string");
  if (row.has_help_url.is_null()) {
    reporter.report_deviation(rule::departure_null_text, "HelpUrl",
                              "has a null HelpUrl; Maester 2.x always wrote a string");
  }
  if (row.duration.is_set() && row.duration->fraction_digits != 3) {
    reporter.report(rule::native_row, "Duration",
                    "is a native test, so its Duration must have the format hh:mm:ss.fff");
  }
  check_native_name(row, reporter);
  check_native_file(row, reporter);
}

void check_pester(Row& row, const FindingReporter& reporter) {
  const auto require_null = [&](const RowMember& member) {
    if (!member.state->is_set()) return;
    reporter.report(rule::pester_row, member.key, "is a Pester-format test, so {} must be null", member.key);
    member.state->mark_invalid();
  };
  for (const RowMember& attribute : get_required_attributes(row)) require_null(attribute);
  for (const RowMember& attribute : get_optional_attributes(row)) require_null(attribute);
  for (const RowMember& member : get_native_only_members(row)) {
    require_null(member);
    if (member.state->is_absent()) {
      reporter.report_deviation(rule::departure_pester_members, "",
                                "lacks {}; the specification says that it is null for a Pester-format test",
                                member.key);
    }
  }
  if (row.parameters.is_non_empty()) {
    reporter.report(rule::pester_row, "Parameters", "is a Pester-format test, so Parameters must be empty");
  } else if (row.parameters.is_null()) {
    reporter.report_deviation(rule::departure_pester_members, "Parameters",
                              "has null Parameters; the specification says that it is an empty array");
  }
  // Without Pester, names are not expanded, and an unexpanded family is identified by the constant prefix of its name.
  if (row.reason.equals(ReasonCode::PesterNotAvailable) || row.reason.is_invalid()) return;
  for (const RowMember& member :
       std::to_array<RowMember>({{"Id", &row.id}, {"Title", &row.title}, {"Block", &row.block}})) {
    if (!member.state->is_null()) continue;
    reporter.report(rule::pester_row, member.key, "was discovered by Pester, so {} must not be null", member.key);
    member.state->mark_invalid();
  }
  if (row.parent_id.is_null_or_empty() || row.is_instance()) check_split_name(row, reporter);
}

}  // namespace

void check_split_name(Row& row, const FindingReporter& reporter) {
  if (!row.name.is_set()) return;
  const NameParts parts = split_test_name(*row.name);
  const bool has_id_mismatch = row.id.is_set() && *row.id != parts.id;
  if (!has_id_mismatch && (!row.title.is_set() || *row.title == parts.title)) return;
  const std::string_view key = has_id_mismatch ? "Id" : "Title";
  // If `parts.id` is the whole Name, it is redacted as a Name, even if it has the syntax of an id.
  const std::string_view id_pointer = parts.id == *row.name ? test_name_pointer : test_id_pointer;
  reporter.report(rule::row_name, key, "has {} that differs from the one in its Name: {}",
                  has_id_mismatch ? "an Id" : "a Title",
                  has_id_mismatch ? format_mismatch(id_pointer, *row.id, parts.id)
                                  : format_mismatch("/Tests/*/Title", *row.title, parts.title));
  if (has_id_mismatch) row.id.mark_invalid();
  row.title.mark_invalid();
  row.name.mark_invalid();
}

void check_row_format(Row& row, const FindingReporter& reporter) {
  check_format_member(row, reporter);
  if (row.is_native()) check_native(row, reporter);
  if (row.is_pester()) check_pester(row, reporter);
}

}  // namespace conform
