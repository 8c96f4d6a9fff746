#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "validators/json/redaction.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/result/prefetch_row.hpp"
#include "validators/rules/result/result_rules.hpp"
#include "validators/text/case_insensitive_map.hpp"

namespace conform {
namespace {

class IdRules {
 public:
  IdRules(const Result& result, const RuleContext& context, Findings& findings)
      : result_(result), context_(context), findings_(findings) {}

  void run() {
    first_index_by_id_.reserve(result_.rows.size());
    for (std::size_t i = 0; i < result_.rows.size(); ++i) {
      prefetch_row(result_.rows, i, &Row::id);
      const Row& row = result_.rows[i];
      all_ids_known_ = all_ids_known_ && row.id.is_known();
      if (!row.id.is_non_empty()) continue;
      const auto [entry, is_new] = first_index_by_id_.try_emplace(*row.id, i);
      if (!is_new) report_duplicate(entry->second, i);
      if (row.is_instance() && (!result_.is_merged() || !row.result.equals(Outcome::NotRun)))
        expanded_families_.insert(*row.parent_id);
    }
    for (std::size_t i = 0; i < result_.rows.size(); ++i) check_references(result_.rows[i], i);
    check_unknown_ids();
    check_superseded();
  }

 private:
  const Row* find_row(std::string_view id) const {
    const auto entry = first_index_by_id_.find(id);
    return entry == first_index_by_id_.end() ? nullptr : &result_.rows[entry->second];
  }

  bool is_definitely_missing(std::string_view id) const {
    return find_row(id) == nullptr && all_ids_known_ && !context_.has_row_count_changed;
  }

  void report_duplicate(std::size_t first_index, std::size_t index) const {
    const Row& first = result_.rows[first_index];
    const Row& row = result_.rows[index];
    const FindingReporter reporter(findings_, row, index);
    const bool both_native = first.is_native() && row.is_native();
    if (context_.has_row_count_changed || result_.partitions.is_invalid() || !first.format.is_set() ||
        !row.format.is_set())
      return;
    if (result_.is_merged()) {
      // The specification does not define whether Ids are case-sensitive, nor whether duplicates within one partition
      // are merged.
      const bool may_be_valid_duplicates = !both_native || (first.may_be_rejected() && row.may_be_rejected());
      reporter
          .report(rule::repeated_id, "Id", "has the same Id as row {}; a merged result must have one row per Id",
                  first_index + 1)
          .warn_unless(*first.id == *row.id && (!may_be_valid_duplicates || first.result.equals(Outcome::NotRun) !=
                                                                                row.result.equals(Outcome::NotRun)));
    } else if (both_native && first.is_instance() && row.is_instance() &&
               equals_ignore_case(*first.parent_id, *row.parent_id)) {
      reporter.report(rule::repeated_id, "Id",
                      "has the same Id as row {}; a family with duplicate instance ids must be a single row with "
                      "ReasonCode InvalidInstanceId",
                      first_index + 1);
    } else if (both_native && first.instance_id.is_null_or_empty() && row.instance_id.is_null_or_empty()) {
      if (first.may_be_rejected() && row.may_be_rejected()) return;
      reporter.report(
          rule::repeated_id, "Id",
          "has the same Id as row {}; native tests that share an Id must both be Error with ReasonCode DuplicateId",
          first_index + 1);
    } else if (first.format.equals(*row.format) || first.is_instance() || row.is_instance()) {
      reporter.report_deviation(rule::departure_repeated_id, "Id",
                                "has the same Id as row {}; the specification describes one row per test",
                                first_index + 1);
    } else {
      // Maester cannot supersede a Pester test whose name is known only at run time.
      reporter
          .report(rule::repeated_id, "Id",
                  "has the same Id as row {}; a native test should supersede a Pester-format test with the same Id",
                  first_index + 1)
          .warn_unless(false);
    }
  }

  void check_references(const Row& row, std::size_t index) const {
    const FindingReporter reporter(findings_, row, index);
    const bool must_be_replaced =
        result_.is_merged() ? row.result.equals(Outcome::NotRun) : row.is_native() && !row.may_be_rejected();
    if (row.is_unexpanded_family() && must_be_replaced && expanded_families_.contains(*row.id)) {
      // The specification does not define whether a merge compares Ids case-sensitively.
      reporter
          .report(
              rule::family_row, "",
              "represents a whole test family, but the family's instances also have rows; expected one or the other")
          .warn_unless(!result_.is_merged() || *expanded_families_.find(*row.id) == *row.id);
    }
    if (row.shim_of.is_non_empty() && (find_row(*row.shim_of) == &row || is_definitely_missing(*row.shim_of)) &&
        !expanded_families_.contains(*row.shim_of)) {
      reporter.report(rule::shim, "ShimOf", "has ShimOf {}, which is not the Id of another row",
                      quote_or_redact("/Tests/*/ShimOf", *row.shim_of));
    }
  }

  /// Returns true if `id` is the Id of a family, or starts with one followed by a dot.
  bool belongs_to_family(std::string_view id) const {
    const std::vector<std::string_view> families = get_family_candidates(id);
    return std::ranges::any_of(families, [&](std::string_view family) {
      const Row* row = find_row(family);
      return expanded_families_.contains(family) || (row != nullptr && row->is_unexpanded_family());
    });
  }

  void check_unknown_ids() const {
    const StringListField& unknown_ids = result_.selection.unknown_ids;
    for (std::size_t i = 0; i < unknown_ids.size(); ++i) {
      const FindingReporter reporter(findings_, "/Selection/UnknownIds", i);
      const Row* row = find_row(unknown_ids[i]);
      if (unknown_ids[i].contains('*')) {
        reporter.report(rule::unknown_ids, "",
                        "Selection.UnknownIds lists {}, which contains a wildcard; expected only exact ids",
                        quote_or_redact("/Selection/UnknownIds/*", unknown_ids[i]));
      } else if (row != nullptr || belongs_to_family(unknown_ids[i])) {
        // One partition of a split run may lack a test, and a Pester test's name may be known only at run time.
        reporter
            .report(rule::unknown_ids, "", "Selection.UnknownIds lists {}, but that id matches a test in this result",
                    quote_or_redact("/Selection/UnknownIds/*", unknown_ids[i]))
            .warn_unless(!result_.is_merged() && (row == nullptr ? !context_.has_pester_rows : row->is_native()));
      }
    }
    if (unknown_ids.is_set() && result_.config.is_set() && context_.invocation) check_selected_ids();
  }

  void check_selected_ids() const {
    const Selection& selection = result_.selection;
    // A built-in test that was excluded, or that superseded another test, is known to Maester even if it has no row.
    if (!selection.has_built_ins.equals(true) || !selection.superseded.is_null_or_empty() || result_.is_merged() ||
        equals_ignore_case(*result_.config->on_unknown_id, "Ignore")) {
      return;
    }
    CaseInsensitiveSet handled_ids(selection.unknown_ids.begin(), selection.unknown_ids.end());
    const auto check_selector = [&](const auto& ids) {
      for (const std::string_view id : ids) {
        if (id.contains('*') || may_be_retired_id(id) || !is_definitely_missing(id) || belongs_to_family(id)) continue;
        if (!handled_ids.insert(id).second) continue;
        FindingReporter(findings_, "/Selection")
            .report(rule::unknown_ids, "UnknownIds",
                    "Selection.UnknownIds lacks {}, which is in TestId or ExcludeTestId but matches no row",
                    quote_or_redact(test_id_pointer, id))
            .warn_unless(false);
      }
    };
    const Invocation& invocation = *context_.invocation;
    check_selector(invocation.selectors(SelectorName::TestId));
    if (invocation.selectors(SelectorName::TestId).empty())
      check_selector(result_.config->selectors(SelectorName::TestId));
    check_selector(invocation.selectors(SelectorName::ExcludeTestId));
    check_selector(result_.config->selectors(SelectorName::ExcludeTestId));
  }

  void check_superseded() const {
    for (std::size_t i = 0; i < result_.selection.superseded.size(); ++i) {
      const Superseded& entry = result_.selection.superseded[i];
      const bool has_successor =
          entry.matched_by.equals(MatchedBy::NativeTest) ||
          (entry.matched_by.equals(MatchedBy::BuiltInId) && result_.selection.has_built_ins.equals(true));
      if (!has_successor || !entry.id.is_non_empty() || !is_definitely_missing(*entry.id) ||
          belongs_to_family(*entry.id))
        continue;
      FindingReporter(findings_, "/Selection/Superseded", i)
          .report(rule::superseded, "Id", "Selection.Superseded lists {} with MatchedBy {}, but no row has that Id",
                  format_test_id(*entry.id), get_name(*entry.matched_by));
    }
  }

  const Result& result_;
  const RuleContext& context_;
  Findings& findings_;
  CaseInsensitiveMap<std::size_t> first_index_by_id_;
  /// Ids of the families that have instance rows. In a merged result, NotRun instances do not count.
  CaseInsensitiveSet expanded_families_;
  bool all_ids_known_ = true;
};

}  // namespace

void check_ids(const Result& result, const RuleContext& context, Findings& findings) {
  IdRules(result, context, findings).run();
}

}  // namespace conform
