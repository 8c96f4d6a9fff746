#include "validators/shape_diff/row_shape.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "validators/model/reason_code.hpp"

namespace conform::shape_diff {
namespace {

constexpr auto get_member_id = [](const RowMember& member) -> MemberId { return member.id; };

}  // namespace

void normalize_row_shape(RowShape& members) {
  std::ranges::sort(members, {}, get_member_id);
  std::size_t count = 0;
  for (const RowMember member : members) {
    if (count == 0 || members[count - 1].id != member.id) {
      members[count++] = member;
      continue;
    }
    const KindSet kinds = members[count - 1].get_kinds() | member.get_kinds();
    members[count - 1].set_kinds(kinds.intersects(non_empty_kinds) ? kinds - empty_kinds : kinds);
  }
  members.resize(count);
}

KindSet find_member_kinds(const RowShape& shape, MemberId id) {
  const auto member = std::ranges::lower_bound(shape, id, {}, get_member_id);
  return member != shape.end() && member->id == id ? member->get_kinds() : KindSet();
}

RowShape unite_row_shapes(const RowShape& first, const RowShape& second) {
  RowShape united;
  united.reserve(first.size());
  auto left = first.begin();
  auto right = second.begin();
  while (left != first.end() || right != second.end()) {
    const bool is_in_first = right == second.end() || (left != first.end() && left->id <= right->id);
    const bool is_in_both = is_in_first && right != second.end() && left->id == right->id;
    RowMember member = is_in_first ? *left++ : *right++;
    member.set_kinds(member.get_kinds() | (is_in_both ? right++->get_kinds() : KindSet{ValueKind::Absent}));
    if (is_in_both || member.is_declared) united.push_back(member);
  }
  return united;
}

RowOutcome RowOutcome::parse(std::string_view result, std::string_view reason_code, bool is_pester_test) {
  if (reason_code.empty()) return {parse_enum<Outcome>(result), "", is_pester_test};
  const std::optional<ReasonCode> code = parse_enum<ReasonCode>(reason_code);
  return {parse_enum<Outcome>(result), code ? get_name(*code) : "Other", is_pester_test};
}

bool RowOutcome::has_all_metadata() const {
  const std::optional<ReasonCode> code = parse_enum<ReasonCode>(reason);
  return result && result != Outcome::Error && !(code && get_reason_info(*code).pack_status);
}

void add_outcome_shape(OutcomeShapes& shapes, OutcomeShape added) {
  const auto existing = std::ranges::find(shapes, added.outcome, &OutcomeShape::outcome);
  if (existing == shapes.end()) {
    shapes.push_back(std::move(added));
  } else {
    existing->shape = unite_row_shapes(existing->shape, added.shape);
  }
}

}  // namespace conform::shape_diff
