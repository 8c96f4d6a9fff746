#include "properties/reader_command/control_file.hpp"

#include <array>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/reader_command/paired_rows.hpp"
#include "validators/model/conventions.hpp"
#include "validators/reference/member_rewrites.hpp"
#include "validators/reference/write_counters.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform::readers {
namespace {

constexpr auto outcome_members = std::to_array<std::string_view>({"Result", "ErrorRecord", "ResultDetail"});

class ControlWriter {
 public:
  ControlWriter(JsonWriter& out, const Comparison& comparison, const ChangeList& changes)
      : out_(out), comparison_(comparison) {
    for (const MemberChange* change : changes) {
      switch (change->kind) {
        case MemberChangeKind::Added:
          get_reverts(change->level).omitted[change->member] = nullptr;
          break;
        case MemberChangeKind::Nulled:
          nulled_members_.emplace_back(change->member);
          break;
        case MemberChangeKind::Rewritten:
        case MemberChangeKind::Incidental:
          get_reverts(change->level).restored.emplace_back(change->member);
          break;
        case MemberChangeKind::LostVerdict:
          restores_verdicts_ = true;
          break;
        case MemberChangeKind::LostTest:
          restores_tests_ = true;
          break;
      }
    }
  }

  void write_file() {
    if (!comparison_.after.has_tenants()) {
      write_run(comparison_.run_pairs[0]);
      return;
    }
    const auto write_tenants = [&] {
      out_.write_array([&] {
        for (const RunPair& run_pair : comparison_.run_pairs) write_run(run_pair);
      });
    };
    write_rewritten_value(out_, comparison_.after.document->get_root(), {{"Tenants", write_tenants}});
  }

 private:
  using Level = MemberChange::Level;

  struct MemberReverts {
    MemberRewrites omitted;
    std::vector<std::string_view> restored;
  };

  MemberReverts& get_reverts(Level level) { return reverts_[get_index(level)]; }

  /// Makes `member` equal to that of `earlier_object`, which may lack it.
  void restore_member(MemberRewrites& rewrites, std::string_view member, JsonValue earlier_object) {
    rewrites[member] = nullptr;
    if (const auto value = find_member(earlier_object, member))
      rewrites[member] = [this, value] { write_json_value(out_, *value); };
  }

  /// Like `write_rewritten_value`, but also adds the members of `rewrites` that `value` lacks.
  void write_with_members(JsonValue value, const MemberRewrites& rewrites) {
    if (!value.is_object()) return write_json_value(out_, value);
    out_.write_object([&] {
      write_rewritten_members(out_, value, rewrites);
      for (const auto& [key, write_member] : rewrites) {
        if (!write_member || find_member(value, key)) continue;
        out_.write_key(key);
        write_member();
      }
    });
  }

  auto get_restored_rows(const RunPair& run_pair) const {
    return run_pair.lost_rows |
           std::views::filter([this](const ProjectedRow* row) { return restores_tests_ && is_verdict(row->result); });
  }

  void write_run(const RunPair& run_pair) {
    MemberRewrites rewrites = get_reverts(Level::Result).omitted;
    rewrites["Tests"] = [&] { write_rows(run_pair); };
    const JsonValue envelope = run_pair.after->loaded.envelope;
    if (run_pair.before == nullptr) return write_with_members(envelope, rewrites);
    for (const std::string_view member : get_reverts(Level::Result).restored)
      restore_member(rewrites, member, run_pair.before->loaded.envelope);
    if (rewrites.erase("Result") != 0) {
      if (const auto result = infer_legacy_run_result(comparison_, run_pair))
        rewrites["Result"] = [this, result] { out_.write_value(get_name(*result)); };
    }
    // The counters and Blocks must agree with the reverted rows, or a reader that relates them would fail.
    const bool has_other_outcomes = restores_verdicts_ || restores_tests_;
    const auto [counts, blocks] = aggregate_rows(run_pair);
    if (has_other_outcomes || contains(get_reverts(Level::Row).restored, "Block"))
      rewrites.try_emplace("Blocks", [&] { blocks.write(out_); });
    std::array<std::string, counted_outcomes.size()> counter_keys;
    if (has_other_outcomes) {
      for (const auto& [key, outcome] : std::views::zip(counter_keys, counted_outcomes)) {
        key = get_counter_key(outcome);
        if (find_member(envelope, key)) rewrites[key] = [this, count = counts[outcome]] { out_.write_value(count); };
      }
      rewrites["TotalCount"] = [&] { out_.write_value(counts.compute_total()); };
    }
    write_with_members(envelope, rewrites);
  }

  void write_rows(const RunPair& run_pair) {
    out_.write_array([&] {
      for_each_paired_row(comparison_, run_pair, [&](const PairedRow& row) { write_row(row); });
      FragmentParser parser;
      for (const ProjectedRow* row : get_restored_rows(run_pair))
        write_json_value(out_, run_pair.before->loaded.parse_row(parser, row->get_row_index()));
    });
  }

  void write_row(const PairedRow& row) {
    MemberRewrites rewrites = get_reverts(Level::Row).omitted;
    if (const auto detail = find_member(row.value, "ResultDetail"))
      rewrites["ResultDetail"] = [&, detail] { write_detail(row, *detail); };
    for (const std::string_view member : nulled_members_) {
      if (const auto value = find_member(row.value, member); value && value->is_null())
        rewrites[member] = [&] { out_.write_value(""); };
    }
    for (const std::string_view member : get_reverts(Level::Row).restored) {
      if (row.is_comparable(member) && (member != "ResultDetail" || !row.has_both_details()))
        restore_member(rewrites, member, row.earlier_value);
    }
    if (restores_verdicts_ && row.has_lost_verdict()) {
      for (const std::string_view member : outcome_members) restore_member(rewrites, member, row.earlier_value);
    }
    write_with_members(row.value, rewrites);
  }

  void write_detail(const PairedRow& row, JsonValue detail) {
    MemberRewrites rewrites = get_reverts(Level::Detail).omitted;
    if (row.has_both_details()) {
      for (const std::string_view member : get_reverts(Level::Detail).restored)
        restore_member(rewrites, member, *find_member(row.earlier_value, "ResultDetail"));
    }
    write_with_members(detail, rewrites);
  }

  std::pair<OutcomeCounts, BlockList> aggregate_rows(const RunPair& run_pair) {
    const bool restores_block = contains(get_reverts(Level::Row).restored, "Block");
    const bool restores_tags = contains(get_reverts(Level::Row).restored, "Tag");
    // In 2.x a block has the tags of its Describe, not those of its rows.
    CaseInsensitiveMap<StringSpan> earlier_block_tags;
    if (restores_tags) {
      for (const Block& block : *run_pair.before->loaded.result.blocks)
        earlier_block_tags.try_emplace(*block.name, *block.tags);
    }
    OutcomeCounts counts;
    BlockList blocks;
    const auto add_row = [&](const ProjectedRow& before, const ProjectedRow& after) {
      const std::optional<Outcome> result =
          restores_verdicts_ && TestPair{&before, &after}.has_lost_verdict() ? before.result : after.result;
      if (!result) return;
      ++counts[*result];
      const std::string_view block = *(restores_block ? before : after).row->block;
      const auto tags = earlier_block_tags.find(block);
      blocks.add(block, *result,
                 tags != earlier_block_tags.end() ? tags->second : *(restores_tags ? before : after).row->tags);
    };
    for_each_paired_row(comparison_, run_pair, [&](const PairedRow& row) {
      add_row(row.pair != nullptr ? *row.pair->before : row.test, row.test);
    });
    for (const ProjectedRow* row : get_restored_rows(run_pair)) add_row(*row, *row);
    return {counts, std::move(blocks)};
  }

  JsonWriter& out_;
  const Comparison& comparison_;
  std::array<MemberReverts, 3> reverts_;
  std::vector<std::string_view> nulled_members_;
  bool restores_verdicts_ = false;
  bool restores_tests_ = false;
};

}  // namespace

std::string revert_changes(const Comparison& comparison, const ChangeList& changes) {
  return to_json_string([&](JsonWriter& out) { ControlWriter(out, comparison, changes).write_file(); });
}

}  // namespace conform::readers
