#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "validators/findings/finding.hpp"
#include "validators/json/field_reader.hpp"
#include "validators/schema/html_omissions.hpp"
#include "validators/schema/schema_walker.hpp"

namespace conform {

/// Validates values against a schema and reports the violations as findings.
class SchemaReporter {
 public:
  /// If `is_newer_version` is true, a value outside an enum is a warning, since the newer version may have added it.
  /// Messages call the root value `root_name`.
  SchemaReporter(Findings& findings, bool is_newer_version, std::string_view root_name = "the result")
      : findings_(findings), is_newer_version_(is_newer_version), root_name_(root_name) {}
  /// Does not report a violation that `serialization` explains.
  SchemaReporter(Findings& findings, bool is_newer_version, Serialization serialization)
      : SchemaReporter(findings, is_newer_version) {
    serialization_ = serialization;
  }

  /// Validates `value`, which is located at `pointer`. Returns the invalid paths within `value`, or nullptr if there
  /// are none. The returned object is valid until the next call.
  const InvalidPaths* validate(const SchemaNode* schema, JsonValue value, std::string_view pointer = {});
  /// Like `validate`, for row `index` of Tests. The findings name the row's Id.
  const InvalidPaths* validate_row(const SchemaNode* schema, JsonValue row, std::size_t index);
  /// Also fills `members`, as SchemaWalker::find_violations does.
  const InvalidPaths* validate_row(const SchemaNode* schema, JsonValue row, std::size_t index, MemberValues& members);
  /// Validates `value` against `leaf` only, without visiting its members or items. `member` is the top-level key of
  /// `value`, or empty for the root.
  void validate_leaf(const LeafSchema& leaf, JsonValue value, std::string_view member);
  /// Reports `violations` of the value at `pointer`, as `validate` does. `test_id` is the Id of its row, or empty.
  const InvalidPaths* report_violations(const std::vector<SchemaViolation>& violations, std::string_view pointer,
                                        std::string_view test_id);

  /// Sets a predicate that is true if the document has no array or object at a nesting level. A string instead of one
  /// at such a level is reported as flattened, whatever its text.
  void set_level_predicate(std::function<bool(std::size_t)> predicate) { is_level_flattened_ = std::move(predicate); }

 private:
  const InvalidPaths* report_row_violations(const std::vector<SchemaViolation>& violations, JsonValue row,
                                            std::size_t index);
  /// The result is valid until the next call.
  std::span<const SchemaViolation> expand_nested_violations(std::span<const SchemaViolation> violations);
  /// Returns nullptr unless the value is one that ConvertTo-Json writes instead of the expected one.
  Finding* report_serialization_cause(const SchemaViolation& violation, const std::string& pointer,
                                      const std::string& subject);
  Finding& report_rejected(const SchemaViolation& violation, const std::string& pointer, const std::string& subject);

  Findings& findings_;
  bool is_newer_version_;
  Serialization serialization_ = Serialization::JsonFile;
  std::string_view root_name_;
  std::function<bool(std::size_t)> is_level_flattened_;
  SchemaWalker walker_;
  InvalidPaths invalid_paths_;
  std::vector<SchemaViolation> expanded_violations_;
  /// Storage for the data that the expanded violations point to.
  std::list<LeafSchema::NestedViolation> nested_violations_;
};

}  // namespace conform
