#include "validators/reference/simulated_row.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "validators/model/conventions.hpp"
#include "validators/reference/sample_catalog.hpp"

namespace conform {
namespace {

constexpr auto description_sentences = std::to_array<std::string_view>({
    "This check reads the tenant's settings and compares them with the recommended values. ",
    "An attacker who finds this gap can keep access long after the first password is changed.\n\n",
    "#### How to fix\n\n1. Open the admin center and find the policy under **Protection**.\n",
    "2. Turn it on in report-only mode, and watch the sign-in log for a week before enforcing it.\n\n",
    "Exclude the emergency access accounts, so that a mistake cannot lock everyone out. ",
    "See [the guide](https://docs.example/security/baseline) for \"break-glass\" details.\n\n",
});

std::string make_description(const TestSpec& test) {
  std::string text;
  for (int i = 0; i < test.sentence_count; ++i) text += description_sentences[i % description_sentences.size()];
  return text;
}

std::string get_skip_code(const SimulatedRow& row) {
  if (row.reason == ReasonCode::ServiceNotConnected) return get_not_connected_code(row.service);
  if (row.reason == ReasonCode::LicenseNotFound) return "Custom";
  if (row.behavior == TestBehavior::Skips) return "NotSupportedAppPermission";
  return std::string(row.reason ? get_reason_info(*row.reason).skip_code : "");
}

std::string format_reason_detail(const SimulatedRow& row) {
  return row.reason ? std::format("{} gave no verdict: {}.{}", row.id, get_name(*row.reason), row.test->reason_suffix)
                    : "";
}

void write_result_detail(JsonWriter& out, const SimulatedRow& row) {
  const std::string reason = format_reason_detail(row);
  out.write_member("TestTitle", nullptr);
  out.write_member("TestDescription", make_description(*row.test));
  out.write_member("TestResult",
                   row.result == Outcome::Failed
                       ? "These objects do not follow the recommendation:\n\n| Name | State |\n| --- | --- |\n"
                         "| Finance portal | ❌ Off |\n| Payroll export | ❌ Report only |\n"
                   : row.reason ? reason
                                : "The tenant's settings follow the recommendation.\n");
  out.write_member("TestSkipped", to_nullable(get_skip_code(row)));
  out.write_member("SkippedReason", to_nullable(row.result == Outcome::NotRun ? "" : std::string_view(reason)));
  out.write_member("TestInvestigate", row.result == Outcome::Investigate);
  out.write_member("Severity", nullptr);
  out.write_member("Service", nullptr);
}

void write_error_record(JsonWriter& out, const SimulatedRow& row) {
  out.write_array([&] {
    if (row.behavior != TestBehavior::Throws && row.behavior != TestBehavior::Skips) return;
    out.write_object([&] {
      out.write_key("Exception").write_object([&] {
        out.write_member("Message", format_reason_detail(row));
        out.write_member("HResult", -2146233087);
      });
      out.write_member("TargetObject", nullptr);
      out.write_member("FullyQualifiedErrorId",
                       row.behavior == TestBehavior::Skips ? "PesterTestSkipped" : "RuntimeException");
      out.write_member("ScriptStackTrace", std::format("at Test-{}, <No file>: line 12", row.test->id));
    });
  });
}

void write_parameters(JsonWriter& out, const SimulatedRun& run, const SimulatedRow& row) {
  const bool has_bound_parameters = row.behavior || row.reason == ReasonCode::DryRun;
  const auto parameters = std::span(row.test->parameters).first(has_bound_parameters ? row.test->parameters.size() : 0);
  out.write_objects(parameters, [&](const ParameterSpec& declared) {
    const auto [source, value] = run.get_planner().bind_parameter(*row.test, row.id, declared);
    out.write_member("Name", declared.name);
    out.write_key("Value");
    if (declared.is_integer) {
      out.write_value(value == nullptr ? declared.minimum : *value->integer_value);
    } else {
      out.write_value("text");
    }
    out.write_member("Source", get_name(source));
    out.write_member("Kind", nullptr);
    if (run.get_scenario().is_late_build) out.write_member("Setting", to_nullable(declared.setting));
  });
}

void write_package(JsonWriter& out, const TestSpec& test) {
  if (test.pack.empty()) {
    out.write_value(nullptr);
    return;
  }
  out.write_object([&] {
    out.write_member("Id", test.pack);
    out.write_member("Name", test.pack);
    out.write_member("Version", "1.0.0");
    out.write_member("Commit", nullptr);
    out.write_member("Publisher", "example");
    out.write_member("BuiltIn", false);
    out.write_member("Runtime", "Script");
  });
}

void write_benchmark(JsonWriter& out, const TestSpec& test) {
  const std::optional<int> number = find_requirement_number(test);
  if (!number) {
    out.write_value(nullptr);
    return;
  }
  out.write_object([&] {
    out.write_member("Framework", sample::benchmark.key);
    out.write_member("Version", sample::benchmark_version);
    out.write_member("Requirement", std::format("1.1.{}", *number));
    write_requirement_details(out, *number);
  });
}

void write_attributes(JsonWriter& out, const TestSpec& test, SchemaVersion version) {
  const bool is_native = test.format == RowFormat::Native;
  const auto write_string = [&](std::string_view key, std::string_view value) {
    out.write_member(key, to_nullable(is_native ? value : ""));
  };
  const auto write_list = [&](std::string_view key, const Strings& values) {
    if (is_native) {
      out.write_key(key).write_values(values);
    } else {
      out.write_member(key, nullptr);
    }
  };
  Strings services = test.services;
  std::erase_if(services, [](const std::string& service) { return !is_registry_service(service); });
  write_list("RelatedProduct", test.related_products);
  write_string("Feature", test.feature);
  write_string("Area", test.area);
  write_string("ResourceType", test.resource_type);
  write_string("UserImpact", get_user_impact(test));
  write_string("ImplementationCost", get_implementation_cost(test));
  write_list("Mitre", test.mitre);
  write_list("Control", test.controls);
  write_string("Lifecycle", get_name(test.lifecycle));
  write_string("ReplacedBy", "");
  write_list("Service", services);
  write_list("License", test.licenses);
  write_list("Permission", test.permissions);
  if (version >= SchemaVersion::V2_2) write_list("Step", test.steps);
  write_benchmark(out.write_key("Benchmark"), test);
}

}  // namespace

std::string_view get_block_name(const TestSpec& test) {
  if (test.format == RowFormat::Pester) return "Site checks";
  const sample::Product* product = sample::find_product(test.product);
  return compute_block_name(product == nullptr ? "" : product->name, test.product, test.feature).value_or("Custom");
}

std::string_view get_effective_severity(const SimulatedRun& run, const SimulatedRow& row) {
  const Setting* setting = run.get_planner().find_setting(row.id);
  if (setting == nullptr) setting = run.get_planner().find_setting(row.test->id);
  return setting != nullptr && setting->severity.is_non_empty() ? *setting->severity : row.test->severity;
}

Ticks get_row_duration(const SimulatedRow& row) {
  return row.behavior ? row.test->duration_ms * ticks_per_millisecond : 0;
}

std::optional<int> find_requirement_number(const TestSpec& test) {
  const std::string prefix = std::format("{}:1.1.", sample::benchmark.key);
  for (const std::string& control : test.controls) {
    if (control.starts_with(prefix)) return std::stoi(control.substr(prefix.size()));
  }
  return std::nullopt;
}

void write_requirement_details(JsonWriter& out, int number) {
  const int level = 2 - number % 2;
  out.write_member("Level", std::format("L{}", level));
  out.write_key("Profile").write_values(Strings{std::format("E3 Level {}", level)});
}

void write_row(JsonWriter& out, const SimulatedRun& run, const SimulatedRow& row, std::size_t index) {
  const TestSpec& test = *row.test;
  const bool is_native = test.format == RowFormat::Native;
  out.write_member("Index", index + 1);
  out.write_member("Id", row.id);
  out.write_member("Title", test.title);
  out.write_member("Name", row.name);
  out.write_member("HelpUrl", test.built_in ? "https://docs.example/tests/" + test.id : "");
  out.write_member("Severity", get_effective_severity(run, row));
  out.write_key("Tag").write_values(test.tags);
  out.write_member("Result", get_name(row.result));
  out.write_member("ScriptBlock", is_native ? "" : " Get-Setting | Should -BeTrue ");
  out.write_member("ScriptBlockFile",
                   std::format("{}/Test.{}.ps1", test.built_in ? "tests/maester" : "/srv/checks", test.id));
  write_error_record(out.write_key("ErrorRecord"), row);
  out.write_member("Block", get_block_name(test));
  out.write_member("Product", to_nullable(test.product));
  out.write_member("Duration", format_duration({get_row_duration(row), 3}));
  out.write_key("ResultDetail").write_object([&] { write_result_detail(out, row); });
  out.write_member("Source", test.built_in ? test.suite : "Custom");
  out.write_member("Suite", test.suite);
  out.write_member("Format", get_name(test.format));
  out.write_member("ReasonCode", to_nullable(row.reason ? get_name(*row.reason) : ""));
  out.write_member("ReasonDetail", to_nullable(format_reason_detail(row)));
  out.write_member("ParentId", to_nullable(test.is_family ? test.id : ""));
  out.write_member("InstanceId", to_nullable(row.is_instance() ? row.id : ""));
  write_parameters(out.write_key("Parameters"), run, row);
  if (is_native && run.get_scenario().is_late_build)
    out.write_key("SettingsRead").write_values(row.behavior ? test.settings_read : Strings());
  out.write_key("Diagnostics").write_values(row.behavior ? test.diagnostics : Strings());
  write_package(out.write_key("Package"), test);
  out.write_key("Fields");
  if (is_native && row.is_instance()) {
    out.write_object([&] { out.write_key("Pillar").write_values(Strings{"Identity"}); });
  } else {
    out.write_value(nullptr);
  }
  out.write_member("ShimOf", nullptr);
  write_attributes(out, test, run.get_scenario().version);
  if (test.has_unknown_member) out.write_member("Ticket", "SEC-1");
}

}  // namespace conform
