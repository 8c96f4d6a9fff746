#include "validators/check/latest_results.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "validators/check/run_summary.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/time.hpp"

namespace conform {
namespace {

/// The runs of one tenant in one directory.
class RunHistory {
 public:
  void add(const RunSummary& run) {
    if (run.is_incomplete) return;
    start_times_.insert(run.executed_at);
    for (const bool is_merge : {false, run.is_merge}) {
      for (const bool is_dry_run : {true, run.is_dry_run}) {
        std::optional<Ticks>& newest = newest_superseding_[{is_merge, is_dry_run}];
        newest = std::max(newest, std::optional(run.executed_at));
      }
    }
  }

  bool is_superseded(const RunSummary& run) const {
    // Truncation removes Partitions, but a merge also has the ExecutedAt of its first part.
    const bool is_merge = run.is_merge || (run.is_incomplete && start_times_.contains(run.executed_at));
    const auto newest = newest_superseding_.find({is_merge, run.is_dry_run});
    return newest != newest_superseding_.end() && newest->second > run.last_part_executed_at;
  }

 private:
  /// Maps a kind of run, as `is_merge` and `is_dry_run`, to the latest ExecutedAt of the runs that can supersede it.
  std::map<std::pair<bool, bool>, std::optional<Ticks>> newest_superseding_;
  std::set<Ticks> start_times_;
};

}  // namespace

std::vector<SkippedFile> keep_latest_results(std::vector<PairedInput>& inputs) {
  std::vector<std::vector<RunSummary>> summaries(inputs.size());
  parallel_for(inputs.size(), [&](std::size_t i) {
    // A pipe can be read only once.
    const std::string& path = inputs[i].input.path;
    std::error_code ignored_error;
    if ((has_extension(path, ".json") || has_html_extension(path)) &&
        std::filesystem::is_regular_file(path, ignored_error))
      summaries[i] = read_run_summaries(path);
  });
  std::map<std::pair<std::string, std::string>, RunHistory> histories;
  const auto get_history = [&](std::size_t i, const RunSummary& run) -> RunHistory& {
    return histories[{std::filesystem::path(inputs[i].input.path).lexically_normal().parent_path().string(),
                      run.tenant_id}];
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (const RunSummary& run : summaries[i]) get_history(i, run).add(run);
  }
  std::vector<PairedInput> remaining_inputs;
  std::vector<SkippedFile> removed_files;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto is_superseded = [&](const RunSummary& run) { return get_history(i, run).is_superseded(run); };
    if (summaries[i].empty() || !std::ranges::all_of(summaries[i], is_superseded)) {
      remaining_inputs.push_back(std::move(inputs[i]));
      continue;
    }
    removed_files.push_back({inputs[i].input.path, SkipReason::Superseded});
    for (const InputPath& xml : inputs[i].xml_files) removed_files.push_back({xml.path, SkipReason::Superseded});
    for (const InputPath& html : inputs[i].html_files) removed_files.push_back({html.path, SkipReason::Superseded});
  }
  inputs.swap(remaining_inputs);
  return removed_files;
}

}  // namespace conform
