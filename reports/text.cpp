#include <array>
#include <format>
#include <ranges>
#include <string>

#include "reports/report_format.hpp"
#include "reports/summary.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr std::size_t max_displayed_pairs = 50;

/// ANSI SGR parameters, indexed by Severity and by RunStatus.
constexpr auto severity_styles = std::to_array<std::string_view>({"1;31", "1;33", "1;36"});
constexpr auto status_styles = std::to_array<std::string_view>({"1;32", "1;31", "1;33", "1;33"});

std::string apply_style(std::string_view text, std::string_view style, bool use_color) {
  return use_color ? std::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::string format_severity(Severity severity, bool use_color) {
  return apply_style(get_name(severity), severity_styles[get_index(severity)], use_color);
}

}  // namespace

void write_text_finding(std::ostream& out, const DisplayedFinding& displayed, bool use_color) {
  const std::string location = displayed.format_location();
  out << escape_for_log(location.empty() ? "" : location + ": ")
      << format_severity(displayed.finding->severity, use_color) << ": " << escape_for_log(displayed.message) << " ["
      << displayed.finding->rule->id << "]\n";
  for (const std::string& line : displayed.format_details()) out << "    " << escape_for_log(line) << '\n';
}

void write_footer(std::ostream& out, const Report& report, bool use_color) {
  for (const std::string& remark : collect_remarks(report)) out << remark_prefix << escape_for_log(remark) << '\n';
  if (const std::string notes = format_notes(report); !notes.empty())
    out << format_severity(Severity::Note, use_color) << ": " << notes << '\n';
  const RunStatus status = compute_run_status(report);
  out << apply_style(get_name(status), status_styles[get_index(status)], use_color) << ": "
      << escape_for_log(format_summary(report)) << '\n';
}

void write_text(std::ostream& out, const Report& report, bool use_color) {
  for (const XmlPairing& pair : report.xml_pairings | std::views::take(max_displayed_pairs))
    out << "paired: " << escape_for_log(pair.result_path) << " with " << escape_for_log(pair.xml_path) << '\n';
  if (report.xml_pairings.size() > max_displayed_pairs)
    out << "paired: and " << report.xml_pairings.size() - max_displayed_pairs << " more; --format json lists them\n";
  for (const FindingGroup& group : group_findings(report)) {
    for (const DisplayedFinding& displayed : select_displayed_findings(group, max_findings_per_group))
      write_text_finding(out, displayed, use_color);
  }
  write_footer(out, report, use_color);
}

}  // namespace conform
