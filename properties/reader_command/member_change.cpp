#include "properties/reader_command/member_change.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "properties/reader_command/paired_rows.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/html_input.hpp"
#include "validators/readers/required_schema.hpp"

namespace conform::readers {
namespace {

using Level = MemberChange::Level;

constexpr auto path_prefixes = std::to_array<std::string_view>({"", "Tests[].", "Tests[].ResultDetail."});
constexpr auto legacy_string_members = std::to_array<std::string_view>({"Id", "Title", "HelpUrl", "Block"});
/// These describe the time, the machine or the tenant's state.
constexpr auto run_dependent_members = std::to_array<std::string_view>(
    {"ExecutedAt",    "TotalDuration", "UserDuration",   "DiscoveryDuration", "FrameworkDuration", "TenantName",
     "TenantLogos",   "Account",       "CurrentVersion", "LatestVersion",     "SystemInfo",        "PowerShellInfo",
     "LoadedModules", "InvokeCommand", "MgContext",      "PesterConfig",      "AffectedObjects",   "OutputFiles",
     "Index",         "Duration",      "TestResult"});

bool is_empty_value(const std::optional<JsonValue>& value) {
  return !value || value->is_null() || (value->is_string() && as_string(*value).empty());
}

/// True if `member` was emptied, has another type, or is a duration in another format.
bool has_changed_form(std::string_view member, const std::optional<JsonValue>& before,
                      const std::optional<JsonValue>& after) {
  if (is_empty_value(before)) return false;
  if (is_empty_value(after) || get_json_type(*before) != get_json_type(*after)) return true;
  return member.ends_with("Duration") && after->is_string() && as_string(*before).size() != as_string(*after).size();
}

std::span<const TestPair> get_test_pairs(const Comparison& comparison, const RunPair& run_pair) {
  return std::span(comparison.test_pairs)
      .subspan(run_pair.pair_range.begin, run_pair.pair_range.end - run_pair.pair_range.begin);
}

/// True if both runs have the same tests, each with the same Result and Block.
bool has_same_blocks(const Comparison& comparison, const RunPair& run_pair) {
  const std::span<const TestPair> pairs = get_test_pairs(comparison, run_pair);
  return run_pair.lost_rows.empty() && pairs.size() == run_pair.after->tests.size() &&
         std::ranges::all_of(pairs, [](const TestPair& pair) {
           return pair.has_same_result() && *pair.before->row->block == *pair.after->row->block;
         });
}

class MemberChangeFinder {
 public:
  explicit MemberChangeFinder(const Comparison& comparison)
      : comparison_(comparison), lacks_error_records_(has_reduced_input(comparison)) {}

  void scan_run(const RunPair& run_pair) {
    const LoadedResult& after = run_pair.after->loaded;
    find_added_members(after.envelope, get_legacy_result_schema(), Level::Result, after.pointer);
    for_each_paired_row(comparison_, run_pair, [&](const PairedRow& row) { scan_row(row); });
    if (run_pair.before == nullptr) return;
    if (std::ranges::any_of(run_pair.lost_rows, is_verdict, &ProjectedRow::result))
      add_change(MemberChangeKind::LostTest, Level::Result, "Tests", after.pointer);
    const std::optional<Outcome> run_result = infer_legacy_run_result(comparison_, run_pair);
    if (run_result && get_name(*run_result) != get_string_member(after.envelope, "Result"))
      add_change(MemberChangeKind::Rewritten, Level::Result, "Result", after.pointer);
    for (const std::string_view member : get_legacy_result_schema().member_names.get_keys()) {
      // These follow from the rows, unless the new result lacks them.
      const bool is_derived = member == "Tests" || member == "Result" || member.ends_with("Count") ||
                              (member == "Blocks" && !has_same_blocks(comparison_, run_pair));
      if (!is_derived || !find_member(after.envelope, member))
        compare_member(Level::Result, member, run_pair.before->loaded.envelope, after.envelope, after.pointer);
    }
  }

  std::vector<MemberChange> take_changes() && {
    std::ranges::stable_sort(changes_, {}, &MemberChange::kind);
    return std::move(changes_);
  }

 private:
  void scan_row(const PairedRow& row) {
    const std::string pointer = row.test.get_pointer();
    const std::string detail_pointer = pointer + "/ResultDetail";
    const std::optional<JsonValue> detail = find_member(row.value, "ResultDetail");
    find_added_members(row.value, row_schema_, Level::Row, pointer);
    if (detail) find_added_members(*detail, detail_schema_, Level::Detail, detail_pointer);
    for (const std::string_view member : legacy_string_members) {
      if (const auto value = find_member(row.value, member); value && value->is_null())
        add_change(MemberChangeKind::Nulled, Level::Row, member, pointer);
    }
    if (row.has_lost_verdict()) add_change(MemberChangeKind::LostVerdict, Level::Row, "Result", pointer);
    for (const std::string_view member : row_schema_.member_names.get_keys()) {
      if (!row.is_comparable(member) || (member == "ErrorRecord" && lacks_error_records_)) continue;
      if (member == "ResultDetail" && row.has_both_details()) {
        const JsonValue earlier_detail = *find_member(row.earlier_value, member);
        for (const std::string_view detail_member : detail_schema_.member_names.get_keys())
          compare_member(Level::Detail, detail_member, earlier_detail, *detail, detail_pointer);
      } else {
        compare_member(Level::Row, member, row.earlier_value, row.value, pointer);
      }
    }
  }

  void find_added_members(JsonValue object, const SchemaNode& legacy_schema, Level level, const std::string& pointer) {
    if (!object.is_object()) return;
    for (const auto [key, value] : as_object(object)) {
      if (legacy_schema.member_names.find(key) == KeyTable::not_found)
        add_change(MemberChangeKind::Added, level, key, pointer);
    }
  }

  void compare_member(Level level, std::string_view member, JsonValue earlier_object, JsonValue object,
                      const std::string& pointer) {
    const std::optional<JsonValue> before = find_member(earlier_object, member);
    const std::optional<JsonValue> after = find_member(object, member);
    if (before && after ? compute_digest(*before) == compute_digest(*after) : !before && !after) return;
    const bool is_incidental = contains(run_dependent_members, member) && !has_changed_form(member, before, after);
    add_change(is_incidental ? MemberChangeKind::Incidental : MemberChangeKind::Rewritten, level, member, pointer);
  }

  /// A member that is rewritten in any row is not also incidental.
  void add_change(MemberChangeKind kind, Level level, std::string_view member, const std::string& parent_pointer) {
    const MemberChangeKind key_kind = kind == MemberChangeKind::Incidental ? MemberChangeKind::Rewritten : kind;
    const auto [entry, is_new] = indexes_.try_emplace({key_kind, level, std::string(member)}, changes_.size());
    if (is_new) changes_.emplace_back();
    if (is_new || kind < changes_[entry->second].kind)
      changes_[entry->second] = {kind, level, std::string(member), parent_pointer + to_pointer_segment(member)};
  }

  const Comparison& comparison_;
  const bool lacks_error_records_;
  const SchemaNode& row_schema_ = *find_row_schema(get_legacy_result_schema());
  const SchemaNode& detail_schema_ = *row_schema_.find_member_schema("ResultDetail");
  std::vector<MemberChange> changes_;
  std::map<std::tuple<MemberChangeKind, Level, std::string>, std::size_t> indexes_;
};

}  // namespace

std::string MemberChange::format_path() const {
  return std::format("{}{}", path_prefixes[get_index(level)], format_key("", member));
}

std::string MemberChange::get_discriminator() const {
  return std::format("command {}{}", path_prefixes[get_index(level)], truncate_text(member));
}

std::vector<MemberChange> find_member_changes(const Comparison& comparison) {
  MemberChangeFinder finder(comparison);
  for (const RunPair& run_pair : comparison.run_pairs) finder.scan_run(run_pair);
  return std::move(finder).take_changes();
}

std::optional<Outcome> infer_legacy_run_result(const Comparison& comparison, const RunPair& run_pair) {
  const std::span<const TestPair> pairs = get_test_pairs(comparison, run_pair);
  const auto had_failed = [](const TestPair& pair) {
    return pair.has_lost_verdict() && pair.before->result == Outcome::Failed;
  };
  if (std::ranges::contains(run_pair.after->tests, Outcome::Failed, &ProjectedRow::result) ||
      std::ranges::contains(run_pair.lost_rows, Outcome::Failed, &ProjectedRow::result) ||
      std::ranges::any_of(pairs, had_failed))
    return Outcome::Failed;
  // 2.x also fails a run for a test that threw, so the earlier value applies only if no test has a new verdict.
  const auto has_new_verdict = [](const TestPair& pair) {
    return !pair.has_same_result() && is_verdict(pair.after->result);
  };
  if (run_pair.before == nullptr || std::ranges::any_of(pairs, has_new_verdict)) return std::nullopt;
  return parse_enum<Outcome>(get_string_member(run_pair.before->loaded.envelope, "Result"));
}

}  // namespace conform::readers
