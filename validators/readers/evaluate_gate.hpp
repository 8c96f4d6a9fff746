#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validators/readers/comparison.hpp"
#include "validators/readers/difference.hpp"

namespace conform::readers {

/// Whether the upgrade changes the status of a build that is gated on one signal of one run.
struct GateEvaluation {
  BuildStatusChange build;
  /// For example, "still failing".
  std::string remark;
  std::vector<Difference> differences;
  /// The earlier rows of the tests whose lost verdict changes the status of the build.
  std::vector<const ProjectedRow*> decisive_tests;
};

inline std::string_view format_signal(BuildSignal signal) {
  return signal == BuildSignal::Xml ? "the XML file" : get_name(signal);
}

/// Returns, for example, "changes from failing to passing".
std::string format_status_change(BuildStatus before, BuildStatus after);

/// Evaluates a gate on `signal`. If an XML file was not given, its status is derived from the rows.
GateEvaluation evaluate_gate(const Comparison& comparison, const RunPair& run_pair, BuildSignal signal);

}  // namespace conform::readers
