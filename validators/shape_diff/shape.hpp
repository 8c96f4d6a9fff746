#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "validators/json/json_document.hpp"
#include "validators/shape_diff/member_traits.hpp"
#include "validators/shape_diff/row_shape.hpp"

namespace conform::shape_diff {

/// Values that are nested deeper are opaque. Maester writes six levels.
inline constexpr std::size_t max_shape_depth = 32;
inline constexpr std::size_t max_members_per_file = 100'000;

struct ValueLocation {
  /// The index of the file, and of the envelope or row in it. The lowest is kept, for any number of threads.
  std::pair<std::size_t, std::size_t> order;
  std::shared_ptr<const JsonDocument> document;
  std::string pointer;
};

/// All values with one path, in which the indexes of arrays and the keys of maps are ignored.
struct ShapeNode {
  const MemberTraits* traits = nullptr;
  MemberId id = 0;
  KindSet kinds;
  /// By path segment: a name, the digest of a name that may be tenant data, `items_segment` or `map_values_segment`.
  std::map<std::string, ShapeNode, std::less<>> children;
  /// The first value of each kind. Empty for the old side and for a snapshot.
  std::map<ValueKind, ValueLocation> locations;
  /// The number of non-empty objects among the values, and the number of the parent's objects that have this member.
  std::size_t object_count = 0;
  std::size_t occurrence_count = 0;
  /// While values are collected: the parent's `object_count` when this member last occurred.
  std::size_t last_object_number = 0;

  bool is_present() const { return !(kinds - KindSet{ValueKind::Absent}).empty(); }
  /// Returns true if the keys of the objects are data: a schema says so, or some are not identifiers.
  bool is_map() const { return traits->is_map() || children.contains(map_values_segment); }
  const ShapeNode* find_child(std::string_view segment) const;
  /// Returns the child for `segment`, which is added if it is new.
  ShapeNode& add_child(std::string_view segment);
};

RowMember make_row_member(const ShapeNode& node, KindSet kinds);

/// Returns true if a report may show the member name `name` by default.
bool is_public_name(std::string_view name);

/// The merged structure of any number of results.
struct Shape {
  ShapeNode result{.traits = &get_result_traits()};
  /// The root objects of multi-tenant files.
  ShapeNode wrapper{.traits = &get_wrapper_traits(), .id = 1};
  TestShapes tests;
  /// Set only for a snapshot, which does not store the outcome of a test: the shape of all rows with each outcome.
  /// `tests` then has only test metadata.
  std::optional<OutcomeShapes> snapshot_outcomes;
  /// The newest version among the results.
  SchemaVersion version = SchemaVersion::Legacy;

  /// Returns nullptr if no result has a row.
  const ShapeNode* find_rows() const;
  /// The order of calls does not affect the shape. Returns the number of nodes that were added.
  std::size_t merge(Shape&& other);
  /// Adds ValueKind::Absent to each member that some object lacks. Call it after the last `merge`.
  void mark_absent_members();
};

}  // namespace conform::shape_diff
