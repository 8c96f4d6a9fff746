#pragma once

#include <string>

namespace conform {

/// Returns a file name that starts with `prefix` and cannot be predicted.
std::string make_random_name(const std::string& prefix);

/// A temporary directory that only the current user can access. The destructor removes it recursively.
class TemporaryDirectory {
 public:
  /// Throws std::system_error.
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& get_path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace conform
