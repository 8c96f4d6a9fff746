#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "validators/reference/scenario.hpp"

// Runs the reference model and reads its JSON output without the project's parsers, so that a property sees only what
// any other reader would see.
namespace conform::testing {

/// One element of Tests, except for its Index. A null member is an empty string.
struct ResultRow {
  std::string id, parent_id, title, result, reason_code;
  /// The key and JSON value of every member.
  std::string members;

  bool has_run() const { return result != "NotRun"; }
  bool operator==(const ResultRow&) const = default;
};

std::ostream& operator<<(std::ostream& out, const ResultRow& row);

struct ResultFile {
  std::string json;
  std::string result;
  /// The top-level members whose name ends in Count.
  std::map<std::string, std::size_t> counters;
  std::vector<ResultRow> rows;
  /// The Index of each row.
  std::vector<std::size_t> indexes;
};

ResultFile simulate_run(const Scenario& scenario);
/// Returns std::nullopt if the reference model rejects `parts`.
std::optional<ResultFile> merge_results(const std::vector<ResultFile>& parts);

}  // namespace conform::testing
