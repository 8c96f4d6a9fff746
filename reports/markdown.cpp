#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <vector>

#include "reports/group_result.hpp"
#include "reports/report_format.hpp"
#include "reports/summary.hpp"
#include "validators/findings/log_text.hpp"

namespace conform {
namespace {

/// GitHub discards a step summary larger than 1 MiB, and other commands of the step may append to it.
constexpr std::size_t max_report_size = 400'000;
constexpr std::size_t max_line_length = 2000;

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char byte : escape_for_log(truncate_to_size(text, max_line_length))) {
    if (byte == '<' || byte == '>' || byte == '&') {
      escaped += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;";
      continue;
    }
    // A backslash does not stop GitHub from turning an address into a link or a mention, but an HTML comment inside it
    // does.
    if (byte == '@' || (byte == '.' && escaped.ends_with("www")) || (byte == '/' && escaped.ends_with(':')))
      escaped += "<!-- -->";
    if (std::string_view("\\`*_[]()!|~#$").contains(byte)) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string format_section(const FindingGroup& group) {
  const Finding& first = *group[0];
  std::string text = std::format("\n### `{}`: {}, in {}\n\n{}\n\n", first.rule->id,
                                 format_count(group.size(), get_name(first.severity)), escape_markdown(first.file),
                                 escape_markdown(first.rule->explanation));
  for (const DisplayedFinding& displayed : select_displayed_findings(group, 10)) {
    const Position position = displayed.get_position();
    text += std::format(
        "- {}{}\n",
        position.line == 0 ? "In the file: " : std::format("Line {}, column {}: ", position.line, position.column),
        escape_markdown(displayed.message));
    for (const std::string& line : displayed.format_details()) text += std::format("  <br>{}\n", escape_markdown(line));
  }
  return text;
}

}  // namespace

void write_markdown(std::ostream& out, const Report& report) {
  constexpr auto status_icons = std::to_array<std::string_view>({"✅", "❌", "⚠️", "⚠️"});
  const RunStatus status = compute_run_status(report);
  std::string text = std::format("## {} maester-conform {}: {}\n\n{}\n\n| Rules | State | Findings |\n|---|---|---|\n",
                                 status_icons[get_index(status)], report.command, format_heading(report),
                                 escape_markdown(format_summary(report)));
  for (const GroupResult& group : compute_group_results(report))
    text += std::format("| {} | {} | {} |\n", group.name, get_name(group.state), group.finding_count);
  text += '\n';
  std::vector<std::string> remarks = collect_remarks(report);
  if (std::string notes = format_notes(report); !notes.empty()) remarks.push_back("note: " + notes);
  for (const std::string& remark : remarks) {
    if (text.size() < max_report_size / 4) text += std::format("- {}\n", escape_markdown(remark));
  }
  std::vector<FindingGroup> groups = group_findings(report);
  std::ranges::stable_partition(groups, [&](const FindingGroup& group) { return report.policy.is_failure(*group[0]); });
  std::size_t omitted_count = 0;
  for (const FindingGroup& group : groups) {
    const std::string section = omitted_count == 0 ? format_section(group) : "";
    if (omitted_count > 0 || text.size() + section.size() > max_report_size) {
      omitted_count += group.size();
    } else {
      text += section;
    }
  }
  if (omitted_count > 0)
    text += std::format("\n> Truncated: {} not shown. The JSON and HTML reports list all findings.\n",
                        format_count(omitted_count, "more finding"));
  out << text << '\n';
}

}  // namespace conform
