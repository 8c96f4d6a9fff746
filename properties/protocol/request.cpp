#include "properties/protocol/request.hpp"

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "validators/reference/simulated_config.hpp"
#include "validators/reference/simulated_steps.hpp"

namespace conform {
namespace {

JsonValue require_member(JsonValue request, std::string_view key, JsonType type) {
  const std::optional<JsonValue> value = find_member(request, key);
  if (value && get_json_type(*value) == type) return *value;
  throw std::invalid_argument(std::string(key) + " must be " + format_json_type(type));
}

void write_members(JsonWriter& out, const MergeRequest& request) {
  out.write_key("parts").write_array([&] {
    for (const std::string& part : request.parts) out.write_raw(part);
  });
  if (!request.step_catalog.empty()) out.write_key("stepCatalog").write_raw(request.step_catalog);
}

void write_members(JsonWriter& out, const XmlRequest& request) {
  out.write_member("format", get_name(request.dialect));
  out.write_member("errorsAsFailures", request.errors_as_failures);
  out.write_key("returned").write_object([&] {
    for (const auto& [id, value] : request.return_values) out.write_member(id, value);
  });
  out.write_key("result").write_raw(request.result);
}

void write_members(JsonWriter& out, const Scenario& scenario) {
  out.write_key("tests").write_array([&] {
    for (const TestSpec& test : scenario.tests) write_planned_test(out, test, scenario.version);
  });
  write_planned_config(out.write_key("config"), scenario);
  write_context(out.write_key("context"), scenario.context, scenario.version);
  out.write_key("packs").write_object([&] {
    for (const PackSpec& pack : scenario.packs) out.write_member(pack.id, get_name(pack.status));
  });
  if (scenario.version >= SchemaVersion::V2_2) write_step_catalog(out.write_key("stepCatalog"), scenario);
}

MergeRequest read_merge_request(JsonValue value) {
  MergeRequest request;
  for (const JsonValue part : as_array(require_member(value, "parts", JsonType::Array)))
    request.parts.push_back(to_json_line(part));
  if (request.parts.empty()) throw std::invalid_argument("parts is empty; expected at least one result");
  if (find_member(value, "stepCatalog"))
    request.step_catalog = to_json_line(require_member(value, "stepCatalog", JsonType::Object));
  return request;
}

XmlRequest read_xml_request(JsonValue value) {
  const std::optional<XmlDialect> dialect =
      parse_xml_dialect(as_string(require_member(value, "format", JsonType::String)));
  if (!dialect || dialect == XmlDialect::NUnit3) throw std::invalid_argument("format must be NUnitXml or JUnitXml");
  const auto is_true = [](std::optional<JsonValue> flag) {
    return flag && flag->is_bool() && static_cast<bool>(*flag);
  };
  XmlRequest request{to_json_line(require_member(value, "result", JsonType::Object)), *dialect,
                     is_true(find_member(value, "errorsAsFailures"))};
  if (!find_member(value, "returned")) return request;
  for (const auto [id, return_value] : as_object(require_member(value, "returned", JsonType::Object))) {
    if (return_value.is_bool()) request.return_values.emplace(id, is_true(return_value));
  }
  return request;
}

}  // namespace

ReturnValue XmlRequest::get_return_value(const Row& row) const {
  const auto entry = return_values.find(*row.id);
  return entry == return_values.end() ? ReturnValue::Other : entry->second ? ReturnValue::True : ReturnValue::False;
}

SchemaVersion get_required_version(const Request& request) {
  if (const auto* plan = std::get_if<Scenario>(&request)) return plan->version;
  const auto* merge = std::get_if<MergeRequest>(&request);
  return merge != nullptr && !merge->step_catalog.empty() ? SchemaVersion::V2_2 : SchemaVersion::V2_1;
}

void write_request_members(JsonWriter& out, const Request& request) {
  out.write_member("op", get_name(get_operation(request)));
  std::visit([&](const auto& alternative) { write_members(out, alternative); }, request);
}

Request read_request(JsonValue value) {
  const std::optional<Operation> operation =
      parse_enum<Operation>(as_string(require_member(value, "op", JsonType::String)));
  if (!operation) throw std::invalid_argument("unknown op; expected hello, merge, xml or plan");
  if (operation == Operation::Merge) return read_merge_request(value);
  if (operation == Operation::Xml) return read_xml_request(value);
  require_member(value, "tests", JsonType::Array);
  return read_plan_request(value);
}

}  // namespace conform
