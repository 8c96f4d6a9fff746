#include "validators/schema/versioned_file.hpp"

#include <format>
#include <optional>
#include <span>

#include "validators/json/locate_findings.hpp"
#include "validators/schema/schema.hpp"
#include "validators/schema/schema_reporter.hpp"

namespace conform {
namespace {

void validate_against_schema(const JsonDocument& document, const FileFormat& format) {
  Findings violations;
  SchemaReporter(violations, false, "it")
      .validate(&Schema::get_built_in(format.schema_file).get_root(), document.get_root());
  if (violations.get_items().empty()) return;
  Finding& violation = violations.get_items().front();
  locate_findings(document, std::span(&violation, 1));
  throw InputError(*violation.rule, std::format("the file is not {}: {}", format.description, violation.message),
                   violation.position);
}

}  // namespace

std::shared_ptr<const JsonDocument> parse_versioned_file(const Source& source, const FileFormat& format) {
  if (source.detect_syntax() == FileSyntax::Empty) throw std::runtime_error(std::format("{} is empty", format.name));
  auto document = std::make_shared<const JsonDocument>(source, RowSplitMode::None);
  const std::optional<JsonValue> member = find_member(document->get_root(), format.version_member);
  const double version = member && member->is_number() ? member->get_double().value_unsafe() : 0;
  if (version > static_cast<double>(format.version)) {
    throw std::runtime_error(
        std::format("{} has a {} greater than {}, which requires a newer version of maester-conform", format.name,
                    format.version_member, format.version));
  }
  if (!format.schema_file.empty()) {
    validate_against_schema(*document, format);
  } else if (version < 1 || !find_member(document->get_root(), format.required_member)) {
    throw std::runtime_error(
        std::format("the file is not {}; expected a JSON object with the members {} (a positive integer) and {}",
                    format.description, format.version_member, format.required_member));
  }
  return document;
}

std::string format_file_error(const std::string& path, const std::exception& error) {
  const auto* input_error = dynamic_cast<const InputError*>(&error);
  const Position position = input_error != nullptr ? input_error->get_position() : Position();
  return position.line == 0 ? std::format("{}: {}", path, error.what())
                            : std::format("{}:{}:{}: {}", path, position.line, position.column, error.what());
}

}  // namespace conform
