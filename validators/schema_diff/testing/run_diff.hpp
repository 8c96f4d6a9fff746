#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "validators/schema/schema_validator.hpp"
#include "validators/schema_diff/diff_schemas.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform::testing {

inline SchemaFile make_schema_file(const nlohmann::json& schema) {
  return SchemaFile::parse(Source::from_bytes("schema.json", schema.dump()));
}

inline nlohmann::json load_embedded_schema(const std::string& name) {
  return nlohmann::json::parse(get_embedded_text("schemas/" + name));
}

/// Runs the diff, and validates every witness independently against both schemas. Throws std::logic_error if one is
/// invalid.
inline Report run_diff(const nlohmann::json& old_schema, const nlohmann::json& new_schema,
                       CompatibilityDirection direction = CompatibilityDirection::Both) {
  Report report = diff_schemas(make_schema_file(old_schema), make_schema_file(new_schema), direction);
  for (const Finding& finding : report.findings) {
    if (!finding.rule->id.starts_with("breaks-")) continue;
    const bool for_readers = finding.rule->id == "breaks-readers";
    const nlohmann::json witness = nlohmann::json::parse(finding.witness.get());
    if (SchemaValidator(new_schema).accepts(witness) != for_readers ||
        SchemaValidator(old_schema).accepts(witness) == for_readers)
      throw std::logic_error("the witness does not distinguish the schemas: " + std::string(finding.witness.get()));
  }
  return report;
}

inline std::vector<std::string> list_errors(const Report& report) {
  std::vector<std::string> lines;
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::Error) lines.push_back(std::string(finding.rule->id) + ' ' + finding.pointer);
  }
  return lines;
}

}  // namespace conform::testing
