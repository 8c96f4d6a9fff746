#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "validators/model/schema_version.hpp"
#include "validators/shape_diff/value_kind.hpp"

namespace conform::shape_diff {

/// The path segments for the items of an array and for the values of a data-keyed map.
inline constexpr std::string_view items_segment = "*";
inline constexpr std::string_view map_values_segment = "**";

constexpr bool is_member_segment(std::string_view segment) {
  return segment != items_segment && segment != map_values_segment;
}

/// When an empty string, array or object outside the rows is a change.
enum class EmptyValuePolicy : std::uint8_t { NeverAChange, ChangeForSameTests, AlwaysAChange };

/// What is known about one location in a result, mostly from the built-in schemas of all versions.
struct MemberTraits {
  /// By path segment.
  std::map<std::string, MemberTraits, std::less<>> children;
  /// The number of `children` for which `is_always_written` is true.
  std::size_t always_written_count = 0;
  /// The kinds that any schema accepts. Empty if the schemas do not restrict the type.
  KindSet allowed_kinds;
  TextSyntax text_syntax = TextSyntax::Free;
  EmptyValuePolicy empty_value_policy = EmptyValuePolicy::NeverAChange;
  /// The first version that declares the member.
  SchemaVersion since = SchemaVersion::Legacy;
  bool is_declared = true;
  /// A build that has the member writes it in every run.
  bool is_always_written = false;
  /// Optional in the user's configuration, but from schema 2.1 a result always has it.
  bool is_filled_by_default = false;
  /// Only some runs have the member, even for the same tests and outcomes.
  bool depends_on_options = false;
  /// The undeclared members of the object come from the catalog of a framework, so they depend on the selected tests.
  bool has_framework_members = false;
  /// One of those members.
  bool is_framework_member = false;
  /// Copied from the user's configuration, so undeclared members are data.
  bool is_user_data = false;
  /// The same test has a value in one run and none in the next, even with the same outcome.
  bool is_volatile = false;
  /// A row member that describes the test, not its outcome.
  bool is_test_metadata = false;
  /// The merge writes the value in another type or format than a run does.
  bool is_rewritten_by_merge = false;
  /// A duration in the default format of .NET, which omits a fraction of zero.
  bool has_optional_fraction = false;

  /// Returns true if the content of an object or array is data, whose structure is not compared.
  bool is_opaque() const { return is_declared && children.empty(); }
  bool is_map() const { return children.contains(map_values_segment); }
  /// Returns the traits of an undeclared member if `segment` is not declared. `segment` may be the digest of a name.
  const MemberTraits& find_child(std::string_view segment) const;
};

const MemberTraits& get_result_traits();
/// Returns the traits of the root object of a multi-tenant file.
const MemberTraits& get_wrapper_traits();

}  // namespace conform::shape_diff
