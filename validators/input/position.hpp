#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/finding.hpp"

namespace conform {

/// Returns the line and column of the byte at `offset` in the UTF-8 `text`.
Position compute_position(std::string_view text, std::size_t offset);

/// Converts `position`, which is relative to a text that starts at `origin`, to a position in the file.
Position add_positions(Position origin, Position position);

/// Sets each finding's position from its byte offset, in one pass over `text`, which starts at `origin`.
void set_positions(std::string_view text, std::vector<std::pair<std::size_t, Finding*>> finding_offsets,
                   Position origin = {1, 1});

}  // namespace conform
