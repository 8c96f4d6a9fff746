#include "properties/certify/certify.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "properties/generators/case_spec.hpp"
#include "properties/generators/shrink.hpp"
#include "properties/laws/law_checker.hpp"
#include "properties/protocol/describe.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Rewrites a plan request for a host running `platform`. Swapping two platforms throughout a plan preserves every
/// expected row.
void retarget_platform(Case& test_case, const std::string& platform) {
  auto* plan = std::get_if<Scenario>(&test_case.request);
  if (plan == nullptr || platform.empty()) return;
  const std::string original_platform = std::exchange(plan->context.platform, platform);
  for (TestSpec& test : plan->tests) {
    for (std::string& test_platform : test.platforms)
      test_platform = test_platform == original_platform ? platform
                      : test_platform == platform        ? original_platform
                                                         : test_platform;
  }
}

class Certifier {
 public:
  Certifier(Producer& producer, const std::string& fallback_name, const CertifyOptions& options)
      : producer_(producer),
        client_(producer),
        options_(options),
        report_{.command = "certify",
                .policy = options.policy,
                .certification = Certification{
                    .producer = fallback_name, .seed = options.seed, .is_replay = !options.replay_cases.empty()}} {}

  Report run() && {
    try {
      hello_ = client_.send_hello();
      get_certification().producer = truncate_text(hello_.name);
      get_certification().producer_version = truncate_text(hello_.version);
      const bool has_version = select_version();
      for (const Operation operation : get_enum_values<Operation>()) {
        if (has_version && is_selected(operation)) run_operation(operation);
      }
    } catch (const AdapterError& error) {
      report_adapter_error(error);
    }
    finalize_report();
    return std::move(report_);
  }

 private:
  Certification& get_certification() { return *report_.certification; }

  bool is_selected(Operation operation) const {
    const auto has_operation = [&](const Case& test_case) { return get_operation(test_case.request) == operation; };
    return std::ranges::contains(options_.operations, operation) &&
           (options_.replay_cases.empty() || std::ranges::any_of(options_.replay_cases, has_operation));
  }

  bool should_stop() const { return options_.stops_at_first_failure && has_shrunk_failure_; }

  Finding& add_finding(const Rule& rule, std::string message) {
    return report_.findings.emplace_back(rule, "", std::move(message), get_certification().producer);
  }

  /// Returns false if the adapter does not declare the schema that the options or the replayed cases require.
  bool select_version() {
    version_ = options_.schema_version.value_or(hello_.schema_version);
    for (const Case& test_case : options_.replay_cases)
      version_ = std::max(version_, get_required_version(test_case.request));
    if (version_ <= hello_.schema_version) {
      get_certification().schema_version = get_name(version_);
      return true;
    }
    add_finding(rule::adapter_operation,
                std::format("{} requires schema {}, but the adapter supports only {}; its hello reply must have "
                            "\"schemaVersion\": \"{}\"",
                            options_.schema_version == version_ ? "--schema-version" : "a --replay case",
                            get_name(version_), get_name(hello_.schema_version), get_name(version_)));
    return false;
  }

  void run_operation(Operation operation) {
    if (!std::ranges::contains(hello_.operations, operation)) {
      add_finding(rule::adapter_operation, std::format("the adapter does not list the operation {} in the ops of its "
                                                       "hello reply; select the supported operations with --only",
                                                       get_name(operation)));
      return;
    }
    get_certification().operations.push_back({get_name(operation), get_law_group(operation)});
    const bool is_replay = !options_.replay_cases.empty();
    std::vector<Case> stored_cases = is_replay ? options_.replay_cases : load_fixed_cases();
    std::erase_if(stored_cases, [&](const Case& test_case) { return get_operation(test_case.request) != operation; });
    const std::vector<CaseSpec> systematic_specs =
        is_replay ? std::vector<CaseSpec>() : make_systematic_specs(options_.seed, operation, version_);
    const std::vector<CaseSpec> large_specs = is_replay ? std::vector<CaseSpec>() : make_large_specs(operation);
    const std::size_t random_case_count = is_replay ? 0 : options_.random_case_count;
    planned_case_count_ = stored_cases.size() + systematic_specs.size() + random_case_count + large_specs.size();

    for (const Case& test_case : stored_cases) {
      const auto* plan = is_replay ? nullptr : std::get_if<Scenario>(&test_case.request);
      const CaseSpec spec{.operation = operation,
                          .scenarios = plan == nullptr ? std::vector<Scenario>() : std::vector{*plan},
                          .sends_follow_ups = true};
      run_case(test_case, plan == nullptr ? nullptr : &spec);
    }
    std::vector<const CaseSpec*> skipped_specs;
    for (const CaseSpec& spec : systematic_specs) {
      if (!run_spec(spec)) skipped_specs.push_back(&spec);
    }
    for (std::size_t i = 0; i < random_case_count && !should_stop(); ++i)
      run_spec(make_random_spec(options_.seed, operation, version_, i));
    // A large case takes the most requests to shrink, so it runs after the cases that can show the same violation.
    for (const CaseSpec& spec : large_specs) run_spec(spec);
    if (find_gaps(operation).empty()) return;
    for (const CaseSpec* spec : skipped_specs) run_answerable_tests(*spec);
  }

  /// An adapter skips a whole request for one test that it cannot set up. Runs each test of `skipped_spec` alone, and
  /// then those together that the adapter answered.
  void run_answerable_tests(const CaseSpec& skipped_spec) {
    Strings ids = collect_test_ids(skipped_spec);
    const std::size_t test_count = ids.size();
    if (test_count < 2) return;
    planned_case_count_ += test_count;
    std::erase_if(ids, [&](const std::string& id) { return !run_spec(keep_tests(skipped_spec, {id})); });
    if (ids.size() < 2 || ids.size() == test_count) return;
    ++planned_case_count_;
    run_spec(keep_tests(skipped_spec, ids));
  }

  void show_progress(std::string_view activity) {
    const OperationStatistics& counts = get_certification().operations.back();
    if (options_.on_progress)
      options_.on_progress(std::format("{}: {} of {} cases, {}{}", counts.name,
                                       counts.case_count + counts.skipped_count, planned_case_count_,
                                       format_count(client_.get_request_count(), "request"), activity));
  }

  /// Returns false if the adapter skipped the case.
  bool run_spec(const CaseSpec& spec) { return should_stop() || run_case(build_case(spec), &spec); }

  LawChecker check_case(Case test_case, Coverage* coverage, const Rule* target_rule = nullptr) {
    retarget_platform(test_case, hello_.platform);
    current_case_ = std::move(test_case);
    LawChecker checker(client_, coverage, target_rule);
    checker.check_case(*current_case_);
    return checker;
  }

  /// Returns false if the adapter skipped the case.
  bool run_case(Case test_case, const CaseSpec* spec) {
    show_progress("");
    const LawChecker checker = check_case(std::move(test_case), &coverage_);
    const Case sent_case = *current_case_;
    OperationStatistics& counts = get_certification().operations.back();
    ++(checker.get_skip_reason() ? counts.skipped_count : counts.case_count);
    if (checker.get_skip_reason() && counts.first_skip_reason.empty())
      counts.first_skip_reason = *checker.get_skip_reason();
    for (const Rule* law : checker.get_exercised_laws()) ++law_counts_[law].checked_count;
    for (const LawViolation& violation : checker.get_violations()) {
      violated_laws_.emplace(get_operation(sent_case.request), violation.rule);
      LawStatistics& law_counts = law_counts_[violation.rule];
      // A case without a CaseSpec cannot be shrunk, so it is replaced by the first generated case that violates the
      // same law.
      if (law_counts.violation_count++ == 0 ||
          (spec != nullptr && failures_.contains(violation.rule) && !failures_.at(violation.rule).is_shrunk))
        record_violation(sent_case, violation, spec);
    }
    return !checker.get_skip_reason();
  }

  void record_violation(const Case& sent_case, const LawViolation& violation, const CaseSpec* spec) {
    const Rule& rule = *violation.rule;
    if (!options_.policy.is_failure(Finding(rule, "", violation.message))) {
      add_finding(rule, violation.message);
      return;
    }
    Failure& failure = failures_.insert_or_assign(&rule, Failure{sent_case, violation, spec != nullptr}).first->second;
    if (spec == nullptr) return;
    shrink_spec(*spec, [&](const CaseSpec& candidate) {
      show_progress(std::format("; shrinking a case of {}", rule.id));
      const LawChecker candidate_checker = check_case(build_case(candidate), nullptr, &rule);
      for (const LawViolation& candidate_violation : candidate_checker.get_violations()) {
        if (candidate_violation.rule != &rule) continue;
        failure = {*current_case_, candidate_violation, true};
        return true;
      }
      return false;
    });
    has_shrunk_failure_ = true;
  }

  void attach_case_details(Finding& finding, const Case& failed_case, const LawViolation& violation) const {
    finding.details.push_back({"input", describe_request(failed_case.request)});
    if (violation.request != failed_case.request)
      finding.details.push_back({"then", describe_request(violation.request)});
    if (!violation.reply.json.empty())
      finding.details.append_range(describe_replies(violation, options_.replay_cases.empty()));
    if (!options_.replay_cases.empty() || !options_.save_case) return;
    const std::string text = format_case_file(failed_case, violation);
    try {
      // The file name includes a content hash, so a different case is never overwritten.
      finding.file = options_.save_case(
          std::format("{}-{:08x}.json", violation.rule->id, compute_stable_hash(text) & 0xFFFFFFFF), text);
    } catch (const std::runtime_error& error) {
      finding.details.push_back({"not saved", error.what()});
    }
  }

  void report_adapter_error(const AdapterError& error) {
    Finding& finding = add_finding(rule::adapter_fault, error.what());
    if (const std::string log = producer_.get_log_tail(); !trim(log).empty())
      finding.details.push_back({"stderr", std::string(trim(log))});
    if (current_case_)
      attach_case_details(finding, *current_case_, {&rule::adapter_fault, finding.message, current_case_->request});
  }

  /// Returns the laws of `group` that apply to the tested schema.
  auto get_laws(std::string_view group) const {
    return get_all_rules() | std::views::filter([this, group](const Rule* law) {
             const bool needs_steps = law == &rule::law_merge_steps || law == &rule::law_order_prerequisites;
             return law->kind == RuleKind::Law && law->group == group &&
                    (!needs_steps || version_ >= SchemaVersion::V2_2);
           });
  }

  /// Returns the Ids of the laws of `operation` that no case tested, and its other gaps in coverage.
  Strings find_gaps(Operation operation) {
    const std::string_view group = get_law_group(operation);
    // These violations leave replies unread, so they explain the gaps.
    const auto is_violated = [&](const Rule* law) { return violated_laws_.contains({operation, law}); };
    if (should_stop() || has_adapter_error() ||
        std::ranges::any_of(std::array{&rule::law_answers, &rule::law_xml_conforms, &rule::law_order_rows},
                            is_violated))
      return {};
    Strings gaps;
    // A failing case skips the laws that would only repeat its violation, so those may go unexercised.
    if (std::ranges::none_of(get_laws(group), is_violated)) {
      for (const Rule* law : get_laws(group)) {
        if (law_counts_[law].checked_count == 0) gaps.emplace_back(law->id);
      }
    }
    gaps.append_range(coverage_.find_gaps(operation, version_));
    return gaps;
  }

  void summarize_laws(std::string_view group) {
    for (const Rule* law : get_laws(group))
      get_certification().laws.push_back({law, law_counts_[law].checked_count, law_counts_[law].violation_count});
  }

  void report_gaps(Operation operation, const OperationStatistics& counts) {
    if (should_stop() || has_adapter_error()) return;
    const std::string cause = counts.skipped_count == 0
                                  ? ""
                                  : std::format("; the adapter skipped {} (first reason: {})",
                                                format_count(counts.skipped_count, "case"), counts.first_skip_reason);
    if (!options_.replay_cases.empty()) {
      if (counts.case_count == 0)
        add_finding(rule::law_untried, std::format("no {} case tested {}{}", counts.name, rule::law_answers.id, cause));
    } else if (const Strings gaps = find_gaps(operation); !gaps.empty()) {
      add_finding(rule::law_untried, std::format("no {} case tested {}{}", counts.name, format_list(gaps), cause));
    } else if (operation == Operation::Plan && counts.skipped_count > 0 &&
               !coverage_.has_reached(ApplicabilityCheck::Pack)) {
      add_finding(rule::pack_check_untried, "no plan case tested the pack check" + cause);
    }
  }

  bool has_adapter_error() const {
    return std::ranges::contains(report_.findings, &rule::adapter_fault, &Finding::rule);
  }

  void finalize_report() {
    for (const Rule* rule : get_all_rules()) {
      const auto failure = failures_.find(rule);
      if (failure == failures_.end()) continue;
      const LawViolation& violation = failure->second.violation;
      attach_case_details(add_finding(*rule, violation.message), failure->second.test_case, violation);
    }
    for (Finding& finding : report_.findings)
      finding.count = std::max<std::size_t>(law_counts_[finding.rule].violation_count, 1);
    get_certification().request_count = client_.get_request_count();
    if (get_certification().operations.empty()) return;
    ValidatedInput& input = report_.inputs.emplace_back(ValidatedInput{
        .file = get_certification().producer, .form = "producer", .rule_groups = {rule::law_answers.group}});
    summarize_laws(rule::law_answers.group);
    for (OperationStatistics& counts : get_certification().operations) {
      const Operation operation = *parse_enum<Operation>(counts.name);
      coverage_.report_reason_codes(operation, counts);
      if (operation == Operation::Plan) get_certification().order_coverage = coverage_.compute_order_coverage();
      input.rule_groups.push_back(counts.group);
      counts.request_count = client_.get_request_count(operation);
      summarize_laws(counts.group);
      report_gaps(operation, counts);
    }
    for (const Operation operation : get_enum_values<Operation>()) {
      if (!is_selected(operation)) report_.skipped_checks.emplace_back(get_name(operation));
    }
  }

  struct Failure {
    Case test_case;
    LawViolation violation;
    bool is_shrunk;
  };

  Producer& producer_;
  ProtocolClient client_;
  const CertifyOptions& options_;
  Report report_;
  HelloReply hello_;
  SchemaVersion version_ = SchemaVersion::V2_1;
  /// The number of cases of the current operation.
  std::size_t planned_case_count_ = 0;
  Coverage coverage_;
  std::optional<Case> current_case_;
  std::map<const Rule*, LawStatistics> law_counts_;
  std::map<const Rule*, Failure> failures_;
  std::set<std::pair<Operation, const Rule*>> violated_laws_;
  bool has_shrunk_failure_ = false;
};

}  // namespace

Report certify_producer(Producer& producer, const std::string& fallback_name, const CertifyOptions& options) {
  return Certifier(producer, fallback_name, options).run();
}

}  // namespace conform
