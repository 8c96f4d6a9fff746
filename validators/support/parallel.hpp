#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>

#include "validators/support/index_range.hpp"

namespace conform {

/// A `limit` of 0, the default, means one thread per core.
void set_thread_limit(unsigned limit);
unsigned get_thread_count();

/// Calls `task` in parallel for each index below `count`. A nested call uses the threads that have no outer task left.
/// If tasks throw, the exception of the lowest index is rethrown, so the outcome does not depend on timing.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// Like `parallel_for`, for a fixed list of different tasks.
void parallel_invoke(std::initializer_list<std::function<void()>> tasks);

/// Like `parallel_for`, but passes ranges of at most `batch_size` indexes.
void parallel_for_batches(std::size_t count, std::size_t batch_size, const std::function<void(IndexRange)>& task);

/// Like `parallel_for`, but indexes for which `is_large` is true run afterwards, one at a time, so that only one large
/// input is in memory.
void parallel_for_deferring_large(std::size_t count, const std::function<bool(std::size_t)>& is_large,
                                  const std::function<void(std::size_t)>& task);

}  // namespace conform
