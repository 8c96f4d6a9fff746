#include "validators/rules/xml/match_cases.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/xml_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

using IndexList = std::vector<std::size_t>;
constexpr std::size_t no_index = SIZE_MAX;

bool contains_normalized(std::string_view message, std::string_view expected) {
  return expected.empty() || message == expected || normalize_xml_text(message).contains(normalize_xml_text(expected));
}

/// Returns the test's id or, if that is withheld, its location in the result.
std::string format_test(const ExpectedCase& test) {
  const bool is_pester = !test.pester_pointer.empty();
  if (!test.test_id.empty() && can_show(is_pester ? test_name_pointer : test_id_pointer, test.test_id))
    return truncate_text(test.test_id);
  return is_pester ? std::format("the test at {}", test.pester_pointer) : std::format("row {}", test.row_index + 1);
}

/// The indexes of the tests and the cases that share a name.
struct NameGroup {
  IndexList tests;
  IndexList cases;
};

class CaseMatcher {
 public:
  CaseMatcher(const XmlFile& file, const std::vector<ExpectedCase>& expected, CaseNaming naming, Findings& findings)
      : cases_(file.cases),
        expected_(expected),
        naming_(naming),
        findings_(findings),
        is_test_matched_(expected.size()),
        is_case_matched_(cases_.size()) {}

  void run() {
    const CaseNameIndex index(naming_, expected_.size(),
                              [&](std::size_t i) -> std::string_view { return expected_[i].name; });
    // Each group of tests has a linked list of cases, in input order.
    IndexList first_case(expected_.size(), no_index);
    IndexList next_case(cases_.size(), no_index);
    for (std::size_t i = cases_.size(); i-- > 0;) {
      const bool is_from_pester = naming_ == CaseNaming::Pester;
      is_case_matched_[i] =
          cases_[i].outcome == CaseOutcome::Absent || (is_from_pester && cases_[i].is_discovery_failure);
      if (is_case_matched_[i]) continue;
      if (const auto match = index.find_group(is_from_pester ? cases_[i].get_name_without_data() : cases_[i].name))
        next_case[i] = std::exchange(first_case[match->group], i);
    }
    NameGroup group;
    for (std::size_t first_test = 0; first_test < expected_.size(); ++first_test) {
      if (first_case[first_test] == no_index) continue;
      group.tests.clear();
      group.cases.clear();
      for (std::size_t i = first_test; i != CaseNameIndex::end_of_group; i = index.get_next_test(i))
        group.tests.push_back(i);
      for (std::size_t i = first_case[first_test]; i != no_index; i = next_case[i]) group.cases.push_back(i);
      match_group(group);
    }
    match_unnamed();
    match_renamed();
    report_unmatched();
  }

  /// Adds the test's id to each of `file_findings` that reports a blank name, if `run` identified the test.
  void identify_unnamed_cases(Findings& file_findings) const {
    for (Finding& finding : file_findings.get_items()) {
      const auto entry = test_index_by_name_pointer_.find(finding.pointer);
      if (entry == test_index_by_name_pointer_.end()) continue;
      finding.message += std::format(". It belongs to {}", format_test(expected_[entry->second]));
      set_test_id(finding, entry->second);
    }
  }

 private:
  bool is_outcome_allowed(std::size_t test_index, std::size_t case_index) const {
    return !cases_[case_index].outcome || expected_[test_index].outcomes.contains(*cases_[case_index].outcome);
  }

  void match_pair(std::size_t test_index, std::size_t case_index) {
    is_test_matched_[test_index] = is_case_matched_[case_index] = true;
    const ExpectedCase& expected = expected_[test_index];
    if (!is_outcome_allowed(test_index, case_index) && expected.outcomes.format_names().empty()) {
      report(rule::xml_extra_case, test_index, case_index,
             std::format("is {}, so the XML must have no test case for it", expected.outcome_description));
    } else if (!is_outcome_allowed(test_index, case_index)) {
      report(rule::xml_outcome, test_index, case_index,
             std::format("is {}, but its test case has the outcome {}; expected {}", expected.outcome_description,
                         get_name(*cases_[case_index].outcome), expected.outcomes.format_names()));
    } else if (cases_[case_index].outcome && !contains_normalized(cases_[case_index].message, expected.message)) {
      report(rule::xml_message, test_index, case_index,
             std::format("is {}, but the message of its test case does not contain its ReasonDetail",
                         expected.outcome_description));
    }
  }

  /// Pairs the tests that have an expected message first, so that no other test is paired with their cases.
  void pair_by_message(const NameGroup& group) {
    std::map<std::pair<std::optional<CaseOutcome>, std::string>, IndexList> by_message;
    for (const std::size_t case_index : std::views::reverse(group.cases)) {
      by_message[{cases_[case_index].outcome, normalize_xml_text(cases_[case_index].message)}].push_back(case_index);
    }
    for (const std::size_t test_index : group.tests) {
      if (expected_[test_index].message.empty()) continue;
      IndexList& case_indexes =
          by_message[{expected_[test_index].outcomes.get_first(), normalize_xml_text(expected_[test_index].message)}];
      if (case_indexes.empty()) continue;
      match_pair(test_index, case_indexes.back());
      case_indexes.pop_back();
    }
  }

  /// Pairs tests with cases that have an allowed outcome, most constrained test first.
  void pair_by_outcome(NameGroup& group, auto on_pair) {
    std::map<std::optional<CaseOutcome>, IndexList> by_outcome;
    for (const std::size_t case_index : std::views::reverse(group.cases)) {
      if (!is_case_matched_[case_index]) by_outcome[cases_[case_index].outcome].push_back(case_index);
    }
    const auto get_priority = [&](std::size_t test_index) {
      return std::pair(is_optional(test_index), expected_[test_index].outcomes.size());
    };
    std::ranges::stable_sort(group.tests, {}, get_priority);
    for (const std::size_t test_index : group.tests) {
      // Cases with an invalid outcome sort first, so this reverse iteration tries them last.
      for (auto bucket = by_outcome.rbegin(); bucket != by_outcome.rend() && !is_test_matched_[test_index]; ++bucket) {
        if (bucket->second.empty() || !is_outcome_allowed(test_index, bucket->second.back())) continue;
        on_pair(test_index, bucket->second.back());
        bucket->second.pop_back();
      }
    }
  }

  void match_group(NameGroup& group) {
    if (group.tests.size() > 1 || group.cases.size() > 1) {
      pair_by_message(group);
      pair_by_outcome(group,
                      [&](std::size_t test_index, std::size_t case_index) { match_pair(test_index, case_index); });
    }
    auto next_case = group.cases.begin();
    for (const std::size_t test_index : group.tests) {
      next_case =
          std::find_if(next_case, group.cases.end(), [&](std::size_t index) { return !is_case_matched_[index]; });
      if (!is_test_matched_[test_index] && next_case != group.cases.end()) match_pair(test_index, *next_case);
    }
  }

  bool is_unnamed(std::size_t case_index) const { return trim(cases_[case_index].name).empty(); }

  /// Pairs the cases with a blank name, which already have a finding, with unmatched tests.
  void match_unnamed() {
    NameGroup group;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (!is_case_matched_[i] && is_unnamed(i)) group.cases.push_back(i);
    }
    if (group.cases.empty()) return;
    std::array<std::size_t, enum_names<CaseOutcome>.size()> candidate_counts{};
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (is_test_matched_[i] || is_optional(i) || expected_[i].renamed == Tribool::True) continue;
      group.tests.push_back(i);
      for (std::size_t outcome = 0; outcome < candidate_counts.size(); ++outcome)
        candidate_counts[outcome] += expected_[i].outcomes.contains(static_cast<CaseOutcome>(outcome)) ? 1 : 0;
    }
    pair_by_outcome(group, [&](std::size_t test_index, std::size_t case_index) {
      is_test_matched_[test_index] = is_case_matched_[case_index] = true;
      const std::optional<CaseOutcome> outcome = cases_[case_index].outcome;
      if (outcome && candidate_counts[get_index(*outcome)] == 1)
        test_index_by_name_pointer_.emplace(std::format("/case/{}/name", case_index), test_index);
    });
  }

  void match_renamed() {
    for (const Tribool renamed : {Tribool::True, Tribool::Unknown}) {
      NameGroup group;
      for (std::size_t i = 0; i < expected_.size(); ++i) {
        if (!is_test_matched_[i] && expected_[i].renamed == renamed) group.tests.push_back(i);
      }
      for (std::size_t i = 0; i < cases_.size() && !group.tests.empty(); ++i) group.cases.push_back(i);
      pair_by_outcome(group, [&](std::size_t test_index, std::size_t case_index) {
        match_pair(test_index, case_index);
        if (renamed == Tribool::Unknown && !is_unnamed(case_index))
          report_name_mismatch(test_index, case_index).warn_unless(false);
      });
    }
  }

  void report_unmatched() {
    IndexList missing;
    IndexList extra;
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (!is_test_matched_[i] && !is_optional(i)) missing.push_back(i);
    }
    const CaseNameIndex missing_index(CaseNaming::Qualified, missing.size(),
                                      [&](std::size_t i) { return expected_[missing[i]].unqualified_name; });
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (!is_case_matched_[i]) extra.push_back(i);
    }
    for (const std::size_t case_index : extra) {
      // Report an unmatched test and a corresponding unmatched case as one name mismatch.
      const bool is_only_pair = missing.size() == 1 && extra.size() == 1;
      const auto match = missing_index.find_group(cases_[case_index].name);
      const std::size_t test_index = is_only_pair ? missing[0] : match ? missing[match->group] : no_index;
      if (test_index != no_index && !is_test_matched_[test_index]) {
        is_test_matched_[test_index] = true;
        if (!is_unnamed(case_index)) report_name_mismatch(test_index, case_index);
      } else if (!is_unnamed(case_index)) {
        findings_.add(rule::xml_extra_case, std::format("/case/{}", case_index),
                      std::format("{} matches no test in the result, or is a duplicate",
                                  format_named("the test case", case_name_pointer, cases_[case_index].name)));
      }
    }
    for (const std::size_t test_index : missing) {
      if (is_test_matched_[test_index]) continue;
      report(rule::xml_missing_case, test_index, no_index,
             std::format("is {}, but the XML has no {}", expected_[test_index].outcome_description,
                         format_named("test case", case_name_pointer, expected_[test_index].name)));
    }
  }

  bool is_optional(std::size_t test_index) const {
    return expected_[test_index].outcomes.contains(CaseOutcome::Absent);
  }

  Finding& report_name_mismatch(std::size_t test_index, std::size_t case_index) {
    return report(rule::xml_case_name, test_index, case_index,
                  "has a test case with an unexpected name: " +
                      format_mismatch(case_name_pointer, cases_[case_index].name, expected_[test_index].name));
  }

  Finding& report(const Rule& rule, std::size_t test_index, std::size_t case_index, const std::string& message) {
    Finding& finding = findings_.add(rule, case_index == no_index ? "/root" : std::format("/case/{}", case_index),
                                     std::format("{} {}", format_test(expected_[test_index]), message));
    set_test_id(finding, test_index);
    return finding;
  }

  void set_test_id(Finding& finding, std::size_t test_index) const {
    finding.test_id = expected_[test_index].test_id;
    finding.test_id_is_name = !expected_[test_index].pester_pointer.empty();
  }

  const std::vector<XmlCase>& cases_;
  const std::vector<ExpectedCase>& expected_;
  CaseNaming naming_;
  Findings& findings_;
  std::vector<bool> is_test_matched_;
  std::vector<bool> is_case_matched_;
  std::map<std::string, std::size_t> test_index_by_name_pointer_;
};

/// Returns true if the root's counters are consistent with `expected`. The error is then in the cases, and is already
/// reported.
bool has_expected_counters(const XmlFile& file, const std::vector<ExpectedCase>& expected) {
  const auto is_in_range = [&](std::optional<std::int64_t> declared, auto is_always_counted, auto may_be_counted) {
    const auto count_tests = [&](auto predicate) {
      return std::ranges::count_if(expected, predicate, &ExpectedCase::outcomes);
    };
    return declared >= count_tests(is_always_counted) && declared <= count_tests(may_be_counted);
  };
  const auto may_fail = [](const CaseOutcomeSet& outcomes) { return outcomes.contains(CaseOutcome::Failure); };
  const auto is_required = [](const CaseOutcomeSet& outcomes) { return !outcomes.contains(CaseOutcome::Absent); };
  return is_in_range(file.declared_total, is_required,
                     [&](const CaseOutcomeSet& outcomes) { return is_required(outcomes) || outcomes.size() > 1; }) &&
         is_in_range(
             file.declared_failures,
             [&](const CaseOutcomeSet& outcomes) { return may_fail(outcomes) && outcomes.size() == 1; }, may_fail);
}

}  // namespace

bool match_cases(const XmlFile& file, const std::vector<ExpectedCase>& expected, CaseNaming naming,
                 Findings& findings) {
  Findings match_findings;
  CaseMatcher matcher(file, expected, naming, match_findings);
  matcher.run();
  matcher.identify_unnamed_cases(findings);
  const auto affects_counters = [](const Finding& finding) {
    return finding.rule != &rule::xml_message && finding.rule != &rule::xml_case_name;
  };
  const bool cases_match = std::ranges::none_of(match_findings.get_items(), affects_counters);
  if (!cases_match && has_expected_counters(file, expected)) {
    std::erase_if(findings.get_items(), [](const Finding& finding) {
      return finding.rule == &rule::xml_counter || finding.rule == &rule::xml_suite;
    });
  }
  findings.append(std::move(match_findings));
  return cases_match;
}

}  // namespace conform
