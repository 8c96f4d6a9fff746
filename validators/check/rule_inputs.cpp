#include "validators/check/rule_inputs.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <format>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/input_rules.hpp"
#include "generated/result_rules.hpp"
#include "validators/findings/for_each_batch.hpp"
#include "validators/input/limits.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/schema/result_schemas.hpp"
#include "validators/schema/schema_reporter.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The members that no rule reads, with `*` for an array index. An entry includes its descendants.
constexpr auto unread_members = std::to_array<std::string_view>({"/TenantLogos",
                                                                 "/LatestVersion",
                                                                 "/PowerShellInfo",
                                                                 "/LoadedModules",
                                                                 "/ConnectionSummary",
                                                                 "/AffectedObjects",
                                                                 "/Attachments",
                                                                 "/OutputFiles",
                                                                 "/SystemInfo/MachineName",
                                                                 "/SystemInfo/OSDescription",
                                                                 "/SystemInfo/ProcessorCount",
                                                                 "/SystemInfo/UserName",
                                                                 "/SystemInfo/UserDomain",
                                                                 "/MgContext/ClientId",
                                                                 "/MgContext/Scopes",
                                                                 "/MgContext/TokenCredentialType",
                                                                 "/MgContext/Account",
                                                                 "/MgContext/AppName",
                                                                 "/MgContext/ContextScope",
                                                                 "/MgContext/ManagedIdentityId",
                                                                 "/Frameworks/*/Name",
                                                                 "/Frameworks/*/Url",
                                                                 "/Packs/*/Description",
                                                                 "/Packs/*/Homepage",
                                                                 "/Selection/Superseded/*/File",
                                                                 "/Tests/*/ErrorRecord/*",
                                                                 "/Tests/*/Diagnostics/*",
                                                                 "/Tests/*/ResultDetail/TestDescription",
                                                                 "/Tests/*/ResultDetail/TestResult",
                                                                 "/Tests/*/Parameters/*/Kind",
                                                                 "/Tests/*/Package/Commit",
                                                                 "/Tests/*/Package/Runtime"});

/// Without one of these, the verdict or the counters cannot be checked.
bool is_essential_member(std::string_view member) {
  return member == "Result" || member == "Tests" || member == "Blocks" || member.ends_with("Count");
}

bool is_unread_member(std::string_view pointer) {
  std::string pattern;
  return std::ranges::any_of(split_pointer(pointer), [&](const std::string& token) {
    pattern.append("/").append(token.find_first_not_of("0123456789") == std::string::npos ? "*" : token);
    return contains(unread_members, pattern);
  });
}

/// True if `pointer` or an ancestor other than the root is in `error_paths`.
bool has_error_at(const InvalidPaths& error_paths, std::string_view pointer) {
  const InvalidPaths* node = &error_paths;
  for (const std::string& token : split_pointer(pointer)) {
    node = node->find_child(token);
    if (node == nullptr) return false;
    if (node->is_invalid) return true;
  }
  return pointer.empty() && node->is_invalid;
}

/// `finding` is the finding for `violation` of the built-in schema, validated as a newer version.
bool is_unreadable(const SchemaViolation& violation, const Finding& finding) {
  if (violation.kind == SchemaViolationKind::MissingMember) return is_essential_member(violation.member);
  if (finding.rule == &rule::schema_value)
    return violation.leaf_schema->is_enumeration() && finding.severity == Severity::Error;
  // The rules read a single string as a list of one item.
  constexpr auto string_lists = std::to_array<std::string_view>(
      {"Tag", "RelatedProduct", "Mitre", "Control", "Service", "License", "Permission", "Tactics"});
  return finding.rule != &rule::bare_list || !violation.value.is_string() || !contains(string_lists, violation.member);
}

class RuleInputChecker {
 public:
  RuleInputChecker(const Schema& draft, bool is_new_major, const InvalidPaths& error_paths, Findings& findings)
      : draft_(draft), is_new_major_(is_new_major), error_paths_(error_paths), findings_(findings) {}

  void check(const SchemaNode* schema, JsonValue value, const std::string& pointer) {
    for (const SchemaViolation& violation : walker_.find_violations(schema, value)) {
      const bool is_missing = violation.kind == SchemaViolationKind::MissingMember;
      if (!is_missing && violation.kind != SchemaViolationKind::InvalidValue) continue;
      const std::string full_pointer = pointer + violation.pointer;
      const std::string member_pointer = full_pointer + (is_missing ? to_pointer_segment(violation.member) : "");
      if (is_unread_member(member_pointer) || has_error_at(error_paths_, full_pointer)) continue;
      Findings built_in_findings;
      SchemaReporter(built_in_findings, true)
          .report_violations({violation}, pointer, pointer.empty() ? "" : get_string_member(value, "Id"));
      for (Finding& finding : built_in_findings.get_items()) {
        if (!has_error_at(error_paths_, finding.pointer)) relabel_finding(violation, finding);
      }
    }
  }

 private:
  /// The counter rules skip a row with an unknown Result, which is acceptable only if the draft adds that value.
  bool is_undeclared_result(const SchemaViolation& violation) {
    if (violation.kind != SchemaViolationKind::InvalidValue || violation.member != "Result" ||
        !violation.value.is_string())
      return false;
    const auto [entry, is_new] = declared_results_.try_emplace(std::string(as_string(violation.value)));
    if (is_new) entry->second = draft_.lists_enum_value(entry->first);
    return !entry->second;
  }

  void relabel_finding(const SchemaViolation& violation, Finding& finding) {
    if (is_unreadable(violation, finding) || is_undeclared_result(violation)) {
      // A new major version may change any member, so the result is not wrong, but it is only partly checked.
      if (is_new_major_) {
        finding.rule = &rule::not_checked;
        finding.cause = std::format("changed-by-schema {}", violation.member);
      }
      finding.severity = is_new_major_ ? Severity::Warning : Severity::Error;
      finding.message += "; --schema allows this, but the rules that need the value cannot run";
    } else {
      finding.rule = &rule::not_checked;
      finding.severity = Severity::Note;
      finding.message += "; --schema allows this, and rules that need the value may have skipped it";
      finding.cause = "allowed-by-schema";
    }
    findings_.get_items().push_back(std::move(finding));
  }

  const Schema& draft_;
  bool is_new_major_;
  const InvalidPaths& error_paths_;
  Findings& findings_;
  SchemaWalker walker_;
  std::map<std::string, bool> declared_results_;
};

}  // namespace

void check_rule_inputs(const LoadedResult& loaded, const Schema& draft, Findings& findings) {
  InvalidPaths error_paths;
  for (const Finding& finding : findings.get_items()) {
    if (finding.severity == Severity::Error) error_paths.add(finding.pointer);
  }
  const SchemaNode& schema = get_result_schema(loaded.result.version);
  const bool is_new_major = loaded.result.is_new_major;
  RuleInputChecker(draft, is_new_major, error_paths, findings).check(&schema, loaded.envelope, "");
  // A draft that only adds to the row has already reported every violation of the built-in schema.
  if (has_all_constraints(find_row_schema(draft.get_root()), find_row_schema(schema))) return;
  constexpr std::size_t batch_size = 128;
  std::atomic<std::size_t> finding_count = 0;
  for_each_batch(loaded.result.rows.size(), batch_size, findings, [&](IndexRange batch, Findings& batch_findings) {
    FragmentParser parser;
    RuleInputChecker checker(draft, is_new_major, error_paths, batch_findings);
    for (std::size_t i = batch.begin; i < batch.end; ++i)
      checker.check(find_row_schema(schema), loaded.parse_row(parser, i), std::format("/Tests/{}", i));
    // Folded in each batch, because a draft that drops a member gives one note for each row.
    std::vector<Finding>& items = batch_findings.get_items();
    const auto is_note = [](const Finding& finding) { return finding.severity == Severity::Note; };
    if (const auto first = std::ranges::find_if(items, is_note); first != items.end()) {
      const auto removed = std::ranges::remove_if(first + 1, items.end(), is_note);
      first->count += removed.size();
      items.erase(removed.begin(), removed.end());
    }
    enforce_finding_limit(finding_count += items.size());
  });
}

}  // namespace conform
