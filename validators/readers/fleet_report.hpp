#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "validators/json/finding_key.hpp"
#include "validators/readers/evaluate_readers.hpp"

namespace conform::readers {

/// Merges the reports on the pairs of a fleet. What several tenants have in common is stored once.
class FleetReport {
 public:
  void add(PartialReport&& pair_report);
  PartialReport finish() &&;

 private:
  struct AffectedFile {
    std::string name;
    Severity severity;
    std::size_t count;
  };
  /// The findings of all pairs that have one cause.
  struct Cause {
    /// The index in `merged_.report.findings` of the finding that represents them.
    std::size_t finding_index;
    std::size_t first_pair_index, last_pair_index;
    std::vector<AffectedFile> files;
  };

  void add_finding(Finding&& finding);
  void add_reader(EvaluatedReader&& reader);
  void add_id_changes(const IdChanges& changes);
  void add_transition(const ResultTransition& transition);
  void append_new_items(std::vector<std::string>& list, const std::string& list_name,
                        const std::vector<std::string>& items);

  PartialReport merged_;
  std::size_t pair_count_ = 0;
  std::size_t evaluated_pair_count_ = 0;
  /// A finding without a discriminator is also identified by its message.
  std::map<std::pair<FindingKey, std::string>, Cause> causes_;
  std::map<std::string, std::set<std::string>> listed_items_;
  std::map<std::string, std::set<ChangedKey>> listed_keys_by_reader_;
  /// Each remark and the files that it applies to.
  std::vector<std::pair<std::string, std::vector<std::string>>> remarks_;
  std::map<std::string, std::size_t> remark_indexes_;
  std::map<std::tuple<std::string, std::string, std::string, std::string, bool>, std::size_t> mapping_row_counts_;
};

}  // namespace conform::readers
