#pragma once

#include <simdjson.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "validators/support/enum.hpp"

namespace conform {

class JsonWriter;

using JsonValue = simdjson::dom::element;

/// The types of JSON Schema, in which 1.0 is an integer.
enum class JsonType : std::uint8_t { Object, Array, String, Integer, Number, Boolean, Null };
constexpr auto get_enum_names(JsonType) {
  return std::to_array<std::string_view>({"object", "array", "string", "integer", "number", "boolean", "null"});
}

[[gnu::always_inline]] inline JsonType get_json_type(JsonValue value) {
  using ElementType = simdjson::dom::element_type;
  // A lookup table avoids the unpredictable branch of a switch.
  constexpr static auto types_by_tag = [] {
    std::array<JsonType, 128> types{};
    types.fill(JsonType::Integer);
    types[get_index(ElementType::STRING)] = JsonType::String;
    types[get_index(ElementType::NULL_VALUE)] = JsonType::Null;
    types[get_index(ElementType::ARRAY)] = JsonType::Array;
    types[get_index(ElementType::OBJECT)] = JsonType::Object;
    types[get_index(ElementType::BOOL)] = JsonType::Boolean;
    return types;
  }();
  if (value.type() != ElementType::DOUBLE) return types_by_tag[get_index(value.type())];
  const double number = value.get_double().value_unsafe();
  return std::trunc(number) == number ? JsonType::Integer : JsonType::Number;
}

// Precondition: `value` has the corresponding type.
inline std::string_view as_string(JsonValue value) { return value.get_string().value_unsafe(); }
inline simdjson::dom::object as_object(JsonValue value) { return value.get_object().value_unsafe(); }
inline simdjson::dom::array as_array(JsonValue value) { return value.get_array().value_unsafe(); }

/// Returns std::nullopt if `value` is not an object or has no member `key`.
inline std::optional<JsonValue> find_member(JsonValue value, std::string_view key) {
  JsonValue member;
  return value[key].get(member) == simdjson::SUCCESS ? std::optional(member) : std::nullopt;
}

/// Returns the items of the array at `pointer`, or an empty vector if there is no array.
std::vector<JsonValue> get_array_items(JsonValue value, std::string_view pointer);

/// Returns the member `key` of `value`, or an empty string if it is absent or not a string.
std::string get_string_member(JsonValue value, std::string_view key);

/// Returns, for example, "a string", "an array" or "null".
std::string format_json_type(JsonType type);

/// Formats `value` for a message, redacted as its full JSON Pointer `pointer` requires.
std::string describe_json_value(std::string_view pointer, JsonValue value);

/// Returns a hash that ignores member order and the time zone of dates, both of which PowerShell changes in a round
/// trip. Values nested deeper than `max_depth` levels are ignored.
std::uint64_t compute_digest(JsonValue value, int max_depth = 256);
/// Returns the digest of an object without its member `excluded_key`.
std::uint64_t compute_digest_without(JsonValue value, std::string_view excluded_key);
/// Returns std::nullopt if the value at `pointer` is absent or null.
std::optional<std::uint64_t> compute_digest_at(JsonValue value, std::string_view pointer);

void write_json_value(JsonWriter& writer, JsonValue value);
std::string to_json_line(JsonValue value);

}  // namespace conform
