#include <algorithm>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "reports/html_markup.hpp"
#include "reports/html_sections.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

std::string format_finding_counts(const InputResult& result) {
  std::vector<std::string> counts;
  if (result.finding_count > 0 && !result.tenant_status)
    counts.push_back(format_count(result.finding_count, "finding"));
  if (result.accepted_count > 0) counts.push_back(std::format("{} accepted", result.accepted_count));
  return join_strings(counts, ", ");
}

std::string format_input_details(const ValidatedInput& input) {
  std::vector<std::string> details;
  if (!input.producer_version.empty()) details.push_back("version " + input.producer_version);
  if (input.row_count > 0) details.push_back(format_count(input.row_count, input.is_xml ? "test case" : "row"));
  if (input.is_dry_run) details.emplace_back("a dry run");
  return join_strings(details, ", ");
}

std::string format_input_status(const Report& report, const InputResult& result) {
  if (result.tenant_status)
    return format_badge(get_tenant_state(*result.tenant_status), get_name(*result.tenant_status));
  if (!result.state) return format_badge(GroupState::Unchecked, "read");
  // The other commands compare files, which does not show that a file conforms.
  const bool is_only_compared = result.state == GroupState::Passed && report.command != "check";
  return format_badge(*result.state, is_only_compared ? "no finding" : get_name(*result.state));
}

bool is_validated_result(const InputResult& result) {
  return result.input != nullptr && contains(result.input->rule_groups, std::string_view("rows"));
}

}  // namespace

void write_html_result_grid(std::ostream& out, const std::vector<InputResult>& results) {
  if (std::ranges::count_if(results, is_validated_result) < 2) return;
  std::vector<TenantTile> tiles;
  for (const InputResult& result : results) {
    // Any other file appears only if it needs attention.
    if (!is_validated_result(result) && result.finding_count == 0) continue;
    tiles.push_back(
        {result.file, result.tenant_index, *result.state, get_name(*result.state), format_finding_counts(result)});
  }
  out << "<h2>Results by status</h2>";
  write_tenant_grid(out, std::move(tiles));
}

void write_html_inputs(std::ostream& out, const Report& report, const std::vector<InputResult>& results) {
  if (results.empty()) return;
  const auto write_rows = [&] {
    for (const InputResult& result : results) {
      out << "<tr><td>" << escape_html(format_tenant_name(result.file, result.tenant_index));
      if (!result.sha256.empty()) out << "<small><code>" << result.sha256 << "</code></small>";
      out << "<td>";
      if (result.input != nullptr)
        out << escape_html(result.input->form) << "<small>" << escape_html(format_input_details(*result.input))
            << "</small>";
      out << "<td>" << format_input_status(report, result) << "<small>" << format_finding_counts(result)
          << "</small>\n";
    }
  };
  out << "<h2>Inputs</h2>";
  write_collapsible(out, results.size(), format_count(results.size(), "input"),
                    [&] { write_table(out, {"File and SHA-256", "Kind", "Status"}, write_rows); });
}

}  // namespace conform
