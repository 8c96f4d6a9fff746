#include "validators/shape_diff/shape.hpp"

#include <algorithm>
#include <ranges>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform::shape_diff {
namespace {

constexpr MemberId member_id_mask = (MemberId{1} << member_id_bits) - 1;

std::size_t count_nodes(const ShapeNode& node) {
  std::size_t count = 1;
  for (const ShapeNode& child : node.children | std::views::values) count += count_nodes(child);
  return count;
}

std::size_t merge_nodes(ShapeNode& target, ShapeNode& source) {
  target.kinds |= source.kinds;
  target.object_count += source.object_count;
  target.occurrence_count += source.occurrence_count;
  target.locations.merge(source.locations);
  for (auto& [kind, location] : source.locations) {
    if (location.order < target.locations[kind].order) target.locations[kind] = std::move(location);
  }
  std::size_t added_count = 0;
  for (auto& [segment, child] : source.children) {
    if (const auto existing = target.children.find(segment); existing != target.children.end()) {
      added_count += merge_nodes(existing->second, child);
    } else {
      added_count += count_nodes(target.children.emplace(segment, std::move(child)).first->second);
    }
  }
  return added_count;
}

void mark_absent_children(ShapeNode& node) {
  for (auto& [segment, child] : node.children) {
    if (is_member_segment(segment) && child.occurrence_count < node.object_count) child.kinds |= {ValueKind::Absent};
    mark_absent_children(child);
  }
}

}  // namespace

const ShapeNode* ShapeNode::find_child(std::string_view segment) const {
  const auto child = children.find(segment);
  return child == children.end() ? nullptr : &child->second;
}

ShapeNode& ShapeNode::add_child(std::string_view segment) {
  if (const auto child = children.find(segment); child != children.end()) return child->second;
  // A name and its digest give the same id.
  const std::uint64_t hash = compute_stable_hash(std::to_string(id) + compute_text_digest(segment));
  return children[std::string(segment)] = {.traits = &traits->find_child(segment), .id = hash & member_id_mask};
}

RowMember make_row_member(const ShapeNode& node, KindSet kinds) {
  RowMember member{node.id & member_id_mask, 0, node.traits->is_declared, node.traits->is_test_metadata};
  member.set_kinds(kinds);
  return member;
}

bool is_public_name(std::string_view name) {
  const std::string pointer = to_pointer_segment(name);
  // A pointer may show an index, but as a name, digits can be a number of the tenant.
  return name.find_first_not_of("*0123456789") != std::string_view::npos && digest_private_keys(pointer) == pointer;
}

const ShapeNode* Shape::find_rows() const {
  const ShapeNode* row_array = result.find_child("Tests");
  return row_array == nullptr ? nullptr : row_array->find_child(items_segment);
}

std::size_t Shape::merge(Shape&& other) {
  version = std::max(version, other.version);
  if (tests.empty()) tests.swap(other.tests);
  tests.merge(other.tests);
  for (auto& [test, shapes] : other.tests) {
    for (OutcomeShape& shape : shapes) add_outcome_shape(tests[test], std::move(shape));
  }
  return merge_nodes(result, other.result) + merge_nodes(wrapper, other.wrapper);
}

void Shape::mark_absent_members() {
  mark_absent_children(result);
  mark_absent_children(wrapper);
}

}  // namespace conform::shape_diff
