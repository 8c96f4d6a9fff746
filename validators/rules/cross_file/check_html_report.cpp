#include "validators/rules/cross_file/check_html_report.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <format>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generated/across_rules.hpp"
#include "validators/model/conventions.hpp"
#include "validators/rules/common/finding_reporter.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

struct RowKey {
  std::string_view id;
  Outcome result;

  auto operator<=>(const RowKey&) const = default;
};

/// Returns std::nullopt unless every row has a known Result. A Result that a rule marked invalid is read again.
std::optional<std::vector<RowKey>> read_row_keys(const LoadedResult& loaded) {
  if (!loaded.result.tests.is_set()) return std::nullopt;
  FragmentParser parser;
  std::vector<RowKey> keys;
  for (const Row& row : loaded.result.rows) {
    std::optional<Outcome> result = row.result.to_optional();
    if (!result) result = parse_enum<Outcome>(get_string_member(loaded.parse_row(parser, keys.size()), "Result"));
    if (!result) return std::nullopt;
    keys.push_back({row.display_id, *result});
  }
  return keys;
}

/// Returns the indexes of the `keys` that remain after each of `other_keys` cancels an equal one.
std::vector<std::size_t> find_unmatched_rows(const std::vector<RowKey>& keys, const std::vector<RowKey>& other_keys) {
  std::multiset<RowKey> remaining_keys(other_keys.begin(), other_keys.end());
  std::vector<std::size_t> indexes;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto match = remaining_keys.find(keys[i]);
    if (match == remaining_keys.end()) {
      indexes.push_back(i);
    } else {
      remaining_keys.erase(match);
    }
  }
  return indexes;
}

/// Compares one result of an HTML report with the corresponding result of the JSON file.
class HtmlResultComparator {
 public:
  HtmlResultComparator(const LoadedResult& html, const LoadedResult& json, std::vector<RowKey> html_keys,
                       std::vector<RowKey> json_keys, Findings& findings)
      : html_(html.result),
        json_(json.result),
        html_keys_(std::move(html_keys)),
        json_keys_(std::move(json_keys)),
        json_name_(json.get_file_name()),
        findings_(findings) {}

  /// Returns true if the rows differ.
  bool check_rows() {
    if (html_keys_ == json_keys_) return false;
    std::vector<std::size_t> html_indexes = find_unmatched_rows(html_keys_, json_keys_);
    std::vector<std::size_t> json_indexes = find_unmatched_rows(json_keys_, html_keys_);
    remove_redacted_rows(html_indexes, json_indexes);
    if (html_indexes.empty() && json_indexes.empty()) return false;
    report_rows(html_indexes, json_indexes);
    return true;
  }

  /// Skips each member for which `has_own_error(key)` is true.
  void check_counters(auto has_own_error) {
    std::vector<std::string> differences;
    std::string first_key;
    const auto compare = [&](const std::string& key, const auto& html_field, const auto& json_field, auto to_text) {
      if (!html_field.is_set() || !json_field.is_set() || *html_field == *json_field || has_own_error(key)) return;
      if (differences.empty()) first_key = key;
      differences.push_back(std::format("{} is {}, but {} in {}", key, to_text(*html_field), to_text(*json_field),
                                        differences.empty() ? json_name_ : "the JSON file"));
    };
    const auto format_counter = [](std::int64_t count) { return std::to_string(count); };
    compare("Result", html_.result, json_.result, [](Outcome outcome) { return get_name(outcome); });
    for (const Outcome outcome : counted_outcomes)
      compare(get_counter_key(outcome), html_.counters[outcome], json_.counters[outcome], format_counter);
    compare("TotalCount", html_.counters.total, json_.counters.total, format_counter);
    if (differences.empty()) return;
    FindingReporter(findings_).report(rule::html_differs, first_key, "{}; {}", join_strings(differences, "; "),
                                      describe_cause());
  }

 private:
  /// -RedactUserIdentity HtmlOnly replaces a user's name with object-HASH in the HTML report only, so a row with such
  /// an ID matches any row with the same Result.
  void remove_redacted_rows(std::vector<std::size_t>& html_indexes, std::vector<std::size_t>& json_indexes) const {
    OutcomeCounts unmatched_counts;
    OutcomeCounts redacted_counts;
    for (const std::size_t index : json_indexes) ++unmatched_counts[json_keys_[index].result];
    std::erase_if(html_indexes, [&](std::size_t index) {
      const RowKey& key = html_keys_[index];
      if (!key.id.contains("object-") || redacted_counts[key.result] == unmatched_counts[key.result]) return false;
      ++redacted_counts[key.result];
      return true;
    });
    std::erase_if(json_indexes, [&](std::size_t index) { return redacted_counts[json_keys_[index].result]-- > 0; });
  }

  void report_rows(const std::vector<std::size_t>& html_indexes, const std::vector<std::size_t>& json_indexes) {
    const std::size_t row_count = std::max(html_indexes.size(), json_indexes.size());
    const std::string suffix =
        std::format("{}; {}", row_count > 1 ? std::format(" ({} rows differ)", row_count) : "", describe_cause());
    if (html_indexes.empty()) {
      const Row& row = json_.rows[json_indexes[0]];
      Finding& finding = FindingReporter(findings_).report(
          rule::html_differs, "Tests", "Tests lacks {}, which is {} in {}{}", format_row_label(row, json_indexes[0]),
          get_name(json_keys_[json_indexes[0]].result), json_name_, suffix);
      finding.test_id = row.display_id;
      return;
    }
    const Row& row = html_.rows[html_indexes[0]];
    const FindingReporter reporter(findings_, row, html_indexes[0]);
    const auto same_id = std::ranges::find(json_indexes, row.display_id,
                                           [&](std::size_t index) { return json_.rows[index].display_id; });
    if (same_id == json_indexes.end()) {
      reporter.report(rule::html_differs, "", "has no matching row in {}{}", json_name_, suffix);
    } else {
      reporter.report(rule::html_differs, "Result", "is {}, but {} in {}{}",
                      get_name(html_keys_[html_indexes[0]].result), get_name(json_keys_[*same_id].result), json_name_,
                      suffix);
    }
  }

  std::string_view describe_cause() const {
    const bool is_same_run = html_.executed_at->ticks_since_epoch == json_.executed_at->ticks_since_epoch;
    return is_same_run ? "one of the files was modified after the run, so regenerate the report with Get-MtHtmlReport"
                       : "ExecutedAt differs too, so the files are from different runs; delete the outdated one";
  }

  const Result& html_;
  const Result& json_;
  std::vector<RowKey> html_keys_, json_keys_;
  const std::string& json_name_;
  Findings& findings_;
};

}  // namespace

void check_html_report(const std::deque<LoadedResult>& html_results, const std::deque<LoadedResult>& json_results,
                       const Findings& json_findings, Findings& html_findings) {
  if (html_results.size() != json_results.size()) {
    html_findings.add(
        rule::html_differs, "",
        std::format("the HTML report has {}, but {} has {}; regenerate the report with Get-MtHtmlReport",
                    format_count(html_results.size(), "tenant"), json_results[0].get_file_name(), json_results.size()));
    return;
  }
  for (const auto& [html, json] : std::views::zip(html_results, json_results)) {
    Findings findings;
    std::optional<std::vector<RowKey>> html_keys = read_row_keys(html);
    std::optional<std::vector<RowKey>> json_keys = read_row_keys(json);
    // One of the files already has an error for such rows.
    if (!html_keys || !json_keys) continue;
    HtmlResultComparator comparator(html, json, std::move(*html_keys), std::move(*json_keys), findings);
    if (!comparator.check_rows()) {
      comparator.check_counters(
          [&](const std::string& key) { return json_findings.has_error_under(json.pointer + '/' + key); });
    }
    html_findings.append(std::move(findings), html.pointer);
  }
}

}  // namespace conform
