#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "validators/readers/comparison.hpp"

namespace conform::readers {

enum class MemberChangeKind : std::uint8_t {
  Added,        ///< A member that 2.x does not have; the control omits it.
  Nulled,       ///< Null where 2.x wrote a string; the control has an empty string.
  Rewritten,    ///< A 2.x member whose value or presence changed; the control has the earlier value.
  LostVerdict,  ///< Tests that had a verdict and now have none; the control has their earlier outcome.
  LostTest,     ///< Tests that had a verdict and now have no row; the control has their earlier rows.
  Incidental,   ///< Like Rewritten, for a value that differs between any two runs, such as ExecutedAt.
};

/// One difference between the new result and what 2.x would have written. A control file is the new result with such
/// differences reverted.
struct MemberChange {
  enum class Level : std::uint8_t { Result, Row, Detail };

  MemberChangeKind kind;
  Level level;
  std::string member;
  /// The JSON pointer of the first occurrence.
  std::string pointer;

  /// Returns the path of the member, such as "RunMetadata" or "Tests[].Tag".
  std::string format_path() const;
  /// Returns the discriminator for baseline keys, which does not depend on --reveal.
  std::string get_discriminator() const;
};

using ChangeList = std::vector<const MemberChange*>;

/// Returns the distinct changes, sorted by MemberChangeKind.
std::vector<MemberChange> find_member_changes(const Comparison& comparison);

/// Returns the top-level Result that 2.x would have written for the new run, or std::nullopt if that is unknown.
std::optional<Outcome> infer_legacy_run_result(const Comparison& comparison, const RunPair& run_pair);

}  // namespace conform::readers
