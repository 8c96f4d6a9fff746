#include "validators/json/json_value.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <functional>

#include "validators/json/json_writer.hpp"
#include "validators/json/redaction.hpp"
#include "validators/text/time.hpp"

namespace conform {
namespace {

std::uint64_t combine_hashes(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t mixed = (a * 0x9E3779B97F4A7C15 + b) * 0xBF58476D1CE4E5B9;
  return mixed ^ mixed >> 31;
}

/// Uses the shortest digits that round-trip, with an exponent only below 1e-4 and from 1e16. std::format would print
/// 100000.0 as 1e+05.
std::string format_double(double number) {
  const double magnitude = std::abs(number);
  const bool is_fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       is_fixed ? std::chars_format::fixed : std::chars_format::scientific)
                             .ptr};
}

std::string format_scalar(JsonValue value) {
  if (value.is_int64()) return std::to_string(value.get_int64().value_unsafe());
  // simdjson prints 0.1 with 17 digits.
  return value.is_double() && !value.is_uint64() ? format_double(value.get_double().value_unsafe())
                                                 : simdjson::minify(value);
}

}  // namespace

std::vector<JsonValue> get_array_items(JsonValue value, std::string_view pointer) {
  std::vector<JsonValue> items;
  simdjson::dom::array array;
  if (value.at_pointer(pointer).get(array) != simdjson::SUCCESS) return items;
  for (const JsonValue item : array) items.push_back(item);
  return items;
}

std::string get_string_member(JsonValue value, std::string_view key) {
  const std::optional<JsonValue> member = find_member(value, key);
  return std::string(member && member->is_string() ? as_string(*member) : "");
}

std::string to_json_line(JsonValue value) {
  return to_json_line([&](JsonWriter& writer) { write_json_value(writer, value); });
}

std::string format_json_type(JsonType type) {
  if (type == JsonType::Null) return "null";
  const bool starts_with_vowel = type == JsonType::Object || type == JsonType::Array || type == JsonType::Integer;
  return std::format("{} {}", starts_with_vowel ? "an" : "a", get_name(type));
}

std::string describe_json_value(std::string_view pointer, JsonValue value) {
  const JsonType type = get_json_type(value);
  if (type == JsonType::String) {
    std::string quoted = quote_or_redact(pointer, as_string(value));
    return quoted == withheld_text ? format_json_type(type) : quoted;
  }
  return type == JsonType::Object || type == JsonType::Array ? format_json_type(type) : format_scalar(value);
}

std::uint64_t compute_digest(JsonValue value, int max_depth) {
  if (max_depth == 0) return 0;
  const JsonType type = get_json_type(value);
  std::uint64_t content_hash = 0;
  if (type == JsonType::Object) {
    for (const auto [key, member] : as_object(value)) {
      content_hash += combine_hashes(std::hash<std::string_view>()(key), compute_digest(member, max_depth - 1));
    }
  } else if (type == JsonType::Array) {
    for (const JsonValue item : as_array(value))
      content_hash = combine_hashes(content_hash + 1, compute_digest(item, max_depth - 1));
  } else if (type == JsonType::String) {
    const std::string_view text = as_string(value);
    const std::optional<Instant> instant = text.size() >= 20 && text[10] == 'T' ? parse_instant(text) : std::nullopt;
    content_hash = instant ? instant->ticks_since_epoch : std::hash<std::string_view>()(text);
  } else if (type == JsonType::Boolean) {
    content_hash = value.get_bool().value_unsafe() ? 1 : 0;
  } else if (type != JsonType::Null) {
    content_hash = std::hash<double>()(value.get_double().value_unsafe());
  }
  return combine_hashes(get_index(type) + 1, content_hash);
}

std::uint64_t compute_digest_without(JsonValue value, std::string_view excluded_key) {
  if (!value.is_object()) return compute_digest(value);
  std::uint64_t content_hash = 0;
  for (const auto [name, member] : as_object(value)) {
    if (name != excluded_key)
      content_hash += combine_hashes(std::hash<std::string_view>()(name), compute_digest(member));
  }
  return content_hash;
}

std::optional<std::uint64_t> compute_digest_at(JsonValue value, std::string_view pointer) {
  JsonValue target;
  if (value.at_pointer(pointer).get(target) != simdjson::SUCCESS || target.is_null()) return std::nullopt;
  return compute_digest(target);
}

void write_json_value(JsonWriter& writer, JsonValue value) {
  if (value.is_object()) {
    writer.write_object([&] {
      for (const auto [key, member] : as_object(value)) write_json_value(writer.write_key(key), member);
    });
  } else if (value.is_array()) {
    writer.write_array([&] {
      for (const JsonValue item : as_array(value)) write_json_value(writer, item);
    });
  } else if (value.is_string()) {
    writer.write_value(as_string(value));
  } else {
    writer.write_raw(format_scalar(value));
  }
}

}  // namespace conform
