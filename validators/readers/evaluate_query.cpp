#include "validators/readers/evaluate_query.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/readers_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/redaction.hpp"
#include "validators/readers/html_input.hpp"
#include "validators/readers/rewritten_field.hpp"
#include "validators/readers/row_constraints.hpp"
#include "validators/readers/suggestions.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

using Impact = Difference::Impact;
using TestList = std::vector<const ProjectedRow*>;

/// The rows of a whole file that a filter selects.
struct SelectionSize {
  std::size_t test_count = 0, failed_count = 0;
};

SelectionSize count_selected_tests(const RunFile& file, const RowPredicate& is_selected) {
  SelectionSize size;
  for (const Run& run : file.runs) {
    for (const ProjectedRow& test : run.tests | std::views::filter(std::cref(is_selected))) {
      ++size.test_count;
      size.failed_count += test.result == Outcome::Failed ? 1 : 0;
    }
  }
  return size;
}

class QueryComparator {
 public:
  QueryComparator(const Comparison& comparison, const Query& query, ReplacementFinder& replacements)
      : comparison_(comparison), query_(query), replacements_(replacements) {
    for (const std::string& field : query.fields) column_indexes_.push_back(comparison.columns[field]);
    query_text_ = query.kind == QueryKind::Filter ? truncate_text(query.filter.to_redacted_string())
                                                  : join_strings(query.fields, ",");
  }

  QueryResult evaluate() && {
    if (query_.xml_format && query_.xml_format != comparison_.after.xml->dialect) return std::move(result_);
    if (const auto field = find_omitted_field(comparison_, query_)) {
      if (query_.is_from_command_line) {
        report_nothing_to_compare(
            std::format("the HTML report omits {}; pass the .json file of the run", truncate_text(*field)));
      }
      return std::move(result_);
    }
    if (!query_.is_from_command_line && reject_misspelled_field()) return std::move(result_);
    if (query_.kind == QueryKind::Length || query_.kind == QueryKind::Lookup) {
      report_constraint_violations();
    } else if (query_.reads_xml() ? !comparison_.has_both_xml() : comparison_.before == nullptr) {
      if (query_.kind == QueryKind::Filter) {
        check_filter_without_earlier();
      } else {
        check_fields_without_earlier();
      }
    } else if (query_.kind == QueryKind::Filter) {
      compare_filter();
    } else if (query_.kind == QueryKind::Content) {
      compare_content();
    } else {
      compare_values();
      if (query_.is_keyed_on_id()) report_lost_ids();
    }
    if (query_.kind == QueryKind::Key) report_constraint_violations();
    return std::move(result_);
  }

 private:
  Finding& store_difference(Difference difference) {
    // A baseline stores this topic, so it does not depend on --reveal.
    difference.finding.discriminator =
        std::format("{} {}", get_name(query_.kind),
                    query_.kind == QueryKind::Filter ? truncate_text(query_.filter.to_string()) : query_text_);
    return result_.differences.emplace_back(std::move(difference)).finding;
  }
  Finding& add_difference(Impact impact, const Rule& rule, const TestList& tests, std::string message) {
    return store_difference(
        {impact, make_finding_for_tests(rule, tests, get_first_field(), std::move(message)), tests});
  }
  Finding& report_drift(const TestList& tests, std::string message) {
    const Rule& rule = query_.kind == QueryKind::Filter    ? rule::filter_drifts
                       : query_.kind == QueryKind::Content ? rule::content_lost
                       : query_.kind == QueryKind::Key     ? rule::history_restarts
                                                           : rule::group_drifts;
    return add_difference(Impact::Drift, rule, tests, std::move(message));
  }
  void report_constraint_violations() {
    if (auto difference = check_row_constraint(comparison_, query_)) store_difference(std::move(*difference));
  }
  void report_nothing_to_compare(std::string message) {
    add_difference(Impact::CannotCompare, rule::nothing_to_compare, {}, std::move(message));
  }

  static void add_detail(Finding& finding, std::string_view heading, std::string text) {
    if (!text.empty()) finding.details.push_back({heading, std::move(text)});
  }

  void explain_rewritten_fields(Finding& finding) const {
    std::vector<std::string_view> explanations;
    for (const std::string& field : query_.fields) {
      const RewrittenField* rewritten = find_rewritten_field(field);
      if (rewritten != nullptr && !contains(explanations, rewritten->explanation))
        explanations.push_back(rewritten->explanation);
    }
    add_detail(finding, "why", join_strings(explanations, "\n"));
  }

  const std::string& get_first_field() const { return query_.fields[0]; }

  /// Returns the shared tests, except those for which a different Result explains a different query result.
  std::vector<TestPair> collect_comparable_pairs() const {
    const bool uses_outcome = std::ranges::any_of(query_.get_all_fields(), depends_on_outcome);
    const bool uses_xml = query_.reads_xml();
    std::vector<TestPair> pairs = comparison_.test_pairs;
    std::erase_if(pairs, [&](const TestPair& pair) {
      if (uses_xml && pair.before->xml_case == nullptr) return true;
      return !pair.has_same_result() && (uses_outcome || (uses_xml && pair.after->result == Outcome::NotRun));
    });
    return pairs;
  }

  void compare_filter() {
    if (comparison_.is_forecast && query_.new_filter) {
      result_.remark =
          std::format("the replacement of {} was not checked, because that needs a Maester 3 result", query_text_);
      return;
    }
    const RowPredicate was_selected(query_.filter, comparison_.columns);
    const RowPredicate is_selected(query_.get_new_filter(), comparison_.columns);
    const auto has_changed = [&](const TestPair& pair) {
      return was_selected(*pair.before) != is_selected(*pair.after);
    };
    TestList differing_tests;
    for (const TestPair& pair : collect_comparable_pairs()) {
      if (has_changed(pair)) differing_tests.push_back(pair.after);
    }
    if (!differing_tests.empty()) {
      Finding& finding =
          report_drift(differing_tests, std::format("{}; {} {}", format_selection_sizes(was_selected, is_selected),
                                                    format_count(differing_tests.size(), "shared test"),
                                                    differing_tests.size() == 1 ? "differs" : "differ"));
      if (const auto replacement = replacements_.find_for_filter(query_.filter))
        finding.message += "; " + format_replacement(*replacement);
      if (comparison_.is_forecast) explain_rewritten_fields(finding);
      return;
    }
    if (!query_.is_from_command_line) return;
    const auto changed_count = std::ranges::count_if(comparison_.test_pairs, has_changed);
    if (changed_count == 0 && count_selected_tests(*comparison_.before, was_selected).test_count == 0) {
      report_nothing_to_compare(
          std::format("{} selects no test of {}, so there is nothing to compare; check the field and the value",
                      query_text_, comparison_.get_before_label()));
      return;
    }
    result_.remark = std::format("{}; {}", format_selection_sizes(was_selected, is_selected),
                                 changed_count == 0 ? "no shared test differs"
                                                    : "a changed Result explains the difference in " +
                                                          format_count(changed_count, "shared test"));
  }

  std::string format_selection_sizes(const RowPredicate& was_selected, const RowPredicate& is_selected) const {
    const SelectionSize before = count_selected_tests(*comparison_.before, was_selected);
    const SelectionSize after = count_selected_tests(comparison_.after, is_selected);
    return std::format("{} {} {} ({} failed) in {}, and {}{} {} ({} failed)", query_text_,
                       comparison_.select_tense("selected", "selects"), format_count(before.test_count, "test"),
                       before.failed_count, comparison_.get_before_label(),
                       query_.new_filter ? truncate_text(query_.new_filter->to_redacted_string()) + ' ' : "",
                       comparison_.select_tense("now selects", "is forecast to select"), after.test_count,
                       after.failed_count);
  }

  void compare_content() {
    const auto has_value = [&](const ProjectedRow& test) { return !test.cells[column_indexes_[0]].empty(); };
    TestList emptied_tests;
    for (const auto& [before, after] : collect_comparable_pairs()) {
      if (has_value(*before) && !has_value(*after)) emptied_tests.push_back(after);
    }
    if (emptied_tests.empty()) return;
    std::size_t non_empty_count = 0;
    for (const Run& run : comparison_.before->runs) non_empty_count += std::ranges::count_if(run.tests, has_value);
    Finding& finding = report_drift(
        emptied_tests, std::format("{} {} a value in {} of {}, but {} empty in {} of them", query_text_,
                                   comparison_.select_tense("had", "has"), format_count(non_empty_count, "test"),
                                   comparison_.get_before_label(),
                                   comparison_.select_tense("is now", "is forecast to be"), emptied_tests.size()));
    explain_rewritten_fields(finding);
  }

  bool has_field_changed(const TestPair& pair, std::size_t field_index) const {
    const StringSpan before = pair.before->cells[column_indexes_[field_index]];
    const StringSpan after = pair.after->cells[column_indexes_[field_index]];
    if (std::ranges::equal(before, after)) return false;
    // CI systems compare case-sensitively; PowerShell does not.
    return is_xml_field(query_.fields[field_index]) || !find_missing_values(before, after).empty() ||
           !find_missing_values(after, before).empty();
  }

  void compare_values() {
    const std::vector<TestPair> pairs = collect_comparable_pairs();
    std::vector<std::vector<TestPair>> changed_pairs_by_field(column_indexes_.size());
    TestList tests;
    std::vector<std::string> renamings;
    for (const TestPair& pair : pairs) {
      bool has_changed = false;
      for (std::size_t field_index = 0; field_index < column_indexes_.size(); ++field_index) {
        if (!has_field_changed(pair, field_index)) continue;
        changed_pairs_by_field[field_index].push_back(pair);
        has_changed = true;
      }
      if (!has_changed) continue;
      tests.push_back(pair.after);
      if (query_.kind != QueryKind::Key) continue;
      result_.changed_keys.push_back({redact_test_id(pair.after->id), query_text_, compute_history_key(*pair.before),
                                      compute_history_key(*pair.after)});
      if (!pair.is_renamed()) continue;
      result_.changed_keys.back().renamed_from = redact_test_id(pair.before->id);
      renamings.push_back(std::format("{} to {}", format_test_id(pair.before->id), format_test_id(pair.after->id)));
    }
    if (reject_empty_command_line_field() || tests.empty()) return;
    const std::string_view change = comparison_.select_tense("has changed", "is forecast to change");
    Finding& finding =
        report_drift(tests, std::format("{} for {} of {}",
                                        query_.kind == QueryKind::Key
                                            ? std::format("test history keyed on {} restarts because the key {}",
                                                          query_text_, comparison_.select_tense("changed", change))
                                            : std::format("{} {}", query_text_, change),
                                        tests.size(), format_count(comparison_.test_pairs.size(), "shared test")));
    constexpr std::size_t max_listed_renamings = 5;
    if (!renamings.empty())
      finding.message += "; Maester 3 renamed " + format_truncated_list(renamings, max_listed_renamings);
    std::vector<std::string> descriptions;
    for (std::size_t field_index = 0; field_index < column_indexes_.size(); ++field_index) {
      if (!changed_pairs_by_field[field_index].empty())
        descriptions.push_back(describe_changed_values(comparison_, replacements_, query_.fields[field_index],
                                                       changed_pairs_by_field[field_index]));
    }
    std::erase(descriptions, "");
    add_detail(finding, "changes", join_strings(descriptions, "\n"));
    if (comparison_.is_forecast) explain_rewritten_fields(finding);
    const bool has_id = std::ranges::contains(query_.fields, "Id");
    if (query_.kind == QueryKind::Key && !query_.reads_xml() && (!has_id || column_indexes_.size() > 1))
      add_detail(finding, "instead", "use Id alone as the key");
  }

  std::vector<std::string> compute_history_key(const ProjectedRow& test) const {
    std::vector<std::string> key(column_indexes_.size());
    for (std::size_t field_index = 0; field_index < column_indexes_.size(); ++field_index) {
      for (const std::string_view value : test.cells[column_indexes_[field_index]])
        key[field_index]
            .append(key[field_index].empty() ? "" : ", ")
            .append(value == unknown_value || can_display_value(query_.fields[field_index], value) ? value
                                                                                                   : withheld_text);
    }
    return key;
  }

  /// Reports `field` and returns true if it is empty in every test. Otherwise a typo in a field name would pass,
  /// because empty values compare equal.
  bool reject_if_empty(const std::string& field) {
    const std::size_t column = comparison_.columns[field];
    const auto has_value = [&](const ProjectedRow& test) { return !test.cells[column].empty(); };
    const auto had_value = [&](const TestPair& pair) { return has_value(*pair.before); };
    if (std::ranges::any_of(comparison_.test_pairs, had_value) || !comparison_.find_tests(has_value).empty())
      return false;
    report_nothing_to_compare(
        std::format("{} is missing or empty in every test, so there is nothing to compare; check the field name",
                    truncate_text(field)));
    return true;
  }

  bool reject_empty_command_line_field() {
    return query_.is_from_command_line &&
           std::ranges::any_of(query_.fields, [&](const std::string& field) { return reject_if_empty(field); });
  }

  /// A profile is used on many runs, and a valid field may be empty in some, so only a likely typo is rejected.
  bool reject_misspelled_field() {
    const std::vector<std::string> fields = query_.get_all_fields();
    return std::ranges::any_of(
        fields, [&](const std::string& field) { return is_likely_typo(field) && reject_if_empty(field); });
  }

  void report_lost_ids() {
    TestList lost_tests = comparison_.lost_tests;
    if (query_.reads_xml())
      std::erase_if(lost_tests, [](const ProjectedRow* test) { return test->xml_case == nullptr; });
    if (lost_tests.empty()) return;
    const std::string message =
        std::format("test history keyed on {} ends for {} {}", query_text_, format_count(lost_tests.size(), "test ID"),
                    comparison_.select_tense("missing from the new result", "forecast to be missing"));
    Finding& finding = store_difference({Impact::Drift, Finding(rule::id_lost, "", message), lost_tests});
    finding.count = lost_tests.size();
    add_detail(finding, "tests", format_test_ids(lost_tests));
    add_detail(finding, "changes", describe_changed_ids(comparison_, lost_tests));
  }

  void check_filter_without_earlier() {
    const Filter& filter = query_.get_new_filter();
    const std::string filter_text = truncate_text(filter.to_redacted_string());
    const TestList selected = comparison_.find_tests(RowPredicate(filter, comparison_.columns));
    if (!selected.empty()) {
      if (query_.is_from_command_line)
        result_.remark = std::format("{} selects {}", filter_text, format_count(selected.size(), "test"));
      return;
    }
    // A filter on an outcome can select no test without any drift.
    const Impact impact = std::ranges::any_of(filter.get_fields(), depends_on_outcome) ? Impact::Risk : Impact::Drift;
    Finding& finding = add_difference(impact, rule::filter_empty, {}, filter_text + " selects no test");
    if (const std::string alternatives = describe_alternative_filters(comparison_, filter); !alternatives.empty())
      finding.message += "; " + alternatives;
    if (const auto replacement = replacements_.find_in_tables(filter))
      finding.message += "; " + format_replacement(*replacement);
  }

  void check_fields_without_earlier() {
    for (const std::string& field : query_.fields) {
      const RewrittenField* rewritten = find_rewritten_field(field);
      if (rewritten == nullptr || (query_.kind == QueryKind::Content && !rewritten->is_emptied)) continue;
      const std::size_t column = comparison_.columns[field];
      const TestList tests = comparison_.find_tests([&](const ProjectedRow& test) {
        return rewritten->is_affected(test) && (query_.kind != QueryKind::Content || test.cells[column].empty());
      });
      if (tests.empty()) continue;
      const std::string prefix =
          query_.kind == QueryKind::Key
              ? std::format("test history keyed on {} restarts because the key changed", query_text_)
              : field + " differs from its 2.x value";
      Finding& finding = report_drift(
          tests, std::format("{} for {}: {}", prefix, format_count(tests.size(), "test"), rewritten->explanation));
      if (column_indexes_.size() > 1) finding.discriminator = concatenate({finding.discriminator.get(), " ", field});
    }
    if (result_.differences.empty()) reject_empty_command_line_field();
  }

  const Comparison& comparison_;
  const Query& query_;
  ReplacementFinder& replacements_;
  std::vector<std::size_t> column_indexes_;
  std::string query_text_;
  QueryResult result_;
};

}  // namespace

void add_query_columns(Columns& columns, Profiles profiles) {
  for (const std::string_view field : xml_fields) columns.add(field);
  for (const std::string_view field : replacement_fields) columns.add(field);
  for (const Profile* profile : profiles) {
    for (const Query& query : profile->queries) {
      const std::size_t min_copied_size = query.kind == QueryKind::Content  ? Columns::presence_only
                                          : query.kind == QueryKind::Length ? query.max_length + 1
                                                                            : 0;
      for (const std::string& field : query.get_all_fields()) columns.add(field, min_copied_size);
    }
  }
}

QueryResult evaluate_query(const Comparison& comparison, const Query& query, ReplacementFinder& replacements) {
  return QueryComparator(comparison, query, replacements).evaluate();
}

}  // namespace conform::readers
