#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/for_each_batch.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/applicability_messages.hpp"
#include "validators/rules/result/infer_facts.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/prerequisite_steps.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

/// Describes why a row's Result and ReasonCode contradict the facts of a run.
struct ReasonConflict {
  enum class Kind : std::uint8_t {
    CheckPassed,  ///< The check that produces the row's ReasonCode cannot have failed.
    CheckFailed,  ///< A check failed, but the row has the outcome of a later check or of running the test.
    NotForInstances,
    InstanceOrder,  ///< The ReasonCode is possible only in Maester's actual order of instance checks.
    SkipCode,
    UnenforcedTenantType,  ///< The test may be for External tenants only, and was skipped in a Workforce tenant.
  };
  Kind kind;
  ApplicabilityCheck check = ApplicabilityCheck::Pack;
  /// For CheckFailed, the later check that produces the row's ReasonCode; std::nullopt if the test ran.
  std::optional<ApplicabilityCheck> reported_check;
};
using Kind = ReasonConflict::Kind;

/// Returns the row's ReasonCode if it is one that an applicability check produces.
std::optional<ReasonCode> get_applicability_reason(const Row& row) {
  return row.get_failed_check_number() >= 0 ? row.reason.to_optional() : std::nullopt;
}

std::optional<ReasonConflict> find_conflict_in_order(const CheckResults& check_results, const TestFacts& test,
                                                     std::optional<ReasonCode> code) {
  const std::optional<ApplicabilityCheck> failed_check = check_results.find_first_failure();
  if (!code) return failed_check ? std::optional(ReasonConflict{Kind::CheckFailed, *failed_check}) : std::nullopt;
  std::optional<ApplicabilityCheck> reported_check;
  for (const ApplicabilityCheck check : get_enum_values<ApplicabilityCheck>()) {
    if (!can_produce_code(check, test, *code)) continue;
    if (check_results[check] != Tribool::False && (!failed_check || check <= *failed_check)) return std::nullopt;
    if (!reported_check || check_results[check] != Tribool::False) reported_check = check;
  }
  if (failed_check && (!reported_check || *failed_check < *reported_check))
    return ReasonConflict{Kind::CheckFailed, *failed_check, reported_check.value_or(ApplicabilityCheck::File)};
  return ReasonConflict{Kind::CheckPassed, reported_check.value_or(ApplicabilityCheck::Pack)};
}

std::optional<ReasonConflict> find_native_conflict(const Row& row, const TestFacts& test, const RunFacts& run) {
  // A pack with Status Ready can still fail to load, when its tests have passed every check.
  const bool is_late_pack_failure =
      row.reason.equals(ReasonCode::PackLoadFailed) && test.pack.is_non_empty() && test.pack_error.is_null();
  std::optional<ReasonConflict> conflict = find_conflict_in_order(
      evaluate_native(test, run), test, is_late_pack_failure ? std::nullopt : get_applicability_reason(row));
  if (conflict && conflict->kind == Kind::CheckPassed && conflict->check == ApplicabilityCheck::TenantType &&
      equals_ignore_case(*run.context.tenant_type, "Workforce"))
    conflict->kind = Kind::UnenforcedTenantType;
  return conflict;
}

std::optional<ReasonConflict> find_instance_conflict(const Row& row, Enablement enablement, const TestFacts& family,
                                                     const RunFacts& run) {
  if (const auto failed_check = evaluate_native(family, run).find_first_failure())
    return ReasonConflict{Kind::CheckFailed, *failed_check};
  const TestFacts instance{.id = row.id, .enabled = enablement, .is_prerequisite = family.is_prerequisite};
  const CheckResults check_results = evaluate_instance(instance, *row.parent_id, run);
  const std::optional<ReasonCode> code = get_applicability_reason(row);
  const auto produces_code = [&](ApplicabilityCheck check) {
    return code && get_failure_code(check, instance) == code;
  };
  if (code && std::ranges::none_of(instance_check_order, produces_code)) {
    // A load failure is detected late, possibly after the family was expanded into instances.
    return *code == ReasonCode::LoadFailed ? std::nullopt : std::optional(ReasonConflict{Kind::NotForInstances});
  }
  const auto specification_conflict = find_conflict_in_order(check_results, instance, code);
  if (!specification_conflict) return std::nullopt;
  for (const ApplicabilityCheck check : instance_check_order) {
    if (produces_code(check) && check_results[check] != Tribool::False)
      return ReasonConflict{Kind::InstanceOrder, specification_conflict->check};
    if (check_results[check] == Tribool::True) break;
  }
  return specification_conflict;
}

std::optional<ReasonConflict> find_pester_conflict(const Row& row, const TestFacts& test, const RunFacts& run) {
  CheckResults check_results = evaluate_pester(test, run);
  // A test that ran can be deselected afterwards, based on its run-time name.
  const bool is_deselected = row.reason.equals(ReasonCode::DeselectedAtRuntime);
  if (is_deselected)
    check_results[ApplicabilityCheck::ExcludedId] = check_results[ApplicabilityCheck::TestId] = Tribool::False;
  if (row.reason.equals(ReasonCode::PesterNotAvailable)) check_results[ApplicabilityCheck::DryRun] = Tribool::False;
  const std::optional<ReasonCode> code = get_applicability_reason(row);
  const auto conflict = find_conflict_in_order(check_results, test, code);
  const bool is_order_unspecified = conflict && conflict->reported_check &&
                                    conflict->check > ApplicabilityCheck::Unlisted && code != ReasonCode::DryRun;
  if (!is_order_unspecified) return conflict;
  return check_results[*conflict->reported_check] == Tribool::False
             ? std::optional(ReasonConflict{Kind::CheckPassed, *conflict->reported_check})
             : std::nullopt;
}

std::optional<ReasonConflict> find_skip_code_conflict(const Row& row, const TestFacts& test, const RunFacts& run) {
  if (!row.reason.equals(ReasonCode::ServiceNotConnected) || !row.detail->skip_code.is_set()) return std::nullopt;
  for (const std::string_view service : test.services) {
    const Tribool connected = run.is_connected(service);
    if (connected == Tribool::True) continue;
    if (!is_registry_service(service) || row.detail->has_skip_code(get_not_connected_code(service))) break;
    if (connected == Tribool::False) return ReasonConflict{Kind::SkipCode};
  }
  return std::nullopt;
}

/// A run that may have produced a row: the result itself, or one of its partitions.
struct CandidateRun {
  RunFacts run;
  /// True if the file's TestSettings belong to this run.
  bool has_settings;
};

bool may_include_prerequisites(const CandidateRun& candidate) {
  return candidate.run.include_prerequisites != Tribool::False;
}

class ReasonValidator {
 public:
  ReasonValidator(const Result& result, const RuleContext& context) : result_(result), context_(context) {
    for (const Pack& pack : result.packs) packs_.emplace(*pack.id, &pack);
    if (!result.is_merged()) candidates_.push_back({infer_run_facts(result, context.invocation), true});
    for (const Partition& partition : result.partitions) {
      const bool owns_config = candidates_.empty() && !may_be_merged_result(partition) &&
                               partition.invoke_command.equals(*result.invoke_command);
      candidates_.push_back(
          {owns_config ? infer_run_facts(result, context.invocation) : infer_partition_facts(result, partition),
           owns_config});
      if (owns_config) candidates_.back().run.context = partition.context;
      // The specification requires the same Environment in every partition, but the file cannot confirm this.
      likely_candidates_.push_back(candidates_.back());
      if (result.config.is_set()) likely_candidates_.back().run.enforce = result.config->enforce;
    }
    if (std::ranges::any_of(candidates_, may_include_prerequisites)) prerequisites_.emplace(result);
    for (std::size_t i = 0; candidates_.size() > 1 && i < candidates_.size(); ++i) {
      for (const std::string& id : candidates_[i].run.selectors(SelectorName::TestId).patterns.get_literals())
        candidate_index_by_id_.emplace(id, i);
    }
  }

  void validate_row(std::size_t index, Findings& findings) const {
    prefetch_row(result_.rows, index, &Row::id, &Row::product, &Row::tags, &Row::severity, &Row::licenses);
    const Row& row = result_.rows[index];
    const bool was_not_reached = row.result.equals(Outcome::NotRun) && row.reason.is_null();
    if (candidates_.empty() || !row.format.is_set() || !row.result.is_set() || !row.reason.is_known() ||
        was_not_reached)
      return;
    const FindingReporter reporter(findings, row, index);
    if (!report_if_all_conflict(candidates_, index, reporter, true) && !likely_candidates_.empty()) {
      report_if_all_conflict(likely_candidates_, index, reporter, false);
    }
  }

 private:
  Field<ReasonCode> get_pack_reason(const Row& row) const {
    if (row.package.is_null() || row.package.is_absent()) return Presence::Null;
    const auto pack = row.package.is_set() ? packs_.find(*(*row.package)->id) : packs_.end();
    // A merge keeps one entry per pack, although the pack's status may have differed between partitions.
    return pack == packs_.end() || result_.is_merged() ? Presence::Invalid : pack->second->reason;
  }

  TestFacts get_test_facts(const CandidateRun& candidate, std::size_t index) const {
    const Row& row = result_.rows[index];
    TestFacts test = infer_test_facts(row, get_enablement(candidate, index), get_pack_reason(row));
    if (prerequisites_) test.is_prerequisite = candidate.run.include_prerequisites & prerequisites_->is_named_by(row);
    return test;
  }

  Enablement get_enablement(const CandidateRun& candidate, std::size_t index) const {
    return candidate.has_settings ? context_.enablement[index] : Enablement::Unknown;
  }

  std::optional<ReasonConflict> find_conflict(const CandidateRun& candidate, std::size_t index) const {
    const Row& row = result_.rows[index];
    const TestFacts test = get_test_facts(candidate, index);
    const std::optional<ReasonConflict> conflict =
        row.is_pester()     ? find_pester_conflict(row, test, candidate.run)
        : row.is_instance() ? find_instance_conflict(row, get_enablement(candidate, index), test, candidate.run)
                            : find_native_conflict(row, test, candidate.run);
    return conflict ? conflict : find_skip_code_conflict(row, test, candidate.run);
  }

  /// Reports row `index` and returns true if it conflicts with every element of `candidates`.
  bool report_if_all_conflict(const std::vector<CandidateRun>& candidates, std::size_t index,
                              const FindingReporter& reporter, bool is_proven) const {
    const Row& row = result_.rows[index];
    if (!candidate_index_by_id_.empty()) {
      const auto entry = candidate_index_by_id_.find(row.is_instance() ? *row.parent_id : *row.id);
      if (entry != candidate_index_by_id_.end() && !find_conflict(candidates[entry->second], index)) return false;
    }
    std::optional<ReasonConflict> furthest_conflict;
    const CandidateRun* furthest_candidate = nullptr;
    for (const CandidateRun& candidate : candidates) {
      const std::optional<ReasonConflict> conflict = find_conflict(candidate, index);
      if (!conflict) return false;
      // Among the partitions of a merge, the one in which the test passed the most checks is the one intended to run
      // it.
      if (!furthest_conflict ||
          std::pair(conflict->kind >= Kind::InstanceOrder, conflict->check) >
              std::pair(furthest_conflict->kind >= Kind::InstanceOrder, furthest_conflict->check)) {
        furthest_conflict = conflict;
        furthest_candidate = &candidate;
      }
    }
    report_conflict(*furthest_conflict, row, get_test_facts(*furthest_candidate, index), furthest_candidate->run,
                    reporter, is_proven);
    return true;
  }

  static void report_conflict(const ReasonConflict& conflict, const Row& row, const TestFacts& test,
                              const RunFacts& run, const FindingReporter& reporter, bool is_proven) {
    const std::string outcome = format_outcome(row);
    const ApplicabilityCheck check = conflict.check;
    const std::string_view member = row.reason.is_set() ? "ReasonCode" : "Result";
    switch (conflict.kind) {
      case Kind::CheckPassed:
        reporter
            .report(check == ApplicabilityCheck::DryRun ? rule::dry_run : rule::reason_impossible, member,
                    "is {}, but {}", outcome, describe_check_success(check, test, run))
            .warn_unless(is_proven);
        break;
      case Kind::CheckFailed: {
        const Rule& violated_rule = check == ApplicabilityCheck::DryRun ? rule::dry_run
                                    : conflict.reported_check           ? rule::reason_order
                                                                        : rule::reason_missed;
        reporter
            .report(violated_rule, member, "is {}, but {}{}; expected ReasonCode {}", outcome,
                    describe_check_failure(check, test, run),
                    conflict.reported_check ? format_check_order(check, *conflict.reported_check) : "",
                    get_name(*get_failure_code(check, test)))
            .warn_unless(is_proven);
        break;
      }
      case Kind::NotForInstances:
        reporter.report(rule::reason_impossible, member,
                        "is {}, which applies only to a whole test family, but this row is an instance", outcome);
        break;
      case Kind::InstanceOrder:
        reporter.report_deviation(rule::departure_instance_order, member,
                                  "is {}; the order of checks in the specification gives ReasonCode {}", outcome,
                                  get_name(*get_failure_code(check, test)));
        break;
      case Kind::UnenforcedTenantType:
        reporter.report_deviation(
            rule::departure_tenant_type, member,
            "is {} in a Workforce tenant; the specification says that this requires Enforce.TenantType", outcome);
        break;
      case Kind::SkipCode:
        reporter.report(rule::skip_code, "ResultDetail/TestSkipped",
                        "is {}, but its ResultDetail.TestSkipped is {}; expected {}", outcome,
                        quote_or_redact("/Tests/*/ResultDetail/TestSkipped", *row.detail->skip_code),
                        show_or_redact("/Tests/*/ResultDetail/TestSkipped",
                                       get_not_connected_code(*find_missing_service(test, run))));
        break;
    }
  }

  const Result& result_;
  const RuleContext& context_;
  CaseInsensitiveMap<const Pack*> packs_;
  /// Set if any candidate may have -IncludePrerequisites.
  std::optional<PrerequisiteSteps> prerequisites_;
  std::vector<CandidateRun> candidates_;
  std::vector<CandidateRun> likely_candidates_;
  /// Maps a test Id to a candidate whose -TestId lists it. Most rows match that candidate, so it is tried first.
  CaseInsensitiveMap<std::size_t> candidate_index_by_id_;
};

}  // namespace

void check_reasons(const Result& result, const RuleContext& context, Findings& findings) {
  const ReasonValidator validator(result, context);
  for_each_batch(result.rows.size(), 128, findings, [&](IndexRange batch, Findings& batch_findings) {
    for (std::size_t i = batch.begin; i < batch.end; ++i) validator.validate_row(i, batch_findings);
  });
  if (result.partitions.size() > 1) {
    FindingReporter(findings).report(rule::not_checked, "Partitions",
                                     "a merged result has the MaesterConfig of only one part, so the reason codes from "
                                     "the other parts were checked only against Partitions");
  }
}

}  // namespace conform
