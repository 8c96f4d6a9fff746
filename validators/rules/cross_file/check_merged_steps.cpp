#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/merge.hpp"
#include "validators/model/step_graph.hpp"
#include "validators/model/step_status.hpp"
#include "validators/reference/merged_steps.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/check_merge.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/text/case_insensitive_map.hpp"

// The rules on one result verify what follows from its own rows. This file compares the rest, which a merge takes from
// its parts, with the reference merge.
namespace conform {
namespace {

/// Members of a step or a goal, as relative JSON Pointers, with the origin of their expected values.
struct CopiedMembers {
  std::vector<std::string_view> pointers;
  std::string_view origin;
};

class MergedStepChecker {
 public:
  MergedStepChecker(const LoadedResult& merged, LoadedParts parts, bool has_external_parts, Findings& findings)
      : merged_(merged),
        parts_(parts),
        findings_(findings),
        has_external_parts_(has_external_parts),
        first_part_steps_(*parts[0]->result.steps) {}

  void check_steps(JsonValue expected_root) {
    const std::vector<CopiedMembers> members = get_copied_step_members();
    compare_lists(expected_root, "/Steps", [&](std::size_t index, JsonValue actual, JsonValue expected) {
      const FindingReporter reporter(findings_, "/Steps", index);
      const Step& step = merged_.result.steps[index];
      const std::string label = format_named("step", "/Steps/*/Id", *step.id);
      for (const CopiedMembers& group : members) {
        if (report_first_difference(reporter, label, actual, expected, group)) return;
      }
      if (!has_condition_of_first_part(step)) {
        reporter.report(rule::merge_steps, "Status",
                        "the {} is {}, which contradicts the value of its OnlyWhen in the first part, {}", label,
                        get_name(*step.status), parts_[0]->get_file_name());
        return;
      }
      report_first_difference(reporter, label, actual, expected,
                              {{"Earlier"}, "the first part that has an Earlier for it"});
    });
  }

  void check_goals(JsonValue expected_root) {
    compare_lists(expected_root, "/Goals", [&](std::size_t index, JsonValue actual, JsonValue expected) {
      const FindingReporter reporter(findings_, "/Goals", index);
      const std::string label = format_named("goal", "/Goals/*/Id", *merged_.result.goals[index].id);
      if (report_first_difference(reporter, label, actual, expected, {{"Title", "Summary", "Step"}, "the parts"}))
        return;
      if (get_sorted_step_ids(actual) != get_sorted_step_ids(expected)) {
        reporter.report(rule::merge_steps, "Steps",
                        "the {} has other Steps than those that the parts list for it and that are in scope", label);
      }
    });
  }

 private:
  std::vector<CopiedMembers> get_copied_step_members() const {
    CopiedMembers definition{{"Title", "Summary", "Requires", "RequiresOneOf", "RecommendedFirst", "Conflicts",
                              "OnlyWhen", "Rollout", "Sources", "Measure/Key"},
                             "the parts"};
    CopiedMembers reading{
        {"Measure/ReasonCode", "Measure/Count", "Measure/Total", "Measure/ReadAt", "Measure/ObjectCount"},
        "the first part that read the measure, unless the first part disables measures"};
    // The merging producer takes Caveat from its own registry.
    if (!has_external_parts_) definition.pointers.emplace_back("Measure/Caveat");
    // A part that configures a share hides the catalog's value.
    constexpr std::string_view shares = "/MaesterConfig/Measures/MinimumShare";
    if (std::ranges::all_of(parts_, [&](const LoadedResult* part) {
          return compute_digest_at(part->envelope, shares) == compute_digest_at(parts_[0]->envelope, shares);
        }))
      definition.pointers.emplace_back("Measure/MinimumShare");
    // An HTML report can be redacted on its own.
    if (!merged_.is_embedded() && std::ranges::none_of(parts_, &LoadedResult::is_embedded))
      reading.pointers.emplace_back("Measure/Objects");
    return {definition, reading};
  }

  /// Matches the items of the merged and the expected array at `pointer` by Id, and calls `compare` for each pair.
  void compare_lists(JsonValue expected_root, std::string_view pointer, auto compare) {
    const auto get_id = [](JsonValue item) {
      return item["Id"].is_string() ? as_string(*find_member(item, "Id")) : "";
    };
    const auto quote_id = [&](JsonValue item) {
      return quote_or_redact(std::format("{}/*/Id", pointer), get_id(item));
    };
    const std::vector<JsonValue> expected_items = get_array_items(expected_root, pointer);
    CaseInsensitiveMap<JsonValue> unmatched;
    for (const JsonValue item : expected_items) unmatched.emplace(get_id(item), item);
    const bool is_catalog_complete =
        std::ranges::all_of(parts_, [](const LoadedResult* part) { return shows_its_steps(part->result); });
    for (const auto& [index, item] : std::views::enumerate(get_array_items(merged_.envelope, pointer))) {
      if (const auto expected = unmatched.find(get_id(item)); expected != unmatched.end()) {
        compare(index, item, expected->second);
        unmatched.erase(expected);
      } else if (is_catalog_complete) {
        FindingReporter(findings_, pointer, index)
            .report(rule::merge_steps, "Id", "{} has the entry {}, which no part lists for the merged rows",
                    pointer.substr(1), quote_id(item));
      }
    }
    for (const JsonValue item : expected_items) {
      if (!unmatched.contains(get_id(item))) continue;
      findings_.add(rule::merge_steps, std::string(pointer),
                    std::format("{} lacks the entry {}, which a part lists", pointer.substr(1), quote_id(item)));
    }
  }

  /// Returns false if Maester may have failed to compute the steps of `part`.
  static bool shows_its_steps(const Result& part) {
    return part.steps.is_set() ||
           std::ranges::none_of(part.rows, [](const Row& row) { return has_run(row) && row.steps.is_non_empty(); });
  }

  static bool report_first_difference(const FindingReporter& reporter, std::string_view label, JsonValue actual,
                                      JsonValue expected, const CopiedMembers& members) {
    const auto differing = std::ranges::find_if(members.pointers, [&](std::string_view member) {
      const std::string pointer = std::format("/{}", member);
      return compute_digest_at(actual, pointer) != compute_digest_at(expected, pointer);
    });
    if (differing == members.pointers.end()) return false;
    std::string name(*differing);
    std::ranges::replace(name, '/', '.');
    const bool exists = actual.at_pointer(std::format("/{}", *differing)).error() == simdjson::SUCCESS;
    reporter.report(rule::merge_steps, exists ? *differing : differing->substr(0, differing->find('/')),
                    "the {} has an unexpected {}; expected the value from {}", label, name, members.origin);
    return true;
  }

  static std::vector<std::string> get_sorted_step_ids(JsonValue goal) {
    std::vector<std::string> ids;
    for (const JsonValue id : get_array_items(goal, "/Steps")) ids.push_back(to_json_line(id));
    std::ranges::sort(ids);
    return ids;
  }

  bool has_condition_of_first_part(const Step& step) const {
    const Tribool condition = get_recorded_condition(step);
    if (const auto index = first_part_steps_.find_index(*step.id)) {
      const Step& first = first_part_steps_.get_steps()[*index];
      return !first.status.is_set() || !first.reason.is_known() || condition == get_recorded_condition(first);
    }
    const TenantContext& context = parts_[0]->result.context;
    return std::ranges::contains(get_possible_conditions(step.only_when, context.hybrid_identity, context.licenses),
                                 condition);
  }

  const LoadedResult& merged_;
  LoadedParts parts_;
  Findings& findings_;
  bool has_external_parts_;
  StepGraph first_part_steps_;
};

bool has_readable_steps(const LoadedResult* part) {
  const Result& result = part->result;
  return !result.steps.is_invalid() && !result.goals.is_invalid() && StepGraph(*result.steps).has_all_relations();
}

}  // namespace

void check_merged_steps(const LoadedResult& merged, LoadedParts parts, bool has_external_parts, Findings& findings) {
  const auto has_error_under = [&](std::string_view pointer) { return findings.has_error_under(pointer); };
  if (merged.result.version < SchemaVersion::V2_2 || !std::ranges::all_of(parts, has_readable_steps) ||
      !has_readable_steps(&merged) || std::ranges::any_of(std::array{"/Tests", "/Steps", "/Goals"}, has_error_under))
    return;
  std::vector<StepRow> rows;
  rows.reserve(merged.result.rows.size());
  for (const Row& row : merged.result.rows) rows.push_back({make_step_test(row), *row.steps});
  const FileBuffer expected_json = FileBuffer::from_string(
      to_json_line([&](JsonWriter& out) { out.write_object([&] { write_merged_steps(out, parts, rows); }); }));
  FragmentParser parser;
  const JsonValue expected = parser.parse(expected_json.text).value();
  if (merged.result.steps.is_set()) {
    MergedStepChecker checker(merged, parts, has_external_parts, findings);
    checker.check_steps(expected);
    if (!has_error_under("/Steps")) checker.check_goals(expected);
  } else if (find_member(expected, "Steps")) {
    findings.add(rule::merge_steps, "", "the result has no Steps, but its rows name steps that its parts list");
  }
  // Without the parts, a missing step is only a warning.
  if (findings.has_finding(rule::merge_steps))
    findings.remove_if([](const Finding& finding) { return finding.rule == &rule::step_scope; });
}

}  // namespace conform
