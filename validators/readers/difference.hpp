#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/readers/run_file.hpp"

namespace conform::readers {

/// A change that affects every reader with a given query or gate. Its severity depends on how those readers were
/// selected.
struct Difference {
  enum class Impact : std::uint8_t {
    HiddenFailure,  ///< A failing build now passes, which is an error however the reader was selected.
    Drift,          ///< The reader's output has changed.
    LikelyDrift,    ///< The output has probably changed; only an earlier result can confirm it.
    Risk,           ///< The output is unchanged in this run, or there is no evidence of a change.
    CannotCompare,  ///< There are no values to compare.
  };

  /// `tests` are the affected rows of either file.
  Difference(Impact reader_impact, Finding reported_finding, std::span<const ProjectedRow* const> tests)
      : impact(reader_impact), finding(std::move(reported_finding)) {
    for (const ProjectedRow* test : tests) {
      if (runs.empty() || runs.back() != test->run) runs.push_back(test->run);
    }
  }

  Impact impact;
  Finding finding;
  /// The affected runs. If it is empty, the finding's pointer identifies them.
  std::vector<const Run*> runs;
};

}  // namespace conform::readers
