#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "validators/findings/report.hpp"
#include "validators/text/strings.hpp"

// Helpers shared by the human-readable report formats.
namespace conform {

/// The findings with the same rule, severity and file, in report order.
using FindingGroup = std::vector<const Finding*>;

/// Groups all findings except the notes that do not fail the run. Groups are ordered by their first finding.
std::vector<FindingGroup> group_findings(const Report& report);

/// One entry of a listing: a finding or, if `is_overflow`, the line that counts the omitted findings of its group.
struct DisplayedFinding {
  const Finding* finding;
  std::string message;
  bool is_overflow = false;

  Position get_position() const { return is_overflow ? Position() : finding->position; }
  std::string format_location() const;
  /// Returns the lines of `finding->details`; none if `is_overflow`.
  std::vector<std::string> format_details() const;
};

/// Returns the first `max_count` findings of `group` and an overflow entry for the rest. A single extra finding is
/// listed instead of counted. `earlier_count` findings of the same rule and file were already displayed.
std::vector<DisplayedFinding> select_displayed_findings(const FindingGroup& group, std::size_t max_count,
                                                        std::size_t earlier_count = 0);

/// The `max_count` of the text, github and azure formats.
inline constexpr std::size_t max_findings_per_group = 5;

/// Writes `displayed` and its details as the text report does.
void write_text_finding(std::ostream& out, const DisplayedFinding& displayed, bool use_color);

/// Returns `text` if it has at most `max_size` bytes, and otherwise whole code points followed by "...", in that size.
std::string truncate_to_size(std::string_view text, std::size_t max_size);

/// Returns Severity::Error if `finding` fails the run, and its own severity otherwise.
Severity get_reported_severity(const Report& report, const Finding& finding);

/// The verdict as the human-readable formats state it. `Drift` is a pass in which a reader drifts or breaks.
enum class RunStatus : std::uint8_t { Pass, Fail, Incomplete, Drift };
constexpr auto get_enum_names(RunStatus) {
  return std::to_array<std::string_view>({"pass", "fail", "incomplete", "drift"});
}

RunStatus compute_run_status(const Report& report);
/// Returns the status for the heading of a document, followed by "(forecast)" if it is one.
std::string format_heading(const Report& report);

/// Starts each remark line of the text, github and azure formats. `is_report` recognizes a remark by it, so it must not
/// change.
inline constexpr std::string_view remark_prefix = "remark: ";

/// Writes the last lines of the text report: the remarks, the notes and the verdict.
void write_footer(std::ostream& out, const Report& report, bool use_color);

/// Summarizes in one sentence the notes that `group_findings` omits. Returns an empty string if there are none.
std::string format_notes(const Report& report);

/// Summarizes in one sentence the checked inputs, the finding counts and the checks that were not run.
std::string format_summary(const Report& report);

/// Returns the command's output other than findings, one sentence per element.
std::vector<std::string> collect_remarks(const Report& report);

inline std::string_view get_first_sentence(std::string_view text) {
  const std::size_t end = text.find(". ");
  return end == std::string_view::npos ? text : text.substr(0, end + 1);
}

/// Returns "file:12:5", or only the file name if `finding` has no position.
std::string format_finding_location(const Finding& finding);

}  // namespace conform
