#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "reports/html_markup.hpp"
#include "reports/html_sections.hpp"
#include "reports/summary.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform {
namespace {

void write_html_finding(std::ostream& out, const Finding& finding, std::string_view kind, std::string_view suffix) {
  std::print(out, R"(<li data-kind="{0}"><span class="{0}">{0}</span> {1}{2} <code>{3}</code>)", kind,
             escape_html(finding.message), escape_html(suffix), escape_html(format_finding_location(finding)));
  if (!finding.details.empty()) {
    out << "<pre>";
    for (const std::string& line : DisplayedFinding{&finding, ""}.format_details()) out << escape_html(line) << '\n';
    out << "</pre>";
  }
  out << "</li>\n";
}

}  // namespace

void write_html_findings(std::ostream& out, const Report& report) {
  struct RuleSection {
    FindingGroup findings;
    std::vector<const AcceptedFinding*> accepted;
    Severity highest_severity = Severity::Note;
  };
  std::map<std::string_view, RuleSection> sections;
  for (const Finding& finding : report.findings) {
    RuleSection& section = sections[finding.rule->id];
    section.findings.push_back(&finding);
    section.highest_severity = std::min(section.highest_severity, get_reported_severity(report, finding));
  }
  for (const AcceptedFinding& accepted : report.accepted_findings)
    sections[accepted.finding.rule->id].accepted.push_back(&accepted);
  out << "<h2>Findings</h2>";
  if (sections.empty()) {
    out << "<p>None.</p>";
    return;
  }
  out << R"(<form id="filter"><input type="search" aria-label="Filter" placeholder="Filter by test ID, rule, file or message">)";
  for (const char* kind : {"error", "warning", "note", "accepted"})
    std::print(out, R"(<label><input type="checkbox" value="{0}" checked> {0}</label>)", kind);
  out << "<output></output></form>\n";
  for (const Severity highest_severity : get_enum_values<Severity>()) {
    for (const auto& [id, section] : sections) {
      if (section.highest_severity != highest_severity) continue;
      const Rule& rule = *find_rule(id);
      const std::size_t finding_count = section.findings.size() + section.accepted.size();
      std::print(
          out,
          R"(<details class="rule" data-rule="{0}"{1}><summary><b class="{2}">{0}</b> <span>{3}</span></summary><p>{4} <i>Source: {5}.</i></p><ul>)",
          id, highest_severity != Severity::Note && finding_count <= 20 ? " open" : "", get_name(highest_severity),
          finding_count, escape_html(rule.explanation), escape_html(rule.source));
      for (const Finding* finding : section.findings)
        write_html_finding(out, *finding, get_name(finding->severity),
                           finding->count > 1 ? std::format(" ({} times)", finding->count) : "");
      for (const AcceptedFinding* accepted : section.accepted)
        write_html_finding(out, accepted->finding, "accepted",
                           accepted->reason.empty() ? "" : std::format(" ({})", accepted->reason));
      out << "</ul></details>\n";
    }
  }
  out << "<script>\n" << get_embedded_text("reports/html.js") << "</script>";
}

}  // namespace conform
