#include "validators/parsers/read_config.hpp"

#include <string>
#include <string_view>

#include "validators/text/strings.hpp"

namespace conform {
namespace {

/// Maester compares Enabled with $false and $true, which coerces strings and numbers.
Enablement read_enablement(const FieldReader& reader) {
  if (reader.get_presence() == Presence::Invalid) return Enablement::Unknown;
  if (!reader.is_set()) return Enablement::Unset;
  const std::string folded =
      fold_case(reader.is_string() ? as_string(reader.get_value()) : simdjson::minify(reader.get_value()));
  if (folded == "true" || (folded == "1" && !reader.is_string())) return Enablement::On;
  return folded == "false" || (folded == "0" && !reader.is_string()) ? Enablement::Off : Enablement::Unknown;
}

ParameterValue read_parameter(std::string_view name, const FieldReader& reader) {
  return {name, reader.read_integer(), reader.is_string()};
}

Setting read_valid_setting(const FieldReader& reader) {
  Setting setting;
  reader.for_each_member([&](std::string_view key, const FieldReader& member) {
    const auto is_key = [&](std::string_view name) { return equals_ignore_case(key, name); };
    if (is_key("Id")) {
      setting.id = member.read_string();
    } else if (is_key("Title")) {
      setting.title = member.read_string();
    } else if (is_key("Severity")) {
      setting.severity = member.read_interned_string();
    } else if (is_key("DefaultSeverity")) {
      setting.default_severity = member.get_presence();
    } else if (is_key("Enabled")) {
      setting.enabled = read_enablement(member);
    } else if (is_key("Reason")) {
      setting.reason = member.read_string();
    } else if (is_key("Parameters")) {
      setting.parameters = member.read_entries(read_parameter);
    }
  });
  return setting;
}

Setting read_setting(const FieldReader& reader) {
  if (reader.is_valid()) return read_valid_setting(reader);
  return {.id = reader.find_ignore_case("Id").read_string(),
          .title = Presence::Invalid,
          .severity = Presence::Invalid,
          .default_severity = Presence::Invalid,
          .parameters = Presence::Invalid,
          .enabled = Enablement::Unknown};
}

bool is_automatic(const FieldReader& reader) {
  if (reader.is_string())
    return as_string(reader.get_value()).empty() || equals_ignore_case(as_string(reader.get_value()), "Auto");
  return reader.get_presence() == Presence::Null;
}

StringField read_override(const FieldReader& reader) {
  return is_automatic(reader) ? StringField() : reader.read_string();
}

ListField<ServiceState> read_services(const FieldReader& reader) {
  return reader.read_entries([](std::string_view name, const FieldReader& state) {
    const Field<bool> connected = state.read_boolean();
    return ServiceState{name, connected.is_set() ? to_tribool(*connected) : Tribool::Unknown};
  });
}

void read_environment(const FieldReader& reader, Config& config) {
  config.tenant_type = read_override(reader.find_ignore_case("TenantType"));
  config.cloud = read_override(reader.find_ignore_case("Cloud"));
  config.platform = read_override(reader.find_ignore_case("Platform"));
  if (const FieldReader licenses = reader.find_ignore_case("Licenses"); !is_automatic(licenses))
    config.licenses = licenses.read_string_list();
  if (const FieldReader services = reader.find_ignore_case("Services"); !is_automatic(services))
    config.services = read_services(services);
  const FieldReader enforce = reader.find_ignore_case("Enforce");
  for (const auto& [key, check] : enforcement_switches)
    config.enforce.*check = enforce.find_ignore_case(key).read_truthiness(Enforcement().*check == Tribool::True);
}

}  // namespace

Config read_config(const FieldReader& reader) {
  Config config;
  const FieldReader selection = reader.find_ignore_case("Selection");
  for (const SelectorName name : get_enum_values<SelectorName>())
    config.selectors(name) = selection.find_ignore_case(get_name(name)).read_string_list();
  config.selection = selection.get_presence();
  config.built_in = selection.find_ignore_case("BuiltIn").read_string();
  config.default_action = selection.find_ignore_case("DefaultAction").read_string();
  config.on_unknown_id = selection.find_ignore_case("OnUnknownId").read_string();
  config.include_preview = selection.find_ignore_case("IncludePreview").read_truthiness(false);
  config.include_long_running = selection.find_ignore_case("IncludeLongRunning").read_truthiness(false);
  config.include_prerequisites = selection.find_ignore_case("IncludePrerequisites").read_truthiness(false);
  read_environment(reader.find_ignore_case("Environment"), config);
  const FieldReader output = reader.find_ignore_case("Output");
  config.errors_as_failures = output.find_ignore_case("ErrorsAsFailures").read_truthiness(false);
  config.xml_format = output.find_ignore_case("TestResult").find_ignore_case("Format").read_string();
  config.xml_path = output.find_ignore_case("TestResult").find_ignore_case("Path").read_string();
  config.metadata_digest = read_metadata_digest(reader.find_ignore_case("Metadata"));
  config.settings = reader.find_ignore_case("TestSettings").read_items(read_setting);
  config.global_setting_keys =
      reader.find_ignore_case("GlobalSettings").read_entries([](std::string_view key, const FieldReader&) {
        return key;
      });
  const FieldReader measures = reader.find_ignore_case("Measures");
  config.measures_enabled = measures.find_ignore_case("Enabled").read_truthiness(true);
  config.minimum_shares =
      measures.find_ignore_case("MinimumShare").read_entries([](std::string_view key, const FieldReader& share) {
        return MinimumShareOverride{key, share.read_integer()};
      });
  return config;
}

TenantContext read_context(const FieldReader& reader) {
  const FieldReader licenses = reader["Licenses"];
  const StringField state = licenses["State"].read_string();
  return {.tenant_id = reader["TenantId"].read_string(),
          .tenant_name = reader["TenantName"].read_string(),
          .account = reader["Account"].read_string(),
          .tenant_type = reader["TenantType"].read_string(),
          .cloud = reader["Cloud"].read_string(),
          .platform = reader["Platform"].read_string(),
          .tenant_type_source = reader["TenantTypeSource"].read_enum<FactSource>(),
          .cloud_source = reader["CloudSource"].read_enum<FactSource>(),
          .services = read_services(reader["Services"]),
          .licenses = {state.is_set() ? Field(*state == "Known") : Presence::Invalid,
                       licenses["ServicePlanNames"].read_string_list(), licenses["ServicePlanIds"].read_string_list(),
                       licenses["SkuIds"].read_string_list(), licenses["Source"].read_enum<FactSource>()},
          .scopes_are_scalar = reader["Scopes"].is_string(),
          .auth_type = reader["AuthType"].read_string(),
          .hybrid_identity = reader["HybridIdentity"].read_boolean()};
}

Field<std::uint64_t> read_metadata_digest(const FieldReader& reader) {
  if (!reader.is_valid()) return Presence::Invalid;
  if (reader.is_object() && as_object(reader.get_value()).size() == 0) return Presence::Null;
  return reader.read_object([](const FieldReader& object) { return compute_digest(object.get_value(), 4); });
}

}  // namespace conform
