#include "validators/reference/simulated_config.hpp"

#include <algorithm>
#include <string_view>
#include <variant>

#include "validators/model/conventions.hpp"
#include "validators/reference/simulated_row.hpp"

namespace conform {
namespace {

void write_config_selection(JsonWriter& out, const ConfigSpec& config) {
  const bool includes_defaults = !config.omits_defaults;
  if (includes_defaults) out.write_member("BuiltIn", "All");
  if (includes_defaults || config.skips_unlisted)
    out.write_member("DefaultAction", config.skips_unlisted ? "Skip" : "Run");
  for (const SelectorName name : get_enum_values<SelectorName>()) {
    const Strings& values = config.selectors(name);
    if (!values.empty() || (includes_defaults && name != SelectorName::ExcludeProduct && name != SelectorName::Step))
      out.write_key(get_name(name)).write_values(values);
  }
  if (includes_defaults || config.include_preview) out.write_member("IncludePreview", config.include_preview);
  if (includes_defaults || config.include_long_running)
    out.write_member("IncludeLongRunning", config.include_long_running);
  if (config.include_prerequisites) out.write_member("IncludePrerequisites", true);
  if (includes_defaults) out.write_member("OnUnknownId", "Warn");
}

void write_environment(JsonWriter& out, const ConfigSpec& config, const ContextSpec& context) {
  if (get_expected_source("Cloud", context.cloud) == FactSource::Config) out.write_member("Cloud", context.cloud);
  if (config.omits_defaults && config.enforce == Enforcement()) return;
  out.write_key("Enforce").write_object([&] {
    for (const auto& [key, member] : enforcement_switches) {
      if (!config.omits_defaults || config.enforce.*member != Enforcement().*member)
        out.write_member(key, config.enforce.*member == Tribool::True);
    }
  });
}

void write_parameter_values(JsonWriter& out, const ParameterValues& parameters) {
  out.write_object([&] {
    for (const auto& parameter : parameters) {
      std::visit([&](const auto& value) { out.write_member(parameter.first, value); }, parameter.second);
    }
  });
}

void write_measure_config(JsonWriter& out, const ConfigSpec& config) {
  if (config.measures_enabled && config.minimum_shares.empty()) return;
  out.write_key("Measures").write_object([&] {
    out.write_member("Enabled", config.measures_enabled);
    out.write_key("MinimumShare").write_object([&] {
      for (const auto& [key, share] : config.minimum_shares) out.write_member(key, share);
    });
  });
}

void write_setting_overrides(JsonWriter& out, const SettingSpec& setting) {
  if (setting.enabled) out.write_member("Enabled", *setting.enabled);
  if (!setting.parameters.empty()) write_parameter_values(out.write_key("Parameters"), setting.parameters);
}

void write_row_settings(JsonWriter& out, const SimulatedRun& run) {
  out.write_objects(run.get_rows(), [&](const SimulatedRow& row) {
    out.write_member("Id", row.id);
    out.write_member("Title", row.test->title);
    out.write_member("Severity", get_effective_severity(run, row));
    if (row.test->built_in) out.write_member("DefaultSeverity", row.test->severity);
    if (const Setting* setting = run.get_planner().find_setting(row.id)) {
      write_setting_overrides(out, run.get_scenario().config.settings[setting - run.get_config().settings.begin()]);
    }
  });
}

}  // namespace

void write_metadata(JsonWriter& out, const ConfigSpec& config) {
  out.write_object([&] {
    if (!config.run_id.empty()) out.write_member("RunId", config.run_id);
  });
}

void write_config_members(JsonWriter& out, const ConfigSpec& config, const ContextSpec& context) {
  out.write_key("Selection").write_object([&] { write_config_selection(out, config); });
  out.write_key("Environment").write_object([&] { write_environment(out, config, context); });
  if (config.omits_defaults) return;
  write_metadata(out.write_key("Metadata"), config);
  out.write_key("Output").write_object([&] { out.write_member("ErrorsAsFailures", config.errors_as_failures); });
}

void write_setting_members(JsonWriter& out, const SettingSpec& setting) {
  out.write_member("Id", setting.id);
  if (!setting.severity.empty()) out.write_member("Severity", setting.severity);
  write_setting_overrides(out, setting);
}

void write_context(JsonWriter& out, const ContextSpec& context, SchemaVersion version) {
  out.write_object([&] {
    out.write_member("TenantId", context.tenant_id);
    out.write_member("TenantName", "Example");
    out.write_member("TenantType", context.tenant_type);
    out.write_member("TenantTypeSource", get_name(get_expected_source("TenantType", context.tenant_type)));
    out.write_member("Cloud", context.cloud);
    out.write_member("CloudSource", get_name(get_expected_source("Cloud", context.cloud)));
    out.write_member("Platform", context.platform);
    out.write_key("Services").write_object([&] {
      for (const std::string_view name : get_registry_services())
        out.write_member(name, contains(context.connected_services, name));
    });
    out.write_key("Licenses").write_object([&] {
      out.write_member("State", context.licenses ? "Known" : "Unknown");
      out.write_key("ServicePlanNames").write_values(context.licenses.value_or(Strings()));
      out.write_key("ServicePlanIds").write_values(Strings());
      out.write_key("SkuIds").write_values(Strings());
      out.write_member("Source", get_name(context.licenses ? FactSource::Detected : FactSource::Unknown));
    });
    out.write_member("AuthType", "AppOnly");
    out.write_member("Account", nullptr);
    out.write_key("Scopes").write_values(Strings{"Directory.Read.All", "Policy.Read.All"});
    if (version >= SchemaVersion::V2_2) out.write_member("HybridIdentity", context.hybrid_identity);
  });
}

void write_effective_config(JsonWriter& out, const SimulatedRun& run) {
  const Scenario& scenario = run.get_scenario();
  const auto is_from_engine = [](const SimulatedRow& row) {
    return row.test->format == RowFormat::Native || row.reason == ReasonCode::PesterNotAvailable;
  };
  out.write_object([&] {
    write_config_members(out, scenario.config, scenario.context);
    write_parameter_values(out.write_key("GlobalSettings"), scenario.config.global_settings);
    write_measure_config(out, scenario.config);
    out.write_member("ConfigSource", "maester-config.json");
    out.write_key("TestSettings");
    if (std::ranges::any_of(run.get_rows(), is_from_engine)) {
      write_row_settings(out, run);
    } else {
      out.write_objects(scenario.config.settings,
                        [&](const SettingSpec& setting) { write_setting_members(out, setting); });
    }
  });
}

}  // namespace conform
