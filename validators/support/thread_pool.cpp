#include "validators/support/thread_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "validators/support/platform/resources.hpp"

namespace conform {
namespace {

/// One call of `run_on_thread_pool`.
struct Job {
  const std::function<void(std::size_t)>& task;
  std::size_t count;
  /// The job whose task made the call, or nullptr.
  const Job* parent;
  std::size_t next_index = 0;
  std::size_t running_count = 0;
  std::size_t failed_index = count;
  std::exception_ptr failure;

  bool has_pending_task() const { return next_index < count; }
  /// True for this job and its ancestors, and for nullptr.
  bool is_within(const Job* ancestor) const {
    return ancestor == this || ancestor == nullptr || (parent != nullptr && parent->is_within(ancestor));
  }
};

thread_local const Job* current_job = nullptr;

class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Wine prints an error if a process exits while one of its threads is running.
  ~ThreadPool() {
    {
      const std::scoped_lock lock(mutex_);
      is_stopping_ = true;
    }
    state_changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  void run_job(Job& job, unsigned thread_count) {
    std::unique_lock lock(mutex_);
    start_workers(std::min<std::size_t>(thread_count, job.count) - 1);
    jobs_.push_back(&job);
    state_changed_.notify_all();
    // Only tasks that a serial loop would run here too. Another could reuse the caller's locks or thread-local state.
    while (job.has_pending_task() || job.running_count > 0) run_task_or_wait(&job, lock);
    std::erase(jobs_, &job);
  }

 private:
  void start_workers(std::size_t count) try {
    workers_.reserve(count);
    while (workers_.size() < count) {
      workers_.push_back(start_worker_thread([this] {
        std::unique_lock lock(mutex_);
        while (!is_stopping_) run_task_or_wait(nullptr, lock);
      }));
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the existing threads run all tasks.
  }

  /// Runs one task of the oldest job within `ancestor`, so outer loops are distributed before the loops in their tasks.
  void run_task_or_wait(const Job* ancestor, std::unique_lock<std::mutex>& lock) {
    const auto runnable = std::ranges::find_if(
        jobs_, [&](const Job* job) { return job->has_pending_task() && job->is_within(ancestor); });
    if (runnable == jobs_.end()) {
      state_changed_.wait(lock);
      return;
    }
    Job& job = **runnable;
    const std::size_t index = job.next_index++;
    ++job.running_count;
    lock.unlock();
    std::exception_ptr failure = run_task(job, index);
    lock.lock();
    if (failure && index < job.failed_index) {
      job.failure = std::move(failure);
      job.failed_index = index;
      job.next_index = job.count;
    }
    if (--job.running_count == 0 && !job.has_pending_task()) state_changed_.notify_all();
  }

  static std::exception_ptr run_task(const Job& job, std::size_t index) {
    const Job* const enclosing_job = std::exchange(current_job, &job);
    std::exception_ptr failure;
    try {
      job.task(index);
    } catch (...) {
      failure = std::current_exception();
    }
    current_job = enclosing_job;
    return failure;
  }

  std::mutex mutex_;
  std::condition_variable state_changed_;
  std::vector<Job*> jobs_;
  std::vector<std::thread> workers_;
  bool is_stopping_ = false;
};

}  // namespace

void run_on_thread_pool(std::size_t count, const std::function<void(std::size_t)>& task, unsigned thread_count) {
  static ThreadPool pool;
  Job job{task, count, current_job};
  pool.run_job(job, thread_count);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace conform
