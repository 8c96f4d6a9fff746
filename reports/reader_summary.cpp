#include "reports/reader_summary.hpp"

#include <optional>
#include <string_view>

namespace conform {
namespace {

std::optional<std::string_view> get_unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

void write_reader(JsonWriter& json, const EvaluatedReader& reader) {
  json.write_member("name", reader.name);
  json.write_member("title", reader.title);
  json.write_member("verdict", get_name(reader.verdict));
  json.write_key("tested").write_values(reader.tested_aspects);
  json.write_key("historyKeys").write_objects(reader.changed_keys, [&](const ChangedKey& changed_key) {
    json.write_member("testId", changed_key.test_id);
    json.write_member("key", changed_key.key);
    json.write_key("old").write_values(changed_key.before);
    json.write_key("new").write_values(changed_key.after);
    if (changed_key.renamed_from) json.write_member("renamedFrom", *changed_key.renamed_from);
  });
}

void write_build(JsonWriter& json, const BuildStatusChange& build) {
  json.write_member("signal", get_name(build.signal));
  json.write_member("file", build.file);
  json.write_member("pointer", build.pointer);
  json.write_member("before", build.before ? std::optional(get_name(*build.before)) : std::nullopt);
  json.write_member("now", get_name(build.after));
  json.write_member("drifts", build.is_drift);
}

void write_transition(JsonWriter& json, const ResultTransition& transition) {
  json.write_member("before", get_name(transition.before));
  json.write_member("now", transition.after ? std::optional(get_name(*transition.after)) : std::nullopt);
  json.write_member("reasonCode", get_unless_empty(transition.reason_code));
  json.write_member("verdictLost", transition.is_verdict_lost);
  json.write_member("count", transition.row_count);
  json.write_key("ids").write_values(transition.test_ids);
}

void write_mapping(JsonWriter& json, const ValueMapping& mapping) {
  json.write_member("field", mapping.field);
  json.write_member("old", mapping.before);
  json.write_member("new", get_unless_empty(mapping.after));
  json.write_member("replacement", get_unless_empty(mapping.replacement));
  json.write_member("exact", mapping.is_exact && !mapping.replacement.empty());
  json.write_member("count", mapping.row_count);
}

void write_tenant(JsonWriter& json, const EvaluatedTenant& tenant) {
  json.write_member("file", get_unless_empty(tenant.file));
  json.write_member("pointer", tenant.pointer);
  json.write_member("beforeFile", get_unless_empty(tenant.before_file));
  json.write_member("status", get_name(tenant.status));
  json.write_member("shared", tenant.shared_test_count);
  json.write_member("verdictsLost", tenant.lost_verdict_count);
  json.write_key("rules").write_values(tenant.rule_ids);
}

}  // namespace

void write_reader_summary_members(JsonWriter& json, const ReaderSummary& summary) {
  json.write_key("readers").write_objects(summary.readers,
                                          [&](const EvaluatedReader& reader) { write_reader(json, reader); });
  json.write_key("builds").write_objects(summary.builds,
                                         [&](const BuildStatusChange& build) { write_build(json, build); });
  json.write_member("forecast", summary.is_forecast);
  json.write_key("tenants").write_objects(summary.tenants, [&](const auto& tenant) { write_tenant(json, tenant); });
  json.write_key("transitions").write_objects(summary.transitions, [&](const auto& transition) {
    write_transition(json, transition);
  });
  json.write_key("mappings").write_objects(summary.mappings, [&](const auto& mapping) {
    write_mapping(json, mapping);
  });
  if (!summary.id_changes) {
    json.write_member("ids", nullptr);
    return;
  }
  json.write_key("ids").write_object([&] {
    json.write_member("shared", summary.id_changes->shared_count);
    json.write_key("lost").write_values(summary.id_changes->removed);
    json.write_key("new").write_values(summary.id_changes->added);
    json.write_key("renamed").write_objects(summary.id_changes->renamed, [&](const RenamedId& renamed_id) {
      json.write_member("old", renamed_id.before);
      json.write_member("new", renamed_id.after);
    });
  });
}

}  // namespace conform
