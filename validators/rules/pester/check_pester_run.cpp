#include "validators/rules/pester/check_pester_run.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/pester_rules.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/text/strings.hpp"
#include "validators/text/time.hpp"

namespace conform {
namespace {

using Kind = PesterNode::Kind;

std::string describe_pester_node(const PesterNode& node) {
  // A container's name is a path, which may contain a user name.
  if (node.kind == Kind::Run || node.kind == Kind::Container)
    return node.kind == Kind::Run ? "the run" : "the container";
  return format_named(node.kind == Kind::Test ? "the test" : "the block", concatenate({node.pointer, "/ExpandedPath"}),
                      node.path.is_set() ? *node.path : *node.name);
}

/// Formats `ticks` in the form in which the file has the Duration of `node`.
std::string format_like_duration(const PesterNode& node, Ticks ticks) {
  if (!node.duration_text.is_set() || ticks < 0) return std::format("{} ticks", ticks);
  return ticks == *node.duration ? show_or_redact("/Duration", *node.duration_text) : format_duration({ticks, 7});
}

std::optional<OutcomeCounts> to_outcome_counts(const Counters& counts) {
  OutcomeCounts outcome_counts;
  for (const Outcome outcome : pester_outcomes) {
    if (!counts[outcome].is_set()) return std::nullopt;
    outcome_counts[outcome] = *counts[outcome];
  }
  return outcome_counts;
}

/// A summary of the tests under a node. `counts` is std::nullopt if the number of tests is unknown.
struct SubtreeSummary {
  std::optional<OutcomeCounts> counts;
  /// True if `counts` may omit NotRun tests.
  bool may_omit_not_run = false;
  bool has_failure = false;
};

class PesterRules {
 public:
  PesterRules(const PesterRun& run, Findings& findings) : run_(run), findings_(findings) {}

  void check() {
    const SubtreeSummary tree_summary = check_node(run_.root);
    const std::optional<OutcomeCounts> flat_counts = check_tests(run_.root.tests);
    if (!flat_counts || !report_tree_mismatch())
      check_counts(run_.root, run_.root.counts, flat_counts ? SubtreeSummary{flat_counts} : tree_summary, "");
    if (flat_counts && error_count_ == 0) check_counts(run_.root, run_.root.counts, tree_summary, "");
    check_lists();
    check_run_result();
    check_run_duration();
  }

 private:
  template <class... Args>
  void report(const Rule& rule, const PesterNode& node, std::string_view member, std::format_string<Args...> format,
              Args&&... args) {
    const std::string message = std::format(format, std::forward<Args>(args)...);
    Finding& finding =
        FindingReporter(findings_, node.pointer)
            .report(rule, node.is_stringified ? "" : member, "{} {}", describe_pester_node(node), message);
    if (node.kind == Kind::Test) finding.test_id = node.path.is_set() ? *node.path : *node.name;
    finding.test_id_is_name = true;
    if (&rule != &rule::pester_duration) ++error_count_;
  }

  void check_duration(const PesterNode& node) {
    if (!node.duration.is_set() || !node.phase_duration_sum.is_set()) return;
    const Ticks sum = *node.phase_duration_sum;
    if (sum == *node.duration || (node.kind == Kind::Run && sum == 0)) return;
    report(rule::pester_duration, node, "Duration",
           "has a Duration of {}, but its discovery, user and framework durations add up to {}",
           format_like_duration(node, *node.duration), format_like_duration(node, sum));
    has_duration_error_ = true;
  }

  /// Checks the Boolean flags of `node` against its Result. Returns false if Result is invalid or contradicts a flag.
  bool check_flags(const PesterNode& node) {
    if (!node.result.is_set()) return node.result.is_absent();
    const Outcome result = *node.result;
    const bool is_test = node.kind == Kind::Test;
    const bool allows_any_passed_flag = result == Outcome::Skipped || result == Outcome::Inconclusive ||
                                        (!is_test && result != Outcome::Passed && may_be_failed_container(node));
    std::string_view conflicting_flag;
    if (node.passed.equals(result != Outcome::Passed) && !allows_any_passed_flag &&
        (is_test || result != Outcome::NotRun))
      conflicting_flag = "Passed";
    if (node.skipped.equals(result != Outcome::Skipped)) conflicting_flag = "Skipped";
    if (node.inconclusive.equals(result != Outcome::Inconclusive)) conflicting_flag = "Inconclusive";
    if (is_test && (result == Outcome::NotRun || result == Outcome::Passed) &&
        node.executed.equals(result == Outcome::NotRun))
      conflicting_flag = "Executed";
    if (!conflicting_flag.empty()) {
      report(rule::pester_verdict, node, "Result", "has Result {}, which contradicts its Boolean member {}",
             get_name(result), conflicting_flag);
    } else if (is_test && allows_any_passed_flag && node.passed.equals(true)) {
      FindingReporter(findings_, node.pointer)
          .report_deviation(rule::departure_pester_passed_flag, "Passed",
                            "{} has Result {}, but Passed is true; Pester's documentation says that they agree",
                            describe_pester_node(node), get_name(result));
    }
    return conflicting_flag.empty();
  }

  static bool may_be_failed_container(const PesterNode& node) {
    return node.kind == Kind::Container && !node.has_errors.equals(false);
  }

  /// Checks every test and returns the counts by outcome, or std::nullopt if `tests` is incomplete or a test has no
  /// valid Result.
  std::optional<OutcomeCounts> check_tests(const PesterList<PesterNode>& tests) {
    OutcomeCounts outcome_counts;
    bool all_results_valid = tests.is_complete;
    for (const PesterNode& test : tests.items) {
      check_duration(test);
      all_results_valid = check_flags(test) && test.result.is_set() && all_results_valid;
      ++outcome_counts[*test.result];
    }
    return all_results_valid ? std::optional(outcome_counts) : std::nullopt;
  }

  void check_counts(const PesterNode& node, const Counters& counts, const SubtreeSummary& subtree,
                    std::string_view prefix) {
    const std::optional<OutcomeCounts> declared = to_outcome_counts(counts);
    std::vector<std::string> mismatches;
    std::string first_key;
    const auto compare_counter = [&](std::string_view key, const Field<std::int64_t>& count, std::int64_t actual,
                                     bool may_exceed) {
      if (!count.is_set() || *count == actual || (may_exceed && *count > actual)) return;
      mismatches.push_back(std::format("{}{} {} (expected {})", prefix, key, *count, actual));
      if (first_key.empty()) first_key = std::format("{}{}", prefix, key);
    };
    // Pester leaves all counters at zero in a container or block that it did not enter.
    const bool is_unvisited = node.kind != Kind::Run && declared == OutcomeCounts() && counts.total.equals(0);
    if (subtree.counts && is_unvisited && (*subtree.counts)[Outcome::NotRun] == subtree.counts->compute_total() &&
        subtree.counts->compute_total() > 0) {
      FindingReporter(findings_, node.pointer)
          .report_deviation(rule::departure_pester_idle_counts, std::format("{}TotalCount", prefix),
                            "{} has NotRun tests, but its counters are all 0, because Pester ran nothing in it",
                            describe_pester_node(node));
      return;
    }
    for (const Outcome outcome : pester_outcomes) {
      if (subtree.counts)
        compare_counter(get_counter_key(outcome), counts[outcome], (*subtree.counts)[outcome],
                        outcome == Outcome::NotRun && subtree.may_omit_not_run);
    }
    if (mismatches.empty() && !declared) {
      // Each counter that the export omits can only add to the total.
      std::int64_t minimum_total = 0;
      for (const Outcome outcome : pester_outcomes) minimum_total += counts[outcome].to_optional().value_or(0);
      compare_counter("TotalCount", counts.total, minimum_total, true);
    }
    if (mismatches.empty() && declared) compare_counter("TotalCount", counts.total, declared->compute_total(), false);
    if (!mismatches.empty()) report(rule::pester_count, node, first_key, "has {}", format_list(mismatches));
  }

  SubtreeSummary check_node(const PesterGroup& node) {
    const std::size_t initial_error_count = error_count_;
    const bool has_consistent_flags = check_flags(node);
    check_duration(node);
    SubtreeSummary subtree{node.children.is_complete ? std::optional(OutcomeCounts()) : std::nullopt};
    const auto add_counts = [&](const std::optional<OutcomeCounts>& counts) {
      if (counts && subtree.counts) {
        *subtree.counts += *counts;
      } else {
        subtree.counts.reset();
      }
    };
    for (const PesterGroup& child : node.children.items) {
      const SubtreeSummary child_summary = check_node(child);
      add_counts(child_summary.counts);
      subtree.may_omit_not_run = subtree.may_omit_not_run || child_summary.may_omit_not_run;
      subtree.has_failure = subtree.has_failure || child_summary.has_failure || child.result.equals(Outcome::Failed);
    }
    if (node.kind == Kind::Block) {
      const std::optional<OutcomeCounts> direct_counts = check_tests(node.tests);
      if (error_count_ == initial_error_count) check_counts(node, node.own_counts, {direct_counts}, "Own");
      add_counts(direct_counts);
    }
    // Do not report an error in a descendant again for this node.
    if (error_count_ != initial_error_count) return {};
    if (node.kind == Kind::Run) return subtree;
    // Whether a parent counts the tests of a child that Pester did not enter depends on the nesting level.
    SubtreeSummary adjusted = subtree;
    if (adjusted.counts && node.counts[Outcome::NotRun].is_set() &&
        *node.counts[Outcome::NotRun] < (*adjusted.counts)[Outcome::NotRun] && has_unvisited_descendant(node)) {
      (*adjusted.counts)[Outcome::NotRun] = *node.counts[Outcome::NotRun];
    }
    check_counts(node, node.counts, adjusted, "");
    if (error_count_ != initial_error_count) return {};
    if (!subtree.counts) subtree = {to_outcome_counts(node.counts), true, subtree.has_failure};
    subtree.has_failure = subtree.has_failure || (subtree.counts && (*subtree.counts)[Outcome::Failed] > 0);
    if (has_consistent_flags) check_node_result(node, subtree);
    return subtree;
  }

  static bool has_unvisited_descendant(const PesterGroup& node) {
    return std::ranges::any_of(node.children.items, [](const PesterGroup& child) {
      return child.counts.total.equals(0) || has_unvisited_descendant(child);
    });
  }

  void check_node_result(const PesterGroup& node, const SubtreeSummary& subtree) {
    if (!node.result.is_set()) return;
    if (subtree.has_failure && *node.result != Outcome::Failed) {
      report(rule::pester_verdict, node, "Result",
             "has Result {}, but contains a failed test or block; expected Failed", get_name(*node.result));
    } else if (*node.result == Outcome::Failed && !subtree.has_failure && subtree.counts && node.children.is_complete &&
               node.has_errors.equals(false) && node.executed.equals(true)) {
      report(rule::pester_verdict, node, "Result",
             "has Result Failed, but contains no failed test or block and has no ErrorRecord");
    }
  }

  /// Reports the first of `tests` that has no counterpart in `other_tests`. Returns true if it reported one.
  bool report_first_unmatched(const std::vector<const PesterNode*>& tests,
                              const std::vector<const PesterNode*>& other_tests, std::string_view other_name) {
    if (tests.empty()) return false;
    const auto has_name_and_result = [](const PesterNode* test) {
      return test->name.is_set() && test->result.is_set();
    };
    if (!std::ranges::all_of(tests, has_name_and_result) || !std::ranges::all_of(other_tests, has_name_and_result))
      return false;
    std::array<tsl::robin_map<std::string_view, std::ptrdiff_t>, enum_names<Outcome>.size()> by_outcome;
    const auto get_unmatched_count = [&](const PesterNode* test) -> std::ptrdiff_t& {
      return by_outcome[get_index(*test->result)][*test->name];
    };
    for (const PesterNode* test : other_tests) ++get_unmatched_count(test);
    for (const PesterNode* test : tests) {
      if (--get_unmatched_count(test) >= 0) continue;
      report(rule::pester_list, *test, "", "has Result {}, but {} has no test with the same name and Result",
             get_name(*test->result), other_name);
      return true;
    }
    return false;
  }

  static std::vector<const PesterNode*> get_node_pointers(const PesterList<PesterNode>& list) {
    return list.items | std::views::transform([](const PesterNode& node) { return &node; }) |
           std::ranges::to<std::vector>();
  }

  bool report_tree_mismatch() {
    const auto tree_tests = run_.collect_tree_tests();
    const std::vector<const PesterNode*> flat_tests = get_node_pointers(run_.root.tests);
    return error_count_ == 0 && tree_tests &&
           (report_first_unmatched(flat_tests, *tree_tests, "the Containers tree") ||
            report_first_unmatched(*tree_tests, flat_tests, "Tests"));
  }

  void check_length(const auto& list, std::string_view key, const Field<std::int64_t>& count) {
    if (!list.is_complete || !count.is_set() || std::cmp_equal(*count, list.items.size())) return;
    report(rule::pester_list, run_.root, key, "has {}Count {}, but {} in the array {}", key, *count,
           format_count(list.items.size(), "item"), key);
  }

  void check_lists() {
    const bool has_valid_counts = error_count_ == 0;
    for (const Outcome outcome : pester_outcomes) {
      const PesterList<PesterNode>& list = run_.by_outcome[get_index(outcome)];
      const std::size_t initial_error_count = error_count_;
      for (const PesterNode& test : list.items) {
        if (!test.result.is_set() || *test.result == outcome) continue;
        report(rule::pester_list, test, "Result", "has Result {}, but is in the array {}", get_name(*test.result),
               get_name(outcome));
      }
      if (has_valid_counts && error_count_ == initial_error_count)
        check_length(list, get_name(outcome), run_.root.counts[outcome]);
      if (has_valid_counts && error_count_ == initial_error_count && run_.root.tests.is_complete)
        report_first_unmatched(get_node_pointers(list), get_node_pointers(run_.root.tests), "Tests");
    }
    check_length(run_.failed_blocks, "FailedBlocks", run_.failed_blocks_count);
    check_length(run_.failed_containers, "FailedContainers", run_.failed_containers_count);
  }

  void check_run_result() {
    if (error_count_ > 0 || !run_.root.result.is_set()) return;
    Tribool has_failure = Tribool::False;
    for (const Field<std::int64_t>& count :
         {run_.root.counts[Outcome::Failed], run_.failed_blocks_count, run_.failed_containers_count}) {
      has_failure = has_failure | (count.is_set() ? to_tribool(*count > 0) : Tribool::Unknown);
    }
    if (has_failure != to_tribool(*run_.root.result != Outcome::Failed)) return;
    report(rule::pester_verdict, run_.root, "Result", "has Result {}, but {} test, block or container failed",
           get_name(*run_.root.result), has_failure == Tribool::True ? "a" : "no");
  }

  void check_run_duration() {
    const PesterGroup& root = run_.root;
    if (has_duration_error_ || !root.duration.is_set() || !root.children.is_complete ||
        !run_.phase_durations[1].is_set())
      return;
    Ticks sum = 0;
    Ticks max_duration = 0;
    for (const PesterGroup& container : root.children.items) {
      if (!container.duration.is_set() || sum > INT64_MAX / 2) return;
      sum += *container.duration;
      max_duration = std::max(max_duration, *container.duration);
    }
    // A parallel run is recognizable only by its phase durations, which are all zero. Its Duration is wall-clock time.
    const bool is_parallel =
        *run_.phase_durations[0] == 0 && *run_.phase_durations[1] == 0 && *run_.phase_durations[2] == 0;
    if (is_parallel ? *root.duration >= max_duration : *root.duration == sum) return;
    report(rule::pester_duration, root, "Duration", "has a Duration of {}, but {} {}",
           format_like_duration(root, *root.duration),
           is_parallel ? "its longest container has" : "the durations of its containers add up to",
           format_like_duration(root, is_parallel ? max_duration : sum));
  }

  const PesterRun& run_;
  Findings& findings_;
  /// The number of findings about results and counters. Each such error also affects the ancestors of its node.
  std::size_t error_count_ = 0;
  bool has_duration_error_ = false;
};

}  // namespace

void check_pester_run(const PesterRun& run, Findings& findings) {
  PesterRules(run, findings).check();
  std::vector<std::string> limitations;
  if (!run.stringified_members.empty())
    limitations.push_back("converted " + format_list(run.stringified_members) +
                          " to strings (ConvertTo-Json -Depth was too small)");
  if (!run.omitted_members.empty()) limitations.push_back("omitted " + format_list(run.omitted_members));
  if (limitations.empty()) return;
  FindingReporter(findings).report(rule::not_checked, "", "the JSON export {}; only the remaining data was checked",
                                   format_list(limitations, "and it"));
}

}  // namespace conform
