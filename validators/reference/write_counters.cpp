#include "validators/reference/write_counters.hpp"

#include <span>
#include <string_view>

#include "validators/model/conventions.hpp"

namespace conform {

void write_counters(JsonWriter& out, const OutcomeCounts& counts) {
  for (const Outcome outcome : counted_outcomes) out.write_member(get_counter_key(outcome), counts[outcome]);
  out.write_member("TotalCount", counts.compute_total());
}

void BlockList::add(std::string_view block, Outcome outcome, std::span<const std::string_view> tags) {
  if (block.empty()) return;
  const auto [position, is_new] = entry_indexes_.try_emplace(block, entries_.size());
  BlockEntry& entry = is_new ? entries_.emplace_back(BlockEntry{block}) : entries_[position->second];
  ++entry.counts[outcome];
  for (const std::string_view tag : tags) {
    if (entry.seen_tags.insert(tag).second) entry.tags.push_back(tag);
  }
}

void BlockList::write(JsonWriter& out) const {
  out.write_objects(entries_, [&](const BlockEntry& entry) {
    out.write_member("Name", entry.name);
    out.write_member("Result", get_name(compute_block_result(entry.counts[Outcome::Failed])));
    write_counters(out, entry.counts);
    out.write_key("Tag").write_values(entry.tags);
  });
}

}  // namespace conform
