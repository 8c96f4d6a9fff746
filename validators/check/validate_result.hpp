#pragma once

#include <optional>

#include "validators/findings/report.hpp"
#include "validators/model/detect_version.hpp"
#include "validators/parsers/read_result.hpp"
#include "validators/schema/schema.hpp"

namespace conform {

struct ValidationOptions {
  FailurePolicy policy;
  /// If set, the SchemaVersion that every result must have.
  std::optional<VersionRequirement> expected_version;
  /// If not null, replaces the built-in result schema.
  const Schema* schema = nullptr;

  /// Throws InputError if the version of `result` is not supported with these options.
  DetectedVersion detect_version_of(JsonValue result) const {
    return schema != nullptr ? detect_draft_version(result) : detect_version(result);
  }
};

/// Reads `loaded.result` from its document and runs every rule that needs no other file. The pointers of the findings
/// are relative to the result. Throws InputError or RowSplitError.
ValidatedInput validate_result(LoadedResult& loaded, const ValidationOptions& options, Findings& findings);

}  // namespace conform
