#pragma once

#include <cstddef>
#include <unordered_map>

#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

/// How one row member differs in the tests that both sides have. A row is evidence only if the old side has a row of
/// its test with the same outcome or, for test metadata, if the test was loaded.
struct MemberEvidence {
  /// The kinds that the member has now in rows in which it had a value.
  KindSet emptied_kinds;
  /// A test that both sides have still has a value. Computed only if `emptied_kinds` is not empty.
  bool has_value = false;
  bool was_added = false;
  bool was_removed = false;
  bool has_other_type = false;
  /// The member has values on both sides, but of different kinds.
  bool has_other_kind = false;
};

struct TestEvidence {
  std::unordered_map<MemberId, MemberEvidence> members;
  /// The number of tests of the old side that the new side has too.
  std::size_t shared_test_count = 0;

  MemberEvidence get_member(MemberId id) const {
    const auto entry = members.find(id);
    return entry == members.end() ? MemberEvidence() : entry->second;
  }
};

TestEvidence compare_shared_tests(const Shape& old_shape, const Shape& new_shape);

}  // namespace conform::shape_diff
