// Fuzz targets for user-written files: schemas and reader profiles.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/fuzz_target.hpp"
#include "validators/readers/check_readers.hpp"
#include "validators/schema/schema_validator.hpp"
#include "validators/schema_diff/diff_schemas.hpp"
#include "validators/support/embedded_files.hpp"

namespace conform {
namespace {

std::optional<SchemaFile> try_parse_schema(std::string_view text) try {
  return SchemaFile::parse(Source::from_bytes("schema", std::string(text)));
} catch (const InputError&) {
  return std::nullopt;
} catch (const UnsupportedSchemaError&) {
  return std::nullopt;
}

/// `input` has the old schema on its first line, followed by the new schema.
void fuzz_schemas(std::string_view input) {
  const std::size_t end = std::min(input.find('\n'), input.size());
  const std::optional<SchemaFile> old_schema = try_parse_schema(input.substr(0, end));
  const std::optional<SchemaFile> new_schema = try_parse_schema(input.substr(end));
  if (!old_schema || !new_schema) return;
  const auto accepts = [](const SchemaFile& file, const SparseString& witness) {
    return SchemaValidator(nlohmann::json::parse(file.source_document->get_source().get_text()))
        .accepts(nlohmann::json::parse(witness.get()));
  };
  for (const Finding& finding : diff_schemas(*old_schema, *new_schema, CompatibilityDirection::Readers).findings) {
    if (!finding.witness.empty())
      require(accepts(*new_schema, finding.witness) && !accepts(*old_schema, finding.witness));
  }
  require(diff_schemas(*old_schema, *old_schema, CompatibilityDirection::Both).compute_verdict() != Verdict::Fail);
}

void fuzz_profiles(std::string_view input) {
  readers::ReadersOptions options{.result_path = get_example_path("run.json"),
                                  .before_path = get_example_path("maester-2.2.json"),
                                  .xml_path = get_example_path("run.nunit.xml"),
                                  .before_xml_path = get_example_path("maester-2.2.nunit.xml")};
  try {
    options.profiles.push_back(readers::read_profile(Source::from_bytes("profile", std::string(input))));
  } catch (const InputError&) {
    return;
  }
  readers::check_readers(options);
}

std::vector<std::string> get_built_in_profile_texts() {
  std::vector<std::string> texts;
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (file.path.starts_with("schemas/readers/")) texts.emplace_back(file.text);
  }
  return texts;
}

std::vector<std::string> make_schema_pairs() {
  const std::vector<std::string> schemas{
      R"({"type":"object","required":["a"],"properties":{"a":{"enum":[1,"x",null]}},"additionalProperties":false,"dependencies":{"a":["b"]}})",
      R"({"patternProperties":{"^a[0-9]+$":{"type":"integer","minimum":1,"multipleOf":2}},"propertyNames":{"maxLength":3},"minProperties":1})",
      R"({"type":"array","items":[{"$ref":"#"}],"additionalItems":{"const":1.5},"contains":{"not":{"type":"null"}},"uniqueItems":true,"maxItems":3})",
      R"({"oneOf":[{"pattern":"^(a|b)*\\d$","minLength":2},{"exclusiveMaximum":9}],"if":{"type":"string"},"then":{"anyOf":[true]},"else":{"allOf":[{}]}})",
      R"({"$schema":"https://json-schema.org/draft/2020-12/schema","prefixItems":[{"$ref":"#a","maxLength":2}],"contains":{"const":1},"minContains":2,"maxContains":3,"unevaluatedItems":false,"$defs":{"s":{"$anchor":"a","pattern":"^(?!b)\\p{Lu}"}}})",
      R"({"$schema":"https://json-schema.org/draft/2019-09/schema","anyOf":[{"properties":{"a":true},"items":[true]},{"required":["b"]}],"dependentRequired":{"a":["b"]},"dependentSchemas":{"b":{"properties":{"c":{"format":"date"}}}},"unevaluatedProperties":{"$ref":"#"},"unevaluatedItems":false})",
      R"({"oneOf":[{"$ref":"#/$defs/x"},{"type":"object","required":["a"],"properties":{"a":{"const":2}}}],"$defs":{"x":{"type":"object","required":["a"],"properties":{"a":{"enum":[1]},"b":{"items":{"$ref":"#"}}}}}})"};
  std::vector<std::string> pairs;
  for (const std::string& first : schemas) {
    for (const std::string& second : schemas) pairs.push_back(std::string(first).append("\n").append(second));
  }
  return pairs;
}

const FuzzTarget schema_target("schemas", fuzz_schemas, make_schema_pairs);
const FuzzTarget profile_target("profiles", fuzz_profiles, get_built_in_profile_texts);

}  // namespace

}  // namespace conform
