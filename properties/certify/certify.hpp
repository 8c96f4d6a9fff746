#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "properties/protocol/case.hpp"
#include "validators/findings/report.hpp"

namespace conform {

/// With this number, a run without failures sends at most 600 requests, and at most 150 of them are plans.
inline constexpr std::size_t default_random_case_count = 30;

struct CertifyOptions {
  FailurePolicy policy;
  std::uint64_t seed = 1;
  /// The number of random cases per operation, in addition to the fixed, systematic and large cases.
  std::size_t random_case_count = default_random_case_count;
  std::vector<Operation> operations{Operation::Merge, Operation::Xml, Operation::Plan};
  /// The newest schema to test, which the adapter must declare. The default is the one that it declares.
  std::optional<SchemaVersion> schema_version;
  /// If not empty, only these cases run.
  std::vector<Case> replay_cases;
  bool stops_at_first_failure = false;
  /// Writes a failing case to a file called `file_name` and returns its path. Throws std::system_error.
  std::function<std::string(const std::string& file_name, const std::string& text)> save_case;
  /// Receives a one-line description of the current work, before each case and each attempt to shrink one.
  std::function<void(const std::string& status)> on_progress;
};

/// Checks `producer` against the laws. `fallback_name` identifies it in the report until it replies to `hello`.
Report certify_producer(Producer& producer, const std::string& fallback_name, const CertifyOptions& options);

}  // namespace conform
