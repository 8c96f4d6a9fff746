#include "properties/protocol/protocol_client.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "properties/protocol/serve.hpp"
#include "validators/findings/log_text.hpp"
#include "validators/json/json_document.hpp"
#include "validators/support/platform/file_buffer.hpp"
#include "validators/text/strings.hpp"

namespace conform {
namespace {

Reply read_reply(JsonValue value, Operation operation) {
  using enum ReplyKind;
  const auto make_reply = [&](ReplyKind kind, std::string text) {
    return Reply{kind, std::move(text), {}, to_json_line(value)};
  };
  for (const auto& [key, kind] : {std::pair("error", Error), {"skipped", Skipped}, {"refused", Refused}}) {
    const std::optional<JsonValue> message = find_member(value, key);
    if (!message || message->is_null() || (kind == Refused && operation != Operation::Merge)) continue;
    return make_reply(kind, message->is_string() ? std::string(as_string(*message)) : to_json_line(*message));
  }
  constexpr auto payload_members = std::to_array<std::pair<std::string_view, JsonType>>(
      {{"result", JsonType::Object}, {"xml", JsonType::String}, {"rows", JsonType::Array}});
  const auto [key, type] = payload_members[get_index(operation)];
  const std::optional<JsonValue> payload = find_member(value, key);
  if (!payload || get_json_type(*payload) != type)
    return make_reply(Error, std::format("the reply member \"{}\" must be {}", key, format_json_type(type)));
  if (operation != Operation::Plan)
    return make_reply(Success, payload->is_string() ? std::string(as_string(*payload)) : to_json_line(*payload));
  Reply plan = make_reply(Success, "");
  for (const JsonValue row : as_array(*payload)) {
    plan.rows.push_back(
        {get_string_member(row, "Id"), get_string_member(row, "Result"), get_string_member(row, "ReasonCode")});
  }
  return plan;
}

Source decode_reply_line(std::string line) try {
  return Source::from_bytes("reply", std::move(line));
} catch (const InputError&) {
  throw AdapterError("failed: the reply is not valid UTF-8");
}

/// A producer of a later schema is tested with the newest known one.
SchemaVersion read_schema_version(JsonValue value) {
  const std::string_view text = value.is_string() ? as_string(value) : "";
  if (const auto version = parse_enum<SchemaVersion>(text); version >= SchemaVersion::V2_1) return *version;
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  if (text.size() > 2 && text.starts_with("2.") && text[2] != '0' && std::ranges::all_of(text.substr(2), is_digit))
    return latest_version;
  throw AdapterError(R"(failed: "schemaVersion" in the reply must be a string such as "2.1" or "2.2")");
}

HelloReply read_hello_reply(JsonValue value) {
  HelloReply hello{
      get_string_member(value, "name"), get_string_member(value, "version"), {}, get_string_member(value, "platform")};
  if (const std::string message = get_string_member(value, "error"); !message.empty())
    throw AdapterError("failed: the adapter replied with an error: " + truncate_text(message));
  const std::optional<JsonValue> operations = find_member(value, "ops");
  if (hello.name.empty() || !operations || !operations->is_array()) {
    throw AdapterError("failed: the reply must have a non-empty string \"name\" and an array \"ops\"");
  }
  for (const JsonValue name : as_array(*operations)) {
    if (const auto operation = parse_enum<Operation>(name.is_string() ? as_string(name) : ""))
      hello.operations.push_back(*operation);
  }
  if (const std::optional<JsonValue> version = find_member(value, "schemaVersion"); version && !version->is_null())
    hello.schema_version = read_schema_version(*version);
  return hello;
}

}  // namespace

template <class ParseReply>
auto ProtocolClient::round_trip(std::string_view operation_name, const std::function<void(JsonWriter&)>& write_members,
                                ParseReply parse_reply) try {
  const std::string request = to_json_line([&](JsonWriter& out) {
    out.write_object([&] {
      out.write_member("id", ++last_id_);
      write_members(out);
    });
  });
  const Source line = decode_reply_line(producer_.exchange_line(request));
  FragmentParser parser;
  JsonValue reply;
  if (parser.parse(line.get_text()).get(reply) != simdjson::SUCCESS || !reply.is_object()) {
    throw AdapterError(
        std::format("failed: the reply is not one JSON object (write log output to stderr, not stdout): {}",
                    truncate_text(trim(line.get_text()))));
  }
  if (double id = 0; reply["id"].get(id) != simdjson::SUCCESS || id != static_cast<double>(last_id_)) {
    throw AdapterError(std::format(
        "failed: \"id\" in the reply is not {}; reply exactly once to each request, with its \"id\"", last_id_));
  }
  return parse_reply(reply);
} catch (const AdapterError& error) {
  throw AdapterError(std::format("adapter request {} ({}) {}", last_id_, operation_name, error.what()));
}

HelloReply ProtocolClient::send_hello() {
  const auto write_members = [](JsonWriter& out) {
    out.write_member("op", "hello");
    out.write_member("protocol", protocol_version);
  };
  return round_trip("hello", write_members, read_hello_reply);
}

Reply ProtocolClient::send_request(const Request& request) {
  ++request_counts_[get_index(get_operation(request))];
  return round_trip(
      get_name(get_operation(request)), [&](JsonWriter& out) { write_request_members(out, request); },
      [&](JsonValue reply) { return read_reply(reply, get_operation(request)); });
}

Reply compute_reference_reply(const Request& request) {
  const FileBuffer line = FileBuffer::from_string(
      to_json_line([&](JsonWriter& out) { out.write_object([&] { write_reply_members(out, request); }); }));
  FragmentParser parser;
  return read_reply(parser.parse(line.text).value(), get_operation(request));
}

}  // namespace conform
