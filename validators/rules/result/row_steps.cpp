#include <algorithm>
#include <cstddef>
#include <format>
#include <string>
#include <string_view>

#include "validators/findings/test_id.hpp"
#include "validators/json/redaction.hpp"
#include "validators/rules/result/row_rules.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr std::size_t max_row_step_count = 3;
constexpr std::size_t max_step_id_size = 80;

bool is_kebab_case(std::string_view text) {
  return !text.empty() && text[0] != '-' && std::ranges::all_of(text, [](char character) {
    return (character >= 'a' && character <= 'z') || is_ascii_digit(character) || character == '-';
  });
}

bool is_step_id(std::string_view id) {
  const std::size_t dot = id.find('.');
  return id.size() <= max_step_id_size && dot != std::string_view::npos && is_kebab_case(id.substr(0, dot)) &&
         is_kebab_case(id.substr(dot + 1));
}

/// Reports the first defect in the Step of a native row, and then returns false.
bool check_step_list(const StringListField& ids, const FindingReporter& reporter) {
  if (ids.size() > max_row_step_count) {
    reporter.report(rule::row_step, "Step", "has {} items in Step; expected at most {}", ids.size(),
                    max_row_step_count);
    return false;
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const bool is_duplicate = contains((*ids).first(i), ids[i]);
    if (!is_duplicate && is_step_id(ids[i])) continue;
    reporter.report(rule::row_step, std::format("Step/{}", i), "has {} in Step{}",
                    quote_or_redact("/Tests/*/Step/*", ids[i]),
                    is_duplicate ? " twice"
                                 : std::format("; expected <product>.<name> in lowercase letters, digits and hyphens, "
                                               "{} characters at most",
                                               max_step_id_size));
    return false;
  }
  return true;
}

}  // namespace

void check_row_steps(Row& row, const FindingReporter& reporter) {
  if (row.is_pester() && row.steps.is_set()) {
    reporter.report(rule::pester_row, "Step", "is a Pester-format test, so Step must be null");
  } else if (row.is_native() && row.steps.is_null()) {
    reporter.report(rule::native_row, "Step", "is a native test, so Step must not be null");
  } else if (!row.is_native() || row.may_be_rejected() || check_step_list(row.steps, reporter)) {
    return;
  }
  row.steps.mark_invalid();
}

}  // namespace conform
