#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "validators/findings/finding.hpp"
#include "validators/parsers/read_result.hpp"

// ConvertTo-Json -Depth N converts every array and object at level N + 1 to a string. A value's level is the number of
// segments in its JSON Pointer within the result.
namespace conform {

/// Finds the level at which a result may have been flattened. Thread-safe.
class DepthProbe {
 public:
  /// `loaded` must outlive the probe.
  explicit DepthProbe(const LoadedResult& loaded) : loaded_(loaded) {}

  /// True if the result has no array or object at `level`. The first call for a level may parse every row.
  bool has_only_scalars_at(std::size_t level) const;

 private:
  const LoadedResult& loaded_;
  mutable std::mutex mutex_;
  mutable std::map<std::size_t, bool> results_by_level_;
};

/// If `findings`, which belong to one result, include a flattened value, removes those that follow from it.
void remove_flattening_effects(const DepthProbe& probe, Findings& findings);

/// Warns about each parameter value of `row`, which is row `row_index`, that was flattened. The schema allows any value
/// there.
void check_flattened_parameters(JsonValue row, std::size_t row_index, Findings& findings);

}  // namespace conform
