#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/laws/merge_output.hpp"
#include "validators/json/redaction.hpp"
#include "validators/model/merge.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/rules/cross_file/check_merge.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// The rows of a result as the algebraic laws compare them: Index is ignored, and all NotRun rows with the same ID are
/// equal.
struct RowSet {
  struct RowSummary {
    std::uint64_t digest;
    std::string outcome;
    bool is_executed;
  };

  explicit RowSet(const LoadedResult& loaded) {
    CaseInsensitiveSet expanded_families;
    for (const Row& row : loaded.result.rows) {
      if (row.is_instance()) expanded_families.insert(*row.parent_id);
    }
    FragmentParser parser;
    for (std::size_t i = 0; i < loaded.result.rows.size(); ++i) {
      const Row& row = loaded.result.rows[i];
      // The specification does not say whether a family's NotRun row is kept alongside instances that did not run.
      if (!has_run(row) && expanded_families.contains(*row.id)) continue;
      rows.emplace(*row.id, RowSummary{has_run(row) ? compute_row_digest(loaded.parse_row(parser, i)) : 0,
                                       format_outcome(row), has_run(row)});
    }
  }

  /// Describes the first row that is missing from `other` or differs in it. Returns std::nullopt if there is none.
  std::optional<std::string> find_difference(const RowSet& other, bool executed_only = false) const {
    for (const auto& [id, entry] : rows) {
      if (executed_only && !entry.is_executed) continue;
      const auto match = other.rows.find(id);
      if (match == other.rows.end()) return std::format("only one of them has a row for {}", format_test_id(id));
      if (match->second.digest == entry.digest) continue;
      return entry.outcome == match->second.outcome
                 ? std::format("the row for {} has different content", format_test_id(id))
                 : std::format("{} is {} in one and {} in the other", format_test_id(id), entry.outcome,
                               match->second.outcome);
    }
    return std::nullopt;
  }

  std::multimap<std::string, RowSummary> rows;
};

/// Returns true if every row has an ID, no part repeats an ID, and no two IDs differ only in case.
bool has_unique_ids(MergeParts parts) {
  return std::ranges::all_of(group_rows_by_id(parts), [&](const MergeCandidates& candidates) {
    const auto conflicts = [&](RowReference left, RowReference right) {
      return left.part == right.part || *left.resolve(parts).id != *right.resolve(parts).id;
    };
    return candidates.selected.resolve(parts).id.is_non_empty() &&
           std::ranges::adjacent_find(candidates.rows, conflicts) == candidates.rows.end();
  });
}

bool has_repeated_execution(MergeParts parts) {
  return std::ranges::any_of(group_rows_by_id(parts), [&](const MergeCandidates& candidates) {
    return std::ranges::count_if(candidates.rows,
                                 [&](RowReference reference) { return has_run(reference.resolve(parts)); }) > 1;
  });
}

class MergeLawChecker {
 public:
  MergeLawChecker(const MergeRequest& request, LawChecker& checker)
      : request_(request),
        parts_(request.parts),
        loaded_parts_(parts_),
        part_results_(get_part_results(loaded_parts_.parts)),
        checker_(checker) {}

  void run(const std::string& unsplit_result) {
    const std::optional<MergeConflict> conflict = find_merge_conflict(part_results_);
    const std::optional<Reply> reply = checker_.send_request(request_);
    if (!reply) return;
    if (conflict) {
      expect_rejection(*conflict, *reply);
      return;
    }
    if (report_if_rejected(*reply)) return;
    checker_.mark_exercised(rule::law_merge_conforms);
    check_merge_output(reply->text, loaded_parts_.parts, checker_);
    const std::optional<RowSet> merged = parse_row_set(reply->text);
    if (!merged || !has_unique_ids(part_results_)) return;
    if (!unsplit_result.empty()) check_split(unsplit_result, *merged);
    if (parts_.size() == 1)
      compare_row_sets(rule::law_merge_one_part, "a single part and the result of merging it alone",
                       RowSet(*loaded_parts_.parts[0]), merged);
    // After a violation, the algebraic laws would only report the same defect again.
    if (!checker_.has_law_violation()) check_algebraic_laws(*merged);
  }

 private:
  void expect_rejection(const MergeConflict& conflict, const Reply& reply) {
    checker_.mark_exercised(rule::law_merge_refuses);
    if (reply.kind == ReplyKind::Refused) return;
    checker_.report_violation(
        rule::law_merge_refuses,
        std::format("parts {} and {} differ in {}, but were merged; expected the merge to be rejected",
                    conflict.first_part + 1, conflict.other_part + 1, conflict.member));
  }

  /// Reports a violation and returns true if the producer rejected compatible parts.
  bool report_if_rejected(const Reply& reply) {
    checker_.mark_exercised(rule::law_merge_accepts);
    if (reply.kind != ReplyKind::Refused) return false;
    checker_.report_violation(
        rule::law_merge_accepts,
        "the parts have compatible CatalogVersion and RunId values, but the merge was rejected: " +
            truncate_text(reply.text));
    return true;
  }

  static std::optional<RowSet> parse_row_set(const std::string& result) try {
    return RowSet(load_result(Source::from_bytes("the merge", result)));
  } catch (const InputError&) {
    return std::nullopt;
  }

  void compare_row_sets(const Rule& law, std::string_view description, const RowSet& baseline,
                        const std::optional<RowSet>& other) {
    checker_.mark_exercised(law);
    std::optional<std::string> difference = other ? baseline.find_difference(*other) : "one of them has no Tests array";
    if (!difference) difference = other->find_difference(baseline);
    if (difference) checker_.report_violation(law, std::format("{} differ: {}", description, *difference), "/Tests");
  }

  void check_split(const std::string& unsplit_result, const RowSet& merged) {
    const LoadedResult unsplit = load_result(Source::from_bytes("the whole run", unsplit_result));
    const RowSet expected(unsplit);
    // Shrinking may produce parts whose merge does not equal the unsplit run.
    if (!has_unique_ids(std::array{&unsplit.result}) ||
        expected.find_difference(*parse_row_set(compute_reference_reply(request_).text), true))
      return;
    checker_.mark_exercised(rule::law_merge_split);
    if (const auto difference = expected.find_difference(merged, true)) {
      checker_.report_violation(rule::law_merge_split,
                                "the unsplit run and the merge of its parts differ: " + *difference, "/Tests");
    }
  }

  /// Returns the producer's merge of `parts`, or std::nullopt if it returned no result.
  std::optional<std::string> request_merge(const Rule& law, Strings parts) {
    const std::optional<Reply> reply =
        checker_.send_follow_up(law, MergeRequest{std::move(parts), request_.step_catalog});
    return reply && !report_if_rejected(*reply) ? std::optional(reply->text) : std::nullopt;
  }

  void check_algebraic_laws(const RowSet& merged) {
    const auto expect_same_rows = [&](const Rule& law, std::string_view variation, Strings parts) {
      const std::optional<std::string> result = request_merge(law, std::move(parts));
      if (result)
        compare_row_sets(law, std::format("the merged result and the result of merging {}", variation), merged,
                         parse_row_set(*result));
    };
    Strings repeated = parts_;
    repeated.push_back(parts_[parts_.size() / 2]);
    expect_same_rows(rule::law_merge_repeat, "with a part repeated", repeated);
    if (parts_.size() > 1 && !has_repeated_execution(part_results_)) {
      expect_same_rows(rule::law_merge_order, "the parts in reverse order", {parts_.rbegin(), parts_.rend()});
    }
    if (parts_.size() < 3) return;
    for (const bool at_start : {true, false}) {
      Strings grouped = parts_;
      const auto pair = at_start ? grouped.begin() : grouped.end() - 2;
      const std::optional<std::string> inner_merge = request_merge(rule::law_merge_grouping, {pair, pair + 2});
      if (!inner_merge || !parse_row_set(*inner_merge)) return;
      *grouped.erase(pair) = *inner_merge;
      expect_same_rows(rule::law_merge_grouping,
                       std::format("the {} two parts before the others", at_start ? "first" : "last"), grouped);
    }
  }

  const MergeRequest& request_;
  const Strings& parts_;
  const InMemoryParts loaded_parts_;
  const std::vector<const Result*> part_results_;
  LawChecker& checker_;
};

}  // namespace

void check_merge_laws(const MergeRequest& request, const std::string& unsplit_result, LawChecker& checker) {
  MergeLawChecker(request, checker).run(unsplit_result);
}

}  // namespace conform
