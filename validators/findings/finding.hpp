#pragma once

#include <compare>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/rule.hpp"
#include "validators/text/sparse_string.hpp"

namespace conform {

/// Lines and columns are 1-based, and columns count code points. Line 0 means that there is no position.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
  auto operator<=>(const Position&) const = default;
};

/// Additional information that does not fit in a finding's one-line message.
struct FindingDetail {
  std::string_view label;
  /// May span several lines.
  std::string text;
};

/// A file can have a million findings, and their size then dominates the time and the memory.
struct Finding {
  Finding() = default;
  /// Creates a finding with the severity of `reported_rule`.
  Finding(const Rule& reported_rule, std::string json_pointer, std::string text, std::string file_name = {})
      : rule(&reported_rule),
        severity(reported_rule.severity),
        message(std::move(text)),
        file(std::move(file_name)),
        pointer(std::move(json_pointer)) {}

  const Rule* rule = nullptr;
  /// The rule's severity, unless `warn_unless` lowered it because the file cannot prove the violation.
  Severity severity = Severity::Error;
  /// `test_id` is the name of a Pester test, which is withheld even if it looks like an id.
  bool test_id_is_name = false;
  /// The content of `file` was not validated, so a baseline cannot accept this finding.
  bool is_file_unchecked = false;
  std::string message;
  std::string file;
  std::string pointer;
  Position position;
  /// Unredacted. Reports use `get_visible_test_id` and `get_visible_pointer`.
  std::string test_id;
  /// The number of occurrences of an aggregated deviation, or the number of cases that violated a law.
  std::size_t count = 1;
  std::vector<FindingDetail> details;
  /// Distinguishes findings of one rule in a baseline when `test_id` and `pointer` do not.
  SparseString discriminator;
  /// If not empty, `fold_repeated_causes` merges the findings of one file that have the same cause.
  SparseString cause;
  /// A JSON document that demonstrates a breaking change between two schemas.
  SparseString witness;

  /// Lowers an error to a warning unless `is_proven`.
  Finding& warn_unless(bool is_proven) {
    if (!is_proven && severity == Severity::Error) severity = Severity::Warning;
    return *this;
  }
};

/// Collects the findings for one document. Unless `list_deviations` is set, all occurrences of a known deviation are
/// aggregated into one finding.
class Findings {
 public:
  Findings() = default;
  explicit Findings(bool list_deviations) : list_deviations_(list_deviations) {}

  /// The returned reference is valid until the next finding is added.
  Finding& add(const Rule& rule, std::string pointer, std::string message);
  /// If `rule` already has an aggregated finding, increments its count and returns true, so that the caller can skip
  /// formatting a message.
  bool try_aggregate(const Rule& rule);
  /// Moves in the findings of `other`, prepending `prefix` to their pointers.
  void append(Findings&& other, std::string_view prefix = {});
  void append_all(std::vector<Findings> others);
  /// Returns an empty collection with the same `list_deviations`, for another thread or a part of the document.
  Findings make_empty_copy() const { return Findings(list_deviations_); }

  /// Removes the findings for which `predicate` is true. Deviations that remain are still aggregated.
  void remove_if(auto predicate) {
    if (std::erase_if(items_, predicate) == 0) return;
    aggregate_indexes_.clear();
    for (Finding& finding : std::exchange(items_, {})) store_finding(std::move(finding));
  }

  std::vector<Finding>& get_items() { return items_; }
  const std::vector<Finding>& get_items() const { return items_; }
  bool has_finding(const Rule& rule) const;
  /// Returns true if there is an error at `pointer` or at one of its descendants.
  bool has_error_under(std::string_view pointer) const;

 private:
  Finding* find_aggregate(const Rule& rule);
  Finding& store_finding(Finding&& finding);

  bool list_deviations_ = false;
  std::vector<Finding> items_;
  std::vector<std::size_t> aggregate_indexes_;
  Finding discarded_;
};

/// Aborts the processing of one file, which cannot be validated or is too malformed for any other rule.
class InputError : public std::runtime_error {
 public:
  InputError(const Rule& rule, const std::string& message, Position position = {})
      : std::runtime_error(message), rule_(&rule), position_(position) {}

  Finding to_finding(std::string file) const {
    Finding finding(*rule_, "", what(), std::move(file));
    finding.position = position_;
    finding.is_file_unchecked = true;
    return finding;
  }
  const Rule& get_rule() const { return *rule_; }
  Position get_position() const { return position_; }

 private:
  const Rule* rule_;
  Position position_;
};

}  // namespace conform
