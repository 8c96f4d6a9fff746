#include "properties/protocol/serve.hpp"

#include <cstdint>
#include <exception>
#include <format>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "generated/version.hpp"
#include "validators/model/merge.hpp"
#include "validators/reference/merged_result.hpp"
#include "validators/reference/planner.hpp"
#include "validators/reference/serialize_xml.hpp"

namespace conform {
namespace {

void write_payload(JsonWriter& out, const MergeRequest& request) {
  const InMemoryParts loaded(request.parts);
  if (const auto conflict = find_merge_conflict(get_part_results(loaded.parts))) {
    out.write_member("refused", std::format("parts {} and {} differ in {}", conflict->first_part + 1,
                                            conflict->other_part + 1, conflict->member));
  } else {
    write_merged_result(out.write_key("result"), loaded.parts);
  }
}

void write_payload(JsonWriter& out, const XmlRequest& request) {
  const LoadedResult loaded = load_result(Source::from_bytes("result", request.result));
  out.write_member("xml", serialize_xml(loaded.result, request.dialect, request.errors_as_failures,
                                        [&](const Row& row) { return request.get_return_value(row); }));
}

void write_payload(JsonWriter& out, const Scenario& scenario) {
  const DryRunPlanner plan(scenario);
  out.write_key("rows").write_objects(scenario.tests, [&](const TestSpec& test) {
    const ReasonCode code = *plan.decide_test(test).code;
    out.write_member("Id", test.id);
    out.write_member("Result", get_name(get_reason_info(code).result));
    out.write_member("ReasonCode", get_name(code));
  });
}

void write_hello_reply(JsonWriter& out, JsonValue request) {
  if (std::int64_t version = 0; request["protocol"].get(version) != simdjson::SUCCESS || version != protocol_version) {
    throw std::invalid_argument(std::format("unsupported protocol version; expected {}", protocol_version));
  }
  out.write_member("name", "maester-conform reference");
  out.write_member("version", program_version);
  out.write_member("schemaVersion", get_name(latest_version));
  out.write_key("ops").write_values(enum_names<Operation>);
}

}  // namespace

void write_reply_members(JsonWriter& out, const Request& request) {
  std::visit([&](const auto& alternative) { write_payload(out, alternative); }, request);
}

std::string handle_request_line(std::string_view line) {
  std::optional<JsonValue> id;
  const auto format_reply = [&](auto write_members) {
    return to_json_line([&](JsonWriter& out) {
      out.write_object([&] {
        if (id) {
          write_json_value(out.write_key("id"), *id);
        } else {
          out.write_member("id", nullptr);
        }
        write_members(out);
      });
    });
  };
  FragmentParser parser;
  try {
    const Source source = Source::from_bytes("request", std::string(line));
    JsonValue request;
    if (parser.parse(source.get_text()).get(request) != simdjson::SUCCESS)
      throw std::invalid_argument("the request is not valid JSON");
    id = find_member(request, "id");
    if (get_string_member(request, "op") == "hello")
      return format_reply([&](JsonWriter& out) { write_hello_reply(out, request); });
    return format_reply([&](JsonWriter& out) { write_reply_members(out, read_request(request)); });
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return format_reply([&](JsonWriter& out) { out.write_member("error", error.what()); });
  }
}

}  // namespace conform
