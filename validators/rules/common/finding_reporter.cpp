#include "validators/rules/common/finding_reporter.hpp"

#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/json/json_pointer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {

Finding& FindingReporter::add(const Rule& rule, std::string_view member, std::string message) const {
  std::string pointer(pointer_);
  if (index_) pointer.append("/").append(std::to_string(*index_));
  if (!member.empty()) pointer.append("/").append(member);
  if (row_ != nullptr) message = concatenate({format_row_label(*row_, *index_), " ", message});
  Finding& finding = findings_.add(rule, std::move(pointer), std::move(message));
  if (row_ != nullptr) finding.test_id = row_->display_id;
  return finding;
}

std::vector<bool> find_rows_with_errors(const Findings& findings, std::size_t row_count) {
  std::vector<bool> has_error(row_count);
  for (const Finding& finding : findings.get_items()) {
    const std::optional<ArrayItemPointer> row = parse_item_pointer(finding.pointer, "/Tests");
    if (finding.severity == Severity::Error && row && row->index < row_count) has_error[row->index] = true;
  }
  return has_error;
}

std::string format_row_label(const Row& row, std::size_t index) {
  return row.display_id.empty() || !can_show(test_id_pointer, row.display_id) ? std::format("row {}", index + 1)
                                                                              : truncate_text(row.display_id);
}

std::string format_outcome(const Row& row) {
  const std::string_view outcome = row.result.is_set() ? get_name(*row.result) : "reported";
  return row.reason.is_set() ? std::format("{} with ReasonCode {}", outcome, get_name(*row.reason))
                             : std::string(outcome);
}

std::string quote_field(std::string_view pointer, const StringField& field) {
  if (field.is_set()) return quote_or_redact(pointer, *field);
  return field.is_null() ? "null" : "absent";
}

}  // namespace conform
