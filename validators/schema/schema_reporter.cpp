#include "validators/schema/schema_reporter.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/schema/serialization_causes.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// MaesterConfig is written by the user, and Maester reads its keys case-insensitively.
bool is_harmless(const SchemaViolation& violation) {
  return violation.kind == SchemaViolationKind::MisspelledKey && violation.pointer.starts_with("/MaesterConfig") &&
         equals_ignore_case(violation.member, violation.actual_key);
}

/// Describes a value that `leaf` rejects. If only its type can be shown, and `leaf` accepts that type, adds the reason.
std::string describe_rejected_value(const LeafSchema& leaf, std::string_view pointer, JsonValue value) {
  const JsonType type = get_json_type(value);
  if (!leaf.can_accept_type(type)) return describe_json_value(pointer, value);
  const Sensitivity sensitivity =
      type == JsonType::String ? classify_value(pointer, as_string(value)) : Sensitivity::Public;
  const bool is_withheld = !can_show(sensitivity);
  if (!is_withheld && type != JsonType::Array && type != JsonType::Object) return describe_json_value(pointer, value);
  const std::string_view hint =
      sensitivity == Sensitivity::Secret ? " (withheld, even with --reveal)" : " (--reveal shows it)";
  return std::format("{} that {}{}", format_json_type(type), leaf.describe_violation(type), is_withheld ? hint : "");
}

}  // namespace

const InvalidPaths* SchemaReporter::validate(const SchemaNode* schema, JsonValue value, std::string_view pointer) {
  return report_violations(walker_.find_violations(schema, value), pointer, {});
}

const InvalidPaths* SchemaReporter::validate_row(const SchemaNode* schema, JsonValue row, std::size_t index) {
  return report_row_violations(walker_.find_violations(schema, row), row, index);
}

const InvalidPaths* SchemaReporter::validate_row(const SchemaNode* schema, JsonValue row, std::size_t index,
                                                 MemberValues& members) {
  return report_row_violations(walker_.find_violations(schema, row, members), row, index);
}

const InvalidPaths* SchemaReporter::report_row_violations(const std::vector<SchemaViolation>& violations, JsonValue row,
                                                          std::size_t index) {
  if (violations.empty()) return nullptr;
  const std::optional<JsonValue> id = find_member(row, "Id");
  return report_violations(violations, "/Tests/" + std::to_string(index), id && id->is_string() ? as_string(*id) : "");
}

void SchemaReporter::validate_leaf(const LeafSchema& leaf, JsonValue value, std::string_view member) {
  if (leaf.accepts(value, get_json_type(value))) return;
  report_violations({SchemaViolation{SchemaViolationKind::InvalidValue,
                                     member.empty() ? "" : to_pointer_segment(member),
                                     member,
                                     {},
                                     value,
                                     &leaf}},
                    "", {});
}

std::span<const SchemaViolation> SchemaReporter::expand_nested_violations(std::span<const SchemaViolation> violations) {
  const auto may_be_nested = [](const SchemaViolation& violation) {
    return violation.kind == SchemaViolationKind::InvalidValue && violation.leaf_schema->is_compound();
  };
  if (std::ranges::none_of(violations, may_be_nested)) return violations;
  nested_violations_.clear();
  expanded_violations_.clear();
  for (const SchemaViolation& violation : violations) {
    const auto nested_violations = may_be_nested(violation)
                                       ? violation.leaf_schema->find_nested_violations(violation.value)
                                       : std::vector<LeafSchema::NestedViolation>();
    if (nested_violations.empty()) expanded_violations_.push_back(violation);
    for (const LeafSchema::NestedViolation& original : nested_violations) {
      const LeafSchema::NestedViolation& nested = nested_violations_.emplace_back(original);
      SchemaViolation& expanded_violation = expanded_violations_.emplace_back(violation);
      expanded_violation.pointer += nested.pointer;
      expanded_violation.leaf_schema = nested.leaf_schema.get();
      for (const std::string& token : split_pointer(nested.pointer)) {
        // With a duplicate key, the violation is in the last value, but `at_pointer` returns the first.
        JsonValue child;
        if (expanded_violation.value.at_pointer(to_pointer_segment(token)).get(child) != simdjson::SUCCESS) break;
        expanded_violation.value = child;
      }
      if (expanded_violation.leaf_schema != nullptr) continue;
      expanded_violation.kind = SchemaViolationKind::MissingMember;
      expanded_violation.member = nested.missing_member;
    }
  }
  return expanded_violations_;
}

const InvalidPaths* SchemaReporter::report_violations(const std::vector<SchemaViolation>& violations,
                                                      std::string_view pointer, std::string_view test_id) {
  invalid_paths_ = {};
  const bool is_id_visible = !test_id.empty() && can_show(test_id_pointer, test_id);
  const std::string row_label = is_id_visible ? truncate_text(test_id) : "";
  for (const SchemaViolation& violation : expand_nested_violations(violations)) {
    if (is_harmless(violation) || is_lost_in_serialization(serialization_, violation, pointer)) continue;
    const std::string violation_pointer = concatenate({pointer, violation.pointer});
    const std::string path = to_dotted_path(redact_pointer(is_id_visible ? violation.pointer : violation_pointer));
    const std::string subject = !is_id_visible ? (path.empty() ? std::string(root_name_) : path)
                                : path.empty() ? row_label
                                               : concatenate({path, " of ", row_label});
    const std::string actual_key_pointer = violation.actual_key.empty() ? "" : to_pointer_segment(violation.actual_key);
    std::string invalid_pointer = violation.pointer;
    if (violation.kind != SchemaViolationKind::InvalidValue) invalid_pointer += to_pointer_segment(violation.member);
    Finding* finding = nullptr;
    switch (violation.kind) {
      case SchemaViolationKind::InvalidValue:
        finding = &report_rejected(violation, violation_pointer, subject);
        break;
      case SchemaViolationKind::MissingMember:
        finding = &findings_.add(
            violation.member == "SchemaVersion" ? rule::schema_version : rule::schema_required,
            violation_pointer + actual_key_pointer,
            std::format("{} lacks the required member {}{}", subject, violation.member,
                        actual_key_pointer.empty()
                            ? ""
                            : std::format("; it has {} instead", format_key(violation_pointer, violation.actual_key))));
        break;
      case SchemaViolationKind::MisspelledKey:
        finding = &findings_.add(rule::near_miss, violation_pointer + actual_key_pointer,
                                 std::format("{} has the unknown member {}, which may be a typo for {}", subject,
                                             format_key(violation_pointer, violation.actual_key), violation.member));
        if (violation.has_member) invalid_pointer.clear();
        break;
      case SchemaViolationKind::DuplicateKey:
        finding = &findings_.add(
            rule::repeated_key, violation_pointer + to_pointer_segment(violation.member),
            std::format("{} has the duplicate key {}; some JSON parsers use the first value and others the last",
                        subject, format_key(violation_pointer, violation.member)));
        break;
    }
    finding->test_id = test_id;
    if (!invalid_pointer.empty() || violation.kind == SchemaViolationKind::InvalidValue)
      invalid_paths_.add(invalid_pointer);
  }
  return invalid_paths_.is_invalid || !invalid_paths_.children.empty() ? &invalid_paths_ : nullptr;
}

Finding* SchemaReporter::report_serialization_cause(const SchemaViolation& violation, const std::string& pointer,
                                                    const std::string& subject) {
  const JsonType type = get_json_type(violation.value);
  const LeafSchema& leaf = *violation.leaf_schema;
  const Rule& rule = leaf.can_accept_type(type) ? rule::schema_value : rule::schema_type;
  const bool is_array_expected = leaf.can_accept_type(JsonType::Array);
  if (const auto cause = is_array_expected ? explain_wrapped_array(violation.value) : std::nullopt)
    return &cause->report(rule, pointer, subject, findings_);
  if (const auto cause = violation.member == "ExecutedAt" ? explain_timestamp(pointer, violation.value) : std::nullopt)
    return &cause->report(rule, pointer, subject, findings_);
  const bool is_integer_expected = leaf.can_accept_type(JsonType::Integer) && !leaf.can_accept_type(type);
  if (const auto cause = is_integer_expected ? explain_quoted_integer(violation.value) : std::nullopt)
    return &cause->report(rule, pointer, subject, findings_);
  if (type != JsonType::String || (!is_array_expected && !leaf.can_accept_type(JsonType::Object))) return nullptr;
  const std::string_view text = as_string(violation.value);
  const auto is_flattened_list_or_level = [&] {
    return (is_array_expected && is_flattened_blank(text)) ||
           (is_level_flattened_ && is_level_flattened_(std::ranges::count(pointer, '/')));
  };
  if (!is_flattened_object(text) && (leaf.can_accept_type(type) || !is_flattened_list_or_level())) return nullptr;
  return &explain_flattened_value(is_array_expected ? "an array" : "an object")
              .report(rule::flattened, pointer, subject, findings_);
}

Finding& SchemaReporter::report_rejected(const SchemaViolation& violation, const std::string& pointer,
                                         const std::string& subject) {
  const JsonType type = get_json_type(violation.value);
  const LeafSchema& leaf = *violation.leaf_schema;
  if (Finding* finding = report_serialization_cause(violation, pointer, subject)) return *finding;
  const std::string actual = describe_rejected_value(leaf, pointer, violation.value);
  std::string message = concatenate({subject, " is ", actual, "; expected ", leaf.describe_expected(violation.value)});
  if (leaf.can_accept_type(type)) {
    const bool may_be_added = is_newer_version_ && leaf.is_enumeration() && type == JsonType::String;
    if (const auto known_value =
            may_be_added ? leaf.find_equivalent_enum_value(as_string(violation.value)) : std::nullopt) {
      return findings_.add(rule::schema_value, pointer,
                           std::format("{} is {}; expected \"{}\". A value that differs only in letter case or white "
                                       "space is not an addition of a later schema version",
                                       subject, actual, *known_value));
    }
    return findings_.add(rule::schema_value, pointer, std::move(message)).warn_unless(!may_be_added);
  }
  const bool is_array_expected = leaf.can_accept_type(JsonType::Array);
  if (is_array_expected && (type == JsonType::String || type == JsonType::Object)) {
    const bool may_be_joined = type == JsonType::String && as_string(violation.value).contains(' ');
    return findings_.add(
        rule::bare_list, pointer,
        std::format(
            "{}; wrap the value in @(...), because PowerShell unwraps a single-element array{}", message,
            may_be_joined ? ", or raise ConvertTo-Json -Depth if these are several items joined by spaces" : ""));
  }
  return findings_.add(rule::schema_type, pointer, std::move(message));
}

}  // namespace conform
