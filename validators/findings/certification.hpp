#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/rule.hpp"

// The part of a report that is specific to `certify`.
namespace conform {

struct LawStatistics {
  const Rule* law = nullptr;
  /// The number of cases that could have violated the law, and the number that did.
  std::size_t checked_count = 0;
  std::size_t violation_count = 0;
};

struct OperationStatistics {
  std::string_view name;
  /// The rule group of the operation's laws.
  std::string_view group;
  std::size_t case_count = 0;
  std::size_t skipped_count = 0;
  /// Includes follow-up requests and the requests that shrink a failing case. A plan request is one dry run.
  std::size_t request_count = 0;
  std::string first_skip_reason;
  std::vector<std::string_view> reached_codes, missed_codes, unreachable_codes;
};

struct OrderCoverage {
  struct CheckPair {
    std::string_view first, second;
    /// The number of tests for which both checks failed and `first` determined the reason code.
    std::size_t test_count;
    bool is_possible;
  };

  /// The number of tests that an Enforce switch blocked when on, and the number that it allowed when off.
  struct SwitchCounts {
    std::string_view name;
    std::size_t on_count, off_count;
  };

  std::vector<std::string_view> checks;
  std::vector<CheckPair> pairs;
  std::vector<SwitchCounts> switches;
};

struct Certification {
  std::string producer, producer_version;
  /// The newest result schema that the producer was tested with, such as "2.1". Empty until it replies to `hello`.
  std::string schema_version;
  /// The number of requests of all operations, and `hello`.
  std::size_t request_count = 0;
  std::uint64_t seed = 0;
  bool is_replay = false;
  std::vector<OperationStatistics> operations;
  std::vector<LawStatistics> laws;
  std::optional<OrderCoverage> order_coverage;
};

}  // namespace conform
