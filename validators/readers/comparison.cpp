#include "validators/readers/comparison.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/legacy_tables.hpp"
#include "validators/readers/required_schema.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

constexpr std::size_t no_duplicates = SIZE_MAX;

/// The rows that share one id, in both runs. Duplicate ids are rare.
struct DuplicateRows {
  std::vector<const ProjectedRow*> before, after;
};

/// Pairs the most similar rows first, so that a different row order is not reported as changed tests. `partners` maps
/// the index of a new row to its earlier row.
void pair_duplicate_rows(DuplicateRows& rows, std::vector<const ProjectedRow*>& partners) {
  for (const int similarity : {4, 3, 2, 1, 0}) {
    const auto make_match_key = [&](const ProjectedRow* test) {
      const Row& row = *test->row;
      return std::tuple(similarity >= 2 ? *row.name : "",
                        similarity == 1 || similarity >= 3 ? test->result : std::nullopt,
                        similarity == 4 ? *row.block : "");
    };
    std::multimap<decltype(make_match_key(nullptr)), const ProjectedRow**> unpaired;
    for (const ProjectedRow*& test : rows.before) unpaired.emplace(make_match_key(test), &test);
    std::erase_if(rows.after, [&](const ProjectedRow* test) {
      const auto match = unpaired.lower_bound(make_match_key(test));
      if (match == unpaired.end() || match->first != make_match_key(test)) return false;
      partners[test->get_row_index()] = std::exchange(*match->second, nullptr);
      unpaired.erase(match);
      return true;
    });
    std::erase(rows.before, nullptr);
  }
}

CaseInsensitiveSet collect_id_set(const Run& run) {
  CaseInsensitiveSet ids;
  for (const ProjectedRow& test : run.tests) ids.insert(test.id);
  return ids;
}

/// Maps each id of `before` that `after` has under another name to that name. If Maester merged several tests into one,
/// only one of them continues.
CaseInsensitiveMap<std::string_view> find_renamed_ids(const Run& before, const Run& after, const LegacyTables& tables) {
  const CaseInsensitiveSet after_ids = collect_id_set(after);
  CaseInsensitiveSet used_ids = collect_id_set(before);
  CaseInsensitiveMap<std::string_view> renamed_ids;
  for (const ProjectedRow& test : before.tests) {
    const std::optional<std::string_view> current_id = tables.find_current_id(test.id);
    if (current_id && !after_ids.contains(test.id) && after_ids.contains(*current_id) &&
        used_ids.insert(*current_id).second)
      renamed_ids.emplace(test.id, *current_id);
  }
  return renamed_ids;
}

void pair_tests(RunPair& run_pair, Comparison& comparison) {
  const Run& before = *run_pair.before;
  const Run& after = *run_pair.after;
  struct IdEntry {
    const ProjectedRow* before = nullptr;
    const ProjectedRow* after = nullptr;
    std::size_t duplicates_index = no_duplicates;
  };
  CaseInsensitiveMap<std::size_t> entry_index_by_id;
  entry_index_by_id.reserve(after.tests.size());
  std::vector<IdEntry> entries;
  std::vector<DuplicateRows> duplicates;
  const auto add_row = [&](const ProjectedRow& test, std::string_view id, const ProjectedRow* IdEntry::* first_row,
                           std::vector<const ProjectedRow*> DuplicateRows::* other_rows) {
    const auto [position, is_new] = entry_index_by_id.try_emplace(id, entries.size());
    IdEntry& entry = is_new ? entries.emplace_back() : entries[position->second];
    if (entry.*first_row == nullptr) {
      entry.*first_row = &test;
      return;
    }
    if (entry.duplicates_index == no_duplicates) entry.duplicates_index = duplicates.size();
    duplicates.resize(std::max(duplicates.size(), entry.duplicates_index + 1));
    (duplicates[entry.duplicates_index].*other_rows).push_back(&test);
  };
  const auto renamed_ids = comparison.legacy_tables != nullptr
                               ? find_renamed_ids(before, after, *comparison.legacy_tables)
                               : CaseInsensitiveMap<std::string_view>();
  for (const ProjectedRow& test : before.tests) {
    const auto renamed_id = renamed_ids.find(test.id);
    add_row(test, renamed_id == renamed_ids.end() ? test.id : renamed_id->second, &IdEntry::before,
            &DuplicateRows::before);
  }
  for (const ProjectedRow& test : after.tests) add_row(test, test.id, &IdEntry::after, &DuplicateRows::after);
  std::vector<const ProjectedRow*> partners(after.loaded.result.rows.size());
  for (const IdEntry& entry : entries) {
    if (entry.after == nullptr) {
      comparison.lost_tests.push_back(entry.before);
      continue;
    }
    if (entry.before == nullptr) {
      comparison.added_tests.push_back(entry.after);
      continue;
    }
    ++comparison.shared_id_count;
    if (entry.duplicates_index == no_duplicates) {
      partners[entry.after->get_row_index()] = entry.before;
      continue;
    }
    DuplicateRows& rows = duplicates[entry.duplicates_index];
    rows.before.insert(rows.before.begin(), entry.before);
    rows.after.insert(rows.after.begin(), entry.after);
    pair_duplicate_rows(rows, partners);
  }
  std::vector<bool> has_partner(before.tests.size());
  for (const ProjectedRow& test : after.tests) {
    const ProjectedRow* partner = partners[test.get_row_index()];
    if (partner == nullptr) continue;
    comparison.test_pairs.push_back({partner, &test});
    has_partner[partner->get_row_index()] = true;
  }
  for (const ProjectedRow& test : before.tests) {
    if (!has_partner[test.get_row_index()]) run_pair.lost_rows.push_back(&test);
  }
}

}  // namespace

std::vector<const ProjectedRow*> Comparison::find_tests(
    const std::function<bool(const ProjectedRow&)>& predicate) const {
  std::vector<const ProjectedRow*> tests;
  for (const Run& run : after.runs) {
    for (const ProjectedRow& test : run.tests) {
      if (predicate(test)) tests.push_back(&test);
    }
  }
  return tests;
}

Comparison compare_files(const Columns& columns, const RunFile& after, const RunFile* before,
                         const LegacyTables* legacy_tables) {
  Comparison comparison{columns, after, before, legacy_tables};
  // Two single-run files are paired regardless of TenantId, because the user named them together.
  const bool pair_by_tenant = before != nullptr && (after.has_tenants() || before->has_tenants());
  const auto get_tenant_key = [&](const Run& run) {
    return pair_by_tenant ? fold_case(*run.loaded.result.tenant_id) : "";
  };
  std::multimap<std::string, const Run*> unpaired_runs;
  if (before != nullptr) {
    for (const Run& run : before->runs) unpaired_runs.emplace(get_tenant_key(run), &run);
  }
  for (const Run& run : after.runs) {
    RunPair pair{nullptr, &run, {comparison.test_pairs.size(), 0}};
    if (const auto match = unpaired_runs.lower_bound(get_tenant_key(run));
        match != unpaired_runs.end() && match->first == get_tenant_key(run)) {
      pair.before = match->second;
      unpaired_runs.erase(match);
      pair_tests(pair, comparison);
    }
    pair.pair_range.end = comparison.test_pairs.size();
    comparison.run_pairs.push_back(std::move(pair));
  }
  for (const auto& [tenant, run] : unpaired_runs) comparison.lost_runs.push_back(run);
  return comparison;
}

RowPredicate::RowPredicate(const Filter& filter, const Columns& columns) {
  for (const Selector& selector : filter.conditions) conditions_.emplace_back(&selector, columns[selector.get_field()]);
}

bool RowPredicate::operator()(const ProjectedRow& test) const {
  return std::ranges::all_of(
      conditions_, [&](const auto& condition) { return condition.first->matches_cell(test.cells[condition.second]); });
}

std::string format_test_ids(std::span<const ProjectedRow* const> tests) {
  constexpr std::size_t max_listed_ids = 5;
  const auto format_id = [](const ProjectedRow* test) { return format_test_id(test->id); };
  return format_truncated_list(tests | std::views::transform(format_id), max_listed_ids);
}

Finding make_finding_for_tests(const Rule& rule, std::span<const ProjectedRow* const> tests, std::string_view field,
                               std::string message) {
  Finding finding(rule, "", std::move(message));
  if (tests.empty()) return finding;
  finding.pointer = tests[0]->get_pointer();
  const std::string_view member = get_first_segment(field);
  if (contains(find_row_schema(get_current_result_schema())->member_names.get_keys(), member))
    finding.pointer += to_pointer_segment(member);
  finding.count = tests.size();
  finding.details.push_back({"tests", format_test_ids(tests)});
  return finding;
}

}  // namespace conform::readers
