#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/schema_diff/diff_schemas.hpp"
#include "validators/schema_diff/ignored_keywords.hpp"
#include "validators/schema_diff/schema_locations.hpp"

namespace conform::schema_diff {

/// The schema edit that a witness demonstrates. The source schema accepts the witness; the target schema rejects it.
struct SchemaChange {
  /// JSON Pointers into the normalized schemas.
  std::string source_pointer;
  std::string target_pointer;
  /// Describes the edit from the old schema to the new one.
  std::string message;
  /// The keyword plus the member name or a hash of the arguments, so that a baseline entry matches only this edit.
  std::string discriminator;
  /// Equal for two witnesses of the same edit.
  std::string deduplication_key;
  /// The target requires a member that the source does not.
  bool is_required_member = false;
  /// If not nullptr, the change is that only the source has this branch. No keyword was ignored for it, so the search
  /// must exclude the values that the branch accepts.
  const nlohmann::json* source_branch = nullptr;
};

/// Returns `pointer`, a JSON Pointer into a witness, as a path for a message.
std::string format_value_path(const std::string& pointer);

/// Traces a keyword of the target that a witness fails back to the source, and adds the keywords that the change
/// accounts for to `ignored`. Each `source_locations` has the source subschemas that apply to the value of the first
/// step.
class ChangeExplainer {
 public:
  using Step = FailedKeyword::EvaluationStep;

  ChangeExplainer(const nlohmann::json& source, const NormalizedSchema& target, FailedKeywordFinder& source_finder,
                  CompatibilityDirection direction, IgnoredKeywords& ignored)
      : source_(source),
        target_(target),
        source_finder_(source_finder),
        source_is_new_(direction == CompatibilityDirection::Readers),
        ignored_(ignored) {}

  /// Explains the first of `failures`, which are those of `root_value`. `source_entries` accept `root_value`.
  SchemaChange explain_failure(const SchemaLocations& source_entries, const std::vector<FailedKeyword>& failures,
                               const nlohmann::json& root_value);
  /// The source has no subschema for the child of `step`.
  SchemaChange explain_unconstrained_child(const SchemaLocations& source_locations, const Step& parent,
                                           const Step& step);
  SchemaChange explain_required_member(const SchemaLocations& source_locations, const Step& step,
                                       const std::string& name);
  /// The source declares the member at `value_pointer`, and `target_entry` forbids all additional members. Ignores
  /// nothing, because each such member is a separate change.
  SchemaChange explain_declared_member(const SchemaLocation& source_entry, const SchemaLocation& target_entry,
                                       const std::string& value_pointer) const;

 private:
  SchemaLocations collect_applicable_schemas(const SchemaLocations& entries, const nlohmann::json& value);
  std::optional<SchemaChange> find_source_only_branch(const SchemaLocations& source_locations, const Step& step,
                                                      const nlohmann::json& value);
  SchemaChange explain_forbidden_value(const SchemaLocations& source_locations, const Step& step);
  SchemaChange describe_edited_keyword(const SchemaLocations& source_locations, const Step& step,
                                       const std::string& name, const nlohmann::json& value) const;
  std::string describe_branch_edit(std::string_view keyword, std::size_t branch_count) const;
  std::string format_edit(const Step& step, const std::string& edit, const nlohmann::json& value) const;
  std::string_view get_change_adverb() const { return source_is_new_ ? "no longer" : "now"; }

  const nlohmann::json& source_;
  const NormalizedSchema& target_;
  FailedKeywordFinder& source_finder_;
  bool source_is_new_;
  IgnoredKeywords& ignored_;
};

}  // namespace conform::schema_diff
