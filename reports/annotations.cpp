#include <cstddef>
#include <format>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/ranking.hpp"
#include "reports/report_format.hpp"
#include "reports/repository_paths.hpp"
#include "reports/summary.hpp"
#include "validators/findings/log_text.hpp"

// The logging commands with which GitHub Actions and Azure DevOps annotate a source line with a finding.
namespace conform {
namespace {

/// Both systems keep this many annotations per level and step.
constexpr std::size_t max_annotation_count = 10;
/// GitHub truncates a longer message, in the log too.
constexpr std::size_t max_annotation_size = 4096;

struct Annotation {
  Severity level;
  std::string_view title;
  /// Lines that `escape_for_log` has escaped.
  std::string message;
  /// Empty if the annotation has no location.
  std::string_view file;
  Position position;
};

/// Replaces `%` in `text` with `percent_escape`, and percent-encodes line feeds and the characters in `reserved`.
std::string escape_annotation(std::string_view text, std::string_view percent_escape, std::string_view reserved = {}) {
  std::string escaped;
  for (const char byte : text) {
    escaped += byte == '%'                               ? std::string(percent_escape)
               : byte == '\n' || reserved.contains(byte) ? std::format("%{:02X}", byte)
                                                         : std::string(1, byte);
  }
  return escaped;
}

void write_github_annotation(std::ostream& out, const Annotation& annotation) {
  out << "::" << get_name(annotation.level) << ' ';
  if (!annotation.file.empty())
    out << "file=" << escape_annotation(escape_for_log(annotation.file), "%25", ":,") << ',';
  if (annotation.position.line > 0)
    out << "line=" << annotation.position.line << ",col=" << annotation.position.column << ',';
  out << "title=" << annotation.title << "::" << escape_annotation(annotation.message, "%25") << '\n';
}

void write_azure_annotation(std::ostream& out, const Annotation& annotation) {
  out << "##vso[task.logissue type=" << get_name(annotation.level) << ';';
  if (!annotation.file.empty())
    out << "sourcepath=" << escape_annotation(escape_for_log(annotation.file), "%AZP25", ";]") << ';';
  if (annotation.position.line > 0)
    out << "linenumber=" << annotation.position.line << ";columnnumber=" << annotation.position.column << ';';
  out << "code=" << annotation.title << ']' << escape_annotation(annotation.message, "%AZP25") << '\n';
}

struct LogDialect {
  void (*write_annotation)(std::ostream&, const Annotation&);
  /// False if the system itself prints the location of an annotation in the log.
  bool needs_location_in_message;
};

struct AnnotationMessage {
  std::string text;
  bool is_truncated = false;
};

AnnotationMessage format_annotation_message(const Finding& finding, const LogDialect& dialect) {
  const bool has_location = dialect.needs_location_in_message && !finding.file.empty();
  const std::string first_line =
      escape_for_log(has_location ? format_finding_location(finding) + ": " + finding.message : finding.message);
  const std::string rule_suffix = std::format(" [{}]", finding.rule->id);
  std::string text = first_line + rule_suffix;
  for (const std::string& line : DisplayedFinding{&finding, ""}.format_details()) text += '\n' + escape_for_log(line);
  if (text.size() <= max_annotation_size) return {text};
  const std::string suffix = rule_suffix + "\nThe log has the complete text.";
  return {truncate_to_size(first_line, max_annotation_size - suffix.size()) + suffix, true};
}

/// Annotates the most important findings, and lists the others as the text report does.
void write_annotations(std::ostream& out, const Report& report, const LogDialect& dialect) {
  RepositoryPaths paths(report);
  std::set<const Finding*> annotated;
  std::vector<DisplayedFinding> truncated;
  const auto has_same_level = [&](const Finding* left, const Finding* right) {
    return get_reported_severity(report, *left) == get_reported_severity(report, *right);
  };
  const std::vector<const Finding*> ranked = rank_findings(report);
  for (const std::span<const Finding* const> findings : ranked | std::views::chunk_by(has_same_level)) {
    const Severity level = get_reported_severity(report, *findings[0]);
    // If the findings do not fit, the last annotation counts the rest.
    const std::size_t count = findings.size() > max_annotation_count ? max_annotation_count - 1 : findings.size();
    for (const Finding* finding : findings.first(count)) {
      const RepositoryPath& path = paths.resolve(finding->file);
      const AnnotationMessage message = format_annotation_message(*finding, dialect);
      dialect.write_annotation(out, {level, finding->rule->id, message.text,
                                     path.is_external ? finding->file : path.path, finding->position});
      annotated.insert(finding);
      if (message.is_truncated) truncated.push_back({finding, finding->message});
    }
    if (count == findings.size()) continue;
    dialect.write_annotation(
        out, {level, "maester-conform",
              std::format("{} more {}s have no annotation, because a step can have only {}; see the log",
                          findings.size() - count, get_name(level), max_annotation_count)});
  }
  for (const DisplayedFinding& displayed : truncated) write_text_finding(out, displayed, false);
  for (FindingGroup& group : group_findings(report)) {
    const std::size_t annotated_count =
        std::erase_if(group, [&](const Finding* finding) { return annotated.contains(finding); });
    for (const DisplayedFinding& displayed : select_displayed_findings(group, max_findings_per_group, annotated_count))
      write_text_finding(out, displayed, false);
  }
  write_footer(out, report, false);
}

}  // namespace

void write_github(std::ostream& out, const Report& report) {
  write_annotations(out, report, {write_github_annotation, true});
}

void write_azure(std::ostream& out, const Report& report) {
  write_annotations(out, report, {write_azure_annotation, false});
}

}  // namespace conform
