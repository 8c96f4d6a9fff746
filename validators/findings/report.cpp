#include "validators/findings/report.hpp"

#include <ranges>
#include <vector>

namespace conform {

namespace {

template <class T>
void move_append(std::vector<T>& destination, std::vector<T>& source) {
  if (destination.empty() && source.size() > destination.capacity()) {
    destination.swap(source);
  } else {
    destination.append_range(source | std::views::as_rvalue);
  }
}

}  // namespace

bool FailurePolicy::is_failure(const Finding& finding) const {
  if (finding.rule->kind == RuleKind::Deviation) return pedantic;
  return finding.severity == Severity::Error || (strict && finding.severity == Severity::Warning);
}

void Report::append(Report&& other) {
  move_append(inputs, other.inputs);
  move_append(findings, other.findings);
  move_append(xml_pairings, other.xml_pairings);
  move_append(skipped_files, other.skipped_files);
}

Verdict Report::compute_verdict() const {
  Verdict verdict = Verdict::Pass;
  for (const Finding& finding : findings) {
    if (finding.rule->kind == RuleKind::CannotValidate) return Verdict::Incomplete;
    if (policy.is_failure(finding)) verdict = Verdict::Fail;
  }
  return verdict;
}

}  // namespace conform
