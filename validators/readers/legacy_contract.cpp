#include "validators/readers/legacy_contract.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "generated/input_rules.hpp"
#include "generated/readers_rules.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/required_schema.hpp"
#include "validators/readers/rewritten_field.hpp"

namespace conform::readers {
namespace {

constexpr std::string_view run_durations_topic = "run durations";

/// Splits `pointer` into the index of its tenant and the pointer relative to that tenant's result.
ArrayItemPointer split_tenant_pointer(std::string_view pointer) {
  return parse_item_pointer(pointer, "/Tenants").value_or(ArrayItemPointer{0, pointer});
}

const Run& get_run_at(const RunFile& file, std::string_view pointer) {
  const auto get_tenant_index = [](const Run& run) { return split_tenant_pointer(run.loaded.pointer).index; };
  return *std::ranges::lower_bound(file.runs, file.has_tenants() ? split_tenant_pointer(pointer).index : 0, {},
                                   get_tenant_index);
}

/// The locations that also violate the run's own schema. Only the most recently validated row or envelope is cached, so
/// query its pointers consecutively.
class CurrentSchemaViolations {
 public:
  explicit CurrentSchemaViolations(const RunFile& file) : file_(file) {}

  bool contains_violation(const std::string& pointer) {
    const Run& run = get_run_at(file_, pointer);
    const std::optional<ArrayItemPointer> row = parse_item_pointer(split_tenant_pointer(pointer).suffix, "/Tests");
    const bool is_in_row = row && row->index < run.tests.size();
    const std::size_t row_index = is_in_row ? row->index : 0;
    const std::string base_pointer = is_in_row ? run.tests[row_index].get_pointer() : run.loaded.pointer;
    if (std::exchange(cached_base_pointer_, base_pointer) != base_pointer) {
      rejected_pointers_.clear();
      const SchemaNode& result_schema = get_result_schema(run.detected.version);
      const SchemaNode& schema = is_in_row ? *find_row_schema(result_schema) : result_schema;
      for (const SchemaViolation& violation : walker_.find_violations(
               &schema, is_in_row ? run.loaded.parse_row(parser_, row_index) : run.loaded.envelope)) {
        if (violation.kind == SchemaViolationKind::InvalidValue)
          rejected_pointers_.insert(base_pointer + violation.pointer);
      }
    }
    // One schema may reject an array where the other rejects one of its items.
    const auto descendant = rejected_pointers_.lower_bound(pointer + '/');
    return rejected_pointers_.contains(pointer) ||
           (descendant != rejected_pointers_.end() && descendant->starts_with(pointer + '/'));
  }

 private:
  const RunFile& file_;
  FragmentParser parser_;
  SchemaWalker walker_;
  std::optional<std::string> cached_base_pointer_;
  std::set<std::string> rejected_pointers_;
};

void check_run_durations(const Run& run, Findings& findings) {
  std::vector<std::string> keys;
  for (const auto& [key, duration] : std::views::zip(duration_keys, run.loaded.result.durations)) {
    constexpr Ticks ticks_per_day = ticks_per_second * 24 * 60 * 60;
    if (duration.is_set() && (duration->fraction_digits > 0 || duration->ticks >= ticks_per_day))
      keys.emplace_back(key);
  }
  if (keys.empty()) return;
  findings
      .add(rule::promise_widened, run.loaded.pointer + '/' + keys[0],
           std::format("{} {} days or fractional seconds; 2.x readers expect hh:mm:ss", format_list(keys),
                       keys.size() == 1 ? "has" : "have"))
      .discriminator = run_durations_topic;
}

/// Maester 2.2 introduced milliseconds, so they are a change only for an upgrade from an older version.
void check_row_durations(const Comparison& comparison, Findings& findings) {
  std::vector<const ProjectedRow*> tests_with_fraction;
  for (const auto& [before, after] : comparison.test_pairs) {
    const Field<Duration>& old_duration = before->row->duration;
    if (old_duration.is_set() && old_duration->fraction_digits == 0 && after->row->duration->fraction_digits > 0)
      tests_with_fraction.push_back(after);
  }
  if (tests_with_fraction.empty()) return;
  findings.get_items().push_back(
      make_finding_for_tests(rule::promise_widened, tests_with_fraction, "Duration",
                             std::format("Duration includes milliseconds in {}, but the --before result has hh:mm:ss",
                                         format_count(tests_with_fraction.size(), "row"))));
  findings.get_items().back().discriminator = "row durations";
}

}  // namespace

const Profile& get_legacy_contract_profile() {
  static const Profile profile{.required_schema = make_legacy_required_schema()};
  return profile;
}

std::vector<Finding> check_legacy_contract(const Comparison& comparison, std::span<const Finding* const> read_errors) {
  Findings findings;
  CurrentSchemaViolations current_violations(comparison.after);
  findings.get_items().reserve(read_errors.size() + read_errors.size() / 8);
  for (const Finding* read_error : read_errors) {
    const SchemaVersion version = get_run_at(comparison.after, read_error->pointer).detected.version;
    if (version == SchemaVersion::Legacy) continue;
    Finding& finding = findings.get_items().emplace_back(*read_error);
    const bool is_broken =
        finding.rule == &rule::schema_required || current_violations.contains_violation(finding.pointer);
    finding.rule = is_broken ? &rule::promise_broken : &rule::promise_widened;
    finding.severity = finding.rule->severity;
    finding.message.insert(
        0, is_broken ? "the 2.x compatibility guarantee is violated: "
                     : std::format("valid in schema {}, but unexpected for a 2.x reader: ", get_name(version)));
  }
  for (const Run& run : comparison.after.runs) {
    check_run_durations(run, findings);
    for (const ProjectedRow& test : run.tests) {
      if (!test.row->is_unexpanded_family()) continue;
      findings
          .add(rule::promise_widened, test.get_pointer() + "/ParentId",
               std::format("{} is a single row for a whole test family, but 2.x wrote one row per instance; use "
                           "ParentId as the history key of a family",
                           format_test_id(test.id)))
          .test_id = test.id;
    }
  }
  check_row_durations(comparison, findings);
  return std::move(findings.get_items());
}

bool is_affected_by(const Profile& profile, const Finding& widening) {
  if (widening.discriminator.get() == run_durations_topic)
    return std::ranges::any_of(duration_keys, [&](std::string_view key) { return profile.reads_result_member(key); });
  const std::vector<std::string> segments = split_pointer(split_tenant_pointer(widening.pointer).suffix);
  if (segments.empty()) return true;
  if (segments[0] != "Tests" || segments.size() < 3) return profile.reads_result_member(segments[0]);
  // The single row of a family has the id of the family instead of an instance.
  if (segments[2] == "ParentId") return profile.reads_row_member("Id") || profile.reads_row_member("Name");
  return profile.reads_row_member(segments[2]);
}

bool is_unchanged_member(std::string_view pointer) {
  const std::vector<std::string> segments = split_pointer(split_tenant_pointer(pointer).suffix);
  if (segments.empty()) return true;
  if (segments[0] == "Blocks" || segments[0] == "MaesterConfig") return segments.size() == 1;
  if (segments[0] != "Tests" || segments.size() < 3)
    return contains(get_legacy_result_schema().member_names.get_keys(), segments[0]);
  return contains(find_row_schema(get_legacy_result_schema())->member_names.get_keys(), segments[2]) &&
         find_rewritten_field(segments[2]) == nullptr;
}

}  // namespace conform::readers
