#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/readers/comparison.hpp"

namespace conform::readers {

/// How the reader profiles were selected, which determines the severity of a drift.
enum class ProfileSelection : std::uint8_t { AllBuiltIn, Explicit };

/// The report on one pair of files, or on several, before its remarks and headline are composed.
struct PartialReport {
  Report report{.reader_summary = ReaderSummary()};
  /// Parallel to the `builds` of the reader summary; for example, "still failing".
  std::vector<std::string> build_remarks;
};

/// Checks the new file against the 2.x compatibility guarantee, computes each reader's verdict and evaluates the build
/// gates. Adds remarks and the reader summary to `output`. Returns the findings, which all refer to the new file.
std::vector<Finding> evaluate_readers(const Comparison& comparison, Profiles profiles, ProfileSelection selection,
                                      PartialReport& output);

}  // namespace conform::readers
