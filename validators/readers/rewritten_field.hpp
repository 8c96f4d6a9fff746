#pragma once

#include <string_view>

#include "validators/readers/comparison.hpp"

namespace conform::readers {

/// A 2.x field that Maester 3.0 populates differently, in a way that is detectable without an earlier result.
struct RewrittenField {
  std::string_view field;
  /// True if 3.0 leaves the field empty, rather than only changing its value.
  bool is_emptied;
  /// Returns true if the row's value cannot be the one that 2.x wrote.
  bool (*is_affected)(const ProjectedRow&);
  /// What changed, and what to use instead.
  std::string_view explanation;
};

/// Returns null if 3.0 populates `field` as 2.x did. A nested field resolves to its top-level member.
const RewrittenField* find_rewritten_field(std::string_view field);

}  // namespace conform::readers
