#include "validators/shape_diff/test_evidence.hpp"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "validators/model/reason_code.hpp"

namespace conform::shape_diff {
namespace {

class EvidenceCollector {
 public:
  EvidenceCollector(const Shape& old_shape, const Shape& new_shape) : old_shape_(old_shape), new_shape_(new_shape) {
    index_parents(old_shape.result);
    index_parents(new_shape.result);
    const ShapeNode* rows = new_shape.find_rows();
    if (const ShapeNode* severity = rows == nullptr ? nullptr : rows->find_child("Severity"))
      severity_id_ = severity->id;
  }

  TestEvidence collect() && {
    std::vector<const OutcomeShapes*> shared_tests;
    std::unordered_set<const OutcomeShapes*> matched_old_tests;
    for (const auto& [test, new_rows] : new_shape_.tests) {
      const OutcomeShapes* old_rows = find_old_rows(test);
      if (old_rows == nullptr) continue;
      matched_old_tests.insert(old_rows);
      current_test_ = &test;
      shared_tests.push_back(&new_rows);
      for (const OutcomeShape& new_row : new_rows) compare_test(*old_rows, new_row);
    }
    evidence_.shared_test_count = matched_old_tests.size();
    remove_weak_evidence();
    if (std::ranges::any_of(evidence_.members, [](const auto& entry) { return !entry.second.emptied_kinds.empty(); })) {
      for (const OutcomeShapes* rows : shared_tests) {
        for (const OutcomeShape& row : *rows) record_values(row.shape);
      }
    }
    return std::move(evidence_);
  }

 private:
  struct TestCount {
    std::size_t count = 0;
    const TestKey* last_test = nullptr;
  };

  MemberEvidence& add_evidence(MemberId id) {
    TestCount& tests = test_counts_[id];
    if (std::exchange(tests.last_test, current_test_) != current_test_) ++tests.count;
    return evidence_.members[id];
  }

  /// Sides that share less than half of the smaller one's tests ran different suites, in which a few tests can match by
  /// chance.
  void remove_weak_evidence() {
    constexpr std::size_t min_test_count = 10;
    if (2 * evidence_.shared_test_count >= std::min(old_shape_.tests.size(), new_shape_.tests.size())) return;
    std::erase_if(evidence_.members,
                  [&](const auto& entry) { return test_counts_[entry.first].count < min_test_count; });
  }

  void index_parents(const ShapeNode& node) {
    for (const auto& [segment, child] : node.children) {
      if (is_member_segment(segment)) parent_ids_[child.id] = node.id;
      index_parents(child);
    }
  }

  const OutcomeShapes* find_old_rows(const TestKey& test) const {
    const TestShapes& old_tests = old_shape_.tests;
    if (const auto exact = old_tests.find(test); exact != old_tests.end()) return &exact->second;
    // Any number of tests can share an id, so the search is bounded.
    constexpr int max_candidate_count = 16;
    auto candidate = old_tests.lower_bound({test.id_digest});
    for (int i = 0; i < max_candidate_count && candidate != old_tests.end(); ++i, ++candidate) {
      if (candidate->first.id_digest != test.id_digest) break;
      if (candidate->first.matches(test)) return &candidate->second;
    }
    return nullptr;
  }

  /// Returns the shape of the rows whose outcome satisfies `predicate`, or nullptr. It may be stored in `buffer`.
  static const RowShape* select_rows(const OutcomeShapes& rows, RowShape& buffer, const auto& predicate) {
    const RowShape* selected = nullptr;
    for (const OutcomeShape& row : rows) {
      if (!predicate(row.outcome)) continue;
      selected = selected == nullptr ? &row.shape : &(buffer = unite_row_shapes(*selected, row.shape));
    }
    return selected;
  }

  void compare_test(const OutcomeShapes& old_rows, const OutcomeShape& new_row) {
    const RowOutcome& new_outcome = new_row.outcome;
    const auto is_any = [](const auto&) { return true; };
    RowShape buffer;
    if (old_shape_.snapshot_outcomes) {
      const RowShape* same_kind = select_rows(*old_shape_.snapshot_outcomes, buffer, [&](const RowOutcome& outcome) {
        return outcome.matches(new_outcome) && outcome.is_pester_test == new_outcome.is_pester_test;
      });
      if (same_kind != nullptr)
        compare_rows(*same_kind, new_row.shape, [](const RowMember& member) { return !member.is_test_metadata; });
    } else if (const RowShape* same_outcome = select_rows(
                   old_rows, buffer, [&](const RowOutcome& outcome) { return outcome.matches(new_outcome); })) {
      compare_rows(*same_outcome, new_row.shape, is_any);
      return;
    }
    if (!new_shape_.snapshot_outcomes && !new_outcome.has_all_metadata()) return;
    // A Pester test can set its Severity while it runs.
    const bool has_severity = !new_outcome.is_pester_test || is_verdict(*new_outcome.result);
    compare_rows(*select_rows(old_rows, buffer, is_any), new_row.shape, [&](const RowMember& member) {
      return member.is_test_metadata && (has_severity || member.id != severity_id_);
    });
  }

  /// Returns true if `row` has an object that could contain the member `id`.
  bool has_parent_object(const RowShape& row, MemberId id) const {
    const auto parent = parent_ids_.find(id);
    return parent != parent_ids_.end() && find_member_kinds(row, parent->second).contains(ValueKind::Object);
  }

  void compare_rows(const RowShape& old_row, const RowShape& new_row, const auto& is_compared) {
    auto new_member = new_row.begin();
    const auto skip_added_members = [&](MemberId end_id) {
      for (; new_member != new_row.end() && new_member->id < end_id; ++new_member) {
        if (is_compared(*new_member) && has_parent_object(old_row, new_member->id))
          add_evidence(new_member->id).was_added = true;
      }
    };
    for (const RowMember& old_member : old_row) {
      skip_added_members(old_member.id);
      const bool is_in_both = new_member != new_row.end() && new_member->id == old_member.id;
      const KindSet new_kinds = is_in_both ? new_member++->get_kinds() : KindSet();
      if (!is_compared(old_member) || new_kinds == old_member.get_kinds()) continue;
      if (is_in_both) {
        compare_kinds(old_member.id, old_member.get_kinds(), new_kinds);
      } else if (!old_member.get_kinds().contains(ValueKind::Absent) && has_parent_object(new_row, old_member.id)) {
        add_evidence(old_member.id).was_removed = true;
      }
    }
    skip_added_members(MemberId{1} << member_id_bits);
  }

  void compare_kinds(MemberId id, KindSet old_kinds, KindSet new_kinds) {
    const KindSet old_present = old_kinds - KindSet{ValueKind::Absent};
    const KindSet new_present = new_kinds - KindSet{ValueKind::Absent};
    if (!old_present.has_only(non_empty_kinds)) return;
    MemberEvidence& member = add_evidence(id);
    if (new_present.has_only(empty_kinds)) member.emptied_kinds |= new_present;
    if (!new_present.has_only(non_empty_kinds)) return;
    member.has_other_kind |= !new_present.intersects(old_present);
    member.has_other_type |= !new_present.intersects(expand_to_types(old_present));
  }

  void record_values(const RowShape& row) {
    for (const RowMember& member : row) {
      if (!member.get_kinds().intersects(non_empty_kinds)) continue;
      if (const auto entry = evidence_.members.find(member.id); entry != evidence_.members.end())
        entry->second.has_value = true;
    }
  }

  const Shape& old_shape_;
  const Shape& new_shape_;
  std::unordered_map<MemberId, MemberId> parent_ids_;
  MemberId severity_id_ = 0;
  TestEvidence evidence_;
  /// The number of tests that are evidence for each member.
  std::unordered_map<MemberId, TestCount> test_counts_;
  const TestKey* current_test_ = nullptr;
};

}  // namespace

TestEvidence compare_shared_tests(const Shape& old_shape, const Shape& new_shape) {
  return EvidenceCollector(old_shape, new_shape).collect();
}

}  // namespace conform::shape_diff
