#include "validators/json/json_tree.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace conform {

nlohmann::json to_tree(JsonValue value) {
  if (value.is_object()) {
    nlohmann::json object = nlohmann::json::object();
    for (const auto [key, member] : as_object(value)) object[std::string(key)] = to_tree(member);
    return object;
  }
  if (value.is_array()) {
    nlohmann::json array = nlohmann::json::array();
    for (const JsonValue item : as_array(value)) array.push_back(to_tree(item));
    return array;
  }
  if (value.is_string()) return as_string(value);
  if (value.is_bool()) return value.get_bool().value_unsafe();
  if (value.is_int64()) return value.get_int64().value_unsafe();
  if (value.is_uint64()) return value.get_uint64().value_unsafe();
  return value.is_null() ? nlohmann::json() : nlohmann::json(value.get_double().value_unsafe());
}

JsonType get_tree_type(const nlohmann::json& value) {
  if (!value.is_number()) return *parse_enum<JsonType>(value.type_name());
  return std::trunc(value.get<double>()) == value.get<double>() ? JsonType::Integer : JsonType::Number;
}

}  // namespace conform
