#include "validators/json/row_split.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "validators/testing/generators.hpp"

namespace conform::testing {
namespace {

/// Generates an object whose strings contain JSON punctuation and whose nested objects resemble rows.
rc::Gen<std::string> generate_row(int depth) {
  const auto fragment = generate_choice<std::string>({"filler ", "\\\\", "\\\"", "{", "}", "[", "]", "|", "é", ","});
  const auto format_row = [](const std::vector<std::string>& fragments, const std::vector<std::string>& children) {
    std::string text = R"({"Index of the row":")";
    for (const std::string& piece : fragments) text += piece;
    text += R"(","Inner":[)";
    for (const std::string& child : children) text.append(&child == children.data() ? "" : ",").append(child);
    return text + "]}";
  };
  return rc::gen::apply(
      format_row, generate_list(60, fragment),
      depth == 0 ? rc::gen::just(std::vector<std::string>()) : generate_list(2, generate_row(depth - 1)));
}

RC_GTEST_PROP(RowSplitting, FindsRowsDespiteEscapesAndNestedObjects, ()) {
  const auto rows = *rc::gen::nonEmpty(generate_list(5, generate_row(2))).as("rows");
  // Only a large array is split in parallel.
  const bool is_large = *generate_flag(5).as("the rows are repeated up to 6 MB");
  std::string text = R"({"Tests":[)";
  std::vector<std::pair<std::size_t, std::size_t>> expected_rows;
  do {
    for (const std::string& row : rows) {
      if (!expected_rows.empty()) text += ',';
      expected_rows.emplace_back(text.size(), text.size() + row.size());
      text += row;
    }
  } while (is_large && text.size() < 6'000'000);
  text += R"(],"After":[)" + text.substr(expected_rows[0].first) + "]}";

  for (const RowSplitMode split_mode : {RowSplitMode::ByIndentation, RowSplitMode::Exact}) {
    const RowSplit row_split = split_rows(text, split_mode);
    RC_ASSERT(row_split.is_complete);
    const auto has_bounds = [](const IndexRange& row, const auto& bounds) {
      return std::pair(row.begin, row.end) == bounds;
    };
    RC_ASSERT(std::ranges::equal(row_split.arrays.at(0).rows, expected_rows, has_bounds));
  }
}

}  // namespace
}  // namespace conform::testing
