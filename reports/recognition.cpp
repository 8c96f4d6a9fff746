#include "reports/recognition.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "reports/summary.hpp"
#include "validators/findings/rule.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/wildcard.hpp"

// The patterns describe files that users already have. They match the structure of a report, not the wording of its
// messages and remarks. If the structure changes, add a pattern and keep the old one.
namespace conform {
namespace {

constexpr std::string_view summary_pattern = "*; [0-9]* error*, [0-9]* warning*";
constexpr std::string_view notes_pattern = "note: *; --format json lists them";

/// The remarks of version 0.1.0, which wrote no `remark_prefix`. This list is complete; do not extend it.
constexpr auto unprefixed_remark_patterns = std::to_array<std::string_view>({
    // certify
    "merge: [0-9]* case*",
    "xml: [0-9]* case*",
    "plan: [0-9]* case*",
    "plan: a dry run of native tests cannot reach *",
    "plan: [0-9]* of the [0-9]* pairs of checks *",
    // readers
    "ids: [0-9]* shared, [0-9]* lost*",
    "build on *: *",
    "* selected [0-9]* shared test* selects the same",
    "* selects [0-9]* test",
    "* selects [0-9]* tests",
    "* ran [0-9]* on the result and its controls*",
    "* minds the layout of the file, *",
    "* was compared on [0-9]* invented result*",
    "fine: *",
    "drifts: *",
    "breaks: *",
    "already broken: *",
    // schema-diff
    "added as optional: *",
    "SchemaVersion moves to *",
    "* passes the new schema, but failed the old one: *",
});

bool matches_any_pattern(std::string_view line, std::span<const std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_wildcard(line, pattern); });
}

/// Whether `content` starts with `header_pattern`, and the first occurrence of `closing_token` starts its `trailer`.
bool is_single_document(std::string_view content, std::string_view header_pattern, std::string_view closing_token,
                        std::string_view trailer) {
  constexpr std::size_t max_header_size = 1 << 16;
  return content.ends_with(trailer) && content.find(closing_token) == content.size() - trailer.size() &&
         matches_wildcard(content.substr(0, max_header_size), header_pattern);
}

bool is_junit_report(std::string_view content) {
  constexpr std::string_view header = "<?xml version=\"1.0\"?>\n<testsuites name=\"maester-conform\" tests=*";
  return is_single_document(content, header, "</testsuites>", "</testsuites>\n") ||
         is_single_document(content, header, " />", " />\n");
}

bool is_sarif_report(std::string_view content) {
  const auto has_header = [&](std::string_view schema_member) {
    // The closing token ends the first run, so a file with the runs of other tools is rejected.
    return is_single_document(
        content,
        std::format("{{\n{}  \"version\": \"2.1.0\",\n  \"runs\": `[\n    {{\n      \"tool\": {{\n"
                    "        \"driver\": {{\n          \"name\": \"maester-conform\",*",
                    schema_member),
        "\n    }", "\n    }\n  ]\n}\n");
  };
  return has_header("  \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n") || has_header("");
}

/// An array that also has the findings of another tool is rejected.
bool is_gitlab_report(std::string_view content) {
  if (content == "[]\n") return true;
  const auto is_own_item = [](auto item) {
    return std::string_view(item).starts_with("\n    \"engine_name\": \"maester-conform\",");
  };
  return is_single_document(content, "`[\n  {\n*", "\n]", "\n]\n") &&
         std::ranges::all_of(content | std::views::split(std::string_view("\n  {")) | std::views::drop(1), is_own_item);
}

bool is_annotation_line(std::string_view line, ReportFormat format) {
  if (format == ReportFormat::GitHub)
    return matches_wildcard(line, "::* *title=*::* `[*]*") || matches_wildcard(line, "::* title=maester-conform::*");
  return format == ReportFormat::Azure &&
         (matches_wildcard(line, "##vso`[task.logissue type=*;code=*]* `[*]*") ||
          matches_wildcard(line, "##vso`[task.logissue type=*;code=maester-conform]*"));
}

/// Whether `line` is a finding of the text report.
bool is_finding_line(std::string_view line) {
  const std::size_t bracket = line.rfind(" [");
  return bracket != std::string_view::npos && line.ends_with(']') &&
         find_rule(line.substr(bracket + 2, line.size() - bracket - 3)) != nullptr && !line.starts_with("::") &&
         !line.starts_with("##vso[");
}

bool is_remark_line(std::string_view line, ReportFormat format) {
  return line.starts_with(remark_prefix) || (!is_finding_line(line) && !is_annotation_line(line, format) &&
                                             matches_any_pattern(line, unprefixed_remark_patterns));
}

bool is_summary_line(std::string_view line) {
  const std::string_view label = line.substr(0, line.find(": "));
  // Version 0.1.0 wrote the JSON name of the verdict.
  return (parse_enum<RunStatus>(label) || parse_enum<Verdict>(label)) && matches_wildcard(line, summary_pattern);
}

/// A build log can contain a report in one of these formats, so every line must match the report's grammar.
bool is_log_report(std::string_view content, ReportFormat format) {
  if (!content.ends_with('\n')) return false;
  content.remove_suffix(1);
  const std::vector<std::string_view> lines = split(content, '\n');
  const auto summary = lines.end() - 1;
  auto line = lines.begin();
  while (line != summary && format == ReportFormat::Text && line->starts_with("paired: ")) ++line;
  while (line != summary && is_annotation_line(*line, format)) ++line;
  // The github and azure formats list findings as text only after their annotations.
  const bool may_list_findings = format == ReportFormat::Text || line != lines.begin();
  while (line != summary && may_list_findings && is_finding_line(*line)) {
    ++line;
    while (line != summary && line->starts_with("    ")) ++line;
  }
  while (line != summary && is_remark_line(*line, format)) ++line;
  if (line != summary && matches_wildcard(*line, notes_pattern)) ++line;
  return line == summary && is_summary_line(*summary);
}

bool is_markdown_report(std::string_view content) {
  if (!content.starts_with("## ") || !content.ends_with("\n\n")) return false;
  const std::vector<std::string_view> lines = split(content, '\n');
  constexpr std::size_t header_line_count = 5;
  if (lines.size() < header_line_count || !matches_wildcard(lines[0], "## * maester-conform *: *") ||
      !matches_wildcard(lines[2], summary_pattern) || lines[4] != "| Rules | State | Findings |")
    return false;
  // Version 0.1.0 wrote the last pattern instead of a block quote.
  constexpr auto body_patterns = std::to_array<std::string_view>(
      {"", "|*|*|*|", "- *", "  <br>*", "### ``*``: *", "> *", "There is no room here for *"});
  for (std::size_t i = header_line_count; i < lines.size(); ++i) {
    const bool is_rule_explanation = lines[i - 2].starts_with("### `");
    if (!is_rule_explanation && !matches_any_pattern(lines[i], body_patterns)) return false;
  }
  return true;
}

}  // namespace

bool is_report(std::string_view content, ReportFormat format) {
  switch (format) {
    case ReportFormat::Text:
    case ReportFormat::GitHub:
    case ReportFormat::Azure:
      return is_log_report(content, format);
    case ReportFormat::Json:
      return is_single_document(content,
                                "{\n  \"verdict\": \"*\",\n  \"summary\": \"*\",\n  \"command\": \"*\",\n"
                                "  \"version\": \"*\",\n  \"findings\": *",
                                "\n}", "\n}\n");
    case ReportFormat::Sarif:
      return is_sarif_report(content);
    case ReportFormat::GitLab:
      return is_gitlab_report(content);
    case ReportFormat::JUnit:
      return is_junit_report(content);
    case ReportFormat::Markdown:
      return is_markdown_report(content);
    case ReportFormat::Html:
      return is_single_document(
          content, "<!DOCTYPE html><html lang=\"en\"><head>*\n<title>*: maester-conform *</title><style>\n*", "</body>",
          "</body></html>\n");
  }
  std::unreachable();
}

}  // namespace conform
