#include "validators/support/parallel.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <latch>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace conform::testing {
namespace {

TEST(Parallel, RethrowsExceptionOfLowestIndex) {
  set_thread_limit(4);
  try {
    parallel_for(1000, [](std::size_t index) {
      if (index >= 500) throw std::runtime_error(std::to_string(index));
    });
    ADD_FAILURE();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "500");
  }
  set_thread_limit(0);
}

TEST(Parallel, RunsEachNestedIndexOnce) {
  constexpr std::size_t count = 40;
  set_thread_limit(4);
  std::vector<int> call_counts(count * count * count);
  parallel_for(count, [&](std::size_t outer) {
    parallel_for(count, [&](std::size_t middle) {
      parallel_for(count, [&](std::size_t inner) { ++call_counts[((outer * count) + middle) * count + inner]; });
    });
  });
  set_thread_limit(0);
  EXPECT_EQ(call_counts, std::vector(call_counts.size(), 1));
}

TEST(Parallel, SharesNestedTasksWithAnIdleThread) {
  set_thread_limit(2);
  std::latch both_started(2);
  std::array<std::thread::id, 2> thread_ids;
  parallel_invoke({[] {},
                   [&] {
                     parallel_for(2, [&](std::size_t index) {
                       thread_ids[index] = std::this_thread::get_id();
                       both_started.arrive_and_wait();
                     });
                   }});
  set_thread_limit(0);
  EXPECT_NE(thread_ids[0], thread_ids[1]);
}

TEST(Parallel, WaitingThreadDoesNotStartAnotherOuterTask) {
  set_thread_limit(4);
  std::atomic<int> reentry_count = 0;
  parallel_for(200, [&](std::size_t) {
    thread_local bool is_in_outer_task = false;
    reentry_count += std::exchange(is_in_outer_task, true) ? 1 : 0;
    parallel_for(4, [](std::size_t) { std::this_thread::yield(); });
    is_in_outer_task = false;
  });
  set_thread_limit(0);
  EXPECT_EQ(reentry_count, 0);
}

}  // namespace
}  // namespace conform::testing
