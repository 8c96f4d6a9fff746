#include "validators/readers/check_readers.hpp"

#include <algorithm>
#include <cstddef>
#include <expected>
#include <format>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "generated/readers_rules.hpp"
#include "validators/input/paths.hpp"
#include "validators/readers/compose_report.hpp"
#include "validators/readers/evaluate_pair.hpp"
#include "validators/readers/fleet.hpp"
#include "validators/readers/fleet_report.hpp"
#include "validators/readers/legacy_tables.hpp"
#include "validators/support/parallel.hpp"

namespace conform::readers {
namespace {

/// An XML file that was found beside a result is read only if a reader needs it, and --xml takes precedence.
void apply_xml_options(const ReadersOptions& options, std::vector<ResultPair>& pairs) {
  if (!options.xml_path && std::ranges::none_of(options.profiles, &Profile::reads_xml)) {
    for (ResultPair& pair : pairs) {
      pair.after.xml_path.reset();
      if (pair.before) pair.before->xml_path.reset();
    }
  }
  if (!options.xml_path || pairs.empty()) return;
  if (pairs.size() > 1)
    throw std::invalid_argument(std::format(
        "--xml describes one run, but {} results were found; omit it, and keep each XML file beside its result",
        pairs.size()));
  pairs[0].after.xml_path = options.xml_path;
  if (options.before_xml_path) pairs[0].before->xml_path = options.before_xml_path;
}

/// Each thread holds one pair at a time. The reports are merged in the order of `pairs` as soon as that is possible, so
/// that the output does not depend on timing and the reports do not accumulate.
PartialReport evaluate_pairs(const std::vector<ResultPair>& pairs, const ReadersOptions& options,
                             const LegacyTables* legacy_tables) {
  if (pairs.size() == 1) return evaluate_pair(pairs[0], options, legacy_tables);
  FleetReport fleet_report;
  std::mutex mutex;
  std::map<std::size_t, PartialReport> pending_reports;
  std::size_t merged_count = 0;
  // A user's command may not tolerate concurrent runs.
  const auto must_run_alone = [&](std::size_t i) {
    return options.evaluate_command || is_large_file(pairs[i].after.path) ||
           (pairs[i].before && is_large_file(pairs[i].before->path));
  };
  parallel_for_deferring_large(pairs.size(), must_run_alone, [&](std::size_t i) {
    PartialReport pair_report = evaluate_pair(pairs[i], options, legacy_tables);
    const std::scoped_lock lock(mutex);
    pending_reports.emplace(i, std::move(pair_report));
    while (auto next = pending_reports.extract(merged_count)) {
      fleet_report.add(std::move(next.mapped()));
      ++merged_count;
    }
  });
  return std::move(fleet_report).finish();
}

PartialReport evaluate_fleet(const ReadersOptions& options, const LegacyTables* legacy_tables) {
  Fleet fleet = find_fleet(options.result_path, options.before_path);
  apply_xml_options(options, fleet.pairs);
  PartialReport output = evaluate_pairs(fleet.pairs, options, legacy_tables);
  std::vector<EvaluatedTenant>& tenants = output.report.reader_summary->tenants;
  const bool has_empty_query = std::ranges::any_of(output.report.findings, [](const Finding& finding) {
    return finding.rule == &rule::nothing_to_compare && !finding.is_file_unchecked;
  });
  for (EvaluatedTenant& tenant : tenants) {
    if (has_empty_query && tenant.status == TenantStatus::Fine) tenant.status = TenantStatus::Unchecked;
  }
  tenants.append_range(fleet.unpaired_tenants);
  output.report.append({.findings = std::move(fleet.findings), .skipped_files = std::move(fleet.skipped_files)});
  return output;
}

}  // namespace

Report check_readers(const ReadersOptions& options) {
  PartialReport output;
  if (!options.legacy_tables_directory) {
    output = evaluate_fleet(options, nullptr);
  } else if (const auto tables = LegacyTables::read(*options.legacy_tables_directory)) {
    output = evaluate_fleet(options, &*tables);
  } else {
    output.report.findings.push_back(tables.error());
  }
  output.report.command = "readers";
  output.report.policy = options.policy;
  return compose_report(std::move(output));
}

}  // namespace conform::readers
