#include "validators/reference/merged_result.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validators/model/conventions.hpp"
#include "validators/model/merge.hpp"
#include "validators/reference/merged_catalogs.hpp"
#include "validators/reference/merged_steps.hpp"
#include "validators/reference/write_counters.hpp"

namespace conform {
namespace {

void copy_member(JsonWriter& out, const LoadedResult& part, std::string_view key) {
  const std::optional<JsonValue> value = find_member(part.envelope, key);
  if (value) {
    write_json_value(out, *value);
  } else {
    out.write_value(nullptr);
  }
}

void write_merged_selection(JsonWriter& out, LoadedParts parts, JsonValue first_selection) {
  MemberRewrites rewrites;
  for (const std::string_view key : {"UnknownIds", "Superseded", "IncludeTag", "ExcludeTag"}) {
    rewrites[key] = [&out, parts, key] {
      write_items(out, collect_distinct_items(parts, "/Selection/" + std::string(key),
                                              [](JsonValue item) { return std::to_string(compute_digest(item)); }));
    };
  }
  rewrites["DryRun"] = [&] {
    out.write_value(std::ranges::any_of(
        parts, [](const LoadedResult* part) { return part->result.selection.dry_run.equals(true); }));
  };
  write_rewritten_value(out, first_selection, rewrites);
}

void write_merged_rows(JsonWriter& out, LoadedParts parts, std::span<const RowReference> rows) {
  FragmentParser parser;
  std::size_t index = 0;
  const MemberRewrites index_rewrite{{"Index", [&] { out.write_value(index); }}};
  out.write_array([&] {
    for (const RowReference reference : rows) {
      ++index;
      write_rewritten_value(out, parts[reference.part]->parse_row(parser, reference.row), index_rewrite);
    }
  });
}

std::vector<StepRow> read_step_rows(LoadedParts parts, std::span<const RowReference> rows) {
  FragmentParser parser;
  std::vector<StepRow> step_rows;
  if (std::ranges::none_of(parts, [](const LoadedResult* part) { return part->result.steps.is_set(); }))
    return step_rows;
  for (const RowReference reference : rows)
    step_rows.push_back(read_step_row(*parts[reference.part], reference.row, parser));
  return step_rows;
}

void write_partitions(JsonWriter& out, LoadedParts parts) {
  out.write_objects(parts, [&](const LoadedResult* part) {
    for (const PartitionKey& key : partition_keys) copy_member(out.write_key(key.name), *part, key.name);
  });
}

}  // namespace

void write_merged_result(JsonWriter& out, LoadedParts parts) {
  const std::vector<const Result*> records = get_part_results(parts);
  const std::vector<RowReference> rows = select_merged_rows(records);
  const JsonValue first_envelope = parts[0]->envelope;
  OutcomeCounts counts;
  BlockList blocks;
  CatalogUsage usage;
  for (const RowReference reference : rows) {
    const Row& row = reference.resolve(records);
    ++counts[*row.result];
    blocks.add(*row.block, *row.result, *row.tags);
    usage.add(row);
  }
  usage.add_tactics(parts);
  const auto* earliest_part = *std::ranges::min_element(
      parts, {}, [](const LoadedResult* part) { return part->result.executed_at->ticks_since_epoch; });
  Ticks max_duration = 0;
  for (const Result* part : records) max_duration = std::max(max_duration, part->durations[0]->ticks);

  MemberRewrites rewrites{
      {"Result", [&] { out.write_value(get_name(compute_merged_outcome(records, rows))); }},
      {"TotalCount", [&] { out.write_value(counts.compute_total()); }},
      {"ExecutedAt", [&] { copy_member(out, *earliest_part, "ExecutedAt"); }},
      {"TotalDuration", [&] { out.write_value(format_duration({max_duration, 3})); }},
      {"Taxonomy", [&] { write_merged_taxonomy(out, parts, usage); }},
      {"Selection", [&] { write_merged_selection(out, parts, *find_member(first_envelope, "Selection")); }},
      {"Frameworks", [&] { write_merged_frameworks(out, parts, usage); }},
      {"Tests", [&] { write_merged_rows(out, parts, rows); }},
      {"Blocks", [&] { blocks.write(out); }},
      {"Previous", nullptr},
      {"Packs", nullptr},
      {"Steps", nullptr},
      {"Goals", nullptr},
      {"Partitions", nullptr},
      {"EndOfJson", nullptr},
  };
  std::array<std::string, counted_outcomes.size()> counter_keys;
  for (const Outcome outcome : counted_outcomes) {
    rewrites[counter_keys[get_index(outcome)] = get_counter_key(outcome)] = [&, outcome] {
      out.write_value(counts[outcome]);
    };
  }
  out.write_object([&] {
    write_rewritten_members(out, first_envelope, rewrites);
    if (const std::vector<JsonValue> packs = merge_packs(parts); !packs.empty())
      write_items(out.write_key("Packs"), packs);
    write_merged_steps(out, parts, read_step_rows(parts, rows));
    write_partitions(out.write_key("Partitions"), parts);
    out.write_member("EndOfJson", "EndOfJson");
  });
}

}  // namespace conform
