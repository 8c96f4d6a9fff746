#pragma once

#include <span>
#include <vector>

#include "properties/reader_command/member_change.hpp"
#include "properties/reader_command/reader_runner.hpp"

namespace conform::readers {

/// A change that, unless reverted, makes the reader behave differently than on the control.
struct FailureCause {
  const MemberChange* change;
  ProcessResult result;
};

/// Runs a reader on variants of one result, each with a subset of its changes from 2.x reverted.
class ChangeBisector {
 public:
  /// Runs `command` on the control. With `keeps_incidental_values`, the control has the new ExecutedAt and the like.
  ChangeBisector(ReaderRunner& runner, const Command& command, const Comparison& comparison,
                 bool keeps_incidental_values);

  const ProcessResult& get_control_result() const { return control_result_; }
  /// Runs the reader on the control again. If only the text on stderr differs and `may_ignore_stderr_text`, the
  /// runner compares only the number of its lines from then on.
  bool is_deterministic(bool may_ignore_stderr_text);

  /// Starts from the control and reapplies, by bisection, every change that does not affect the reader; returns the
  /// others. Added members come first, so that an old field is not reported for a reader that uses it only as the
  /// fallback for a new one.
  std::vector<FailureCause> find_causes();

 private:
  ProcessResult run_with_reverted(const ChangeList& changes);
  void bisect_changes(std::span<const MemberChange* const> changes, ChangeList& reverted,
                      std::vector<FailureCause>& causes);

  ReaderRunner& runner_;
  const Command& command_;
  const Comparison& comparison_;
  std::vector<MemberChange> changes_;
  ChangeList reverted_;
  ProcessResult control_result_;
};

}  // namespace conform::readers
