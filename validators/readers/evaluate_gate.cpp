#include "validators/readers/evaluate_gate.hpp"

#include <algorithm>
#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/readers_rules.hpp"
#include "validators/model/xml_outcome.hpp"

namespace conform::readers {
namespace {

using Impact = Difference::Impact;
using TestList = std::vector<const ProjectedRow*>;

/// True for an Error that Maester raised itself, without running the test. 2.x has no such rows.
bool is_engine_error(const ProjectedRow& test) {
  return test.result == Outcome::Error && fails_run(Outcome::Error, test.row->reason.to_optional(), false);
}

/// A gate on one signal, applied to one run.
class BuildGate {
 public:
  BuildGate(const Run& run, const RunFile& file, BuildSignal signal)
      : run_(run), xml_(file.xml ? &*file.xml : nullptr), signal_(signal) {}

  /// Makes this the gate on the result that Maester 3.0 will write in place of the run of `legacy_gate`.
  void predict_from(const BuildGate& legacy_gate) {
    is_predicted_ = true;
    has_cause_outside_rows_ = legacy_gate.is_failing_with({});
  }

  bool is_failing() const {
    if (is_predicted_) return has_cause_outside_rows_ || has_failing_row();
    const Result& result = run_.loaded.result;
    if (signal_ == BuildSignal::Result) return !result.result.equals(Outcome::Passed);
    if (signal_ == BuildSignal::FailedCount) return *result.counters[Outcome::Failed] > 0;
    if (xml_ != nullptr) return xml_->count_failing_cases() > 0;
    return has_failing_row();
  }

  bool fails_because_of(const ProjectedRow& test) const {
    const Row& row = *test.row;
    if (signal_ == BuildSignal::FailedCount) return test.result == Outcome::Failed;
    if (is_predicted_) return will_fail_because_of(test);
    if (signal_ == BuildSignal::Result && !is_failing()) return false;
    const bool has_reason_codes = get_version_info(run_.detected.version).has_reason_codes;
    // In a 2.x run, Pester's result always agrees with the XML file.
    if (xml_ != nullptr && (signal_ == BuildSignal::Xml || !has_reason_codes))
      return test.xml_case != nullptr &&
             (test.xml_case->outcome == CaseOutcome::Failure || test.xml_case->outcome == CaseOutcome::Error);
    if (!test.result || test.result == Outcome::Passed) return false;
    const bool uses_pester_result = !has_reason_codes || (signal_ == BuildSignal::Result && !row.is_from_engine());
    if (uses_pester_result && (row.is_unreported_error() || is_failed_investigation(row))) return true;
    const Field<Config>& config = run_.loaded.result.config;
    const bool errors_as_failures = has_reason_codes && config.is_set() && config->errors_as_failures == Tribool::True;
    if (signal_ == BuildSignal::Xml && has_reason_codes && test.result == Outcome::Error)
      return !get_case_rule(row, errors_as_failures ? Tribool::True : Tribool::False)
                  .outcomes.contains(CaseOutcome::Ignored);
    return fails_run(*row.result, row.reason.to_optional(), errors_as_failures);
  }

  /// True if the gate fails when only `included_tests` are considered. A cause outside the rows, such as a test file
  /// that failed to load, still counts.
  bool is_failing_with(const TestList& included_tests) const {
    const auto causes_failure = [&](const ProjectedRow& test) { return fails_because_of(test); };
    return is_failing() &&
           (std::ranges::any_of(included_tests, [&](const ProjectedRow* test) { return causes_failure(*test); }) ||
            std::ranges::none_of(run_.tests, causes_failure));
  }

 private:
  bool has_failing_row() const {
    return std::ranges::any_of(run_.tests, [&](const ProjectedRow& test) { return fails_because_of(test); });
  }

  /// Assumes that Output.ErrorsAsFailures is not set. Built-in tests become native, and the others stay Pester tests.
  bool will_fail_because_of(const ProjectedRow& test) const {
    if (test.result == Outcome::Failed) return true;
    if (signal_ == BuildSignal::Xml) return test.is_built_in && is_failed_investigation(*test.row);
    return !test.is_built_in && (test.row->is_unreported_error() || is_failed_investigation(*test.row));
  }

  static bool is_failed_investigation(const Row& row) {
    return row.result.equals(Outcome::Investigate) && row.has_error_record.equals(true) &&
           !row.detail->skip_code.is_non_empty();
  }

  const Run& run_;
  const XmlFile* xml_;
  BuildSignal signal_;
  bool is_predicted_ = false;
  bool has_cause_outside_rows_ = false;
};

BuildStatus to_build_status(bool is_failing) { return is_failing ? BuildStatus::Red : BuildStatus::Green; }

std::string_view format_status(BuildStatus status) { return status == BuildStatus::Red ? "failing" : "passing"; }

class GateEvaluator {
 public:
  GateEvaluator(const Comparison& comparison, const RunPair& run_pair, BuildSignal signal)
      : comparison_(comparison),
        run_pair_(run_pair),
        signal_(signal),
        gate_after_(*run_pair.after, comparison.after, signal) {
    if (comparison.is_forecast) gate_after_.predict_from(BuildGate(*run_pair.before, *comparison.before, signal));
    evaluation_.build = {.signal = signal,
                         .pointer = run_pair.after->loaded.pointer,
                         .after = to_build_status(gate_after_.is_failing()),
                         .file = comparison.after.get_name()};
  }

  GateEvaluation evaluate() && {
    if (run_pair_.before != nullptr)
      evaluation_.build.before =
          to_build_status(BuildGate(*run_pair_.before, *comparison_.before, signal_).is_failing());
    if (run_pair_.after->loaded.result.selection.dry_run.equals(true)) {
      add_difference(gate_after_.is_failing() ? Impact::Risk : Impact::Drift, rule::dry_run_passes, {},
                     std::format("no test ran in this dry run, but a build gated on {} treats it as a real run that is "
                                 "{}; check Selection.DryRun first",
                                 get_signal_name(), format_status(evaluation_.build.after)));
    } else if (run_pair_.before == nullptr) {
      evaluate_without_earlier();
    } else {
      compare_runs();
      find_decisive_tests();
    }
    evaluation_.remark = format_remark();
    return std::move(evaluation_);
  }

 private:
  std::string_view get_signal_name() const { return format_signal(signal_); }

  void add_difference(Impact impact, const Rule& rule, const TestList& tests, std::string message) {
    Finding finding = make_finding_for_tests(rule, tests, "Result", std::move(message));
    if (tests.empty())
      finding.pointer =
          run_pair_.after->loaded.pointer + (signal_ == BuildSignal::FailedCount ? "/FailedCount" : "/Result");
    finding.discriminator = std::format("gate {}", get_name(signal_));
    evaluation_.build.is_drift = evaluation_.build.is_drift || impact != Impact::Risk;
    const bool hides_failure = impact == Impact::Drift && !comparison_.is_forecast &&
                               evaluation_.build.before == BuildStatus::Red && !gate_after_.is_failing();
    evaluation_.differences.emplace_back(hides_failure ? Impact::HiddenFailure : impact, std::move(finding), tests);
  }

  void report_cause(Impact impact, const Rule& rule, const TestList& tests, std::string_view effect,
                    std::string_view cause) {
    if (tests.empty()) return;
    add_difference(impact, rule, tests,
                   std::format("{}a build gated on {} {}: {} ({})", comparison_.select_tense("", "forecast: "),
                               get_signal_name(), effect, cause, format_count(tests.size(), "test")));
  }

  TestList find_run_tests(auto predicate) const {
    TestList tests;
    for (const ProjectedRow& test : run_pair_.after->tests) {
      if (predicate(test)) tests.push_back(&test);
    }
    return tests;
  }

  TestList find_engine_errors() const {
    return find_run_tests([](const ProjectedRow& test) { return is_engine_error(test); });
  }

  void report_engine_errors(Impact impact, std::string_view effect) {
    report_cause(impact, rule::engine_error_gate, find_engine_errors(), effect,
                 "an Error that Maester itself raises, such as DuplicateId, fails the run's Result and the XML file "
                 "but is not counted in FailedCount");
  }

  void report_throwing_tests(Impact impact, const TestList& tests, std::string_view effect) {
    report_cause(
        impact, rule::thrown_error_gate, tests, effect,
        "a test that throws an exception fails a 2.x run, but fails a 3.0 run only if Output.ErrorsAsFailures is true");
  }

  void report_investigate_tests(Impact impact, const TestList& tests, std::string_view effect) {
    report_cause(impact, rule::investigate_gate, tests, effect,
                 "a test with Result Investigate had Pester's outcome on 2.x; on 3.0 it never fails the run, and a "
                 "Pester-format test is Ignored in the XML file");
  }

  void evaluate_without_earlier() {
    const TestList failing_tests =
        find_run_tests([&](const ProjectedRow& test) { return gate_after_.fails_because_of(test); });
    const bool is_failing = gate_after_.is_failing();
    if (signal_ == BuildSignal::FailedCount) {
      if (!is_failing) report_engine_errors(Impact::Risk, "passes although the run failed");
      return;
    }
    if (is_failing && failing_tests.size() == find_engine_errors().size())
      report_engine_errors(Impact::Drift, "fails although no test failed");
    const Impact impact = is_failing ? Impact::Risk : Impact::LikelyDrift;
    const std::string_view effect = is_failing ? "fails for other reasons, but ignores tests that could fail it on 2.x"
                                               : "passes, but may have failed on 2.x";
    report_throwing_tests(impact, find_run_tests([&](const ProjectedRow& test) {
                            const Row& row = *test.row;
                            return row.result.equals(Outcome::Error) && !gate_after_.fails_because_of(test) &&
                                   (row.is_native() || row.is_unreported_error());
                          }),
                          effect);
    report_investigate_tests(impact, find_run_tests([&](const ProjectedRow& test) {
                               return signal_ == BuildSignal::Xml && test.row->is_pester() &&
                                      test.row->result.equals(Outcome::Investigate) &&
                                      !gate_after_.fails_because_of(test);
                             }),
                             effect);
  }

  void compare_runs() {
    const BuildGate gate_before(*run_pair_.before, *comparison_.before, signal_);
    TestList included_before;
    TestList included_after = find_engine_errors();
    TestList throwing_tests;
    TestList investigate_tests;
    bool has_masked_failure = false;
    for (std::size_t i = run_pair_.pair_range.begin; i < run_pair_.pair_range.end; ++i) {
      const TestPair& pair = comparison_.test_pairs[i];
      // An engine error is not a changed outcome: the upgrade prevented the test from producing one.
      const bool has_engine_error = is_engine_error(*pair.after);
      if (!pair.has_same_result() && !has_engine_error) continue;
      included_before.push_back(pair.before);
      included_after.push_back(pair.after);
      if (!gate_before.fails_because_of(*pair.before) || gate_after_.fails_because_of(*pair.after)) continue;
      has_masked_failure = has_masked_failure || has_engine_error;
      if (!has_engine_error && pair.after->result == Outcome::Error) throwing_tests.push_back(pair.after);
      if (pair.after->result == Outcome::Investigate) investigate_tests.push_back(pair.after);
    }
    const bool was_failing = gate_before.is_failing_with(included_before);
    const bool is_failing = gate_after_.is_failing_with(included_after);
    const bool starts_passing = was_failing && !is_failing;
    const bool matches_actual_status = evaluation_.build.before == to_build_status(was_failing) &&
                                       evaluation_.build.after == to_build_status(is_failing);
    const std::string change = format_status_change(to_build_status(was_failing), to_build_status(is_failing)) +
                               (matches_actual_status ? "" : " if the tests whose Result changed are ignored");
    if (was_failing) {
      const std::string effect =
          starts_passing ? change : "still fails for other reasons, but ignores tests that failed it on 2.x";
      report_throwing_tests(starts_passing ? Impact::Drift : Impact::Risk, throwing_tests, effect);
      report_investigate_tests(starts_passing ? Impact::Drift : Impact::Risk, investigate_tests, effect);
    }
    if ((starts_passing && has_masked_failure) || (is_failing && !was_failing && signal_ != BuildSignal::FailedCount)) {
      report_engine_errors(Impact::Drift, change);
    } else if (signal_ == BuildSignal::FailedCount && !gate_after_.is_failing()) {
      report_engine_errors(Impact::Risk, "passes although the run failed");
    }
    if (was_failing != is_failing && !evaluation_.build.is_drift)
      add_difference(Impact::Drift, rule::gate_drifts, {},
                     std::format("a build gated on {} {}, and no change in a test's Result explains it",
                                 get_signal_name(), change));
  }

  void find_decisive_tests() {
    if (evaluation_.build.before == evaluation_.build.after) return;
    const BuildGate gate_before(*run_pair_.before, *comparison_.before, signal_);
    const bool is_failing = evaluation_.build.after == BuildStatus::Red;
    for (std::size_t i = run_pair_.pair_range.begin; i < run_pair_.pair_range.end; ++i) {
      const TestPair& pair = comparison_.test_pairs[i];
      if (pair.has_lost_verdict() &&
          (is_failing ? gate_after_.fails_because_of(*pair.after) : gate_before.fails_because_of(*pair.before)))
        evaluation_.decisive_tests.push_back(pair.before);
    }
    for (const ProjectedRow* test : run_pair_.lost_rows) {
      if (is_verdict(test->result) && gate_before.fails_because_of(*test)) evaluation_.decisive_tests.push_back(test);
    }
    evaluation_.build.is_drift = evaluation_.build.is_drift || !evaluation_.decisive_tests.empty();
  }

  std::string format_remark() const {
    const BuildStatusChange& build = evaluation_.build;
    std::string text;
    if (!build.before) {
      text += std::format("{}{}", format_status(build.after),
                          build.is_drift ? ", but the status may have been different on 2.x" : "");
    } else if (build.before == build.after) {
      text +=
          std::format("still {}{}", format_status(build.after), build.is_drift ? ", but for a different reason" : "");
    } else {
      text += std::format(
          "{}, {}", format_status_change(*build.before, build.after),
          build.is_drift ? "because of the upgrade" : "because tests were added or removed, or their Result changed");
    }
    const bool is_xml_missing = build.before ? !comparison_.has_both_xml() : !comparison_.after.xml;
    return signal_ == BuildSignal::Xml && is_xml_missing
               ? text + " (inferred from Tests, because an XML file was not given)"
               : text;
  }

  const Comparison& comparison_;
  const RunPair& run_pair_;
  BuildSignal signal_;
  BuildGate gate_after_;
  GateEvaluation evaluation_;
};

}  // namespace

std::string format_status_change(BuildStatus before, BuildStatus after) {
  return std::format("changes from {} to {}", format_status(before), format_status(after));
}

GateEvaluation evaluate_gate(const Comparison& comparison, const RunPair& run_pair, BuildSignal signal) {
  return GateEvaluator(comparison, run_pair, signal).evaluate();
}

}  // namespace conform::readers
