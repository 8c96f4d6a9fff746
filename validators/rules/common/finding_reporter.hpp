#pragma once

#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generated/departure_rules.hpp"
#include "generated/result_rules.hpp"
#include "validators/findings/finding.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/row.hpp"

namespace conform {

/// Formats and adds findings for the value at one JSON pointer in a result, and for its members.
class FindingReporter {
 public:
  /// `pointer` must outlive the reporter.
  explicit FindingReporter(Findings& findings, std::string_view pointer = {})
      : findings_(findings), pointer_(pointer) {}
  /// Reports on element `index` of the array at `pointer`.
  FindingReporter(Findings& findings, std::string_view pointer, std::size_t index)
      : findings_(findings), pointer_(pointer), index_(index) {}
  /// Reports on `row`, which is element `index` of Tests. Each message is prefixed with the row's label.
  FindingReporter(Findings& findings, const Row& row, std::size_t index)
      : findings_(findings), pointer_("/Tests"), index_(index), row_(&row) {}

  /// Adds a finding. `member` is a relative JSON pointer without the leading slash, or empty for the value itself.
  template <class... Args>
  Finding& report(const Rule& rule, std::string_view member, std::format_string<Args...> format, Args&&... args) const {
    return add(rule, member, std::vformat(format.get(), std::make_format_args(args...)));
  }

  /// Adds a known deviation. The message is not formatted if the finding is folded into an earlier one.
  template <class... Args>
  void report_deviation(const Rule& rule, std::string_view member, std::format_string<Args...> format,
                        Args&&... args) const {
    if (!findings_.try_aggregate(rule)) add(rule, member, std::vformat(format.get(), std::make_format_args(args...)));
  }

 private:
  Finding& add(const Rule& rule, std::string_view member, std::string message) const;

  Findings& findings_;
  std::string_view pointer_;
  std::optional<std::size_t> index_;
  const Row* row_ = nullptr;
};

/// Returns, for each of the `row_count` rows, whether `findings` contains an error in that row.
std::vector<bool> find_rows_with_errors(const Findings& findings, std::size_t row_count);

/// Returns the row's Id, or a label such as "row 3" if the Id is missing or redacted.
std::string format_row_label(const Row& row, std::size_t index);
/// Returns, for example, "Passed" or "Skipped with LicenseNotFound".
std::string format_outcome(const Row& row);
/// Like `quote_or_redact`, but returns "null" or "absent" if `field` is not set.
std::string quote_field(std::string_view pointer, const StringField& field);

}  // namespace conform
