#include "validators/parsers/read_envelope.hpp"

#include <array>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>

#include "validators/parsers/read_config.hpp"
#include "validators/parsers/read_counters.hpp"
#include "validators/parsers/read_row.hpp"
#include "validators/parsers/read_steps.hpp"

namespace conform {
namespace {

Block read_block(const FieldReader& reader) {
  return {reader["Name"].read_string(), reader["Result"].read_enum<Outcome>(), read_counters(reader, counted_outcomes),
          reader["Tag"].read_string_list(), reader["Tag"].is_array() || !reader["Tag"].is_valid()};
}

StringField read_version(const FieldReader& reader) {
  if (!reader.is_object()) return reader.read_string();
  std::string text;
  for (const std::string_view component : {"Major", "Minor", "Build", "Revision"}) {
    const Field<std::int64_t> number = reader[component].read_integer();
    if (number.is_set() && *number >= 0) text += std::format("{}{}", text.empty() ? "" : ".", *number);
  }
  return reader.is_valid() ? StringField(reader.get_arena().copy_string(text)) : Presence::Invalid;
}

/// RunId may be any JSON value, and is compared as a string.
StringField read_run_id(const FieldReader& reader) {
  if (!reader.is_set() || reader.is_string()) return reader.read_string();
  return reader.get_arena().copy_string(simdjson::minify(reader.get_value()));
}

Taxonomy read_taxonomy(const FieldReader& reader) {
  const auto read_keyed_entry = [](const FieldReader& item) {
    return TaxonomyEntry{*item["Key"].read_string(), *item["Name"].read_string(), *item["Product"].read_string()};
  };
  const auto read_attack_entry = [](const FieldReader& item) {
    return TaxonomyEntry{
        *item["Id"].read_string(), *item["Name"].read_string(), {}, *item["Tactics"].read_string_list()};
  };
  return {reader["Products"].read_list(read_keyed_entry),
          reader["Features"].read_list(read_keyed_entry),
          reader["Areas"].read_list(read_keyed_entry),
          reader["ResourceTypes"].read_list(read_keyed_entry),
          reader["Attack"]["Techniques"].read_list(read_attack_entry),
          reader["Attack"]["Tactics"].read_list(read_attack_entry)};
}

bool is_non_empty_string(const FieldReader& reader) { return reader.has_text().equals(true); }

Requirement read_requirement(const FieldReader& reader) {
  static constexpr auto excluded_keys = std::to_array<std::string_view>({"Id"});
  const auto read_upstream = [](const FieldReader& upstream) {
    return Upstream{upstream["Status"].read_enum<UpstreamStatus>(), is_non_empty_string(upstream["Id"]),
                    is_non_empty_string(upstream["From"]), is_non_empty_string(upstream["Reason"])};
  };
  return {*reader["Id"].read_string(),
          read_member_digests(reader, excluded_keys),
          reader["Level"].read_string(),
          reader["Criticality"].read_string(),
          reader["Upstream"].read_object(read_upstream),
          reader["Title"].is_string() && reader["Family"].is_string()};
}

Framework read_framework(const FieldReader& reader) {
  return {*reader["Key"].read_string(), *reader["Version"].read_string(),
          reader["Complete"].read_boolean().equals(true), *reader["Requirements"].read_list(read_requirement)};
}

Pack read_pack(const FieldReader& reader) {
  return {reader["Id"].read_string(),       reader["Code"].read_string(),      reader["Name"].read_string(),
          reader["Version"].read_string(),  reader["Publisher"].read_string(), reader["Risk"].read_string(),
          reader["BuiltIn"].read_boolean(), reader["Reason"].has_text(),       reader["Status"].read_enum<PackStatus>(),
          read_reason(reader["ReasonCode"])};
}

Selection read_selection(const FieldReader& reader) {
  const StringField built_in = reader["BuiltIn"].read_string();
  const auto read_superseded = [](const FieldReader& item) {
    return Superseded{item["Id"].read_string(), item["MatchedBy"].read_enum<MatchedBy>()};
  };
  return {built_in.is_set() ? Field(*built_in != "None") : Presence::Invalid,
          reader["DryRun"].read_boolean(),
          reader["UnknownIds"].read_string_list(),
          reader["IncludeTag"].read_string_list(),
          reader["ExcludeTag"].read_string_list(),
          reader["Superseded"].read_list(read_superseded)};
}

Previous read_previous(const FieldReader& reader) {
  const auto read_outcome = [](std::string_view id, const FieldReader& item) {
    return PreviousOutcome{id, item.read_enum<Outcome>()};
  };
  const auto read_run = [](const FieldReader& item) {
    return HistoryEntry{item["ExecutedAt"].read_instant(), read_counters(item, counted_outcomes, "", "")};
  };
  return {reader["ExecutedAt"].read_instant(), reader["File"].read_string(),
          reader["Results"].read_entries(read_outcome), reader["History"].read_list(read_run)};
}

Partition read_partition(const FieldReader& reader) {
  return {reader["TenantId"].read_string(),        reader["InvokeCommand"].read_string(),
          read_context(reader["TenantContext"]),   reader["ExecutedAt"].read_instant(),
          reader["TotalDuration"].read_duration(), reader["Result"].read_enum<Outcome>(),
          reader["TotalCount"].read_integer()};
}

void read_2_1_members(const FieldReader& reader, Result& result) {
  result.schema_version = reader["SchemaVersion"].read_string();
  result.catalog_version = reader["CatalogVersion"].read_string();
  result.run_id = read_run_id(reader["RunMetadata"].find_ignore_case("RunId"));
  result.metadata_digest = read_metadata_digest(reader["RunMetadata"]);
  result.context = read_context(reader["TenantContext"]);
  result.taxonomy = read_taxonomy(reader["Taxonomy"]);
  result.selection = read_selection(reader["Selection"]);
  result.frameworks = reader["Frameworks"].read_list(read_framework);
  result.packs = reader["Packs"].read_list(read_pack);
  result.previous = reader["Previous"].read_object(read_previous);
  result.partitions = reader["Partitions"].read_items(read_partition);
}

}  // namespace

void read_envelope(const FieldReader& reader, Result& result) {
  reader.for_each_member(
      [&](std::string_view key, const FieldReader&) { result.keys.push_back(reader.get_arena().copy_string(key)); });
  result.result = reader["Result"].read_enum<Outcome>();
  result.counters = read_counters(reader, counted_outcomes);
  result.executed_at = reader["ExecutedAt"].read_instant();
  for (std::size_t i = 0; i < duration_keys.size(); ++i) result.durations[i] = reader[duration_keys[i]].read_duration();
  result.tenant_id = reader["TenantId"].read_string();
  result.tenant_name = reader["TenantName"].read_string();
  result.account = reader["Account"].read_string();
  result.invoke_command = reader["InvokeCommand"].read_string();
  result.current_version = read_version(reader["CurrentVersion"]);
  result.os_platform = reader["SystemInfo"]["OSPlatform"].read_string();
  result.graph_environment = reader["MgContext"]["Environment"].read_string();
  result.graph_tenant_id = reader["MgContext"]["TenantId"].read_string();
  result.graph_auth_type = reader["MgContext"]["AuthType"].read_string();
  result.pester_config = reader["PesterConfig"].get_presence();
  if (const FieldReader xml = reader["PesterConfig"]["TestResult"]; xml["Enabled"].read_boolean().equals(true)) {
    result.pester_xml_format = xml["OutputFormat"].read_string();
    result.pester_xml_path = xml["OutputPath"].read_string();
  }
  result.config = reader["MaesterConfig"].read_object(read_config);
  result.tests = reader["Tests"].is_array() ? Presence::Set : Presence::Invalid;
  result.blocks = reader["Blocks"].read_items(read_block);
  if (result.version >= SchemaVersion::V2_1) read_2_1_members(reader, result);
  if (result.version >= SchemaVersion::V2_2) read_steps(reader, result);
}

}  // namespace conform
