#include "validators/shape_diff/compare_shapes.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "generated/shape_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/shape_diff/find_renames.hpp"
#include "validators/shape_diff/test_evidence.hpp"

namespace conform::shape_diff {
namespace {

constexpr std::string_view row_array_path = "/Tests";

/// The values with one path on both sides.
struct NodePair {
  const ShapeNode& old_node;
  const ShapeNode& new_node;
  std::string path;

  const MemberTraits& get_traits() const { return *new_node.traits; }
  std::string get_child_path(std::string_view segment) const {
    return std::format("{}/{}", path, is_member_segment(segment) ? segment : items_segment);
  }
};

/// Returns the first value that has one of `kinds`.
const ValueLocation* find_location(const ShapeNode& node, KindSet kinds) {
  const ValueLocation* first = nullptr;
  for (const auto& [kind, location] : node.locations) {
    if (kinds.contains(kind) && (first == nullptr || location.order < first->order)) first = &location;
  }
  return first;
}

/// Rows have an Index from Maester 1.1.
bool has_rows_of_maester_1_0(const Shape& shape) {
  const ShapeNode* rows = shape.find_rows();
  const ShapeNode* index = rows == nullptr ? nullptr : rows->find_child("Index");
  return index == nullptr || index->kinds.contains(ValueKind::Absent);
}

class ShapeComparator {
 public:
  ShapeComparator(const Shape& old_shape, const Shape& new_shape)
      : old_shape_(old_shape), new_shape_(new_shape), evidence_(compare_shared_tests(old_shape, new_shape)) {}

  ShapeComparison compare() && {
    compare_values({old_shape_.result, new_shape_.result, ""});
    if (old_shape_.wrapper.is_present() && new_shape_.wrapper.is_present())
      compare_values({old_shape_.wrapper, new_shape_.wrapper, ""});
    remove_copied_changes();
    check_coverage();
    comparison_.shared_test_count = evidence_.shared_test_count;
    return std::move(comparison_);
  }

 private:
  void add_change(const Rule& rule, const NodePair& pair, KindSet new_kinds, std::string description) {
    comparison_.changes.push_back({&rule, pair.path, std::move(description), find_location(pair.new_node, new_kinds)});
  }

  void compare_values(const NodePair& pair) {
    if (!check_type(pair)) {
      if (check_emptied(pair)) return;
      check_null(pair);
      check_format(pair);
    }
    if (pair.get_traits().is_opaque()) return;
    for (const std::string_view segment : {items_segment, map_values_segment}) {
      const ShapeNode* old_child = pair.old_node.find_child(segment);
      const ShapeNode* new_child = pair.new_node.find_child(segment);
      if (old_child != nullptr && new_child != nullptr)
        compare_values({*old_child, *new_child, pair.get_child_path(segment)});
    }
    if (pair.old_node.kinds.contains(ValueKind::Object) && pair.new_node.kinds.contains(ValueKind::Object) &&
        !pair.old_node.is_map() && !pair.new_node.is_map())
      compare_members(pair);
  }

  /// PowerShell writes a list of one item as a string, and a user may write a setting in several ways.
  bool has_several_types_by_design(const NodePair& pair) const {
    if (pair.path == "/Tests/*/Tag") return has_rows_of_maester_1_0(old_shape_) && has_rows_of_maester_1_0(new_shape_);
    const MemberTraits& traits = pair.get_traits();
    return traits.is_user_data ||
           (traits.allowed_kinds.intersects(array_kinds) && traits.allowed_kinds.intersects(string_kinds));
  }

  /// Returns true if the type changed.
  bool check_type(const NodePair& pair) {
    const MemberTraits& traits = pair.get_traits();
    const KindSet old_kinds = pair.old_node.kinds & typed_kinds;
    // Without an array there are no rows, which no run causes.
    const KindSet new_kinds =
        pair.new_node.kinds & (pair.path == row_array_path ? typed_kinds | KindSet{ValueKind::Null} : typed_kinds);
    if (old_kinds.empty()) return false;
    KindSet accepted_kinds = expand_to_types(old_kinds);
    if (traits.allowed_kinds.contains(ValueKind::Integer) && !traits.allowed_kinds.contains(ValueKind::Fraction))
      accepted_kinds = (accepted_kinds - KindSet{ValueKind::Fraction}) | old_kinds;
    if (has_several_types_by_design(pair) && old_kinds.intersects(traits.allowed_kinds) &&
        !evidence_.get_member(pair.new_node.id).has_other_type)
      accepted_kinds |= traits.allowed_kinds;
    const KindSet changed_kinds = new_kinds - accepted_kinds;
    if (changed_kinds.empty()) return false;
    add_change(rule::shape_type, pair, changed_kinds,
               std::format("was {} and is now {}{}", describe_types(old_kinds),
                           new_kinds.intersects(accepted_kinds) ? "sometimes " : "", describe_types(changed_kinds)));
    return true;
  }

  /// Returns true if the member lost its values.
  bool check_emptied(const NodePair& pair) {
    const MemberTraits& traits = pair.get_traits();
    const KindSet old_kinds = pair.old_node.kinds;
    const KindSet new_kinds = pair.new_node.kinds;
    if (const MemberEvidence member = evidence_.get_member(pair.new_node.id);
        !member.emptied_kinds.empty() && !member.has_value) {
      add_change(
          rule::shape_emptied, pair, member.emptied_kinds,
          std::format("had values and is now {} for all of the same tests", describe_kinds(member.emptied_kinds)));
      return true;
    }
    const KindSet new_empty_kinds = (new_kinds & empty_kinds) - old_kinds - KindSet{ValueKind::Null};
    if (new_empty_kinds.empty() || !old_kinds.intersects(non_empty_kinds)) return false;
    const bool is_always_empty = !new_kinds.intersects(non_empty_kinds);
    const bool has_all_old_tests = !old_shape_.tests.empty() && evidence_.shared_test_count == old_shape_.tests.size();
    const bool is_change =
        traits.always_written_count > 0 || traits.empty_value_policy == EmptyValuePolicy::AlwaysAChange ||
        (traits.empty_value_policy == EmptyValuePolicy::ChangeForSameTests && is_always_empty && has_all_old_tests);
    if (is_change) {
      add_change(rule::shape_emptied, pair, new_empty_kinds,
                 std::format("had a value and is now {}{}", is_always_empty ? "" : "sometimes ",
                             describe_kinds(new_empty_kinds)));
    }
    return is_change && is_always_empty;
  }

  void check_null(const NodePair& pair) {
    const MemberTraits& traits = pair.get_traits();
    if (!pair.new_node.kinds.contains(ValueKind::Null) || pair.old_node.kinds.contains(ValueKind::Null)) return;
    if (!traits.is_declared || traits.is_user_data || traits.allowed_kinds.contains(ValueKind::Null)) return;
    add_change(rule::shape_null, pair, {ValueKind::Null}, "is now null, which no built-in schema accepts");
  }

  void check_format(const NodePair& pair) {
    const MemberTraits& traits = pair.get_traits();
    const KindSet old_formats = pair.old_node.kinds & text_formats;
    const KindSet new_formats = pair.new_node.kinds & text_formats;
    constexpr KindSet time_span_formats{ValueKind::Seconds, ValueKind::Ticks};
    const bool is_time_span = traits.has_optional_fraction && old_formats.intersects(time_span_formats);
    const KindSet changed_formats = new_formats - (is_time_span ? old_formats | time_span_formats : old_formats);
    if (old_formats.empty() || changed_formats.empty() || traits.is_user_data) return;
    const bool is_partial = changed_formats != new_formats;
    if (traits.text_syntax == TextSyntax::Free) {
      if (is_partial || old_formats != KindSet{ValueKind::Url} ||
          !evidence_.get_member(pair.new_node.id).has_other_kind)
        return;
    } else if (!traits.is_declared && is_partial && old_formats.contains(ValueKind::Text)) {
      // Free text that resembles a format in some values.
      return;
    }
    const auto describe = [&](KindSet formats) {
      return traits.text_syntax == TextSyntax::Identifier && formats == KindSet{ValueKind::Text}
                 ? "PascalCase"
                 : describe_kinds(formats);
    };
    add_change(rule::shape_format, pair, changed_formats,
               std::format("was {} and is now {}{}", describe(old_formats), is_partial ? "sometimes " : "",
                           describe(changed_formats)));
  }

  void compare_members(const NodePair& pair) {
    // A snapshot may have a name as its digest.
    std::map<std::string, UnmatchedMember> old_members;
    for (const auto& [name, node] : pair.old_node.children) {
      if (is_member_segment(name) && node.is_present()) old_members[compute_text_digest(name)] = {name, &node};
    }
    std::vector<UnmatchedMember> added;
    for (const auto& [name, node] : pair.new_node.children) {
      if (!is_member_segment(name) || !node.is_present()) continue;
      if (const auto old_member = old_members.extract(compute_text_digest(name))) {
        const NodePair members{*old_member.mapped().node, node, pair.get_child_path(name)};
        check_sometimes_absent(members);
        compare_values(members);
      } else if (is_addition(node)) {
        added.push_back({name, &node});
      } else {
        comparison_.uncompared_paths.push_back(pair.get_child_path(name));
      }
    }
    std::vector<UnmatchedMember> removed;
    for (const auto& [digest, member] : old_members) {
      if (is_removal(*member.node, pair)) {
        removed.push_back(member);
      } else {
        comparison_.uncompared_paths.push_back(pair.get_child_path(member.name));
      }
    }
    std::ranges::sort(removed, {}, &UnmatchedMember::name);
    report_unmatched_members(pair, removed, added);
  }

  bool is_addition(const ShapeNode& node) const {
    const MemberTraits& traits = *node.traits;
    return (!traits.is_declared && !traits.is_framework_member) || traits.is_always_written ||
           traits.since > old_shape_.version || (!traits.is_user_data && evidence_.get_member(node.id).was_added);
  }

  bool is_removal(const ShapeNode& node, const NodePair& parent) const {
    const MemberTraits& traits = *node.traits;
    if (traits.is_always_written || evidence_.get_member(node.id).was_removed) return true;
    if (traits.is_filled_by_default) return std::min(old_shape_.version, new_shape_.version) > SchemaVersion::Legacy;
    return !traits.is_declared && !traits.is_framework_member && !parent.get_traits().is_user_data &&
           !node.kinds.contains(ValueKind::Absent);
  }

  void check_sometimes_absent(const NodePair& pair) {
    if (pair.get_traits().is_always_written && pair.new_node.kinds.contains(ValueKind::Absent) &&
        !pair.old_node.kinds.contains(ValueKind::Absent))
      add_change(rule::shape_removed, pair, {ValueKind::Absent}, "was always present and is now sometimes missing");
  }

  void report_unmatched_members(const NodePair& parent, const std::vector<UnmatchedMember>& removed,
                                std::vector<UnmatchedMember>& added) {
    for (const UnmatchedMember& member : removed) {
      ShapeChange change{&rule::shape_removed, parent.get_child_path(member.name), "was removed",
                         find_location(parent.new_node, {ValueKind::Object}), std::format("/{}", member.name)};
      if (const std::optional<UnmatchedMember> renamed = take_renamed_member(member, added)) {
        change.rule = &rule::shape_renamed;
        change.description = std::format("was renamed to {}", truncate_text(renamed->name));
      } else if (removed.size() == 1 && added.size() == 1 && may_be_same_member(*member.node, *added[0].node)) {
        change.description += std::format("; {} was added, and may be its new name", truncate_text(added[0].name));
      }
      comparison_.changes.push_back(std::move(change));
    }
    for (const auto& [name, node] : added) {
      const std::string types = describe_types(node->kinds);
      comparison_.changes.push_back({&rule::shape_added, parent.get_child_path(name),
                                     types.empty() ? "was added" : "was added, as " + types,
                                     find_location(*node, node->kinds - KindSet{ValueKind::Absent})});
    }
  }

  /// Partitions and the root of a multi-tenant file have copies of a result's members, which change with them.
  void remove_copied_changes() {
    constexpr std::string_view partition_path = "/Partitions/*";
    const auto is_partition_change = [&](const ShapeChange& change) { return change.path.starts_with(partition_path); };
    std::set<std::pair<const Rule*, std::string>> reported;
    std::erase_if(comparison_.changes, [&](const ShapeChange& change) {
      return !is_partition_change(change) && !reported.emplace(change.rule, change.path).second;
    });
    std::erase_if(comparison_.changes, [&](const ShapeChange& change) {
      return is_partition_change(change) && reported.contains({change.rule, change.path.substr(partition_path.size())});
    });
  }

  void check_coverage() {
    const ShapeNode* row_array = new_shape_.result.find_child("Tests");
    if (row_array == nullptr || std::ranges::contains(comparison_.changes, row_array_path, &ShapeChange::path)) return;
    const NodePair pair{*row_array, *row_array, std::string(row_array_path)};
    const bool has_old_rows = old_shape_.find_rows() != nullptr;
    const bool has_new_rows = new_shape_.find_rows() != nullptr;
    if (!has_old_rows || !has_new_rows) {
      add_change(
          rule::shape_no_rows, pair, array_kinds,
          std::format("has no row in {}, so the members of rows were not compared", has_old_rows   ? "NEW"
                                                                                    : has_new_rows ? "OLD"
                                                                                                   : "OLD or NEW"));
    } else if (evidence_.shared_test_count == 0) {
      add_change(rule::shape_no_shared_tests, pair, array_kinds,
                 "has no test in both OLD and NEW, so a member that lost its values cannot be detected");
    }
  }

  const Shape& old_shape_;
  const Shape& new_shape_;
  TestEvidence evidence_;
  ShapeComparison comparison_;
};

}  // namespace

ShapeComparison compare_shapes(const Shape& old_shape, const Shape& new_shape) {
  return ShapeComparator(old_shape, new_shape).compare();
}

}  // namespace conform::shape_diff
