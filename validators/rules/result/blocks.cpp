#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/counter_mismatch.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// The rows that share one Block value.
struct BlockGroup {
  std::size_t first_row_index;
  RowCounts row_counts;
  bool has_engine_rows = false;
  bool has_pester_rows = false;
  bool has_entry = false;
  /// Maps each tag to the index of the first row that has it.
  CaseInsensitiveMap<std::size_t> tags;
  bool are_tags_known = true;
};

/// Counter minus row count, per outcome. Differences of equal size in two sets of counters indicate one modified row.
using CounterDifferences = std::array<std::int64_t, counted_outcomes.size()>;

CounterDifferences to_differences(const OutcomeCounts& counts, std::int64_t sign = 1) {
  CounterDifferences differences{};
  for (const Outcome outcome : counted_outcomes) differences[get_index(outcome)] = sign * counts[outcome];
  return differences;
}

class BlockRules {
 public:
  BlockRules(const Result& result, const RuleContext& context, Findings& findings)
      : result_(result), context_(context), findings_(findings) {
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      prefetch_row(result.rows, i, &Row::block, &Row::tags);
      add_row(result.rows[i], i);
    }
  }

  void run() {
    std::set<std::string_view> seen_names;
    for (std::size_t i = 0; i < result_.blocks.size(); ++i) {
      const Block& block = result_.blocks[i];
      const FindingReporter reporter(findings_, "/Blocks", i);
      has_invalid_name_ = has_invalid_name_ || !block.name.is_set();
      if (!block.name.is_set()) continue;
      if (seen_names.insert(*block.name).second) {
        check_entry(block, reporter);
      } else {
        reporter.report(rule::block_entry, "Name", "Blocks has a duplicate entry with Name {}",
                        quote_or_redact("/Tests/*/Block", *block.name));
        has_invalid_name_ = true;
      }
    }
    for (const BlockGroup& group : groups_) {
      if (!group.has_entry && !has_invalid_name_ && result_.get_version_info().derives_blocks_from_rows)
        report_missing_entry(group);
    }
  }

 private:
  void add_row(const Row& row, std::size_t index) {
    if (!row.block.is_known()) ++unknown_block_row_count_;
    if (!row.block.is_set()) return;
    const auto [entry, is_new] = group_indexes_.try_emplace(*row.block, groups_.size());
    BlockGroup& group = is_new ? groups_.emplace_back(BlockGroup{index}) : groups_[entry->second];
    ++(row.result.is_set() ? group.row_counts.outcomes[*row.result] : group.row_counts.invalid_outcome_count);
    group.has_engine_rows = group.has_engine_rows || row.is_from_engine();
    group.has_pester_rows = group.has_pester_rows || !row.is_native();
    group.are_tags_known = group.are_tags_known && row.tags.is_set();
    if (!row.is_native()) return;
    for (const std::string_view tag : row.tags) group.tags.try_emplace(tag, index);
  }

  /// An entry written by Pester may have no rows, and has the Result and tags that Pester computed.
  bool may_have_pester_entries() const {
    return !result_.get_version_info().derives_blocks_from_rows ||
           (!result_.is_merged() && !result_.pester_config.is_null());
  }

  /// Records `differences` and returns true if they need a finding. Returns false if they equal the top-level
  /// differences or are the negation of differences already reported.
  bool register_differences(const OutcomeCounts& differences) {
    if (context_.counter_differences && to_differences(*context_.counter_differences) == to_differences(differences))
      return false;
    if (reported_differences_.erase(to_differences(differences, -1)) > 0) return false;
    reported_differences_.insert(to_differences(differences));
    return true;
  }

  void check_entry(const Block& block, const FindingReporter& reporter) {
    const auto entry = group_indexes_.find(*block.name);
    BlockGroup* group = entry == group_indexes_.end() ? nullptr : &groups_[entry->second];
    RowCounts row_counts = group == nullptr ? RowCounts{} : group->row_counts;
    row_counts.unassigned_count = unknown_block_row_count_;
    if (group != nullptr) group->has_entry = true;
    if (!block.tags_are_array) report_non_array_tags(block, reporter);

    const auto quote_name = [&] { return quote_or_redact("/Tests/*/Block", *block.name); };
    const std::vector<CounterMismatch> mismatches = find_counter_mismatches(block.counters, row_counts);
    if (group == nullptr && unknown_block_row_count_ == 0 && (!mismatches.empty() || !may_have_pester_entries())) {
      if (register_differences(compute_counter_differences(block.counters, row_counts))) {
        reporter.report(rule::block_entry, "Name",
                        "Blocks has an entry with Name {}, but no row of Tests has that Block", quote_name());
      }
    } else if (!mismatches.empty()) {
      if (register_differences(compute_counter_differences(block.counters, row_counts))) {
        reporter.report(rule::block_counter, mismatches.front().key, "in block {}, {}", quote_name(),
                        format_counter_mismatches(mismatches));
      }
    } else if (group != nullptr && unknown_block_row_count_ == 0 &&
               result_.get_version_info().derives_blocks_from_rows) {
      check_summary(block, *group, reporter);
    }
  }

  void report_non_array_tags(const Block& block, const FindingReporter& reporter) const {
    if (result_.is_merged()) {
      reporter.report_deviation(rule::departure_bare_list, "Tag",
                                "Tag of block {} is a scalar or null instead of an array, as Maester's merge writes it",
                                quote_or_redact("/Tests/*/Block", *block.name));
    } else {
      reporter.report(rule::block_tag, "Tag", "Tag of block {} is not an array; wrap the value in @(...)",
                      quote_or_redact("/Tests/*/Block", *block.name));
    }
  }

  void check_summary(const Block& block, const BlockGroup& group, const FindingReporter& reporter) const {
    // A Describe block whose tests are all in Context blocks can have the name of a product, and the rows do not show
    // this.
    const bool is_proven = !may_have_pester_entries();
    if (!is_proven && group.has_pester_rows) return;
    const auto quote_name = [&] { return quote_or_redact("/Tests/*/Block", *block.name); };
    const Outcome expected = compute_block_result(group.row_counts.outcomes[Outcome::Failed]);
    if (block.result.is_set() && group.row_counts.invalid_outcome_count == 0 && *block.result != expected) {
      reporter
          .report(rule::block_result, "Result", "block {} has Result {}, but contains {}; expected {}", quote_name(),
                  get_name(*block.result), format_count(group.row_counts.outcomes[Outcome::Failed], "Failed row"),
                  get_name(expected))
          .warn_unless(is_proven);
    }
    if (result_.is_merged() || group.has_pester_rows || !group.are_tags_known || !block.tags.is_set() ||
        !block.tags_are_array) {
      return;
    }
    const CaseInsensitiveSet listed_tags(block.tags.begin(), block.tags.end());
    const auto is_unlisted = [&](const auto& tag) { return !listed_tags.contains(tag.first); };
    if (listed_tags.size() != group.tags.size() || std::ranges::any_of(group.tags, is_unlisted)) {
      reporter.report(rule::block_tag, "Tag", "Tag of block {} is not the union of the tags of its rows", quote_name())
          .warn_unless(false);
    }
  }

  void report_missing_entry(const BlockGroup& group) {
    const Row& row = result_.rows[group.first_row_index];
    const FindingReporter reporter(findings_, row, group.first_row_index);
    if (result_.is_merged() && row.block.is_null_or_empty()) return;
    OutcomeCounts differences;
    for (const Outcome outcome : counted_outcomes) differences[outcome] = -group.row_counts.outcomes[outcome];
    if (!result_.is_merged() && !group.has_engine_rows && result_.blocks.is_non_empty()) {
      reporter.report_deviation(rule::departure_context_block, "Block",
                                "has Block {}, a nested Pester block that has no entry in Blocks",
                                quote_or_redact("/Tests/*/Block", *row.block));
    } else if (register_differences(differences)) {
      reporter.report(rule::block_entry, "Block", "has Block {}, which has no entry in Blocks",
                      quote_or_redact("/Tests/*/Block", *row.block));
    }
  }

  const Result& result_;
  const RuleContext& context_;
  Findings& findings_;
  std::vector<BlockGroup> groups_;
  CaseInsensitiveMap<std::size_t> group_indexes_;
  std::int64_t unknown_block_row_count_ = 0;
  bool has_invalid_name_ = false;
  std::set<CounterDifferences> reported_differences_;
};

/// Pester's counts include nested tests, so entries cannot be matched with rows. Each test that ran is still counted in
/// exactly one entry, so the sums are compared.
void check_pester_counts(const Result& result, const RuleContext& context, Findings& findings) {
  if (context.counter_differences) return;
  for (const Outcome outcome : {Outcome::Failed, Outcome::Passed, Outcome::Skipped}) {
    std::int64_t sum = 0;
    for (const Block& block : result.blocks) {
      if (!block.counters[outcome].is_set()) return;
      sum += *block.counters[outcome];
    }
    const std::int64_t row_count = context.outcome_counts[outcome];
    if (sum >= row_count && sum <= row_count + context.invalid_outcome_count) continue;
    FindingReporter(findings).report(rule::block_counter, "Blocks",
                                     "{} adds up to {} over all Blocks, but {} of Tests {} Result \"{}\"",
                                     get_counter_key(outcome), sum, format_count(row_count, "row"),
                                     row_count == 1 ? "has" : "have", get_name(outcome));
    return;
  }
  for (std::size_t i = 0; i < result.blocks.size(); ++i) {
    const Counters& counters = result.blocks[i].counters;
    const std::int64_t sum = compute_counter_differences(counters, {}).compute_total();
    const bool has_counters = counters.total.is_set() && counters[Outcome::NotRun].is_set();
    if (!has_counters ||
        (sum <= *counters.total && *counters.total <= sum + context.outcome_counts[Outcome::Inconclusive]))
      continue;
    FindingReporter(findings, "/Blocks", i)
        .report(rule::block_counter, "TotalCount", "in block {}, TotalCount is {}, but the other counters add up to {}",
                quote_or_redact("/Tests/*/Block", *result.blocks[i].name), *counters.total, sum);
  }
}

/// Every version writes an entry for each top-level Describe, even if its tests are nested, data-driven or not run.
bool requires_block_entry(const Result& result) {
  return std::ranges::any_of(result.rows, [](const Row& row) { return row.block.is_non_empty(); });
}

}  // namespace

void check_blocks(const Result& result, const RuleContext& context, Findings& findings) {
  if (!result.blocks.is_set() || result.partitions.is_invalid()) return;
  if (!result.blocks.is_non_empty() && requires_block_entry(result)) {
    FindingReporter(findings).report(rule::block_entry, "Blocks",
                                     "Blocks is empty, but Tests has {}; expected an entry for each top-level block",
                                     format_count(result.rows.size(), "row"));
  } else if (has_pester_block_counts(result)) {
    check_pester_counts(result, context, findings);
  } else {
    BlockRules(result, context, findings).run();
  }
}

}  // namespace conform
