#include "validators/check/html_files.hpp"

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/input/paths.hpp"
#include "validators/input/source.hpp"
#include "validators/parsers/html/result_search.hpp"
#include "validators/rules/cross_file/check_html_report.hpp"

namespace conform {

std::optional<SkipReason> identify_unrelated_html(const std::string& path, bool is_output_of_run) try {
  const Source source = Source::from_file(path);
  const std::string_view page = source.get_text();
  if (page.substr(0, 1024).contains(": maester-conform ")) return SkipReason::Report;
  // Binary content, such as a zero-filled file, may have been a report.
  if (is_maester_report(page) || page.contains('\0')) return std::nullopt;
  const bool is_expected =
      is_output_of_run || has_result_name(std::filesystem::path(path).replace_extension(".json").string());
  if (is_expected && source.detect_syntax() == FileSyntax::Empty) return std::nullopt;
  return SkipReason::NoResult;
} catch (const InputError&) {
  return std::nullopt;
}

void check_html_pair(const ValidatedFile& json, ValidatedFile& html) {
  if (json.results.empty() || html.results.empty()) return;
  Findings findings;
  check_html_report(html.results, json.results, json.findings, findings);
  if (findings.get_items().empty()) {
    std::set<std::pair<const Rule*, std::string_view>> json_errors;
    for (const Finding& finding : json.findings.get_items()) json_errors.emplace(finding.rule, finding.pointer);
    for (Finding& finding : html.findings.get_items()) {
      if (finding.severity == Severity::Error && !json_errors.contains({finding.rule, finding.pointer}))
        findings.get_items().push_back(std::move(finding));
    }
  }
  html.findings = std::move(findings);
  html.inputs = {{.file = html.name, .form = "HTML report", .rule_groups = {"input", "run"}}};
}

}  // namespace conform
