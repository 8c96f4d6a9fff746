#include "validators/schema/schema_file.hpp"

#include <expected>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "generated/evolution_rules.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/json/json_tree.hpp"
#include "validators/json/locate_findings.hpp"
#include "validators/model/document_kind.hpp"
#include "validators/schema/dialect.hpp"

namespace conform {

std::expected<SchemaFile, Finding> SchemaFile::read(const std::string& path) {
  std::optional<Source> source;
  try {
    source = Source::from_file(path);
    return parse(*source);
  } catch (const InputError& error) {
    Finding finding = error.to_finding(path);
    // A malformed result is a failure of its producer, but a malformed schema means that nothing can be validated.
    if (error.get_rule().kind != RuleKind::CannotValidate) finding.rule = &rule::schema_refused;
    return std::unexpected(std::move(finding));
  } catch (const UnsupportedSchemaError& error) {
    Finding finding(rule::schema_refused, error.get_pointer(), error.what(), path);
    SchemaFile{std::make_shared<JsonDocument>(*source, RowSplitMode::None)}.set_finding_locations({&finding, 1});
    return std::unexpected(std::move(finding));
  } catch (...) {
    return std::unexpected(convert_current_exception().to_finding(path));
  }
}

SchemaFile SchemaFile::parse(const Source& source) {
  if (source.detect_syntax() != FileSyntax::Json) {
    throw InputError(rule::schema_refused,
                     source.detect_syntax() == FileSyntax::Empty ? "the schema is empty" : "the schema is not JSON");
  }
  auto document = std::make_shared<const JsonDocument>(source, RowSplitMode::None);
  // Read as a schema, a result would have only unknown keywords and would accept every value.
  if (detect_document_kind(document->get_root()) != DocumentKind::Other)
    throw UnsupportedSchemaError("the file is a test result, not a JSON Schema", "");
  const nlohmann::json schema = to_tree(document->get_root());
  if (!resembles_schema(schema))
    throw UnsupportedSchemaError("the file is not a JSON Schema: its top level has no schema keyword", "");
  return {document, normalize_schema(schema)};
}

void SchemaFile::set_finding_locations(std::span<Finding> findings) const {
  for (Finding& finding : findings) finding.file = get_file_name();
  locate_findings(*source_document, findings);
}

}  // namespace conform
