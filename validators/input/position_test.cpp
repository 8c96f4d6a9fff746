#include "validators/input/position.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "validators/findings/finding.hpp"

namespace conform::testing {
namespace {

TEST(Positions, CountsLinesAndCodePointsAcrossBlocks) {
  std::string text;
  for (int line = 0; line < 200; ++line) text += std::string(line, 'x') + "é€\n";
  EXPECT_EQ(compute_position(text, text.size() - 1), (Position{200, 202}));
  EXPECT_EQ(compute_position(text, text.size()), (Position{201, 1}));

  std::vector<Finding> findings(text.size() / 7);
  std::vector<std::pair<std::size_t, Finding*>> finding_offsets;
  for (std::size_t i = findings.size(); i-- > 0;) finding_offsets.emplace_back(i / 2 * 14, &findings[i]);
  set_positions(text, finding_offsets);
  for (const auto& [offset, finding] : finding_offsets)
    ASSERT_EQ(finding->position, compute_position(text, offset)) << offset;
}

}  // namespace
}  // namespace conform::testing
