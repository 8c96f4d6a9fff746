#include "properties/reader_command/change_bisector.hpp"

#include <algorithm>
#include <utility>

#include "properties/reader_command/control_file.hpp"

namespace conform::readers {

ChangeBisector::ChangeBisector(ReaderRunner& runner, const Command& command, const Comparison& comparison,
                               bool keeps_incidental_values)
    : runner_(runner), command_(command), comparison_(comparison), changes_(find_member_changes(comparison)) {
  // The control is the first variant that the reader accepts. It may fail on a null, which makes it broken by the
  // upgrade rather than unusable, or on an incidental value, such as the date of an old run.
  std::vector<ChangeList> tried_variants;
  for (const bool reverts_incidental : {!keeps_incidental_values, false}) {
    for (const bool reverts_nulls : {false, true}) {
      ChangeList variant;
      for (const MemberChange& change : changes_) {
        if ((reverts_nulls || change.kind != MemberChangeKind::Nulled) &&
            (reverts_incidental || change.kind != MemberChangeKind::Incidental))
          variant.push_back(&change);
      }
      if (std::ranges::contains(tried_variants, variant)) continue;
      reverted_ = tried_variants.emplace_back(std::move(variant));
      control_result_ = run_with_reverted(reverted_);
      if (control_result_.succeeded) return;
    }
  }
}

bool ChangeBisector::is_deterministic(bool may_ignore_stderr_text) {
  ReaderBehavior behavior = run_with_reverted(reverted_).behavior;
  if (may_ignore_stderr_text && behavior.stderr_digest != control_result_.behavior.stderr_digest) {
    runner_.ignore_stderr_text();
    behavior.stderr_digest = control_result_.behavior.stderr_digest = {};
  }
  return behavior == control_result_.behavior;
}

std::vector<FailureCause> ChangeBisector::find_causes() {
  std::vector<FailureCause> causes;
  ChangeList reverted = reverted_;
  bisect_changes(reverted_, reverted, causes);
  return causes;
}

ProcessResult ChangeBisector::run_with_reverted(const ChangeList& changes) {
  return runner_.run_on_text(command_, revert_changes(comparison_, changes));
}

void ChangeBisector::bisect_changes(std::span<const MemberChange* const> changes, ChangeList& reverted,
                                    std::vector<FailureCause>& causes) {
  if (changes.empty()) return;
  ChangeList remaining = reverted;
  std::erase_if(remaining, [&](const MemberChange* change) { return std::ranges::contains(changes, change); });
  ProcessResult result = run_with_reverted(remaining);
  if (result.behavior == control_result_.behavior) {
    reverted = std::move(remaining);
  } else if (changes.size() == 1) {
    causes.push_back({changes[0], std::move(result)});
  } else {
    bisect_changes(changes.first(changes.size() / 2), reverted, causes);
    bisect_changes(changes.subspan(changes.size() / 2), reverted, causes);
  }
}

}  // namespace conform::readers
