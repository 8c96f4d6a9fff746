#pragma once

#include <functional>
#include <thread>

namespace conform {

/// Starts a thread that calls `run`. The thread receives no termination signal, and computes `long double` values with
/// full precision. Throws std::system_error.
std::thread start_worker_thread(std::function<void()> run);

/// Returns the number of cores in this process's affinity mask, which in a container can be far below the machine's.
/// Under a small limit on the address space, it returns fewer.
unsigned count_usable_cores();

}  // namespace conform
