#pragma once

#include <cstddef>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/support/parallel.hpp"

namespace conform {

/// Calls `process_batch(range, findings)` in parallel for each batch of the indexes below `count`, and returns the
/// findings of each batch. They start as copies of `empty_findings`.
std::vector<Findings> collect_batch_findings(std::size_t count, std::size_t batch_size, const Findings& empty_findings,
                                             auto process_batch) {
  std::vector<Findings> batch_findings((count + batch_size - 1) / batch_size, empty_findings);
  parallel_for_batches(count, batch_size,
                       [&](IndexRange batch) { process_batch(batch, batch_findings[batch.begin / batch_size]); });
  return batch_findings;
}

/// Like `collect_batch_findings`, but appends the findings to `output` in index order.
void for_each_batch(std::size_t count, std::size_t batch_size, Findings& output, auto process_batch) {
  output.append_all(collect_batch_findings(count, batch_size, output.make_empty_copy(), process_batch));
}

}  // namespace conform
