#include "validators/readers/result_changes.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <map>
#include <ranges>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform::readers {
namespace {

bool counts_verdicts(const Profile& profile) {
  const auto reads_counter = [&](Outcome outcome) {
    return is_verdict(outcome) && profile.reads_result_member(get_counter_key(outcome));
  };
  const auto reads_result = [](const Query& query) {
    return query.kind != QueryKind::Filter && std::ranges::any_of(query.fields, [](std::string_view field) {
             return field == "Result" || field == case_outcome_field;
           });
  };
  return !profile.gates.empty() || std::ranges::any_of(counted_outcomes, reads_counter) ||
         std::ranges::any_of(profile.queries, reads_result);
}

}  // namespace

std::vector<ResultChange> group_result_changes(const Comparison& comparison) {
  std::map<std::tuple<Outcome, std::optional<Outcome>, std::string_view>, std::vector<TestPair>> tests_by_transition;
  // The compatibility guarantee covers a Result that is not valid.
  for (const TestPair& pair : comparison.test_pairs) {
    if (pair.has_same_result() || !pair.before->result || !pair.after->result) continue;
    const Field<ReasonCode>& reason = pair.after->row->reason;
    tests_by_transition[{*pair.before->result, pair.after->result, reason.is_set() ? get_name(*reason) : ""}].push_back(
        pair);
  }
  for (const RunPair& run_pair : comparison.run_pairs) {
    for (const ProjectedRow* test : run_pair.lost_rows) {
      if (test->result) tests_by_transition[{*test->result, std::nullopt, ""}].push_back({test, nullptr});
    }
  }
  std::vector<ResultChange> changes;
  for (auto& [key, tests] : tests_by_transition) {
    const auto& [before, after, reason_code] = key;
    changes.push_back(
        {{before, after, std::string(reason_code), is_verdict(before) && !is_verdict(after)}, std::move(tests)});
  }
  return changes;
}

ResultTransition summarize_result_change(const ResultChange& change) {
  ResultTransition transition = change.transition;
  transition.row_count = change.tests.size();
  CaseInsensitiveSet listed_ids;
  for (const auto& [before, after] : change.tests) {
    const std::string_view id = (after != nullptr ? after : before)->id;
    if (listed_ids.insert(id).second) transition.test_ids.push_back(redact_test_id(id));
  }
  return transition;
}

std::string format_transition(const ResultTransition& transition) {
  return std::format("{} to {}{}", get_name(transition.before),
                     transition.after ? get_name(*transition.after) : "missing",
                     transition.reason_code.empty() ? "" : " (" + transition.reason_code + ')');
}

std::vector<TestPair> find_dependencies(const Comparison& comparison, const Profile& profile,
                                        std::span<const TestPair> tests) {
  const bool depends_on_all = counts_verdicts(profile);
  const bool counts_rows = std::ranges::contains(profile.queries, QueryKind::Group, &Query::kind);
  std::vector<std::pair<RowPredicate, RowPredicate>> filters;
  std::unordered_set<const ProjectedRow*> rows_with_id_lost_finding;
  for (const Query& query : profile.queries) {
    if (query.kind == QueryKind::Filter)
      filters.emplace_back(RowPredicate(query.filter, comparison.columns),
                           RowPredicate(query.get_new_filter(), comparison.columns));
    if (tests[0].after == nullptr && query.is_keyed_on_id() && !query.reads_xml())
      rows_with_id_lost_finding.insert_range(comparison.lost_tests);
  }
  std::vector<TestPair> dependencies;
  std::ranges::copy_if(tests, std::back_inserter(dependencies), [&](const TestPair& pair) {
    if (rows_with_id_lost_finding.contains(pair.before)) return false;
    return depends_on_all || (counts_rows && pair.after == nullptr) ||
           std::ranges::any_of(filters, [&](const auto& filter) {
             return filter.first(*pair.before) || (pair.after != nullptr && filter.second(*pair.after));
           });
  });
  return dependencies;
}

}  // namespace conform::readers
