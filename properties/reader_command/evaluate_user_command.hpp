#pragma once

#include <chrono>

#include "properties/process/subprocess.hpp"
#include "validators/readers/check_readers.hpp"

namespace conform::readers {

struct UserCommandOptions {
  /// Contains the placeholders of placeholders.hpp.
  Command command;
  /// The reader as it was before the upgrade, without placeholders. Empty if `command` is unchanged.
  Command before_command;
  std::chrono::milliseconds timeout;
  /// Also run the command on generated edge cases.
  bool include_edge_cases = false;
};

/// Runs the user's reader on the new result and on its control, and reports the fields that change its behavior.
CommandEvaluation evaluate_user_command(const Comparison& comparison, const UserCommandOptions& options);

}  // namespace conform::readers
