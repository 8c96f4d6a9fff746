#pragma once

#include <optional>
#include <string>

#include "properties/protocol/case.hpp"

namespace conform {

/// Two sentences of the form "/Tests/0/Title is ...", with the same JSON Pointer.
struct ReplyDifference {
  std::string received, expected;
};

/// Describes the first value in which the reply of `violation` differs from the `expected` reply. A conforming reply
/// may differ too, so the search starts at `violation.pointer` and widens to its ancestors. Values are redacted unless
/// the request `is_generated`. Returns std::nullopt if the replies are equal, or if either has no payload.
std::optional<ReplyDifference> find_reply_difference(const LawViolation& violation, const Reply& expected,
                                                     bool is_generated);

}  // namespace conform
