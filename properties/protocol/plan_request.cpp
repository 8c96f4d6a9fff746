#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/protocol/request.hpp"
#include "validators/model/conventions.hpp"
#include "validators/parsers/read_config.hpp"
#include "validators/reference/simulated_config.hpp"
#include "validators/reference/simulated_row.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

constexpr auto string_members =
    std::to_array<std::pair<std::string_view, std::string TestSpec::*>>({{"Id", &TestSpec::id},
                                                                         {"Title", &TestSpec::title},
                                                                         {"Suite", &TestSpec::suite},
                                                                         {"Pack", &TestSpec::pack},
                                                                         {"Product", &TestSpec::product},
                                                                         {"Feature", &TestSpec::feature},
                                                                         {"Area", &TestSpec::area},
                                                                         {"Severity", &TestSpec::severity}});

constexpr auto list_members =
    std::to_array<std::pair<std::string_view, Strings TestSpec::*>>({{"RelatedProduct", &TestSpec::related_products},
                                                                     {"Tag", &TestSpec::tags},
                                                                     {"Service", &TestSpec::services},
                                                                     {"License", &TestSpec::licenses},
                                                                     {"Platform", &TestSpec::platforms},
                                                                     {"TenantType", &TestSpec::tenant_types},
                                                                     {"Cloud", &TestSpec::clouds}});

Strings to_strings(const StringListField& field) { return {field.begin(), field.end()}; }

/// Maps the elements of `list` to a std::vector. Unlike the arena-backed arrays of FieldReader, it supports items that
/// own memory.
template <class ReadItem>
auto read_items(const FieldReader& list, ReadItem read_item) {
  std::vector<decltype(read_item(list))> items;
  if (!list.is_array()) return items;
  for (const JsonValue item : as_array(list.get_value()))
    items.push_back(read_item(FieldReader(item, nullptr, list.get_arena())));
  return items;
}

ParameterSpec read_parameter(const FieldReader& reader) {
  return {std::string(*reader["Name"].read_string()), !reader["Type"].read_string().equals("string"),
          reader["Minimum"].read_integer().to_optional().value_or(INT32_MIN),
          reader["Maximum"].read_integer().to_optional().value_or(INT32_MAX)};
}

TestSpec read_test(const FieldReader& reader) {
  TestSpec test;
  for (const auto& [key, member] : string_members) {
    if (reader[key].is_string()) test.*member = *reader[key].read_string();
  }
  for (const auto& [key, member] : list_members) test.*member = to_strings(reader[key].read_string_list());
  test.steps = to_strings(reader["Step"].read_string_list());
  test.format = reader["Format"].read_enum<RowFormat>().to_optional().value_or(RowFormat::Native);
  test.lifecycle = reader["Lifecycle"].read_enum<Lifecycle>().to_optional().value_or(Lifecycle::Stable);
  test.long_running = reader["LongRunning"].read_boolean().equals(true);
  test.is_family = reader["Family"].read_boolean().equals(true);
  const Field<ReasonCode> problem = reader["Problem"].read_enum<ReasonCode>();
  test.file_error = problem.to_optional();
  if (test.id.empty()) throw std::invalid_argument("an item of tests has no Id");
  if (problem.is_invalid() || (test.file_error && get_reason_info(*test.file_error).check != 1)) {
    throw std::invalid_argument("Problem must be a reason code of the test file check (step 1), such as LoadFailed");
  }
  test.parameters = read_items(reader["Parameters"], read_parameter);
  return test;
}

SettingSpec read_setting_spec(const Setting& setting, const FieldReader& reader) {
  SettingSpec spec{.id = std::string(*setting.id), .severity = std::string(*setting.severity)};
  if (setting.enabled == Enablement::On || setting.enabled == Enablement::Off) {
    spec.enabled = setting.enabled == Enablement::On;
  }
  reader.find_ignore_case("Parameters").for_each_member([&](std::string_view name, const FieldReader& value) {
    auto& parameter = spec.parameters[std::string(name)];
    if (value.read_integer().is_set()) {
      parameter = *value.read_integer();
    } else {
      parameter = std::string(*value.read_string());
    }
  });
  return spec;
}

ConfigSpec read_config_spec(const FieldReader& reader) {
  const Config config = read_config(reader);
  ConfigSpec spec{.skips_unlisted = equals_ignore_case(*config.default_action, "Skip"),
                  .include_preview = config.include_preview == Tribool::True,
                  .include_long_running = config.include_long_running == Tribool::True,
                  .include_prerequisites = config.include_prerequisites == Tribool::True,
                  .enforce = config.enforce,
                  .omits_defaults = config.built_in.is_absent()};
  for (const SelectorName name : get_enum_values<SelectorName>())
    spec.selectors(name) = to_strings(config.selectors(name));
  std::size_t index = 0;
  spec.settings = read_items(reader.find_ignore_case("TestSettings"), [&](const FieldReader& item) {
    return read_setting_spec(config.settings[index++], item);
  });
  return spec;
}

ContextSpec read_context_spec(const FieldReader& reader) {
  const TenantContext context = read_context(reader);
  const auto get_or_unknown = [](const StringField& text) {
    return std::string(text.is_non_empty() ? *text : "Unknown");
  };
  ContextSpec spec{.tenant_type = get_or_unknown(context.tenant_type),
                   .cloud = get_or_unknown(context.cloud),
                   .platform = get_or_unknown(context.platform),
                   .connected_services = {}};
  for (const std::string_view name : get_registry_services()) {
    // Maester treats a service that the context does not list as connected.
    if (!reader["Services"].find_ignore_case(name).read_boolean().equals(false))
      spec.connected_services.emplace_back(name);
  }
  if (context.licenses.known.equals(true)) spec.licenses = to_strings(context.licenses.plan_names);
  return spec;
}

/// Reads the members of a step that a plan depends on.
StepSpec read_step_spec(const FieldReader& reader) {
  const auto read_ids = [](const FieldReader& list) { return to_strings(list.read_string_list()); };
  StepSpec step{.id = std::string(*reader["Id"].read_string()),
                .required = read_ids(reader["Requires"]),
                .required_one_of = read_items(reader["RequiresOneOf"], read_ids),
                .recommended_first = read_ids(reader["RecommendedFirst"]),
                .conflicts = read_ids(reader["Conflicts"])};
  if (step.id.empty()) throw std::invalid_argument("an item of stepCatalog.Steps has no Id");
  return step;
}

}  // namespace

void write_planned_test(JsonWriter& out, const TestSpec& test, SchemaVersion version, bool omit_defaults) {
  const TestSpec defaults;
  const auto should_write = [&](auto member) { return !omit_defaults || test.*member != defaults.*member; };
  out.write_object([&] {
    for (const auto& [key, member] : string_members) {
      if (should_write(member)) out.write_member(key, to_nullable(test.*member));
    }
    for (const auto& [key, member] : list_members) {
      if (should_write(member)) out.write_key(key).write_values(test.*member);
    }
    if (version >= SchemaVersion::V2_2 && should_write(&TestSpec::steps))
      out.write_key("Step").write_values(test.steps);
    if (should_write(&TestSpec::format)) out.write_member("Format", get_name(test.format));
    if (should_write(&TestSpec::lifecycle)) out.write_member("Lifecycle", get_name(test.lifecycle));
    if (should_write(&TestSpec::long_running)) out.write_member("LongRunning", test.long_running);
    if (should_write(&TestSpec::is_family)) out.write_member("Family", test.is_family);
    if (should_write(&TestSpec::file_error))
      out.write_member("Problem", to_nullable(test.file_error ? get_name(*test.file_error) : ""));
    if (!should_write(&TestSpec::parameters)) return;
    out.write_key("Parameters").write_objects(test.parameters, [&](const ParameterSpec& parameter) {
      out.write_member("Name", parameter.name);
      out.write_member("Type", parameter.is_integer ? "int" : "string");
      if (!parameter.is_integer) return;
      out.write_member("Minimum", parameter.minimum);
      out.write_member("Maximum", parameter.maximum);
    });
  });
}

void write_planned_config(JsonWriter& out, const Scenario& scenario) {
  const ConfigSpec& config = scenario.config;
  out.write_object([&] {
    write_config_members(out, config, scenario.context);
    if (config.omits_defaults && config.settings.empty()) return;
    out.write_key("TestSettings").write_objects(config.settings, [&](const SettingSpec& setting) {
      write_setting_members(out, setting);
    });
  });
}

Scenario read_plan_request(JsonValue value) {
  Arena arena;
  const FieldReader request(value, nullptr, arena);
  Scenario scenario{.config = read_config_spec(request["config"]), .context = read_context_spec(request["context"])};
  scenario.tests = read_items(request["tests"], read_test);
  scenario.steps = read_items(request["stepCatalog"]["Steps"], read_step_spec);
  const auto has_steps = [](const TestSpec& test) { return !test.steps.empty(); };
  if (!scenario.steps.empty() || std::ranges::any_of(scenario.tests, has_steps) ||
      !scenario.config.selectors(SelectorName::Step).empty())
    scenario.version = SchemaVersion::V2_2;
  request["packs"].for_each_member([&](std::string_view id, const FieldReader& status) {
    if (!status.read_enum<PackStatus>().is_set())
      throw std::invalid_argument("a value of packs is not a known pack status");
    scenario.packs.push_back({.id = std::string(id), .status = *status.read_enum<PackStatus>()});
  });
  return scenario;
}

}  // namespace conform
