#include "validators/input/position.hpp"

#include <algorithm>

#include "validators/input/byte_block.hpp"
#include "validators/support/parallel.hpp"

namespace conform {
namespace {

std::size_t count_bytes(std::string_view text, auto predicate) {
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += ByteBlock::size)
    count += ByteBlock(text.substr(offset)).count_matches(predicate);
  return count;
}

}  // namespace

Position compute_position(std::string_view text, std::size_t offset) {
  Position position{1, 1};
  std::string_view prefix = text.substr(0, offset);
  if (const std::size_t newline_count = count_bytes(prefix, [](auto bytes) { return bytes == '\n'; });
      newline_count > 0) {
    position.line += newline_count;
    prefix.remove_prefix(prefix.rfind('\n') + 1);
  }
  position.column += prefix.size() - count_bytes(prefix, [](auto bytes) { return (bytes & 0xC0) == 0x80; });
  return position;
}

Position add_positions(Position origin, Position position) {
  return {origin.line + position.line - 1, position.line == 1 ? origin.column + position.column - 1 : position.column};
}

void set_positions(std::string_view text, std::vector<std::pair<std::size_t, Finding*>> finding_offsets,
                   Position origin) {
  if (!std::ranges::is_sorted(finding_offsets)) std::ranges::sort(finding_offsets);
  // Compute each position relative to the previous one in parallel, then accumulate these deltas.
  std::vector<Position> deltas(finding_offsets.size());
  parallel_for_batches(finding_offsets.size(), 256, [&](IndexRange batch) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) {
      const std::size_t start = i == 0 ? 0 : std::min(finding_offsets[i - 1].first, text.size());
      deltas[i] = compute_position(text.substr(start), finding_offsets[i].first - start);
    }
  });
  Position current = origin;
  for (std::size_t i = 0; i < deltas.size(); ++i) {
    current = add_positions(current, deltas[i]);
    finding_offsets[i].second->position = current;
  }
}

}  // namespace conform
