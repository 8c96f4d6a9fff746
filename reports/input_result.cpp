#include "reports/input_result.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "validators/json/json_pointer.hpp"

namespace conform {
namespace {

class InputResultBuilder {
 public:
  void add_input(const ValidatedInput& input) {
    InputResult& result = find_or_add(input.file, find_tenant_index(input.pointer));
    result.input = &input;
    result.state = GroupState::Passed;
  }

  void add_finding(const Finding& finding, const FailurePolicy& policy) {
    if (finding.file.empty() || (finding.severity == Severity::Note && !policy.is_failure(finding))) return;
    InputResult& result = find_or_add_owner(finding);
    ++result.finding_count;
    result.state = combine_states(result.state, finding.rule->kind == RuleKind::CannotValidate ? GroupState::Unchecked
                                                : policy.is_failure(finding)                   ? GroupState::Failed
                                                                                               : GroupState::Warned);
  }

  void add_accepted_finding(const Finding& finding) {
    InputResult& result = find_or_add_owner(finding);
    ++result.accepted_count;
    result.state = combine_states(result.state, GroupState::Warned);
  }

  void add_tenant(const EvaluatedTenant& tenant) {
    if (!tenant.file.empty()) find_or_add(tenant.file, find_tenant_index(tenant.pointer)).tenant_status = tenant.status;
  }

  std::vector<InputResult> finish(const InputDigests& digests) && {
    std::set<std::string_view> files;
    for (const InputResult& result : results_) files.insert(result.file);
    for (const auto& [file, digest] : digests) {
      if (!files.contains(file)) results_.push_back({file});
    }
    for (InputResult& result : results_) {
      if (const auto digest = digests.find(result.file); digest != digests.end()) result.sha256 = digest->second;
    }
    return std::move(results_);
  }

 private:
  static GroupState combine_states(std::optional<GroupState> current, GroupState added) {
    return std::max(current.value_or(GroupState::Passed), added);
  }

  InputResult& find_or_add(std::string_view file, std::optional<std::size_t> tenant_index) {
    const auto [entry, is_new] = indexes_.try_emplace({file, tenant_index}, results_.size());
    return is_new ? results_.emplace_back(file, tenant_index) : results_[entry->second];
  }

  InputResult& find_or_add_owner(const Finding& finding) {
    const auto whole_file = indexes_.find({finding.file, std::nullopt});
    if (whole_file != indexes_.end() && results_[whole_file->second].input != nullptr)
      return results_[whole_file->second];
    return find_or_add(finding.file, find_tenant_index(finding.pointer));
  }

  std::vector<InputResult> results_;
  std::map<std::pair<std::string_view, std::optional<std::size_t>>, std::size_t> indexes_;
};

}  // namespace

std::optional<std::size_t> find_tenant_index(std::string_view pointer) {
  return parse_item_pointer(pointer, "/Tenants").transform([](const ArrayItemPointer& item) { return item.index; });
}

std::vector<InputResult> compute_input_results(const Report& report) {
  InputResultBuilder builder;
  // The input of `certify` is a program, and the files of its findings are outputs.
  if (!report.certification) {
    for (const ValidatedInput& input : report.inputs) builder.add_input(input);
    for (const Finding& finding : report.findings) builder.add_finding(finding, report.policy);
    for (const AcceptedFinding& accepted : report.accepted_findings) builder.add_accepted_finding(accepted.finding);
  }
  if (report.reader_summary && report.reader_summary->tenants.size() > 1) {
    for (const EvaluatedTenant& tenant : report.reader_summary->tenants) builder.add_tenant(tenant);
  }
  static const InputDigests no_digests;
  return std::move(builder).finish(report.provenance ? report.provenance->input_digests : no_digests);
}

}  // namespace conform
