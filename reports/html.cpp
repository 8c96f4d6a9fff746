#include <array>
#include <chrono>
#include <format>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "generated/version.hpp"
#include "reports/certification.hpp"
#include "reports/group_result.hpp"
#include "reports/html_markup.hpp"
#include "reports/html_sections.hpp"
#include "reports/report_format.hpp"
#include "reports/summary.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

void write_html_header(std::ostream& out, const Report& report) {
  const RunStatus status = compute_run_status(report);
  out << R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">)"
         R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">)";
  std::println(out,
               "\n<title>{0}: maester-conform {1}</title><style>\n{2}</style></head><body>\n<header "
               "class=\"{3}\"><h1>{4}</h1><p>{5}</p></header>",
               get_name(status), report.command, get_embedded_text("reports/html.css"),
               std::array{"passed", "failed", "warned", "warned"}[get_index(status)], format_heading(report),
               escape_html(format_summary(report)));
}

/// Lists the distinct values of `member` among the inputs.
std::string format_input_versions(const Report& report, std::string ValidatedInput::* member) {
  std::set<std::string_view> versions;
  for (const ValidatedInput& input : report.inputs) versions.insert(input.*member);
  versions.erase("");
  return join_strings(versions, ", ");
}

/// Writes what was checked, when and how.
void write_html_provenance(std::ostream& out, const Report& report) {
  const auto write_entry = [&](std::string_view term, std::string_view text, std::string_view element = "span") {
    if (!text.empty()) std::println(out, "<dt>{0}<dd><{1}>{2}</{1}>", term, element, escape_html(text));
  };
  out << "<dl>";
  if (const std::optional<Certification>& certification = report.certification) {
    write_entry("Producer", certification->producer);
    write_entry("Producer version", certification->producer_version);
    write_entry("Schema version", certification->schema_version);
    if (!certification->is_replay) write_entry("Seed", std::to_string(certification->seed));
  } else {
    const std::string producer_versions = format_input_versions(report, &ValidatedInput::producer_version);
    const std::string schema_versions = format_input_versions(report, &ValidatedInput::schema_version);
    write_entry("Producer version", producer_versions);
    write_entry("Schema version", schema_versions.empty() && !producer_versions.empty() ? "none" : schema_versions);
  }
  std::string command = "maester-conform " + report.command;
  if (report.provenance) {
    const std::chrono::sys_seconds time{std::chrono::seconds(report.provenance->unix_time)};
    write_entry("Date", std::format("{:%F %T} UTC", time));
    for (const std::string& option : report.provenance->options) command.append(" ").append(option);
  }
  write_entry("Command", command, "code");
  write_entry("Checked by", std::format("maester-conform {}", program_version));
  out << "</dl>\n";
}

void write_group_tiles(std::ostream& out, const Report& report) {
  const std::vector<GroupResult> groups = compute_group_results(report);
  if (groups.empty()) return;
  out << R"(<h2>Rule groups</h2><ul class="tiles">)";
  for (const GroupResult& group : groups) {
    write_tile(out, group.state, group.name,
               std::format("{}{}", get_name(group.state),
                           group.finding_count == 0 ? "" : ", " + format_count(group.finding_count, "finding")));
  }
  out << "</ul>\n";
}

void write_html_remarks(std::ostream& out, const Report& report) {
  const std::vector<std::string> remarks =
      report.certification ? format_coverage(*report.certification, /*lists_laws=*/false) : report.remarks;
  if (remarks.empty()) return;
  out << "<h2>Remarks</h2>";
  write_collapsible(out, remarks.size(), format_count(remarks.size(), "remark"), [&] {
    out << R"(<ul class="remarks">)";
    for (const std::string& remark : remarks) out << "<li>" << escape_html(remark) << "</li>";
    out << "</ul>\n";
  });
}

}  // namespace

void write_html(std::ostream& out, const Report& report) {
  const std::vector<InputResult> input_results = compute_input_results(report);
  write_html_header(out, report);
  write_html_provenance(out, report);
  if (report.reader_summary) write_html_upgrade(out, *report.reader_summary);
  write_html_result_grid(out, input_results);
  write_group_tiles(out, report);
  write_html_findings(out, report);
  if (report.reader_summary) write_html_mappings(out, *report.reader_summary);
  if (report.certification) write_html_laws(out, *report.certification);
  if (report.certification && report.certification->order_coverage)
    write_html_check_pairs(out, *report.certification->order_coverage);
  write_html_inputs(out, report, input_results);
  write_html_remarks(out, report);
  out << "</body></html>\n";
}

}  // namespace conform
