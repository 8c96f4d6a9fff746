#pragma once

#include <vector>

namespace conform {

/// Kills every process that starts below this one during its lifetime, also one whose parent has exited.
class ProcessTree {
 public:
  /// Whether the root must be started detached, as the leader of a new process group.
  static const bool is_root_detached;

  /// Throws std::system_error.
  ProcessTree();
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  /// Returns when the processes have exited.
  ~ProcessTree();

  void set_root(int pid) { root_pid_ = pid; }

 private:
  std::vector<int> preexisting_pids_;
  int root_pid_ = 0;
};

}  // namespace conform
