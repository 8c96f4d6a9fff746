#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "validators/findings/outcome_counts.hpp"
#include "validators/shape_diff/test_key.hpp"
#include "validators/shape_diff/value_kind.hpp"

// What the rows of each test contained, so that both sides can be compared on the same tests.
namespace conform::shape_diff {

/// A hash of a member's path, equal for every shape.
using MemberId = std::uint64_t;
inline constexpr int member_id_bits = 40;

/// Packed, because there is one for each member of each row.
struct RowMember {
  MemberId id : member_id_bits;
  std::uint64_t kind_bits : enum_names<ValueKind>.size();
  bool is_declared : 1;
  bool is_test_metadata : 1;

  KindSet get_kinds() const { return KindSet::from_bits(static_cast<std::uint32_t>(kind_bits)); }
  void set_kinds(KindSet kinds) { kind_bits = kinds.bits & ((1U << enum_names<ValueKind>.size()) - 1); }
};

/// The members of one or more rows, sorted by id.
using RowShape = std::vector<RowMember>;

/// Sorts `members` and combines those with one id. A member of an array's items is empty only if it is in all of them.
void normalize_row_shape(RowShape& members);
/// Returns an empty set if `shape` lacks the member.
KindSet find_member_kinds(const RowShape& shape, MemberId id);
/// Returns the shape of the rows of both. A member that only one has gets ValueKind::Absent. If it is undeclared, it is
/// omitted instead, so that the shape does not grow with the number of rows.
RowShape unite_row_shapes(const RowShape& first, const RowShape& second);

struct RowOutcome {
  std::optional<Outcome> result;
  /// A static string: the name of a reason code, "Other" for an unknown code, or empty for none.
  std::string_view reason;
  bool is_pester_test = false;

  static RowOutcome parse(std::string_view result, std::string_view reason_code, bool is_pester_test);
  /// A missing reason matches any, because the code itself may be what changed.
  bool matches(const RowOutcome& other) const {
    return result == other.result && (reason == other.reason || reason.empty() || other.reason.empty());
  }
  /// Returns false if the test may not have been loaded.
  bool has_all_metadata() const;
  auto operator<=>(const RowOutcome&) const = default;
};

struct OutcomeShape {
  RowOutcome outcome;
  RowShape shape;
};
/// At most one entry per outcome.
using OutcomeShapes = std::vector<OutcomeShape>;

void add_outcome_shape(OutcomeShapes& shapes, OutcomeShape added);

using TestShapes = std::map<TestKey, OutcomeShapes>;

}  // namespace conform::shape_diff
