#include "runner/provenance.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>

#include "runner/given_options.hpp"
#include "runner/options.hpp"
#include "validators/input/input_digests.hpp"
#include "validators/input/paths.hpp"

namespace conform {
namespace {

bool needs_provenance(const ReportArguments& arguments) {
  return arguments.format == ReportFormat::Html ||
         std::ranges::contains(arguments.reports, ReportFormat::Html, &ReportFile::format);
}

/// Returns SOURCE_DATE_EPOCH if it is set and not empty, and the current time otherwise.
std::int64_t get_report_unix_time() {
  constexpr std::int64_t end_of_year_9999 = 253'402'300'799;
  const char* epoch = std::getenv("SOURCE_DATE_EPOCH");
  if (epoch != nullptr && *epoch != '\0')
    return parse_number<std::int64_t>(epoch, "SOURCE_DATE_EPOCH", 0, end_of_year_9999);
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

/// A file that one directory search skips can be used through another argument, as a baseline in that directory is.
std::set<std::string> collect_used_paths(const Report& report, const ReportArguments& arguments) {
  std::set<std::string> paths;
  for (const ValidatedInput& input : report.inputs) paths.insert(input.file);
  for (const GivenOption& option : arguments.given_options) {
    if (!option.name.starts_with('-')) continue;
    for (const std::string& value : option.values) paths.insert(get_input_name(value));
  }
  if (report.reader_summary) {
    for (const EvaluatedTenant& tenant : report.reader_summary->tenants) paths.insert(tenant.before_file);
  }
  return paths;
}

}  // namespace

void prepare_provenance(const ReportArguments& arguments) {
  if (!needs_provenance(arguments)) return;
  get_report_unix_time();
  enable_input_digests();
}

std::optional<Provenance> collect_provenance(const Report& report, const ReportArguments& arguments) {
  if (!needs_provenance(arguments)) return std::nullopt;
  Provenance provenance{get_report_unix_time(), format_given_options(arguments.given_options), get_input_digests()};
  const std::set<std::string> used_paths = collect_used_paths(report, arguments);
  for (const SkippedFile& file : report.skipped_files) {
    if (!used_paths.contains(file.path)) provenance.input_digests.erase(file.path);
  }
  return provenance;
}

}  // namespace conform
