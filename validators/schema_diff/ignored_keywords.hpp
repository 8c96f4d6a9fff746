#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "validators/schema/failed_keyword_finder.hpp"

namespace conform::schema_diff {

/// The subschemas and keywords that a comparison ignores: permitted changes, and changes that are already reported.
/// Ignoring them never makes the schema stricter.
class IgnoredKeywords {
 public:
  /// Ignores the subschema at `entry` only; a `$ref` to it still applies.
  void add(const nlohmann::json* entry) {
    if (entries_.insert(entry).second) history_.push_back(entry);
  }
  /// A non-empty `name` selects one entry of `required` or `dependencies`.
  void add(const nlohmann::json* schema, const std::string& keyword, const std::string& name = {}) {
    if (keywords_.emplace(schema, keyword, name).second) history_.push_back(schema);
  }

  bool contains(const nlohmann::json* entry) const { return entries_.contains(entry); }
  bool contains(const nlohmann::json* schema, const std::string& keyword, const std::string& name = {}) const {
    return keywords_.contains({schema, keyword, name}) || keywords_.contains({schema, keyword, {}});
  }
  bool contains(const FailedKeyword& failure) const {
    return std::ranges::any_of(failure.steps, [&](const FailedKeyword::EvaluationStep& step) {
      return contains(step.entry.schema) ||
             contains(step.location.schema, step.keyword, &step == &failure.get_last_step() ? failure.member_name : "");
    });
  }

  /// Returns the subschema of each call of `add` that had an effect, in order.
  const std::vector<const nlohmann::json*>& get_history() const { return history_; }

 private:
  std::vector<const nlohmann::json*> history_;
  std::set<const nlohmann::json*> entries_;
  std::set<std::tuple<const nlohmann::json*, std::string, std::string>> keywords_;
};

/// The parts of one subschema that separate comparisons cover. Unlike IgnoredKeywords, they still apply where the
/// subschema recurs.
struct DelegatedParts {
  std::set<std::string> keywords;
  /// Entries of `properties`, and `additionalProperties`.
  std::set<const nlohmann::json*> entries;

  bool contains(const FailedKeyword& failure) const {
    return keywords.contains(failure.steps[0].keyword) ||
           (failure.steps.size() > 1 && entries.contains(failure.steps[1].entry.schema));
  }
};

}  // namespace conform::schema_diff
