#include <algorithm>
#include <cstddef>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

#include "reports/fingerprints.hpp"
#include "reports/report_format.hpp"
#include "reports/repository_paths.hpp"
#include "reports/summary.hpp"
#include "validators/json/json_writer.hpp"
#include "validators/text/strings.hpp"

// GitLab's Code Quality report.
namespace conform {
namespace {

std::string_view get_code_quality_severity(const Report& report, const Finding& finding) {
  if (finding.rule->kind == RuleKind::CannotValidate) return "blocker";
  return report.policy.is_failure(finding) ? "major" : "minor";
}

}  // namespace

void write_gitlab(std::ostream& out, const Report& report) {
  RepositoryPaths paths(report);
  FingerprintGenerator fingerprints;
  JsonWriter json(out, JsonWriter::Layout::LogSafe);
  json.write_objects(
      group_findings(report) | std::views::join | std::ranges::to<FindingGroup>(), [&](const Finding* finding) {
        const std::string& path = paths.resolve(finding->file).path;
        // `is_report` and the directory search recognize the report by this member.
        json.write_member("engine_name", "maester-conform");
        json.write_member("check_name", finding->rule->id);
        json.write_member("description", finding->message);
        json.write_member("severity", get_code_quality_severity(report, *finding));
        // GitLab keeps one finding per fingerprint across all files and jobs, and compares pipelines by it.
        const std::string stable_path = remove_timestamps(path);
        json.write_member("fingerprint",
                          std::format("{:016x}:{}", compute_stable_hash(report.command + '\n' + stable_path),
                                      fingerprints.generate_fingerprint(*finding, stable_path)));
        json.write_key("location").write_object([&] {
          json.write_member("path", path);
          json.write_key("lines").write_object(
              [&] { json.write_member("begin", std::max<std::size_t>(finding->position.line, 1)); });
        });
      });
}

}  // namespace conform
