#include "validators/readers/profile.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "generated/readers_rules.hpp"
#include "validators/input/current_exception.hpp"
#include "validators/json/json_tree.hpp"
#include "validators/readers/required_schema.hpp"
#include "validators/schema/versioned_file.hpp"
#include "validators/support/embedded_files.hpp"
#include "validators/text/strings.hpp"

namespace conform::readers {
namespace {

using Json = nlohmann::json;

constexpr FileFormat profile_format{.name = "the profile",
                                    .description = "a reader profile",
                                    .version_member = "profileVersion",
                                    .version = 2,
                                    .schema_file = "reader-profile.schema.json"};

template <class Enum>
std::vector<Enum> parse_enum_array(const Json& object, const char* key) {
  std::vector<Enum> values;
  for (const Json& name : object.value(key, Json::array()))
    values.push_back(*parse_enum<Enum>(name.get<std::string>()));
  return values;
}

Query make_filter_query(const Filter& filter, std::optional<Filter> new_filter) {
  return {QueryKind::Filter, filter.get_fields(), filter, std::move(new_filter)};
}

/// In a profile of version 1, && can also be part of a value, which is recognized by the missing = after it.
Filter parse_profile_filter(const std::string& text, const Json& profile) {
  const std::size_t operator_index = text.rfind("&&");
  const bool is_literal = profile["profileVersion"] == 1 && operator_index != std::string::npos &&
                          text.find('=', operator_index) == std::string::npos;
  return is_literal ? Filter{{Selector::parse(text)}} : Filter::parse(text);
}

Query make_key_query(const auto& fields) {
  Query query{QueryKind::Key};
  for (const std::string_view field : fields) query.fields.push_back(canonicalize_field(field));
  return query;
}

std::vector<Query> parse_queries(const Json& profile) {
  std::vector<Query> queries;
  for (const Json& filter : profile.value("filters", Json::array())) {
    const auto parse_filter = [&](const char* key) { return parse_profile_filter(filter[key], profile); };
    queries.push_back(make_filter_query(parse_filter("select"),
                                        filter.contains("now") ? std::optional(parse_filter("now")) : std::nullopt));
  }
  for (const auto& [key, kind] : {std::pair("groups", QueryKind::Group), std::pair("contents", QueryKind::Content)}) {
    for (const Json& field : profile.value(key, Json::array()))
      queries.push_back({kind, {canonicalize_field(field.get<std::string>())}});
  }
  for (const Json& key : profile.value("keys", Json::array())) {
    Query& query =
        queries.emplace_back(make_key_query((key.is_array() ? key : key["fields"]).get<std::vector<std::string>>()));
    if (key.is_object()) query.xml_format = parse_enum<XmlDialect>(key["xmlFormat"].get<std::string>());
  }
  const Json max_lengths = profile.value("maxLengths", Json::object());
  for (const auto& [field, length] : max_lengths.items())
    queries.push_back(
        {.kind = QueryKind::Length, .fields = {canonicalize_field(field)}, .max_length = length.get<std::size_t>()});
  const Json lookups = profile.value("lookups", Json::object());
  for (const auto& [field, path] : lookups.items())
    queries.push_back(
        {.kind = QueryKind::Lookup, .fields = {canonicalize_field(field)}, .lookup_path = path.get<std::string>()});
  return queries;
}

/// `json` must be valid against reader-profile.schema.json.
Profile parse_profile(const Json& json) {
  const Json parser = json.value("parser", Json::object());
  Profile profile{.name = json["name"],
                  .title = json.value("title", json["name"]),
                  .parser_limits = parse_enum_array<ParserLimit>(parser, "refuses"),
                  .xml_formats = parse_enum_array<XmlDialect>(parser, "xmlFormats"),
                  .queries = parse_queries(json),
                  .gates = parse_enum_array<BuildSignal>(json, "gates")};
  if (parser.contains("maxDepth")) profile.max_depth = parser["maxDepth"].get<std::size_t>();
  if (json.contains("needs")) profile.required_schema = std::make_shared<const RequiredSchema>(json["needs"]);
  return profile;
}

}  // namespace

std::vector<std::string> Query::get_all_fields() const {
  std::vector<std::string> all_fields = fields;
  if (new_filter) all_fields.append_range(new_filter->get_fields());
  return all_fields;
}

bool Query::reads_xml() const { return xml_format || std::ranges::any_of(get_all_fields(), is_xml_field); }

bool Query::is_keyed_on_id() const {
  return kind == QueryKind::Key && std::ranges::any_of(fields, [](std::string_view field) {
           return field == "Id" || field == "Name" || field == case_name_field || field == case_full_name_field;
         });
}

bool Profile::reads_result_member(std::string_view name) const {
  return required_schema && contains(required_schema->get_root_node().member_names.get_keys(), name);
}

bool Profile::reads_row_member(std::string_view name) const {
  const SchemaNode* row_schema = required_schema ? find_row_schema(required_schema->get_root_node()) : nullptr;
  if (row_schema != nullptr && contains(row_schema->member_names.get_keys(), name)) return true;
  return std::ranges::any_of(queries, [&](const Query& query) {
    return std::ranges::contains(query.get_all_fields(), name, get_first_segment);
  });
}

bool Profile::reads_xml() const {
  return !xml_formats.empty() || has_limit(ParserLimit::NoTestCases) ||
         std::ranges::contains(gates, BuildSignal::Xml) || std::ranges::any_of(queries, &Query::reads_xml);
}

std::vector<Profile> load_built_in_profiles() {
  std::vector<Profile> profiles;
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (file.path.starts_with("schemas/readers/")) profiles.push_back(parse_profile(Json::parse(file.text)));
  }
  return profiles;
}

Profile read_profile(const Source& source) {
  try {
    const Json json = to_tree(parse_versioned_file(source, profile_format)->get_root());
    Profile profile = parse_profile(json);
    if (json.contains("needs")) {
      reject_unknown_keywords(json["needs"]);
      profile.unknown_members = find_unknown_members(json["needs"]);
    }
    if (profile.parser_limits.empty() && !profile.max_depth && !profile.required_schema && profile.queries.empty() &&
        profile.gates.empty() && profile.xml_formats.empty())
      throw std::invalid_argument(
          "the profile has nothing to check; add at least one of parser, needs, filters, groups, contents, keys, "
          "maxLengths, lookups and gates");
    return profile;
  } catch (const InputError& error) {
    // An invalid profile is not an error in the result, so it must not cause exit code 1.
    throw InputError(rule::reader_profile, error.what(), error.get_position());
  } catch (const std::exception& error) {
    throw is_diagnostic(error) ? InputError(rule::reader_profile, error.what()) : convert_current_exception();
  }
}

Profile make_filter_profile(std::string_view filter, std::optional<std::string_view> new_filter) {
  Query query = make_filter_query(Filter::parse(filter), new_filter.transform(Filter::parse));
  query.is_from_command_line = true;
  const std::string text =
      query.filter.to_redacted_string() + (query.new_filter ? ", now " + query.new_filter->to_redacted_string() : "");
  return {.name = "filter " + text, .title = "A reader that selects " + text, .queries = {query}};
}

Profile make_key_profile(std::string_view fields) {
  if (trim(fields).empty())
    throw std::invalid_argument("--key is empty; expected one or more fields, such as Id or Block,Name");
  Query query = make_key_query(split(fields, ','));
  query.is_from_command_line = true;
  const std::string text = join_strings(query.fields, ",");
  return {.name = "key " + text, .title = "A reader that keys test history on " + text, .queries = {query}};
}

}  // namespace conform::readers
