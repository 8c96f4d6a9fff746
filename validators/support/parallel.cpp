#include "validators/support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "validators/support/platform/resources.hpp"
#include "validators/support/thread_pool.hpp"

namespace conform {
namespace {

std::atomic<unsigned> thread_limit = 0;

}  // namespace

void set_thread_limit(unsigned limit) { thread_limit = limit; }

unsigned get_thread_count() {
  static const unsigned core_count = count_usable_cores();
  return thread_limit == 0 ? core_count : thread_limit.load();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count < 2 || get_thread_count() == 1) {
    for (std::size_t index = 0; index < count; ++index) task(index);
  } else {
    run_on_thread_pool(count, task, get_thread_count());
  }
}

void parallel_invoke(std::initializer_list<std::function<void()>> tasks) {
  parallel_for(tasks.size(), [&](std::size_t index) { tasks.begin()[index](); });
}

void parallel_for_batches(std::size_t count, std::size_t batch_size, const std::function<void(IndexRange)>& task) {
  parallel_for((count + batch_size - 1) / batch_size,
               [&](std::size_t batch) { task({batch * batch_size, std::min(count, (batch + 1) * batch_size)}); });
}

void parallel_for_deferring_large(std::size_t count, const std::function<bool(std::size_t)>& is_large,
                                  const std::function<void(std::size_t)>& task) {
  std::vector<char> is_deferred(count);
  parallel_for(count, [&](std::size_t index) {
    if (is_large(index)) {
      is_deferred[index] = 1;
    } else {
      task(index);
    }
  });
  for (std::size_t index = 0; index < count; ++index) {
    if (is_deferred[index] != 0) task(index);
  }
}

}  // namespace conform
