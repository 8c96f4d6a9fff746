#include "validators/readers/fleet.hpp"

#include <algorithm>
#include <expected>
#include <filesystem>
#include <format>
#include <functional>
#include <map>
#include <ranges>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

#include "generated/readers_rules.hpp"
#include "validators/check/run_summary.hpp"
#include "validators/check/unrelated_file.hpp"
#include "validators/check/xml_pairing.hpp"
#include "validators/input/paths.hpp"
#include "validators/json/redaction.hpp"
#include "validators/parsers/html/html_report.hpp"
#include "validators/readers/run_file.hpp"
#include "validators/support/parallel.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

namespace fs = std::filesystem;

struct FoundFile {
  PairedInput input;
  /// Empty if the file is not a result, or if its tenant cannot be identified.
  std::vector<RunSummary> runs;
  /// Why a file without `runs` is skipped, or is an error.
  std::optional<SkipReason> skip_reason;
  std::optional<Finding> error;
  bool is_selected = false;

  const std::string& get_path() const { return input.input.path; }
};

struct FoundRun {
  FoundFile* file;
  std::size_t index;

  /// A real run outranks a dry run. At the same time, a tenant's own file outranks a multi-tenant file, and a merge its
  /// parts.
  auto compute_rank() const {
    const RunSummary& run = file->runs[index];
    return std::tuple(!run.is_dry_run, run.last_part_executed_at, file->runs.size() == 1, run.is_merge);
  }
  std::string get_pointer() const { return file->runs.size() > 1 ? std::format("/Tenants/{}", index) : ""; }
};

Finding describe_unidentified_file(ValidatedFile&& file) {
  if (!file.inputs.empty() || file.findings.get_items().empty())
    return InputError(rule::wrong_run,
                      "the file has no readable TenantId and ExecutedAt, so it cannot be assigned to a tenant")
        .to_finding(file.name);
  Report report;
  append_to_report(std::move(file), report);
  return std::move(report.findings.front());
}

void identify_file(FoundFile& file) {
  const InputPath& input = file.input.input;
  if (!input.is_explicit && has_extension(input.path, ".xml")) {
    file.skip_reason = SkipReason::OtherExtension;
    return;
  }
  if (input.is_explicit || has_extension(input.path, ".json") || has_html_extension(input.path))
    file.runs = read_run_summaries(input.path);
  if (!file.runs.empty()) return;
  std::expected<ValidatedFile, SkipReason> validated_file = validate_unless_unrelated(input, {});
  if (!validated_file) {
    file.skip_reason = validated_file.error();
  } else if (validated_file->pester && !input.is_explicit) {
    file.skip_reason = SkipReason::NoResult;
  } else {
    file.error = describe_unidentified_file(std::move(*validated_file));
  }
}

/// Of several XML files, the JUnit file is used, because every built-in profile reads that format.
SelectedResult select_result(FoundFile& file) {
  file.is_selected = true;
  const std::vector<InputPath>& xml_files = file.input.xml_files;
  if (xml_files.empty() || file.runs.size() > 1) return {file.get_path()};
  const auto junit_file = std::ranges::find_if(xml_files, [](const InputPath& xml) {
    return fold_case(fs::path(xml.path).filename().string()).contains(fold_case("junit"));
  });
  return {file.get_path(), (junit_file != xml_files.end() ? *junit_file : xml_files.front()).path};
}

/// The files under one argument.
class ResultSearch {
 public:
  explicit ResultSearch(const std::string& argument) : argument_(argument), paths_(expand_paths({argument})) {
    for (PairedInput& input : pair_files_by_name(paths_.files)) files_.push_back({std::move(input)});
    parallel_for(files_.size(), [&](std::size_t i) { identify_file(files_[i]); });
    for (FoundFile& file : files_) {
      for (std::size_t index = 0; index < file.runs.size(); ++index)
        runs_by_tenant_[get_tenant_key({&file, index})].push_back({&file, index});
    }
    for (std::vector<FoundRun>& runs : runs_by_tenant_ | std::views::values)
      std::ranges::stable_sort(runs, std::greater(), &FoundRun::compute_rank);
  }

  /// The runs of each tenant, newest first.
  std::map<std::string, std::vector<FoundRun>>& get_runs_by_tenant() { return runs_by_tenant_; }

  /// Adds the files that were not selected to `fleet`.
  void report_other_files(Fleet& fleet) const {
    fleet.findings.append_range(paths_.errors);
    fleet.skipped_files.append_range(paths_.skipped_files);
    for (const FoundFile& file : files_) {
      if (file.error) {
        fleet.findings.push_back(*file.error);
        fleet.unpaired_tenants.push_back(
            {.file = file.error->file, .status = TenantStatus::Unchecked, .rule_ids = {file.error->rule->id}});
      } else if (!file.is_selected) {
        fleet.skipped_files.push_back({file.get_path(), file.skip_reason.value_or(SkipReason::Superseded)});
      }
    }
    if (paths_.errors.empty() &&
        std::ranges::all_of(files_, [](const FoundFile& file) { return file.skip_reason.has_value(); }))
      fleet.findings.push_back(
          InputError(rule::nothing_to_compare, "no Maester result was found").to_finding(argument_));
  }

 private:
  /// Runs without a Graph connection share a placeholder TenantId, so their location identifies the tenant.
  std::string get_tenant_key(const FoundRun& run) const {
    const std::string& tenant_id = run.file->runs[run.index].tenant_id;
    if (!tenant_id.contains(fold_case("not connected"))) return tenant_id;
    std::error_code ignored_error;
    const fs::path root = fs::is_directory(argument_, ignored_error)
                              ? fs::path(argument_)
                              : fs::path(argument_.substr(0, argument_.find_first_of("*?"))).parent_path();
    const fs::path directory = fs::path(run.file->get_path()).lexically_relative(root).parent_path();
    return std::format("{}\n{}{}", tenant_id, directory.generic_string(), run.get_pointer());
  }

  std::string argument_;
  ExpandedPaths paths_;
  std::vector<FoundFile> files_;
  std::map<std::string, std::vector<FoundRun>> runs_by_tenant_;
};

/// A file that cannot be read counts as a new result, so that its evaluation reports the reason.
bool is_legacy_run(const FoundRun& run) try {
  return read_run_file(Source::from_file(run.file->get_path()), Columns(), {}, {run.index})->runs[0].detected.version ==
         SchemaVersion::Legacy;
} catch (const InputError&) {
  return false;
}

/// Maester adds each result to one directory, so NEW and --before can cover the same files. Of those, the 2.x results
/// belong to --before and the others to NEW. Only the runs up to the newest of each side are read.
void assign_shared_runs(std::vector<FoundRun>& new_runs, std::vector<FoundRun>& old_runs) {
  const auto is_in = [](const std::vector<FoundRun>& runs, const FoundRun& run) {
    return std::ranges::any_of(
        runs, [&](const FoundRun& other) { return is_same_file(other.file->get_path(), run.file->get_path()); });
  };
  const auto newest_new =
      std::ranges::find_if(new_runs, [&](const FoundRun& run) { return !is_in(old_runs, run) || !is_legacy_run(run); });
  const auto newest_old =
      std::ranges::find_if(old_runs, [&](const FoundRun& run) { return !is_in(new_runs, run) || is_legacy_run(run); });
  new_runs.erase(new_runs.begin(), newest_new);
  old_runs.erase(old_runs.begin(), newest_old);
}

void report_missing_tenant(const FoundRun& run, Fleet& fleet) {
  run.file->is_selected = true;
  const std::string name = get_input_name(run.file->get_path());
  Finding& finding = fleet.findings.emplace_back(
      rule::tenant_unpaired, run.get_pointer(),
      std::format("the tenant of this --before result{} has no new result, so its readers were not checked",
                  run.get_pointer().empty() ? "" : " at " + run.get_pointer()),
      name);
  finding.severity = Severity::Error;
  // A baseline entry must not accept the absence of another tenant.
  finding.discriminator = "missing " + compute_text_digest(name);
  fleet.unpaired_tenants.push_back({.pointer = run.get_pointer(),
                                    .before_file = name,
                                    .status = TenantStatus::Missing,
                                    .rule_ids = {rule::tenant_unpaired.id}});
}

/// Returns one pair per combination of files, so that a multi-tenant file is read once for all tenants if possible.
std::vector<ResultPair> pair_tenants(ResultSearch& new_search, ResultSearch* old_search, Fleet& fleet) {
  std::map<std::string, std::vector<FoundRun>> no_runs;
  auto& old_runs_by_tenant = old_search != nullptr ? old_search->get_runs_by_tenant() : no_runs;
  std::map<std::pair<std::string, std::string>, ResultPair> pairs_by_paths;
  for (auto& [tenant, new_runs] : new_search.get_runs_by_tenant()) {
    std::vector<FoundRun>& old_runs = old_runs_by_tenant[tenant];
    assign_shared_runs(new_runs, old_runs);
    if (new_runs.empty()) continue;
    const std::string old_path = old_runs.empty() ? "" : old_runs[0].file->get_path();
    const auto [entry, is_new] = pairs_by_paths.try_emplace({new_runs[0].file->get_path(), old_path});
    ResultPair& pair = entry->second;
    if (is_new) pair.after = select_result(*new_runs[0].file);
    pair.after.tenant_indexes.insert(new_runs[0].index);
    if (old_runs.empty()) continue;
    if (is_new) pair.before = select_result(*old_runs[0].file);
    pair.before->tenant_indexes.insert(old_runs[0].index);
    old_runs.clear();
  }
  std::vector<FoundRun> missing_runs;
  for (const std::vector<FoundRun>& runs : old_runs_by_tenant | std::views::values) {
    if (!runs.empty()) missing_runs.push_back(runs[0]);
  }
  std::ranges::sort(missing_runs, {}, [](const FoundRun& run) { return std::pair(run.file, run.index); });
  for (const FoundRun& run : missing_runs) report_missing_tenant(run, fleet);
  return pairs_by_paths | std::views::values | std::ranges::to<std::vector>();
}

/// Removes the entries that the search of the other argument has selected or has already listed.
void remove_shared_entries(Fleet& fleet) {
  std::set<std::string> listed_paths;
  for (const ResultPair& pair : fleet.pairs)
    listed_paths.insert({pair.after.path, pair.before ? pair.before->path : ""});
  std::erase_if(fleet.findings, [&](const Finding& finding) {
    return !listed_paths.insert(finding.file).second && finding.is_file_unchecked;
  });
  std::erase_if(fleet.skipped_files, [&](const SkippedFile& file) { return !listed_paths.insert(file.path).second; });
  std::set<std::string> unchecked_files;
  std::erase_if(fleet.unpaired_tenants, [&](const EvaluatedTenant& tenant) {
    return tenant.status == TenantStatus::Unchecked && !unchecked_files.insert(tenant.file).second;
  });
}

}  // namespace

bool is_single_file(const std::string& path) {
  std::error_code ignored_error;
  return fs::exists(path, ignored_error) ? !fs::is_directory(path, ignored_error)
                                         : path.find_first_of("*?") == std::string::npos;
}

Fleet find_fleet(const std::string& new_path, const std::optional<std::string>& before_path) {
  Fleet fleet;
  if (is_single_file(new_path) && (!before_path || is_single_file(*before_path))) {
    fleet.pairs.push_back(
        {{new_path}, before_path.transform([](const std::string& path) { return SelectedResult{path}; })});
    return fleet;
  }
  for (const std::string& path : {new_path, before_path.value_or(new_path)}) {
    std::error_code ignored_error;
    if (path != "-" && !fs::is_other(path, ignored_error)) continue;
    fleet.findings.push_back(InputError(rule::wrong_run,
                                        "a pipe cannot be paired with a directory or a pattern, because it can be read "
                                        "only once; save it as a file")
                                 .to_finding(get_input_name(path)));
    return fleet;
  }
  ResultSearch new_search(new_path);
  std::optional<ResultSearch> old_search;
  if (before_path) old_search.emplace(*before_path);
  fleet.pairs = pair_tenants(new_search, old_search ? &*old_search : nullptr, fleet);
  new_search.report_other_files(fleet);
  if (old_search) old_search->report_other_files(fleet);
  remove_shared_entries(fleet);
  const bool has_common_tenant =
      std::ranges::any_of(fleet.pairs, [](const ResultPair& pair) { return pair.before.has_value(); });
  if (before_path && !has_common_tenant && std::ranges::none_of(fleet.findings, &Finding::is_file_unchecked))
    fleet.findings.push_back(
        InputError(rule::nothing_to_compare,
                   "no TenantId has both a new result and a --before result; use results of the same tenants")
            .to_finding(new_path));
  if (before_path && !has_common_tenant) fleet.pairs.clear();
  return fleet;
}

}  // namespace conform::readers
