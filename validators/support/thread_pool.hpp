#pragma once

#include <cstddef>
#include <functional>

namespace conform {

/// Implements `parallel_for` on the calling thread and on worker threads, which are started on demand and stop at exit.
/// No worker is started if that would make more than `thread_count` threads.
void run_on_thread_pool(std::size_t count, const std::function<void(std::size_t)>& task, unsigned thread_count);

}  // namespace conform
