#pragma once

#include <cstddef>
#include <string_view>

#include "validators/readers/comparison.hpp"
#include "validators/readers/row_field.hpp"

namespace conform::readers {

/// A row of the new run, and the same test's row in the earlier run.
struct PairedRow {
  const ProjectedRow& test;
  JsonValue value;
  /// Null for an added test, in which case `earlier_value` is undefined.
  const TestPair* pair;
  JsonValue earlier_value;

  /// False if there is no earlier row, or if a changed Result explains a change of `member`, such as ErrorRecord.
  bool is_comparable(std::string_view member) const {
    return pair != nullptr && (pair->has_same_result() || !depends_on_outcome(member));
  }
  bool has_lost_verdict() const { return pair != nullptr && pair->has_lost_verdict(); }
  /// True if the members of ResultDetail can be compared one by one.
  bool has_both_details() const {
    return is_comparable("ResultDetail") && value["ResultDetail"].is_object() &&
           earlier_value["ResultDetail"].is_object();
  }
};

/// Calls `visit(row)` with the PairedRow of each test of the new run.
void for_each_paired_row(const Comparison& comparison, const RunPair& run_pair, auto visit) {
  FragmentParser parser;
  FragmentParser earlier_parser;
  std::size_t next_pair_index = run_pair.pair_range.begin;
  for (const ProjectedRow& test : run_pair.after->tests) {
    const TestPair* pair =
        next_pair_index < run_pair.pair_range.end && comparison.test_pairs[next_pair_index].after == &test
            ? &comparison.test_pairs[next_pair_index++]
            : nullptr;
    visit(PairedRow{test, run_pair.after->loaded.parse_row(parser, test.get_row_index()), pair,
                    pair == nullptr
                        ? JsonValue()
                        : run_pair.before->loaded.parse_row(earlier_parser, pair->before->get_row_index())});
  }
}

}  // namespace conform::readers
