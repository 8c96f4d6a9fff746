#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "validators/findings/outcome_counts.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {

/// Writes the six outcome counters and TotalCount as members of the current object.
void write_counters(JsonWriter& out, const OutcomeCounts& counts);

/// Aggregates rows into the entries of Blocks. The strings passed to `add` must outlive this object.
class BlockList {
 public:
  void add(std::string_view block, Outcome outcome, std::span<const std::string_view> tags);
  void write(JsonWriter& out) const;

 private:
  struct BlockEntry {
    std::string_view name;
    OutcomeCounts counts;
    std::vector<std::string_view> tags;
    CaseInsensitiveSet seen_tags;
  };

  std::vector<BlockEntry> entries_;
  CaseInsensitiveMap<std::size_t> entry_indexes_;
};

}  // namespace conform
