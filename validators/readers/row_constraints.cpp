#include "validators/readers/row_constraints.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstddef>
#include <format>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "generated/readers_rules.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/text/case_insensitive_map.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

std::size_t count_utf16_units(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < text.size();) count += decode_code_point(text, offset) > 0xFFFF ? 2 : 1;
  return count;
}

class RowConstraint {
 public:
  RowConstraint(const Columns& columns, const Query& query) : query_(query) {
    for (const std::string& field : query.fields) column_indexes_.push_back(columns[field]);
  }

  std::vector<const ProjectedRow*> find_violations(const RunFile& file) const {
    std::vector<const ProjectedRow*> tests;
    for (const Run& run : file.runs) {
      if (query_.kind == QueryKind::Key) {
        tests.append_range(find_key_collisions(run));
      } else if (query_.kind == QueryKind::Length) {
        tests.append_range(find_rows_with_value(run, [&](std::string_view value) {
          return value.size() > query_.max_length && count_utf16_units(value) > query_.max_length;
        }));
      } else {
        const std::vector<std::string_view> list = collect_strings(run.loaded.envelope, query_.lookup_path);
        const CaseInsensitiveSet listed_values(list.begin(), list.end());
        tests.append_range(
            find_rows_with_value(run, [&](std::string_view value) { return !listed_values.contains(value); }));
      }
    }
    return tests;
  }

 private:
  std::vector<const ProjectedRow*> find_rows_with_value(const Run& run, auto predicate) const {
    std::vector<const ProjectedRow*> tests;
    for (const ProjectedRow& test : run.tests) {
      if (std::ranges::any_of(test.cells[column_indexes_[0]],
                              [&](std::string_view value) { return value != unknown_value && predicate(value); }))
        tests.push_back(&test);
    }
    return tests;
  }

  /// Returns an empty string for a row without a key, and for one whose key a forecast cannot predict.
  std::string encode_key(const ProjectedRow& test) const {
    std::string key;
    for (std::size_t i = 0; i < column_indexes_.size(); ++i) {
      for (const std::string_view value : test.cells[column_indexes_[i]]) {
        if (value == unknown_value) return "";
        key.append(std::to_string(i)).append(1, '\0');
        key.append(is_xml_field(query_.fields[i]) ? std::string(value) : fold_case(value)).append(1, '\0');
      }
    }
    return key;
  }

  std::size_t hash_key(const ProjectedRow& test) const {
    std::size_t hash = 0;
    for (const std::size_t column : column_indexes_) {
      for (const std::string_view value : test.cells[column]) hash = hash * 31 + hash_ignore_case(value);
    }
    return hash;
  }

  std::vector<const ProjectedRow*> find_key_collisions(const Run& run) const {
    // Collisions are rare, so a key is encoded only if its hash repeats.
    std::vector<std::size_t> hashes;
    hashes.reserve(run.tests.size());
    tsl::robin_map<std::size_t, std::size_t> hash_counts(2 * run.tests.size());
    for (const ProjectedRow& test : run.tests) ++hash_counts[hashes.emplace_back(hash_key(test))];
    std::vector<std::pair<const ProjectedRow*, std::string>> candidates;
    tsl::robin_map<std::string, std::size_t> key_counts;
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      if (hash_counts[hashes[i]] > 1)
        ++key_counts[candidates.emplace_back(&run.tests[i], encode_key(run.tests[i])).second];
    }
    std::vector<const ProjectedRow*> tests;
    for (const auto& [test, key] : candidates) {
      if (!key.empty() && key_counts[key] > 1) tests.push_back(test);
    }
    return tests;
  }

  const Query& query_;
  std::vector<std::size_t> column_indexes_;
};

/// `unconfirmed_impact` applies if it is unknown whether a test violated the constraint on 2.x too.
struct ConstraintDescription {
  const Rule& rule;
  Difference::Impact unconfirmed_impact;
  std::string message;
};

ConstraintDescription describe_violations(const Query& query, std::size_t test_count) {
  const std::string fields = truncate_text(join_strings(query.fields, ","));
  const std::string tests = format_count(test_count, "test");
  if (query.kind == QueryKind::Key)
    return {rule::key_collides, Difference::Impact::LikelyDrift,
            std::format("the history key {} is not unique for {}, so their results are merged or overwritten", fields,
                        tests)};
  if (query.kind == QueryKind::Length)
    return {rule::value_too_long, Difference::Impact::Drift,
            std::format("{} has more than {} characters in {}, so the reader truncates or replaces it", fields,
                        query.max_length, tests)};
  return {rule::lookup_fails, Difference::Impact::Risk,
          std::format("{} has a value that {} does not list in {}, so the reader cannot select by that value", fields,
                      truncate_text(query.lookup_path), tests)};
}

}  // namespace

std::optional<Difference> check_row_constraint(const Comparison& comparison, const Query& query) {
  const RowConstraint constraint(comparison.columns, query);
  const std::vector<const ProjectedRow*> tests = constraint.find_violations(comparison.after);
  if (tests.empty()) return std::nullopt;
  auto [violated_rule, impact, message] = describe_violations(query, tests.size());
  if (query.reads_xml() ? comparison.has_both_xml() : comparison.before != nullptr) {
    std::unordered_set<const ProjectedRow*> violations(tests.begin(), tests.end());
    violations.insert_range(constraint.find_violations(*comparison.before));
    std::size_t old_count = 0;
    for (const auto& [before, after] : comparison.test_pairs) {
      if (!violations.contains(after)) continue;
      if (violations.contains(before)) {
        ++old_count;
      } else {
        impact = Difference::Impact::Drift;
      }
    }
    if (old_count == tests.size()) {
      impact = Difference::Impact::Risk;
      message += std::format("; that is already so in {}", comparison.get_before_label());
    }
  }
  return Difference(impact, make_finding_for_tests(violated_rule, tests, query.fields[0], std::move(message)), tests);
}

}  // namespace conform::readers
