#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "validators/shape_diff/shape.hpp"

namespace conform::shape_diff {

/// A member that only one side has.
struct UnmatchedMember {
  std::string_view name;
  const ShapeNode* node;
};

/// Returns the only member of `added` with the type of `removed` and a similar name, and erases it from `added`.
std::optional<UnmatchedMember> take_renamed_member(const UnmatchedMember& removed, std::vector<UnmatchedMember>& added);

/// Returns false if their types differ, or if the schemas declare both, as they do ResultDetail and ReasonDetail.
bool may_be_same_member(const ShapeNode& first, const ShapeNode& second);

}  // namespace conform::shape_diff
