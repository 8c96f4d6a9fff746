#include <gtest/gtest.h>

#include <cstddef>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "validators/schema/keywords.hpp"
#include "validators/schema/schema_validator.hpp"
#include "validators/schema_diff/testing/run_diff.hpp"
#include "validators/testing/generators.hpp"

// Schemas and documents are generated from the same few names and values, so that the schemas often constrain the
// documents.
namespace conform::testing {
namespace {

using Json = nlohmann::json;

rc::Gen<Json> generate_item(const char* json_array) {
  return generate_choice(Json::parse(json_array).get<std::vector<Json>>());
}

rc::Gen<std::string> generate_member_name() { return generate_choice<std::string>({"a", "b", "ab"}); }

rc::Gen<Json> generate_document(int depth) {
  static const rc::Gen<Json> scalar = generate_item(
      R"([null, true, false, -1, 0, 1, 2, 3, 6, 0.5, 1.5, 2.25, "", "a", "b", "ab", "ba", "a b", "abc"])");
  if (depth == 0) return scalar;
  const rc::Gen<Json> child = generate_document(depth - 1);
  const auto make_object = [](const std::vector<std::pair<std::string, Json>>& members) {
    return Json(Json::object_t(members.begin(), members.end()));
  };
  return rc::gen::oneOf(scalar, rc::gen::cast<Json>(generate_list(3, child)),
                        rc::gen::map(generate_list(3, rc::gen::pair(generate_member_name(), child)), make_object));
}

rc::Gen<Json> generate_schema(int depth, bool allow_recursion);

/// Generates an object with one keyword that has subschemas. `if` comes with `then` or `else`.
rc::Gen<Json> generate_applicator(const std::string& name, int depth, bool allow_recursion) {
  const Keyword& keyword = *find_keyword(name);
  const rc::Gen<Json> subschema = generate_schema(depth - 1, allow_recursion || !keyword.is_in_place);
  const auto make_keyword = [name, kind = keyword.argument_kind](const std::string& member, bool is_alternate_form,
                                                                 const Json& first, const Json& second) {
    Json result;
    if (kind == KeywordArgumentKind::SchemaMap || kind == KeywordArgumentKind::Dependencies) {
      result[name][member] = first;
    } else if (kind == KeywordArgumentKind::SchemaList || (name == "items" && is_alternate_form)) {
      result[name] = Json::array({first, second});
    } else {
      result[name] = first;
    }
    if (name == "if") result[is_alternate_form ? "else" : "then"] = second;
    return result;
  };
  const bool uses_second = keyword.argument_kind == KeywordArgumentKind::SchemaList || name == "items" || name == "if";
  return rc::gen::apply(make_keyword, generate_member_name(), generate_flag(), subschema,
                        uses_second ? subschema : rc::gen::just(Json()));
}

/// Generates an object with one keyword.
rc::Gen<Json> generate_keyword(int depth, bool allow_recursion) {
  static const rc::Gen<Json> assertion =
      generate_item(R"([{"type": "object"}, {"type": "array"}, {"type": "string"}, {"type": "integer"},
    {"type": "number"}, {"type": "boolean"}, {"type": ["string", "null"]}, {"enum": ["a", 1, null]}, {"enum": [[1], {"a": 0}, "b"]},
    {"const": 1.0}, {"minimum": 1}, {"maximum": 2}, {"exclusiveMinimum": 0.5}, {"exclusiveMaximum": 2}, {"multipleOf": 2},
    {"multipleOf": 1.5}, {"minLength": 2}, {"maxLength": 1}, {"pattern": "^a"}, {"pattern": "b$"}, {"pattern": "^[ab]*$"},
    {"pattern": "a\\b"}, {"minItems": 2}, {"maxItems": 1}, {"maxItems": 2}, {"uniqueItems": true}, {"required": ["a"]},
    {"required": ["a", "b"]}, {"minProperties": 2}, {"maxProperties": 1}, {"dependencies": {"a": ["b"]}},
    {"additionalProperties": false}])");
  static const rc::Gen<std::string> applicator_name = generate_choice<std::string>(
      {"properties", "properties", "patternProperties", "additionalProperties", "propertyNames", "dependencies",
       "items", "items", "additionalItems", "contains", "allOf", "anyOf", "oneOf", "not", "if"});
  if (depth == 0) return assertion;
  const rc::Gen<Json> applicator = rc::gen::mapcat(
      applicator_name, [=](const std::string& name) { return generate_applicator(name, depth, allow_recursion); });
  return rc::gen::mapcat(generate_flag(60), [=](bool is_applicator) { return is_applicator ? applicator : assertion; });
}

rc::Gen<Json> generate_schema(int depth, bool allow_recursion) {
  const auto combine_keywords = [](const std::vector<Json>& keywords) {
    Json schema = Json::object();
    for (const Json& keyword : keywords) {
      for (const auto& [name, argument] : keyword.items()) {
        if (name == "properties" || name == "patternProperties" || name == "dependencies") {
          schema[name].update(argument);
        } else {
          schema[name] = argument;
        }
      }
    }
    return schema;
  };
  const rc::Gen<Json> object =
      rc::gen::map(rc::gen::nonEmpty(generate_list(3, generate_keyword(depth, allow_recursion))), combine_keywords);
  const rc::Gen<Json> schema = rc::gen::weightedOneOf<Json>({{11, object}, {1, rc::gen::cast<Json>(generate_flag())}});
  return allow_recursion ? rc::gen::weightedOneOf<Json>({{7, schema}, {1, rc::gen::just(Json{{"$ref", "#"}})}})
                         : schema;
}

/// Removes a keyword from one subschema, adds one to it, or both.
struct SchemaEdit {
  /// Each element selects a subschema of the previous one, modulo their number.
  std::vector<std::size_t> path;
  bool removes_keyword;
  std::size_t removed_index;
  bool adds_keyword;
  Json added_keyword;

  Json apply(Json root) const {
    Json* schema = &root;
    for (const std::size_t index : path) {
      std::vector<SchemaLocation> subschemas;
      for (const auto& [name, argument] : schema->items()) {
        if (const Keyword* keyword = find_keyword(name)) subschemas.append_range(get_subschemas({schema}, *keyword));
      }
      if (!subschemas.empty()) schema = &(*schema)[Json::json_pointer(subschemas[index % subschemas.size()].pointer)];
    }
    if (!schema->is_object() || schema->contains("$ref")) *schema = Json::object();
    if (removes_keyword && !schema->empty())
      schema->erase(std::next(schema->begin(), static_cast<int>(removed_index % schema->size())));
    if (adds_keyword) schema->update(added_keyword);
    return root;
  }
};

struct SchemaPair {
  Json old_schema, new_schema;
};

std::ostream& operator<<(std::ostream& out, const SchemaPair& pair) {
  return out << pair.old_schema << " to " << pair.new_schema;
}

rc::Gen<SchemaPair> generate_schema_pair() {
  const auto edit = rc::gen::construct<SchemaEdit>(generate_list(2, generate_index(6)), generate_flag(),
                                                   generate_index(6), generate_flag(67), generate_keyword(1, false));
  const auto make_pair = [](const Json& schema, const SchemaEdit& change) {
    return SchemaPair{schema, change.apply(schema)};
  };
  return rc::gen::apply(make_pair, generate_schema(3, false), edit);
}

/// Asserts that none of `documents` contradicts a verdict that `pair` is compatible in `direction`.
void assert_sound_verdict(const SchemaPair& pair, CompatibilityDirection direction,
                          const std::vector<Json>& documents) {
  const Report report = run_diff(pair.old_schema, pair.new_schema, direction);
  if (report.compute_verdict() != Verdict::Pass) return;
  const bool is_for_readers = direction == CompatibilityDirection::Readers;
  const SchemaValidator writer(is_for_readers ? pair.new_schema : pair.old_schema);
  const SchemaValidator reader(is_for_readers ? pair.old_schema : pair.new_schema);
  for (const Json& document : documents) {
    if (!writer.accepts(document) || reader.accepts(document)) continue;
    // Stored files are assumed not to contain a newly added field.
    const auto is_in_document = [&](const Finding& note) {
      return document.dump().contains('"' + note.pointer.substr(note.pointer.rfind('/') + 1) + "\":");
    };
    if (is_for_readers || std::ranges::none_of(report.findings, is_in_document))
      RC_FAIL(std::string(get_name(direction)) + " passed despite the document " + document.dump());
  }
}

RC_GTEST_PROP(SchemaDiff, NoDocumentContradictsACompatibleVerdict, ()) {
  // Generating documents costs more than validating them, so all test cases share them. A failure names the document.
  static const std::vector<Json> documents =
      sample_values(rc::gen::mapcat(generate_integer(1, 3), &generate_document), 400);
  for (const SchemaPair& pair : *generate_list(4, generate_schema_pair()).as("schemas")) {
    assert_sound_verdict(pair, CompatibilityDirection::Readers, documents);
    assert_sound_verdict(pair, CompatibilityDirection::Stored, documents);
  }
}

TEST(SchemaDiff, GeneratedPairsHaveBothVerdictsAndAreRarelyUndecided) {
  std::map<Verdict, int> verdict_counts;
  for (const SchemaPair& pair : sample_values(generate_schema_pair(), 600)) {
    for (const CompatibilityDirection direction : {CompatibilityDirection::Readers, CompatibilityDirection::Stored})
      ++verdict_counts[run_diff(pair.old_schema, pair.new_schema, direction).compute_verdict()];
  }
  EXPECT_GT(verdict_counts[Verdict::Pass], 300);
  EXPECT_GT(verdict_counts[Verdict::Fail], 200);
  EXPECT_LT(verdict_counts[Verdict::Incomplete], 8);
}

}  // namespace
}  // namespace conform::testing
