#include "validators/schema/valijson_value.hpp"

#include <cstdint>
#include <format>
#include <string>
#include <valijson/internal/adapter.hpp>

namespace conform {
namespace {

using AdaptedValue = valijson::adapters::Adapter;

void append_string_key(const std::string& value, std::string& key) {
  key.append(std::format("s{}:", value.size())).append(value);
}

/// Object members are visited in order of name.
void append_value_key(const AdaptedValue& value, std::string& key) {
  if (value.isString()) {
    append_string_key(value.getString(), key);
  } else if (value.isNumber()) {
    // Adding zero converts -0 to 0.
    key += std::format("{:a},", to_long_double(value) + 0.0L);
  } else if (value.isObject()) {
    key += '{';
    value.applyToObject([&](const std::string& name, const AdaptedValue& member) {
      append_string_key(name, key);
      append_value_key(member, key);
      return true;
    });
    key += '}';
  } else if (value.isArray()) {
    key += '[';
    value.applyToArray([&](const AdaptedValue& item) {
      append_value_key(item, key);
      return true;
    });
    key += ']';
  } else {
    key += value.isNull() ? 'n' : value.getBool() ? 't' : 'f';
  }
}

}  // namespace

long double to_long_double(const AdaptedValue& value) {
  return value.isInteger() ? static_cast<long double>(value.getInteger()) : value.getDouble();
}

std::string compute_equality_key(const AdaptedValue& value) {
  std::string key;
  append_value_key(value, key);
  return key;
}

}  // namespace conform
