#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema/keywords.hpp"
#include "validators/schema/schema_validator.hpp"

namespace conform {

/// A keyword that a value fails, with the evaluation path that leads to it.
struct FailedKeyword {
  struct EvaluationStep {
    /// The subschema before (`entry`) and after (`location`) its `$ref` is resolved.
    SchemaLocation entry;
    SchemaLocation location;
    /// JSON Pointer to the part of the value that the subschema applies to.
    std::string value_pointer;
    /// The keyword that fails at this step, or that leads to the next step. Empty for the schema `false`, and if the
    /// search reached its descent limit.
    std::string keyword;
  };

  std::vector<EvaluationStep> steps;
  /// For `required`, the missing member; for `dependencies`, the member whose dependencies are missing.
  std::string member_name;

  const EvaluationStep& get_last_step() const { return steps.back(); }
};

/// Finds the keywords that reject a value, by running valijson on successively smaller parts of a normalized schema.
class FailedKeywordFinder {
 public:
  /// Returns the index of the `anyOf` or `oneOf` branch that `value` is intended to match. On std::nullopt, the finder
  /// selects the closest branch.
  using BranchHint =
      std::function<std::optional<std::size_t>(const SchemaLocation& branches, const nlohmann::json& value)>;

  explicit FailedKeywordFinder(const nlohmann::json& document, BranchHint branch_hint = {})
      : document_(document), branch_hint_(std::move(branch_hint)), validator_(document) {}

  /// Each `schema` must outlive the finder.
  bool accepts(const nlohmann::json& schema, const nlohmann::json& value);
  /// Returns the failed keywords of `value`, which is at `pointer` in its document; empty if `value` is valid. Their
  /// number has a limit, which `extra_failure_count` raises.
  std::vector<FailedKeyword> find_failures(const SchemaLocation& schema, const nlohmann::json& value,
                                           const std::string& pointer = "", std::size_t extra_failure_count = 0);

 private:
  using EvaluationPath = std::vector<FailedKeyword::EvaluationStep>;

  void check_subschema(const SchemaLocation& entry, const nlohmann::json& value, const std::string& pointer,
                       EvaluationPath steps, std::vector<FailedKeyword>& failures);
  void check_keyword(const nlohmann::json& value, const EvaluationPath& steps, std::vector<FailedKeyword>& failures);
  bool accepts_keyword(const nlohmann::json& schema, const std::string& keyword, const nlohmann::json& value);
  void check_branches(const nlohmann::json& value, const EvaluationPath& steps, std::vector<FailedKeyword>& failures);
  void check_children(const nlohmann::json& value, EvaluationPath steps, std::vector<FailedKeyword>& failures);

  const nlohmann::json& document_;
  BranchHint branch_hint_;
  SubschemaValidator validator_;
  std::map<std::pair<const nlohmann::json*, std::string>, std::shared_ptr<const nlohmann::json>> isolated_keywords_;
  std::size_t max_failure_count_ = 0;
  std::size_t remaining_descents_ = 0;
};

}  // namespace conform
